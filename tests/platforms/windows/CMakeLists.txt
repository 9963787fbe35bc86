# The tests of a Windows build. `make test-windows` runs them through with_wine.sh, with PLINTH
# naming a program for the building system to compare with.

foreach(part d3d11 examples)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${part}/CMakeLists.txt)
    add_subdirectory(${part})
  endif()
endforeach()
