find_path(EPOXY_INCLUDE_DIR epoxy/egl.h)
find_library(EPOXY_LIBRARY epoxy)
set(can_render OFF)
if(EPOXY_INCLUDE_DIR AND EPOXY_LIBRARY)
  set(can_render ON)
endif()
option(PLINTH_BUILD_RENDERER "Build plinth render (needs libepoxy and EGL)" ${can_render})
if(NOT PLINTH_BUILD_RENDERER OR NOT TARGET plinth-gl)
  return()
endif()

# The shaders become strings in a header: lit.frag is `lit_frag`. It is written while configuring,
# so that tools that only read the compile commands find it too.
file(GLOB shaders CONFIGURE_DEPENDS shaders/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shaders})
set(code "")
foreach(shader ${shaders})
  get_filename_component(name ${shader} NAME)
  string(MAKE_C_IDENTIFIER ${name} name)
  file(READ ${shader} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  string(APPEND code "static const char ${name}[] = {${bytes}0};\n")
endforeach()
file(GENERATE OUTPUT shader_texts.h CONTENT "${code}")

add_library(plinth-renderer OBJECT
  headless.c
  material.c
  programs.c
  projection.c
  renderer.c
  sorting.c
  target.c)
target_include_directories(plinth-renderer PUBLIC .. PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(plinth-renderer SYSTEM PUBLIC ${EPOXY_INCLUDE_DIR})
target_compile_definitions(plinth-renderer PUBLIC APP_HAS_RENDERER EGL_NO_X11)
target_link_libraries(plinth-renderer PUBLIC plinth::gl ${EPOXY_LIBRARY} m)
target_link_libraries(plinth-cli PRIVATE plinth-renderer)
