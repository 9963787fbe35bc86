# libplinth-d3d11. It reaches Direct3D through the caller's device alone, and loads the shader
# compiler at run time, so it links no part of either.

plinth_add_library(d3d11 ${d3d11_sources} ${gpu_sources} ${plan_sources})
plinth_embed_shaders(plinth-d3d11 hlsl)
plinth_embed_shaders(plinth-d3d11 direct3d)
