if(NOT TARGET plinth-d3d11)
  return()
endif()

add_library(d3d11-stage STATIC stage.c fixtures.c watch.c)
target_link_libraries(d3d11-stage PUBLIC plinth::d3d11 d3d11 d3dcompiler)

# Wine kills a process that is slow to exit, as one with a software renderer can be. `start` reports
# the program's own status all the same. Without `/d .` it ignores the working directory.
if(CMAKE_CROSSCOMPILING_EMULATOR)
  set(launcher ${CMAKE_CROSSCOMPILING_EMULATOR} start /wait /b /d . /unix)
endif()

function(add_d3d11_test name)
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} PRIVATE d3d11-stage)
  # Each writes its models and images where it runs.
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${name}-files)
  add_test(NAME ${name} COMMAND ${launcher} $<TARGET_FILE:${name}>
    WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${name}-files)
  set_tests_properties(${name} PROPERTIES TIMEOUT 300)
endfunction()

# The programs of this folder get Wine's own shader compiler.
foreach(name draw layout material pose texture failure)
  add_d3d11_test(d3d11_${name}_test)
endforeach()

add_executable(d3d11_picture picture.c)
target_link_libraries(d3d11_picture PRIVATE d3d11-stage)
foreach(shading unlit phong)
  add_test(NAME d3d11_${shading}_picture
    COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/picture_test.py ${shading}
      ${launcher} $<TARGET_FILE:d3d11_picture>)
  set_tests_properties(d3d11_${shading}_picture PROPERTIES TIMEOUT 300)
endforeach()

add_subdirectory(render)
