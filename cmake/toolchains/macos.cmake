# Cross-compiles the core for macOS with Zig's clang, which brings the system's C headers. The file that includes
# this one sets the processor. The environment variable ZIG names the program if it is not on the path.
set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_C_COMPILER ${CMAKE_CURRENT_LIST_DIR}/zig-cc)
set(CMAKE_C_FLAGS_INIT "-target ${zig_processor}-macos.11.0")
set(CMAKE_OSX_SYSROOT "" CACHE PATH "")
# CMake asks for this tool, which only installing would run.
set(CMAKE_INSTALL_NAME_TOOL false CACHE FILEPATH "")
# The library is loaded by its path, so its own name need not say where it was built.
set(CMAKE_BUILD_WITH_INSTALL_NAME_DIR ON)
set(CMAKE_INSTALL_NAME_DIR @rpath)
