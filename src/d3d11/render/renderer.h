/* The renderer and its models, as the files of this folder share them. They carry out the plans of
 * gpu/plan/, and decide nothing. A function that fails records why in the renderer's `load`. */
#ifndef PLINTH_D3D11_RENDER_RENDERER_H
#define PLINTH_D3D11_RENDER_RENDERER_H

#include "d3d11/model.h"
#include "gpu/plan/planner.h"

#include <d3d11_1.h>
#include <d3dcompiler.h>

/* One of a plan's textures, with the views that it can have. */
typedef struct pl_d3d11_plan_texture {
    pl_gpu_texture made_from; /* zero if there is none */
    ID3D11Texture2D *resource;
    ID3D11ShaderResourceView *view;
    ID3D11RenderTargetView *color;
    ID3D11DepthStencilView *depth;
} pl_d3d11_plan_texture;

typedef struct pl_d3d11_plan_array {
    ID3D11Buffer *buffer;
    uint32_t capacity, version;
} pl_d3d11_plan_array;

typedef struct pl_d3d11_program {
    struct pl_d3d11_program *earlier;
    uint32_t shader;
    ID3DBlob *vertex_code; /* to make input layouts with */
    ID3D11VertexShader *vertex;
    ID3D11PixelShader *pixel;
} pl_d3d11_program;

/* The back end's record of a pl_gpu_model. */
typedef struct pl_d3d11_lit_model {
    pl_d3d11_model uploaded; /* only its owner, buffers and materials */
    plinth_d3d11_renderer *renderer;
    pl_gpu_model *planned;
    struct pl_d3d11_lit_model *earlier;
    ID3D11InputLayout **layouts; /* for each of the buffers; NULL until it is first drawn */
    pl_d3d11_plan_texture deltas;
    pl_d3d11_plan_array edges;
} pl_d3d11_lit_model;

/* What never changes. The renderer's owner holds it. */
typedef struct pl_d3d11_states {
    ID3D11RasterizerState *rasterizers[3][2][2]; /* by culling, winding and depth bias */
    ID3D11DepthStencilState *depth_tests[2];     /* the second writes too */
    ID3D11BlendState *blending;
    ID3D11SamplerState *samplers[PL_GPU_UNIT_DELTAS - PL_GPU_MAP_UNITS];
    ID3D11Buffer *blocks[PL_GPU_BLOCK_COUNT];
} pl_d3d11_states;

/* Where plinth_d3d11_render_pixels draws, and the two copies that bring it to the caller. */
typedef struct pl_d3d11_readback {
    uint32_t width, height;
    ID3D11Texture2D *drawn, *staged;
    ID3D11RenderTargetView *view;
    uint8_t *pixels;
} pl_d3d11_readback;

struct plinth_d3d11_renderer {
    pl_d3d11_owner owner;
    ID3D11Device *device;
    ID3D11DeviceContext1 *context;
    ID3DDeviceContextState *own_state; /* takes the place of the caller's during a picture */
    plinth_d3d11_options upload_options;
    pl_gpu_planner *planner;
    pl_load *load; /* the planner's */

    HMODULE compiler;
    pD3DCompile compile;
    pl_d3d11_program *programs;

    pl_d3d11_states states;
    pl_d3d11_plan_texture textures[PL_GPU_TEXTURE_COUNT];
    pl_d3d11_plan_array arrays[PL_GPU_ARRAY_COUNT];
    pl_d3d11_readback readback;
    pl_d3d11_lit_model *models;
};

/* Calls a method of the device that makes an object, which the caller must release. */
#define PL_D3D11_CREATE(renderer, method, made, ...)                                               \
    pl_d3d11_check((renderer)->load, #method,                                                      \
                   ID3D11Device_##method((renderer)->device, __VA_ARGS__, made))

/* One picture on its way. */
typedef struct pl_d3d11_picture {
    plinth_d3d11_renderer *renderer;
    pl_d3d11_lit_model *model; /* NULL for the background alone */
    const pl_gpu_plan *plan;
    ID3D11RenderTargetView *output;
    float left, top; /* of the viewport in the output */
} pl_d3d11_picture;

static inline bool pl_d3d11_check_renderer(const plinth_d3d11_renderer *renderer,
                                           plinth_error *error) {
    if (!renderer) {
        pl_gpu_refuse_null(PL_D3D11_LIBRARY, "renderer", error);
    }
    return renderer != NULL;
}

/* -- states.c */

bool pl_d3d11_make_states(pl_d3d11_upload *upload, pl_d3d11_states *states);

/* `state` is a call's pl_gpu_state bits. */
void pl_d3d11_set_state(ID3D11DeviceContext *context, const pl_d3d11_states *states,
                        uint32_t state);

/* -- programs.c */

extern const pl_gpu_texts pl_d3d11_texts;

bool pl_d3d11_load_compiler(plinth_d3d11_renderer *renderer);

/* Compiles a call's shader, unless that has been done. */
const pl_d3d11_program *pl_d3d11_program_for(plinth_d3d11_renderer *renderer, uint32_t shader);

/* And the compiler. */
void pl_d3d11_release_programs(plinth_d3d11_renderer *renderer);

/* -- resources.c */

/* Makes the textures and arrays that the plan needs, and uploads those that have changed. */
bool pl_d3d11_update_resources(const pl_d3d11_picture *picture);

/* The renderer's or the model's. For PL_GPU_NONE, a texture that has no views. */
const pl_d3d11_plan_texture *pl_d3d11_texture_of(const pl_d3d11_picture *picture, uint32_t id);
ID3D11Buffer *pl_d3d11_array_of(const pl_d3d11_picture *picture, uint32_t id);

void pl_d3d11_release_texture(pl_d3d11_plan_texture *texture);

/* -- passes.c */

bool pl_d3d11_draw_picture(const pl_d3d11_picture *picture);

/* -- output.c */

void pl_d3d11_release_readback(plinth_d3d11_renderer *renderer);

#endif
