# sinew-bench: every bench/*.c. A peer that is not installed leaves its column empty.
file(GLOB bench_sources CONFIGURE_DEPENDS *.c)
add_executable(sinew-bench ${bench_sources})
sinew_configure(sinew-bench)
set_target_properties(sinew-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(sinew-bench PRIVATE _XOPEN_SOURCE=700 SOURCE_DIR="${PROJECT_SOURCE_DIR}"
    BUILD_DIR="${PROJECT_BINARY_DIR}")
target_link_libraries(sinew-bench PRIVATE $<TARGET_NAME_IF_EXISTS:sinew-io> sinew $<TARGET_NAME_IF_EXISTS:embree>)
