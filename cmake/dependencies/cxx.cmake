# meshoptimizer and Draco are C++. If CMake knew them as that, it would link every user of the static
# library with a C++ compiler, which a C-only parent project doesn't have. So the C compiler's
# driver gets them, with `cxx_flags`, and `cxx_runtime` is named among the libraries.

unset(has_cxx)
set(needs_cxx_runtime OFF)
set(cxx_flags -xc++ -std=c++17 -fvisibility-inlines-hidden)
set(cxx_runtime stdc++)
if(MSVC)
  set(cxx_flags /TP /EHsc)
  set(cxx_runtime "")
elseif(CMAKE_C_SIMULATE_ID STREQUAL "MSVC")
  set(cxx_runtime "")
elseif(APPLE OR CMAKE_SYSTEM_NAME MATCHES "^(FreeBSD|OpenBSD|Android)$")
  set(cxx_runtime c++)
endif()
if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
  list(APPEND cxx_flags -fno-gnu-unique) # scripts/seal.sh can't hide a symbol of that kind
endif()

# Sets `out` to whether `code` builds as a program. Only success is remembered, so that what is
# installed later is noticed. The other arguments go to try_compile.
function(plinth_builds out code)
  string(MD5 key "${code};${ARGN};${CMAKE_C_FLAGS}")
  set(answer plinth_builds_${key})
  if(NOT ${answer})
    set(folder ${PROJECT_BINARY_DIR}/probe)
    file(WRITE ${folder}/probe.c "${code}\n")
    unset(CMAKE_C_STANDARD)
    unset(CMAKE_C_STANDARD_REQUIRED)
    string(APPEND CMAKE_C_FLAGS " -w")
    try_compile(${answer} ${folder} SOURCES ${folder}/probe.c ${ARGN} OUTPUT_VARIABLE log)
    file(WRITE ${folder}/${out}.log "${log}")
  endif()
  set(${out} ${${answer}} PARENT_SCOPE)
endfunction()

# Sets `has_cxx`.
macro(plinth_check_cxx)
  if(NOT DEFINED has_cxx)
    plinth_builds(has_cxx "#include <new>\nint main() { void *volatile p = ::operator new(1); return !p; }"
      COMPILE_DEFINITIONS ${cxx_flags} LINK_LIBRARIES ${cxx_runtime})
  endif()
endmacro()
