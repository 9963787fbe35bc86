# These tests run the built program as a user would. Exit status 77 means skipped.
find_program(PYTHON_EXECUTABLE python3)
if(NOT PYTHON_EXECUTABLE)
  message(FATAL_ERROR "The program's tests need python3: run `make deps`.")
endif()

function(add_cli_test name script)
  add_test(NAME ${name}
    COMMAND ${PYTHON_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT PLINTH=$<TARGET_FILE:plinth-cli>
    SKIP_RETURN_CODE 77
    TIMEOUT 300)
endfunction()

add_cli_test(cli_cases check_models.py cases)
add_cli_test(cli_corpus check_models.py corpus)
add_cli_test(cli_usage usage_test.py)
add_cli_test(cli_info info_test.py)
add_cli_test(cli_moment moment_test.py)
add_cli_test(cli_check check_test.py)
add_cli_test(cli_buffers buffers_test.py)
add_cli_test(cli_convert convert_test.py)
add_executable(awkward_scene awkward_scene.c)
target_link_libraries(awkward_scene PRIVATE plinth-app)
add_cli_test(cli_scenes scenes_test.py)
set_property(TEST cli_scenes APPEND PROPERTY ENVIRONMENT AWKWARD_SCENE=$<TARGET_FILE:awkward_scene>)
add_executable(matrix_pieces matrix_pieces.c)
target_link_libraries(matrix_pieces PRIVATE plinth-app test-support)
add_test(NAME matrix_pieces COMMAND matrix_pieces)
add_cli_test(cli_output output_test.py)
add_cli_test(cli_batch batch_test.py Batches SameBytes)
add_cli_test(cli_depfile depfile_test.py)
add_cli_test(cli_tangents tangents_test.py)
if(TARGET plinth-renderer)
  add_cli_test(cli_render_batch batch_test.py Pictures)
  add_cli_test(cli_render render_test.py)
  add_cli_test(cli_render_scene render_scene_test.py)
  add_executable(renderer_sides renderer_sides.c)
  target_link_libraries(renderer_sides PRIVATE plinth-renderer test-support)
  add_test(NAME renderer_sides COMMAND renderer_sides)
  # The driver is not instrumented, so ThreadSanitizer can't see how its threads synchronise.
  set_property(TEST cli_render cli_render_batch cli_render_scene renderer_sides APPEND PROPERTY
    ENVIRONMENT TSAN_OPTIONS=ignore_noninstrumented_modules=1 LP_NUM_THREADS=0)
endif()
if(TARGET plinth-viewer)
  add_cli_test(cli_view view_test.py)
  set_tests_properties(cli_view PROPERTIES TIMEOUT 900)
endif()
