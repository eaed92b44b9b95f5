# Gives a target the language, warnings and floating-point rules that all of Sinew is built with.
function(sinew_configure target)
    set_target_properties(${target} PROPERTIES
        C_STANDARD 17 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF
        C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
    target_compile_definitions(${target} PRIVATE SN_WIDEST=${sinew_widest}
        $<$<BOOL:${SINEW_EMULATE_LANES}>:SN_EMULATE_LANES> $<$<BOOL:${SINEW_SHARED_LIBRARIES}>:SINEW_BUILD_SHARED>)
    if(MSVC)
        target_compile_options(${target} PRIVATE /fp:precise)
        return()
    endif()
    # A fused multiply-add rounds once where two operations round twice, so it would change the bits.
    target_compile_options(${target} PRIVATE -ffp-contract=off -fno-fast-math -fno-math-errno
        -Wall -Wextra -Wpedantic -Wshadow -Wvla -Wno-psabi -Wno-missing-field-initializers
        $<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes -Wmissing-prototypes>
        $<$<BOOL:${SINEW_WERROR}>:-Werror>)
    # The lanes are written out by hand. gcc's own packing of floats and pointers only adds shuffles, and loads
    # that wait for narrower stores.
    if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
        target_compile_options(${target} PRIVATE -fno-tree-slp-vectorize)
    endif()
    # Masks are combined with & and |, and at one lane they are plain comparisons.
    if(CMAKE_C_COMPILER_ID MATCHES "Clang")
        target_compile_options(${target} PRIVATE -Wno-unknown-warning-option -Wno-bitwise-instead-of-logical)
    endif()
endfunction()

if(MSVC)
    set(sinew_widths 1)
elseif(SINEW_EMULATE_LANES)
    set(sinew_widths 1 4 8 16)
elseif(WIN32 AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
    # gcc spills AVX registers with aligned moves, but cannot align the Windows stack beyond 16 bytes.
    set(sinew_widths 1 4)
elseif(APPLE AND CMAKE_CROSSCOMPILING)
    # Asking the processor what it has needs Apple's build of the compiler's runtime.
    set(sinew_widths 1 4)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
    set(sinew_widths 1 4 8 16)
    set(sinew_width_8_flags -mavx2)
    set(sinew_width_16_flags -mavx512f -mavx512dq)
else()
    set(sinew_widths 1 4)
endif()
if(SINEW_MOST_LANES)
    foreach(width IN LISTS sinew_widths)
        if(width GREATER SINEW_MOST_LANES)
            list(REMOVE_ITEM sinew_widths ${width})
        endif()
    endforeach()
endif()
list(GET sinew_widths -1 sinew_widest)

# Compiles the sources once for each lane width, and sets `objects` to the results.
function(sinew_wide_objects name objects)
    set(all)
    foreach(width IN LISTS sinew_widths)
        add_library(${name}_w${width} OBJECT ${ARGN})
        sinew_configure(${name}_w${width})
        target_compile_definitions(${name}_w${width} PRIVATE SN_WIDTH=${width})
        target_compile_options(${name}_w${width} PRIVATE ${sinew_width_${width}_flags})
        list(APPEND all $<TARGET_OBJECTS:${name}_w${width}>)
    endforeach()
    set(${objects} ${all} PARENT_SCOPE)
endfunction()
