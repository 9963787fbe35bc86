# libplinth-gl. It takes OpenGL's types from a header and its functions from the caller's context,
# so it links no GL library.

find_path(GLCOREARB_INCLUDE_DIR GL/glcorearb.h)
set(lack "")
if(NOT GLCOREARB_INCLUDE_DIR)
  set(lack "GL/glcorearb.h was not found")
  plinth_advise(libgl-dev mesa opengl-registry)
endif()
plinth_settle(PLINTH_BUILD_GL libplinth-gl "drawing with OpenGL" "${lack}")
if(NOT PLINTH_BUILD_GL)
  return()
endif()

plinth_add_library(gl ${gl_sources} ${gpu_sources})
target_include_directories(plinth-gl SYSTEM PRIVATE ${GLCOREARB_INCLUDE_DIR})
target_link_libraries(plinth-gl PRIVATE ${CMAKE_DL_LIBS})
plinth_embed_shaders(plinth-gl opengl)
