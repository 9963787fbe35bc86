# Read by find_package(plinth). Defines plinth::plinth, and plinth::gl and plinth::assimp if built.
include(CMakeFindDependencyMacro)
if(NOT WIN32)
  find_dependency(Threads)
endif()
include(${CMAKE_CURRENT_LIST_DIR}/plinth-targets.cmake)
