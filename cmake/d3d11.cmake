# libplinth-d3d11. It reaches Direct3D through the caller's device alone, so it links no part of it.

plinth_add_library(d3d11 ${d3d11_sources} ${gpu_sources})
plinth_embed_shaders(plinth-d3d11 direct3d)
