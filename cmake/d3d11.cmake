# libplinth-d3d11. It reaches Direct3D through the caller's device alone, so it links no part of it.
# Without src/ on its include path, it sees only plinth's public headers.

add_library(plinth-d3d11 ${d3d11_sources} ${gpu_sources})
add_library(plinth::d3d11 ALIAS plinth-d3d11)
target_link_libraries(plinth-d3d11 PUBLIC plinth)
set_target_properties(plinth-d3d11 PROPERTIES
  EXPORT_NAME d3d11
  DEFINE_SYMBOL PLINTH_D3D11_BUILDING_DLL
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR})
