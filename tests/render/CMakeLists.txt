# These draw through EGL with no display, so a software driver such as Mesa's is enough.
add_library(render-studio STATIC studio.c)
target_link_libraries(render-studio PUBLIC plinth::render test-support)

foreach(name render_light_test render_material_test render_plan_test render_sides_test)
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} PRIVATE render-studio)
  list(APPEND names ${name})
endforeach()
if(TARGET gl-stage)
  add_executable(render_library_test render_library_test.c)
  target_link_libraries(render_library_test PRIVATE render-studio gl-stage)
  list(APPEND names render_library_test)
endif()
foreach(name ${names})
  add_test(NAME ${name} COMMAND ${name})
  # The pictures are tiny, so the driver's threads and its optimiser would only cost time.
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "LP_NUM_THREADS=0;GALLIVM_PERF=nopt")
endforeach()

# Sanitizers have nothing to find in text.
find_program(PYTHON_EXECUTABLE python3)
if(PYTHON_EXECUTABLE AND NOT PLINTH_SANITIZE)
  add_executable(shader_variants shader_variants.c)
  target_link_libraries(shader_variants PRIVATE plinth::render)
  plinth_use_internals(shader_variants)
  add_test(NAME shaders COMMAND ${PYTHON_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/shaders_test.py)
  set_tests_properties(shaders PROPERTIES TIMEOUT 300
    ENVIRONMENT SHADER_VARIANTS=$<TARGET_FILE:shader_variants>)
endif()
