# WebAssembly with SIMD, from clang, lld and wasi-libc. Set WASI_SYSROOT where wasi-libc is not Debian's.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
# Clang 19, if it is here with its linker and runtime.
find_program(SINEW_WASM_LD_19 wasm-ld-19)
execute_process(COMMAND clang-19 --target=wasm32-wasi -print-libgcc-file-name
    OUTPUT_VARIABLE runtime_19 OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(SINEW_WASM_LD_19 AND EXISTS "${runtime_19}")
    set(CMAKE_C_COMPILER clang-19 CACHE FILEPATH "")
else()
    set(CMAKE_C_COMPILER clang CACHE FILEPATH "")
endif()
set(CMAKE_C_COMPILER_TARGET wasm32-wasi)
if(DEFINED ENV{WASI_SYSROOT})
    set(CMAKE_SYSROOT $ENV{WASI_SYSROOT})
endif()
set(CMAKE_C_FLAGS_INIT "-msimd128 -mbulk-memory -mnontrapping-fptoint -msign-ext")
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
