# What to build. Inside another project, the default is the libraries alone.

set(top_level OFF)
set(can_test OFF)
if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  set(top_level ON)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release or RelWithDebInfo" FORCE)
  endif()

  # The tests call internal functions, which a shared library hides.
  find_path(CMOCKA_INCLUDE_DIR cmocka.h)
  if(CMOCKA_INCLUDE_DIR AND NOT BUILD_SHARED_LIBS)
    set(can_test ON)
  endif()
endif()

find_path(GLCOREARB_INCLUDE_DIR GL/glcorearb.h)
set(has_gl_header OFF)
if(GLCOREARB_INCLUDE_DIR)
  set(has_gl_header ON)
endif()

option(PLINTH_BUILD_GL "Build libplinth-gl (needs GL/glcorearb.h)" ${has_gl_header})
option(PLINTH_BUILD_PROGRAM "Build the plinth program" ${top_level})
option(PLINTH_BUILD_EXAMPLES "Build the examples" ${top_level})
option(PLINTH_BUILD_TESTS "Build the tests (needs cmocka)" ${can_test})
option(PLINTH_BUILD_BENCHMARK "Build the benchmark (needs tinyobjloader and Assimp)" OFF)
option(PLINTH_INSTALL "Add install rules" ${top_level})
option(PLINTH_WERROR "Treat compiler warnings as errors" OFF)
set(PLINTH_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")
