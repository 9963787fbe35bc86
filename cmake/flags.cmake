# These settings hold for this folder and below, so none reaches a parent project or a user of the
# library. There is no -march: vector code names its own target and is picked at run time.

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64)
if(WIN32)
  # MinGW's own printf knows %zu, and rounds as other systems do.
  add_compile_definitions(WIN32_LEAN_AND_MEAN _CRT_SECURE_NO_WARNINGS _CRT_NONSTDC_NO_WARNINGS
    __USE_MINGW_ANSI_STDIO=1)
endif()

# How a run path names the folder of the file that holds it.
set(own_folder $ORIGIN)
if(APPLE)
  set(own_folder @loader_path)
endif()

if(MSVC)
  add_compile_options($<$<C_COMPILER_ID:MSVC>:/experimental:c11atomics>
    /utf-8 /W3 /fp:precise $<$<BOOL:${PLINTH_WERROR}>:/WX>
    # To clang-cl, precise still allows fusing: see below.
    $<$<C_COMPILER_ID:Clang>:/clang:-ffp-contract=off>)
  return()
endif()

add_compile_options(
  -Wall -Wextra -Wconversion $<$<BOOL:${PLINTH_WERROR}>:-Werror>
  # A fused multiply-add rounds differently, and every processor must give the same bytes.
  -ffp-contract=off
  # Lets sqrt be one instruction.
  -fno-math-errno
  # Stay fast inside a parent project that names no build type.
  $<$<CONFIG:>:-O3>)

# Whole numbers that are named in an enum serve as floats too, which newer clangs would warn of.
if(CMAKE_C_COMPILER_ID MATCHES "Clang" AND CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 15)
  add_compile_options(-Wno-enum-float-conversion)
endif()

# GCC aligns the stack of 64-bit Windows to 16 bytes only, yet spills wider vectors to it with moves
# that fault unless aligned (GCC bug 54412). The assembler can swap them for ones that don't.
if(WIN32 AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
  add_compile_options(-Wa,-muse-unaligned-vector-move)
endif()

# MinGW's isnan and isfinite name their float versions whatever the argument's type.
if(MINGW)
  add_compile_options(-Wno-float-conversion)
  # Standard C without variable-length arrays is what MSVC accepts. Its strings may have 64 KB.
  add_compile_options(-Wpedantic -Wvla -Wno-overlength-strings)
endif()

if(PLINTH_COVERAGE)
  add_compile_options(--coverage -fprofile-update=atomic)
  add_link_options(--coverage)
endif()

if(PLINTH_SANITIZE)
  add_compile_options(
    -fsanitize=${PLINTH_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${PLINTH_SANITIZE})
endif()
