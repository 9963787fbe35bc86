/* A plinth scene in Direct3D 9's fixed-function pipeline. */
#ifndef EXAMPLES_DIRECT3D9_MODEL_H
#define EXAMPLES_DIRECT3D9_MODEL_H

#include <d3d9.h>
#include <plinth/plinth.h>

typedef struct vertex {
    float position[3];
    float normal[3];
    D3DCOLOR color;
    float uv[2];
} vertex;

#define VERTEX_FVF (D3DFVF_XYZ | D3DFVF_NORMAL | D3DFVF_DIFFUSE | D3DFVF_TEX1)

/* It is all in the managed pool, so it outlives a reset of the device. */
typedef struct model {
    const plinth_scene *scene; /* borrowed; its draws are the subsets */
    IDirect3DVertexBuffer9 *vertices;
    IDirect3DIndexBuffer9 *indices;
    IDirect3DTexture9 **textures; /* for each image; NULL unless it is a usable diffuse map */
} model;

typedef struct view {
    float eye[3], target[3]; /* left-handed */
    float fov;               /* vertical, in radians */
    D3DCOLOR background;
    bool lit;
} view;

/* What to load the scene with. */
plinth_options model_options(void);

/* Says what went wrong, if anything does. Either way, call model_release afterwards. */
bool model_upload(model *model, IDirect3DDevice9 *device, const plinth_scene *scene);
void model_release(model *model);

/* Fills the render target with one frame. */
bool model_draw(const model *model, IDirect3DDevice9 *device, view view);

#endif
