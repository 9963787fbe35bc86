# libplinth-render. Like libplinth-gl it links no GL library. It opens EGL's when it is asked for a
# context of its own.

set(lack "")
if(NOT TARGET plinth-gl)
  set(lack "it needs libplinth-gl")
endif()
plinth_auto_option(PLINTH_BUILD_RENDERER "Build libplinth-render, and so plinth render")
plinth_settle(PLINTH_BUILD_RENDERER "libplinth-render and plinth render" "pictures" "${lack}")
if(NOT PLINTH_BUILD_RENDERER)
  return()
endif()

plinth_add_library(render ${render_sources} ${plan_sources} ${gpu_sources}
  src/gl/constants.c src/gl/functions.c)
plinth_embed_shaders(plinth-render glsl)
target_include_directories(plinth-render SYSTEM PRIVATE ${GLCOREARB_INCLUDE_DIR})
target_link_libraries(plinth-render PUBLIC plinth-gl PRIVATE ${CMAKE_DL_LIBS})

find_path(EGL_INCLUDE_DIR EGL/eglext.h)
if(EGL_INCLUDE_DIR AND UNIX AND NOT APPLE)
  target_include_directories(plinth-render SYSTEM PRIVATE ${EGL_INCLUDE_DIR})
  target_compile_definitions(plinth-render PRIVATE PL_HAS_EGL EGL_NO_X11)
else()
  plinth_report(out "Rendering with no window: EGL's headers were not found")
endif()
