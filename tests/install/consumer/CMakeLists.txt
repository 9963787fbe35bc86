# Someone else's project, which takes plinth from PLINTH_URL if given, or else as installed.
cmake_minimum_required(VERSION 3.16)
project(consumer LANGUAGES C)

if(PLINTH_URL)
  include(FetchContent)
  FetchContent_Declare(plinth GIT_REPOSITORY ${PLINTH_URL} GIT_TAG main)
  FetchContent_MakeAvailable(plinth)
  get_directory_property(extras DIRECTORY ${plinth_SOURCE_DIR} SUBDIRECTORIES)
  if(extras)
    message(FATAL_ERROR "plinth builds more than its library: ${extras}")
  endif()
else()
  find_package(plinth 0.1 REQUIRED)
endif()

foreach(property COMPILE_OPTIONS COMPILE_DEFINITIONS LINK_OPTIONS)
  get_directory_property(from_folder ${property})
  get_target_property(from_target plinth::plinth INTERFACE_${property})
  if(from_folder OR from_target)
    message(FATAL_ERROR "plinth leaks ${property}: ${from_folder} ${from_target}")
  endif()
endforeach()

add_executable(program ${PROGRAM_SOURCE})
target_link_libraries(program PRIVATE plinth::plinth)

add_executable(convert convert.c)
target_link_libraries(convert PRIVATE plinth::write)

if(TARGET plinth::gl)
  add_executable(no_context no_context.c)
  target_link_libraries(no_context PRIVATE plinth::gl)
endif()

if(TARGET plinth::assimp)
  add_executable(more_formats more_formats.c)
  target_link_libraries(more_formats PRIVATE plinth::assimp)
endif()
