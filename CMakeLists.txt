cmake_minimum_required(VERSION 3.16)
project(plinth VERSION 0.1.0 DESCRIPTION "Loads 3D models into GPU-ready buffers" LANGUAGES C)

include(cmake/options.cmake)
include(cmake/flags.cmake)
include(cmake/dependencies.cmake)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
file(GLOB gl_sources CONFIGURE_DEPENDS src/gl/*.c)
file(GLOB assimp_sources CONFIGURE_DEPENDS src/assimp/*.c)
list(REMOVE_ITEM sources ${gl_sources} ${assimp_sources})
add_library(plinth ${sources} ${optional_objects})
add_library(plinth::plinth ALIAS plinth)
target_include_directories(plinth
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  PRIVATE src)
target_link_libraries(plinth PRIVATE Threads::Threads $<$<BOOL:${UNIX}>:m> ${optional_libraries})
target_include_directories(plinth SYSTEM PRIVATE ${optional_include_dirs})
target_compile_definitions(plinth PRIVATE ${optional_definitions})
set_target_properties(plinth PROPERTIES
  C_VISIBILITY_PRESET hidden
  POSITION_INDEPENDENT_CODE ON
  DEFINE_SYMBOL PLINTH_BUILDING_DLL
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR})

if(PLINTH_BUILD_GL)
  include(cmake/gl.cmake)
endif()
if(PLINTH_BUILD_ASSIMP)
  include(cmake/assimp.cmake)
endif()
if(PLINTH_BUILD_PROGRAM)
  add_subdirectory(app)
endif()
if(PLINTH_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(PLINTH_BUILD_BENCHMARK)
  add_subdirectory(bench)
endif()
if(PLINTH_INSTALL)
  include(cmake/install.cmake)
endif()
if(PLINTH_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
