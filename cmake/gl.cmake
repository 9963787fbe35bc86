# libplinth-gl. It takes OpenGL's types from a header and its functions from the caller's context,
# so it links no GL library. Without src/ on its include path, it sees only plinth's public headers.

add_library(plinth-gl ${gl_sources} ${gpu_sources})
add_library(plinth::gl ALIAS plinth-gl)
target_include_directories(plinth-gl SYSTEM PRIVATE ${GLCOREARB_INCLUDE_DIR})
target_link_libraries(plinth-gl PUBLIC plinth PRIVATE ${CMAKE_DL_LIBS} $<$<BOOL:${UNIX}>:m>)
set_target_properties(plinth-gl PROPERTIES
  EXPORT_NAME gl
  C_VISIBILITY_PRESET hidden
  POSITION_INDEPENDENT_CODE ON
  DEFINE_SYMBOL PLINTH_GL_BUILDING_DLL
  INSTALL_RPATH ${own_folder}
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR})
