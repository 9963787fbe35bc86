# Read by find_package(plinth). Defines the target plinth::plinth.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/plinth-targets.cmake)
