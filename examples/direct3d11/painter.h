/* Draws a scene under a point light, through plinth-d3d11. */
#ifndef EXAMPLES_DIRECT3D11_PAINTER_H
#define EXAMPLES_DIRECT3D11_PAINTER_H

#include <cglm/cglm.h>
#include <d3d11.h>
#include <plinth/d3d11.h>

typedef struct painter {
    const plinth_scene *scene; /* borrowed */
    const plinth_d3d11_model *model;
    const plinth_d3d11_layouts *layouts;
    ID3D11VertexShader *vertex_shader;
    ID3D11PixelShader *pixel_shader;
    ID3D11Buffer *constants;
    ID3D11BlendState *coverage;
} painter;

/* As the shaders' `frame` buffer has it. */
typedef struct frame {
    mat4 world_to_clip;
    vec4 eye, light;
} frame;

/* Says what went wrong, if anything does. Either way, call painter_release afterwards. */
bool painter_create(painter *painter, ID3D11Device *device, const plinth_scene *scene);
void painter_release(painter *painter);

bool painter_draw(const painter *painter, ID3D11DeviceContext *context, const frame *frame);

#endif
