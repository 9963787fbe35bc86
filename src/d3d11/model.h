/* A model as the library keeps it. Each record starts with the public one that it extends. */
#ifndef PLINTH_D3D11_MODEL_H
#define PLINTH_D3D11_MODEL_H

#include "attributes.h"
#include "gpu/draw_list.h"
#include "gpu/shader_values.h"
#include "rasterizer.h"
#include "upload.h"

#define PL_D3D11_INPUT_SLOT_COUNT (PLINTH_D3D11_MORPH_SLOT + 1)
#define PL_D3D11_INPUT_COUNT 17
#define PL_D3D11_MATRIX_SIZE (16 * sizeof(float))

typedef struct pl_d3d11_buffers {
    plinth_d3d11_buffers base;
    ID3D11Buffer *vertex_buffers[PL_D3D11_INPUT_SLOT_COUNT];
    uint32_t strides[PL_D3D11_INPUT_SLOT_COUNT];
    D3D11_INPUT_ELEMENT_DESC elements[PL_D3D11_INPUT_COUNT];
    pl_d3d11_widened widened[PL_D3D11_INPUT_COUNT];
    size_t widened_count;
    uint32_t influence_count; /* how many joints and weights a vertex has in set 0 */
    bool has_later_influences;
    uint32_t morphed_inputs; /* a bit for each input of uvs or colours that some target moves */
} pl_d3d11_buffers;

typedef struct pl_d3d11_material {
    plinth_d3d11_material base;
    ID3D11ShaderResourceView **views; /* of its textures */
    pl_gpu_material values;
    uint8_t fills[PL_SLOT_COUNT]; /* a bit for each of the constants' four */
} pl_d3d11_material;

/* What a pose's morph targets add to one vertex. */
typedef struct pl_d3d11_morph {
    float position[3], normal[3], tangent[3];
} pl_d3d11_morph;

/* Where a pose goes, each with room for any one draw; NULL if no draw needs it. */
typedef struct pl_d3d11_rig {
    ID3D11Texture2D *joints;
    ID3D11ShaderResourceView *joints_view;
    ID3D11Buffer *morphs;
    pl_d3d11_morph *morph_sums; /* since a mapped buffer is very slow to read */
    ID3D11Buffer *deformed;     /* takes the place of a widened buffer */
    char *deformed_vertices;
    float *decoded;                   /* one attribute of those */
    ID3D11Buffer *material_constants; /* of an animated material */
} pl_d3d11_rig;

typedef struct pl_d3d11_model {
    plinth_d3d11_model base;
    pl_d3d11_owner owner;
    ID3D11Device *device;
    pl_gpu_draw_list list;
    ID3D11Buffer *draw_constants;
    pl_d3d11_rig rig;
    pl_d3d11_rasterizers *rasterizers;
    uint32_t slot_count;
    bool clockwise;
} pl_d3d11_model;

/* The steps of an upload. */
bool pl_d3d11_upload_buffers(pl_d3d11_upload *upload, const plinth_scene *scene,
                             pl_d3d11_model *model);
bool pl_d3d11_upload_materials(pl_d3d11_upload *upload, const plinth_scene *scene,
                               pl_d3d11_model *model);

static inline const pl_d3d11_buffers *pl_d3d11_buffers_of(const pl_d3d11_model *model,
                                                          const pl_gpu_draw *draw) {
    return (const pl_d3d11_buffers *)model->base.buffers[draw->buffers];
}

/* HLSL gives each column of a float3x3 a register of four floats. */
static inline void pl_d3d11_pad_columns(const float matrix[9], float padded[3][4]) {
    for (size_t i = 0; i < 9; i++) {
        padded[i / 3][i % 3] = matrix[i];
    }
}

#endif
