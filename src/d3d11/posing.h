/* Sends a pose to the GPU, one draw at a time. Joints go into a texture, which holds far more of
 * them than a constant buffer. Morph targets are summed here, so that a shader needs no loop and
 * the GPU no copy of them. */
#ifndef PLINTH_D3D11_POSING_H
#define PLINTH_D3D11_POSING_H

#include "model.h"

bool pl_d3d11_make_rig(pl_d3d11_upload *upload, const plinth_scene *scene, pl_d3d11_rig *rig);

/* A draw at one moment. */
typedef struct pl_d3d11_posed {
    pl_gpu_placement placement;
    bool is_skinned;
    bool is_morphed; /* the rig's `morphs` has a sum for each vertex, from the draw's first */
} pl_d3d11_posed;

HRESULT pl_d3d11_pose_draw(ID3D11DeviceContext *context, const pl_d3d11_rig *rig,
                           pl_gpu_posing *posing, size_t index, pl_d3d11_posed *posed);

/* Replaces all that a dynamic buffer or texture holds, so as not to wait for earlier draws. */
HRESULT pl_d3d11_rewrite(ID3D11DeviceContext *context, void *resource, const void *rows,
                         size_t row_size, size_t row_count);

#endif
