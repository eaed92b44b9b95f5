# A user's project. It fetches Sinew from the git repository REPOSITORY, or else finds it installed.
cmake_minimum_required(VERSION 3.20)
project(consumer C)

if(REPOSITORY)
    include(FetchContent)
    FetchContent_Declare(sinew GIT_REPOSITORY ${REPOSITORY} GIT_TAG main)
    FetchContent_MakeAvailable(sinew)
else()
    find_package(sinew 0.1 REQUIRED)
    add_executable(with_shared ${PROGRAM})
    target_link_libraries(with_shared PRIVATE sinew::shared m)
    add_executable(with_io reader.c)
    target_link_libraries(with_io PRIVATE sinew::io)
endif()

add_executable(with_static ${PROGRAM})
target_link_libraries(with_static PRIVATE sinew::sinew)
install(TARGETS with_static)
