find_program(PYTHON3 python3 REQUIRED)

add_executable(direct3d9_picture direct3d9_picture.c)
target_link_libraries(direct3d9_picture PRIVATE direct3d9_model)

# An example once more, with the function that makes its device swapped for one in `refuse.c`.
function(add_example_tests name entry)
  get_target_property(sources ${name} SOURCES)
  get_target_property(libraries ${name} LINK_LIBRARIES)
  list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/examples/)
  add_executable(${name}_refused ${sources})
  target_compile_definitions(${name}_refused PRIVATE ${entry}=refusing_${entry})
  target_link_libraries(${name}_refused PRIVATE refuse ${libraries})

  add_test(NAME example_${name}
    COMMAND ${PYTHON3} -B ${CMAKE_CURRENT_SOURCE_DIR}/examples_test.py ${ARGN})
  # They need the screen and the keyboard to themselves.
  set_tests_properties(example_${name} PROPERTIES
    RUN_SERIAL ON TIMEOUT 900 ENVIRONMENT EXAMPLES=$<TARGET_FILE_DIR:${name}>)
endfunction()

add_library(refuse STATIC refuse.c)
target_link_libraries(refuse PRIVATE example_desktop d3d9 d3d11)
add_example_tests(direct3d9 Direct3DCreate9 Direct3D9)
if(TARGET direct3d11)
  use_microsofts_compiler(${PROJECT_BINARY_DIR}/examples)
  use_microsofts_compiler(${CMAKE_CURRENT_BINARY_DIR})
  add_example_tests(direct3d11 D3D11CreateDeviceAndSwapChain Direct3D11)
endif()
