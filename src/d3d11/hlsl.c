/* Hands out the HLSL for callers' own shaders, which comes from shaders/callers/d3d11.hlsl. */
#include <direct3d/shader_texts.h>
#include <plinth/d3d11.h>

const char *plinth_d3d11_hlsl(void) {
    return declarations_hlsl;
}
