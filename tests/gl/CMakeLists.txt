# These draw through EGL with no display, so a software driver such as Mesa's is enough.
find_path(EPOXY_INCLUDE_DIR epoxy/egl.h)
find_library(EPOXY_LIBRARY epoxy)
if(NOT EPOXY_INCLUDE_DIR OR NOT EPOXY_LIBRARY)
  message(WARNING "libplinth-gl goes untested without libepoxy: run `make deps`.")
  return()
endif()

add_library(gl-stage STATIC stage.c)
target_include_directories(gl-stage SYSTEM PUBLIC ${EPOXY_INCLUDE_DIR})
target_link_libraries(gl-stage PUBLIC plinth::gl test-support ${EPOXY_LIBRARY})

foreach(name gl_draw_test gl_pose_test gl_texture_test gl_uniform_test gl_upload_test)
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} PRIVATE gl-stage)
  add_test(NAME ${name} COMMAND ${name})
  # ThreadSanitizer can't follow the software driver's own threads, so it runs without them.
  set_tests_properties(${name} PROPERTIES ENVIRONMENT LP_NUM_THREADS=0)
endforeach()

# The examples are tried as a user builds them, with no sanitizer.
if(TARGET textured_model AND NOT PLINTH_SANITIZE)
  # A server that resets whenever its last client leaves may turn away one that is just starting.
  set(watch xvfb-run -a -s "-screen 0 800x600x24 -noreset"
    ${CMAKE_CURRENT_SOURCE_DIR}/watch_examples.sh)
  add_test(NAME gl_examples COMMAND ${watch} $<TARGET_FILE_DIR:textured_model>)
  set_tests_properties(gl_examples PROPERTIES TIMEOUT 120)
endif()
