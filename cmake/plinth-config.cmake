# Read by find_package(plinth). Defines plinth::plinth and plinth::write, and those of plinth::gl,
# plinth::d3d11 and plinth::assimp that were built.
include(CMakeFindDependencyMacro)
if(NOT WIN32)
  find_dependency(Threads)
endif()
include(${CMAKE_CURRENT_LIST_DIR}/plinth-targets.cmake)
