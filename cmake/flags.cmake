# These settings hold for this folder and below, so none reaches a parent project or a user of the
# library. There is no -march: vector code names its own target and is picked at run time.

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64)

if(MSVC)
  add_compile_options(/W3 /fp:precise $<$<BOOL:${PLINTH_WERROR}>:/WX>)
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

if(PLINTH_SANITIZE)
  add_compile_options(
    -fsanitize=${PLINTH_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${PLINTH_SANITIZE})
endif()
