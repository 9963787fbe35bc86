# Read by find_package(plinth). Defines plinth::plinth, and plinth::gl and plinth::assimp if built.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/plinth-targets.cmake)
