# sinew-bench: every bench/*.c. A peer that is not installed leaves its column empty.
file(GLOB bench_sources CONFIGURE_DEPENDS *.c)
add_executable(sinew-bench ${bench_sources})
sinew_configure(sinew-bench)
set_target_properties(sinew-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(sinew-bench PRIVATE _XOPEN_SOURCE=700 SOURCE_DIR="${PROJECT_SOURCE_DIR}"
    BUILD_DIR="${PROJECT_BINARY_DIR}" $<$<TARGET_EXISTS:sinew-io>:HAVE_IO>)
target_link_libraries(sinew-bench PRIVATE $<TARGET_NAME_IF_EXISTS:sinew-io> sinew $<TARGET_NAME_IF_EXISTS:embree>)

# KDL is C++, so it needs a compiler for that too.
find_package(PkgConfig QUIET)
if(PkgConfig_FOUND)
    pkg_check_modules(kdl QUIET IMPORTED_TARGET orocos-kdl)
endif()
if(kdl_FOUND)
    include(CheckLanguage)
    check_language(CXX)
endif()
if(kdl_FOUND AND CMAKE_CXX_COMPILER)
    enable_language(CXX)
    target_sources(sinew-bench PRIVATE kdl.cpp)
    target_compile_definitions(sinew-bench PRIVATE HAVE_KDL)
    target_link_libraries(sinew-bench PRIVATE PkgConfig::kdl)
endif()
