# Puts the Python package together in this folder's `plinth`: its sources, and one shared library
# that holds all of plinth's. That knows nothing of Python, so it serves every version.

if(BUILD_SHARED_LIBS)
  message(FATAL_ERROR "The Python package holds its own library, so turn BUILD_SHARED_LIBS off.")
endif()

file(GLOB native_sources CONFIGURE_DEPENDS native/*.c ../bindings/*.c)
add_library(plinth-python-library MODULE ${native_sources})
target_include_directories(plinth-python-library PRIVATE native ../bindings ../src)
# Only Python calls the public functions, so a linker would leave them out of an archive.
foreach(library plinth plinth-write plinth-render plinth-assimp)
  if(TARGET ${library})
    target_sources(plinth-python-library PRIVATE $<TARGET_OBJECTS:${library}>)
    target_link_libraries(plinth-python-library PRIVATE ${library})
  endif()
endforeach()

set(package ${CMAKE_CURRENT_BINARY_DIR}/plinth)
set_target_properties(plinth-python-library PROPERTIES
  OUTPUT_NAME libplinth-python
  PREFIX ""
  LIBRARY_OUTPUT_DIRECTORY $<1:${package}/_core> # the expression keeps "Release" out of the path
  WINDOWS_EXPORT_ALL_SYMBOLS ON)
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  # It calls its own functions, even in a process that has another libplinth.
  target_link_options(plinth-python-library PRIVATE
    "LINKER:-Bsymbolic,--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map")
endif()

add_custom_target(plinth-python ALL
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/plinth ${package})
add_dependencies(plinth-python plinth-python-library)
