# The native part of the web build: the program that writes the playground's models. web/native has the rest.
add_executable(web-models EXCLUDE_FROM_ALL web/native/write_models.c)
sinew_configure(web-models)
target_link_libraries(web-models PRIVATE sinew-io)

# Gives clang-tidy and editors a compile command for the glue.
add_library(web-glue OBJECT EXCLUDE_FROM_ALL web/native/glue.c)
sinew_configure(web-glue)
