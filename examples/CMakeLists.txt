# Every examples/NAME.c becomes examples/NAME in the build folder. It sees only the public headers. Run with no
# arguments it must succeed, which is the test example.NAME.
find_package(Threads)
file(GLOB example_sources CONFIGURE_DEPENDS *.c)
foreach(source IN LISTS example_sources)
    get_filename_component(name ${source} NAME_WE)
    if(name MATCHES "^embree" AND NOT TARGET embree)
        continue()
    endif()
    add_executable(example.${name} ${source})
    sinew_configure(example.${name})
    set_target_properties(example.${name} PROPERTIES OUTPUT_NAME ${name} INCLUDE_DIRECTORIES "")
    target_link_libraries(example.${name} PRIVATE $<TARGET_NAME_IF_EXISTS:sinew-io> sinew
        $<TARGET_NAME_IF_EXISTS:Threads::Threads>)
    if(name MATCHES "^embree")
        target_link_libraries(example.${name} PRIVATE embree)
    endif()
    add_test(NAME example.${name} COMMAND example.${name})
endforeach()
