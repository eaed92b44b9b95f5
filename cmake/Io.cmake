# libsinew-io: files. It needs Jansson; each other library adds formats, and is used when it is found.
find_package(PkgConfig REQUIRED)
pkg_check_modules(jansson REQUIRED IMPORTED_TARGET GLOBAL jansson)

file(GLOB_RECURSE io_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/io/*.c)
add_library(sinew-io STATIC ${io_sources})
add_library(sinew::io ALIAS sinew-io)
sinew_configure(sinew-io)
target_link_libraries(sinew-io PUBLIC sinew PkgConfig::jansson)
