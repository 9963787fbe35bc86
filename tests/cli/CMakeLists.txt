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
add_cli_test(cli_limits limits_test.py)
set_tests_properties(cli_limits PROPERTIES TIMEOUT 900)
add_cli_test(cli_buffers buffers_test.py)
add_cli_test(cli_convert convert_test.py)
add_executable(awkward_scene awkward_scene.c)
target_link_libraries(awkward_scene PRIVATE plinth::write)
add_cli_test(cli_scenes scenes_test.py)
set_property(TEST cli_scenes APPEND PROPERTY ENVIRONMENT AWKWARD_SCENE=$<TARGET_FILE:awkward_scene>)
add_cli_test(cli_round_trip round_trip_test.py Own)
add_cli_test(cli_round_trip_corpus round_trip_test.py Public)
add_cli_test(cli_output output_test.py)
add_cli_test(cli_pipes pipes_test.py)
add_cli_test(cli_overwriting overwriting_test.py)
add_cli_test(cli_unfinished unfinished_test.py)
add_cli_test(cli_visibility visibility_test.py)
add_cli_test(cli_maps maps_test.py)
if(TARGET plinth-assimp)
  add_cli_test(cli_assimp assimp_test.py)
endif()
add_cli_test(cli_batch batch_test.py Batches SameBytes)
add_cli_test(cli_depfile depfile_test.py)
add_cli_test(cli_tangents tangents_test.py)
add_executable(posed_vertices posed_vertices.c)
target_link_libraries(posed_vertices PRIVATE plinth)
add_cli_test(cli_motion motion_test.py)
set_property(TEST cli_motion APPEND PROPERTY
  ENVIRONMENT POSED_VERTICES=$<TARGET_FILE:posed_vertices>)
if(TARGET plinth-renderer)
  add_cli_test(cli_render_batch batch_test.py Pictures)
  add_cli_test(cli_render render_test.py)
  add_cli_test(cli_render_scene render_scene_test.py)
  add_cli_test(cli_render_pose render_pose_test.py)
  add_cli_test(cli_alpha alpha_test.py)
  set_property(TEST cli_cases APPEND PROPERTY ENVIRONMENT PLINTH_RENDERS=1)
  add_executable(shader_variants shader_variants.c)
  target_link_libraries(shader_variants PRIVATE plinth-renderer)
  add_cli_test(shaders shaders_test.py)
  set_property(TEST shaders APPEND PROPERTY
    ENVIRONMENT SHADER_VARIANTS=$<TARGET_FILE:shader_variants>)
  add_executable(renderer_sides renderer_sides.c)
  target_link_libraries(renderer_sides PRIVATE plinth-renderer test-support)
  add_test(NAME renderer_sides COMMAND renderer_sides)
  # The driver is not instrumented, so ThreadSanitizer can't see how its threads synchronise.
  set_property(TEST cli_render cli_render_batch cli_render_scene cli_render_pose renderer_sides
    APPEND PROPERTY ENVIRONMENT TSAN_OPTIONS=ignore_noninstrumented_modules=1 LP_NUM_THREADS=0)
endif()
if(TARGET plinth-viewer)
  add_cli_test(cli_view view_test.py)
  # It mostly waits, so it starts first and the others run meanwhile.
  set_tests_properties(cli_view PROPERTIES TIMEOUT 900 COST 1000)
endif()

# These load large or real models, run batches, or load behind the viewer's window.
# Not cli_assimp: ThreadSanitizer holds back the signal by which a forked child watches its memory.
get_property(threaded DIRECTORY PROPERTY TESTS)
list(FILTER threaded INCLUDE REGEX "^cli_(corpus|buffers|tangents|maps|.*batch|depfile|view)$")
set_tests_properties(${threaded} PROPERTIES LABELS threads)
add_dependencies(threaded-tests plinth-cli)
