# The renderer's tests.

use_microsofts_compiler(${CMAKE_CURRENT_BINARY_DIR})

add_d3d11_test(d3d11_render_test)
add_d3d11_test(d3d11_render_failure_test)

# It links neither the stage nor, through that, a shader compiler.
add_executable(d3d11_lit_pictures lit_pictures.c)
target_link_libraries(d3d11_lit_pictures PRIVATE plinth::d3d11 d3d11)
add_test(NAME d3d11_lit_pictures COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/lit_pictures_test.py
  ${launcher} $<TARGET_FILE:d3d11_lit_pictures>)
# Mesa's software renderer would spend as long again on optimising the shaders.
set_tests_properties(d3d11_lit_pictures PROPERTIES TIMEOUT 900 ENVIRONMENT GALLIVM_PERF=nopt)
