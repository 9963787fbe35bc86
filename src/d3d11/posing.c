/* Makes and fills the joint texture, and the buffers of morph sums and of deformed vertices. */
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

static bool make_morphs(pl_d3d11_upload *upload, const plinth_scene *scene, pl_d3d11_model *model) {
    pl_d3d11_rig *rig = &model->rig;
    size_t most = 0;
    for (size_t i = 0; i < model->list.posed_count; i++) {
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

static bool make_deformed(pl_d3d11_upload *upload, const plinth_scene *scene,
                          pl_d3d11_model *model) {
    pl_d3d11_rig *rig = &model->rig;
    size_t most_vertices = 0, most_bytes = 0;
    for (size_t i = 0; i < model->list.posed_count; i++) {
        const pl_d3d11_buffers *buffers = pl_d3d11_buffers_of(model, &model->list.draws[i]);
        if (buffers->has_later_influences || buffers->morphed_inputs) {
            size_t count = scene->draws[i]->vertex_count;
            most_vertices = max(most_vertices, count);
            most_bytes = max(most_bytes, count * buffers->strides[PLINTH_D3D11_WIDENED_SLOT]);
        }
    }
    if (most_bytes == 0) {
        return true;
    }
    rig->deformed_vertices = PL_GPU_NEW(&upload->base, char, most_bytes);
    rig->decoded = PL_GPU_NEW(&upload->base, float, 4 * most_vertices);
    return rig->deformed_vertices && rig->decoded &&
           pl_d3d11_make_buffer(upload, D3D11_BIND_VERTEX_BUFFER, NULL, most_bytes, &rig->deformed);
}

static bool make_constants(pl_d3d11_upload *upload, const plinth_scene *scene, pl_d3d11_rig *rig) {
    bool may_animate = false;
    for (size_t i = 0; i < scene->animation_count; i++) {
        may_animate |= scene->animations[i]->value_track_count > 0;
    }
    return !may_animate ||
           pl_d3d11_make_buffer(upload, D3D11_BIND_CONSTANT_BUFFER, NULL,
                                sizeof(plinth_d3d11_material_constants), &rig->material_constants);
}

bool pl_d3d11_make_rig(pl_d3d11_upload *upload, const plinth_scene *scene, pl_d3d11_model *model) {
    return make_joints(upload, scene, &model->rig) && make_morphs(upload, scene, model) &&
           make_deformed(upload, scene, model) && make_constants(upload, scene, &model->rig);
}

static void add_deltas(const plinth_deltas *deltas, float weight, pl_d3d11_morph *sums) {
    for (size_t i = 0; pl_d3d11_is_skinned(deltas->semantic) && i < deltas->count; i++) {
        pl_d3d11_morph *vertex = &sums[deltas->vertices ? deltas->vertices[i] : i];
        float *sum = deltas->semantic == PLINTH_POSITION ? vertex->position
                     : deltas->semantic == PLINTH_NORMAL ? vertex->normal
                                                         : vertex->tangent;
        for (size_t axis = 0; axis < 3; axis++) {
            sum[axis] += weight * deltas->values[3 * i + axis];
        }
    }
}

static HRESULT send_morph_sums(ID3D11DeviceContext *context, const pl_d3d11_rig *rig,
                               const plinth_part *part, const float *weights) {
    size_t size = part->vertex_count * sizeof *rig->morph_sums;
    memset(rig->morph_sums, 0, size);
    for (size_t target = 0; target < part->morph_count; target++) {
        const plinth_morph *morph = part->morphs[target];
        for (size_t i = 0; weights[target] != 0 && i < morph->deltas_count; i++) {
            add_deltas(morph->deltas[i], weights[target], rig->morph_sums);
        }
    }
    return pl_d3d11_rewrite(context, rig->morphs, rig->morph_sums, size, 1);
}

static HRESULT send_deformed(ID3D11DeviceContext *context, const pl_d3d11_model *model,
                             const pl_gpu_cursor *at, bool skins) {
    const pl_d3d11_rig *rig = &model->rig;
    const pl_d3d11_buffers *buffers = pl_d3d11_buffers_of(model, at->draw);
    size_t count = at->source->vertex_count, stride = buffers->strides[PLINTH_D3D11_WIDENED_SLOT];
    for (size_t i = 0; i < buffers->widened_count; i++) {
        const pl_d3d11_widened *widened = &buffers->widened[i];
        plinth_semantic semantic = widened->attribute.semantic;
        uint32_t set = widened->attribute.set;
        if (widened->is_deformed && (skins || !pl_d3d11_is_skinned(semantic))) {
            plinth_deform(at->source, at->pose, semantic, set, widened->width, rig->decoded);
        } else {
            plinth_read_attribute(at->source->buffers, semantic, set, at->draw->first_vertex, count,
                                  widened->width, rig->decoded);
        }
        pl_d3d11_widen(widened, rig->decoded, count, rig->deformed_vertices, stride);
    }
    return pl_d3d11_rewrite(context, rig->deformed, rig->deformed_vertices, count * stride, 1);
}

HRESULT pl_d3d11_pose_draw(ID3D11DeviceContext *context, const pl_d3d11_model *model,
                           const pl_gpu_cursor *at, pl_d3d11_posed *posed) {
    const pl_d3d11_rig *rig = &model->rig;
    const pl_d3d11_buffers *buffers = pl_d3d11_buffers_of(model, at->draw);
    const float *weights = plinth_pose_morph_weights(at->pose, at->source->node);
    bool is_morphed = false;
    for (size_t i = 0; i < at->source->part->morph_count; i++) {
        is_morphed |= weights[i] != 0;
    }
    bool skins_here = at->skin && buffers->has_later_influences;
    *posed =
        (pl_d3d11_posed){.has_joints = at->skin && !skins_here,
                         .has_morph_sums = is_morphed && !skins_here,
                         .has_deformed = skins_here || (is_morphed && buffers->morphed_inputs)};
    HRESULT result = S_OK;
    if (at->skin && at->has_new_skin) {
        result =
            pl_d3d11_rewrite(context, rig->joints, plinth_pose_joint_matrices(at->pose, at->skin),
                             PL_D3D11_MATRIX_SIZE, at->skin->joint_count);
        ID3D11DeviceContext_VSSetShaderResources(context, PLINTH_D3D11_JOINT_MATRICES_REGISTER, 1,
                                                 &rig->joints_view);
    }
    if (SUCCEEDED(result) && posed->has_morph_sums) {
        result = send_morph_sums(context, rig, at->source->part, weights);
    }
    if (SUCCEEDED(result) && posed->has_deformed) {
        result = send_deformed(context, model, at, skins_here);
    }
    return result;
}
