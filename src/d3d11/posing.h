/* Sends a pose to the GPU, one draw at a time. Joints go into a texture, which holds far more of
 * them than a constant buffer. Morph targets are summed here, so that a shader needs no loop and
 * the GPU no copy of them.
 *
 * Shader model 4 has 16 vertex inputs, and plinth_vertex takes 14. So what would need more is done
 * here too, in a copy of the widened buffer: morphing uvs and colours, and skinning vertices that
 * have more than four influences. */
#ifndef PLINTH_D3D11_POSING_H
#define PLINTH_D3D11_POSING_H

#include "gpu/draw_cursor.h"
#include "model.h"

/* After the buffers are uploaded. */
bool pl_d3d11_make_rig(pl_d3d11_upload *upload, const plinth_scene *scene, pl_d3d11_model *model);

/* What a draw reads from the rig. Its two vertex buffers start at the draw's first vertex. */
typedef struct pl_d3d11_posed {
    bool has_joints, has_morph_sums, has_deformed;
} pl_d3d11_posed;

/* For a cursor that has a pose. */
HRESULT pl_d3d11_pose_draw(ID3D11DeviceContext *context, const pl_d3d11_model *model,
                           const pl_gpu_cursor *at, pl_d3d11_posed *posed);

#endif
