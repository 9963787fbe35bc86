# libplinth-gl. It takes OpenGL's types from a header and its functions from the caller's context,
# so it links no GL library.

plinth_add_library(gl ${gl_sources} ${gpu_sources})
target_include_directories(plinth-gl SYSTEM PRIVATE ${GLCOREARB_INCLUDE_DIR})
target_link_libraries(plinth-gl PRIVATE ${CMAKE_DL_LIBS})
