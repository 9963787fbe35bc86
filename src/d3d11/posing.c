/* Fills the joint texture and the buffer of morph sums. */
#include "posing.h"

#include <string.h>

static bool make_joints(pl_d3d11_upload *upload, const plinth_scene *scene, pl_d3d11_rig *rig) {
    size_t most = 0;
    for (size_t i = 0; i < scene->skin_count; i++) {
        most = max(most, scene->skins[i]->joint_count);
    }
    if (most > upload->most_pixels) {
        return pl_gpu_fail(&upload->base, PLINTH_ERROR_LIMIT,
                           "a skin has more joints than a texture of this device may have rows; "
                           "split the model");
    }
    D3D11_TEXTURE2D_DESC description = {.Width = 4,
                                        .Height = (UINT)most,
                                        .MipLevels = 1,
                                        .ArraySize = 1,
                                        .Format = DXGI_FORMAT_R32G32B32A32_FLOAT,
                                        .SampleDesc.Count = 1,
                                        .Usage = D3D11_USAGE_DYNAMIC,
                                        .BindFlags = D3D11_BIND_SHADER_RESOURCE,
                                        .CPUAccessFlags = D3D11_CPU_ACCESS_WRITE};
    return most == 0 || (PL_D3D11_MAKE(upload, CreateTexture2D, &rig->joints, &description, NULL) &&
                         PL_D3D11_MAKE(upload, CreateShaderResourceView, &rig->joints_view,
                                       (ID3D11Resource *)rig->joints, NULL));
}

static bool make_morphs(pl_d3d11_upload *upload, const plinth_scene *scene, pl_d3d11_rig *rig) {
    size_t most = 0;
    for (size_t i = 0; i < scene->draw_count; i++) {
        const plinth_part *part = scene->draws[i]->part;
        most = part->morph_count > 0 ? max(most, part->vertex_count) : most;
    }
    if (most == 0) {
        return true;
    }
    rig->morph_sums = PL_GPU_NEW(&upload->base, pl_d3d11_morph, most);
    return rig->morph_sums && pl_d3d11_make_buffer(upload, D3D11_BIND_VERTEX_BUFFER, NULL,
                                                   most * sizeof(pl_d3d11_morph), &rig->morphs);
}

bool pl_d3d11_make_rig(pl_d3d11_upload *upload, const plinth_scene *scene, pl_d3d11_rig *rig) {
    return make_joints(upload, scene, rig) && make_morphs(upload, scene, rig);
}

HRESULT pl_d3d11_rewrite(ID3D11DeviceContext *context, void *resource, const void *rows,
                         size_t row_size, size_t row_count) {
    D3D11_MAPPED_SUBRESOURCE mapped;
    HRESULT result =
        ID3D11DeviceContext_Map(context, resource, 0, D3D11_MAP_WRITE_DISCARD, 0, &mapped);
    if (SUCCEEDED(result)) {
        for (size_t i = 0; i < row_count; i++) {
            memcpy((char *)mapped.pData + i * mapped.RowPitch, (const char *)rows + i * row_size,
                   row_size);
        }
        ID3D11DeviceContext_Unmap(context, resource, 0);
    }
    return result;
}

static void add_delta(float sum[3], const float *deltas, size_t vertex, float weight) {
    for (size_t axis = 0; deltas && axis < 3; axis++) {
        sum[axis] += weight * deltas[3 * vertex + axis];
    }
}

/* Returns false, with the sums untouched, if every weight is 0. */
static bool sum_targets(const plinth_part *part, const float *weights, pl_d3d11_morph *sums) {
    bool has_any = false;
    for (size_t i = 0; i < part->morph_count; i++) {
        if (weights[i] == 0) {
            continue;
        }
        if (!has_any) {
            memset(sums, 0, part->vertex_count * sizeof *sums);
            has_any = true;
        }
        const plinth_morph *target = part->morphs[i];
        for (size_t vertex = 0; vertex < part->vertex_count; vertex++) {
            add_delta(sums[vertex].position, target->positions, vertex, weights[i]);
            add_delta(sums[vertex].normal, target->normals, vertex, weights[i]);
            add_delta(sums[vertex].tangent, target->tangents, vertex, weights[i]);
        }
    }
    return has_any;
}

HRESULT pl_d3d11_pose_draw(ID3D11DeviceContext *context, const pl_d3d11_rig *rig,
                           pl_gpu_posing *posing, size_t index, pl_d3d11_posed *posed) {
    const plinth_draw *draw = plinth_pose_scene(posing->pose)->draws[index];
    const float *weights = plinth_pose_morph_weights(posing->pose, draw->node);
    const plinth_skin *skin = pl_gpu_place_posed(posing, draw, &posed->placement);
    posed->is_skinned = draw->node->skin != NULL;
    posed->is_morphed = sum_targets(draw->part, weights, rig->morph_sums);

    HRESULT result = S_OK;
    if (skin) {
        result =
            pl_d3d11_rewrite(context, rig->joints, plinth_pose_joint_matrices(posing->pose, skin),
                             PL_D3D11_MATRIX_SIZE, skin->joint_count);
        ID3D11DeviceContext_VSSetShaderResources(context, PLINTH_D3D11_JOINT_MATRICES_REGISTER, 1,
                                                 &rig->joints_view);
    }
    if (SUCCEEDED(result) && posed->is_morphed) {
        result = pl_d3d11_rewrite(context, rig->morphs, rig->morph_sums,
                                  draw->vertex_count * sizeof *rig->morph_sums, 1);
    }
    return result;
}
