/* The draw functions, which all fill in one kind of request. */
#include "posing.h"

#include <string.h>

typedef struct request {
    size_t draw;
    bool is_whole_model; /* in place of `draw` */
    bool is_geometry;    /* leave the material and the culling to the caller */
    size_t level;
    const plinth_pose *pose; /* may be NULL */
    bool is_instanced;
    ID3D11Buffer *matrices;
    size_t first, count;
} request;

/* One call's way through some draws. It changes only the state that differs from the last. */
typedef struct drawing {
    ID3D11DeviceContext *context;
    const plinth_d3d11_layouts *layouts;
    const pl_d3d11_model *model;
    request wanted;
    pl_d3d11_raster_state raster;
    pl_gpu_posing posing;
    const pl_d3d11_buffers *bound_buffers;
    const pl_d3d11_material *bound_material;
} drawing;

static void bind_constants(ID3D11DeviceContext *context, UINT slot, ID3D11Buffer *constants) {
    ID3D11DeviceContext_VSSetConstantBuffers(context, slot, 1, &constants);
    ID3D11DeviceContext_PSSetConstantBuffers(context, slot, 1, &constants);
}

static void bind_material(ID3D11DeviceContext *context, const pl_d3d11_material *material) {
    UINT count = (UINT)material->base.slot_count;
    ID3D11DeviceContext_PSSetShaderResources(context, 0, count, material->views);
    ID3D11DeviceContext_PSSetSamplers(context, 0, min(count, PLINTH_D3D11_FIRST_FREE_SAMPLER),
                                      material->base.samplers);
    bind_constants(context, PLINTH_D3D11_MATERIAL_REGISTER, material->base.constants);
}

/* The morph sums start at the draw's first vertex, so for a morphed draw the other buffers are
 * bound from there too. */
static void bind_buffers(drawing *job, const pl_gpu_draw *draw, bool is_morphed) {
    const pl_d3d11_buffers *own = (const pl_d3d11_buffers *)job->model->base.buffers[draw->buffers];
    if (own == job->bound_buffers && !is_morphed) {
        return;
    }
    job->bound_buffers = is_morphed ? NULL : own;

    ID3D11Buffer *buffers[PL_D3D11_INPUT_SLOT_COUNT];
    UINT strides[PL_D3D11_INPUT_SLOT_COUNT], offsets[PL_D3D11_INPUT_SLOT_COUNT];
    for (size_t slot = 0; slot < PL_D3D11_INPUT_SLOT_COUNT; slot++) {
        buffers[slot] = own->vertex_buffers[slot];
        strides[slot] = own->strides[slot];
        offsets[slot] = is_morphed ? draw->base_vertex * strides[slot] : 0;
    }
    if (is_morphed) {
        buffers[PLINTH_D3D11_MORPH_SLOT] = job->model->rig.morphs;
        strides[PLINTH_D3D11_MORPH_SLOT] = sizeof(pl_d3d11_morph);
    }
    if (job->wanted.is_instanced) {
        buffers[PLINTH_D3D11_INSTANCE_SLOT] = job->wanted.matrices;
        strides[PLINTH_D3D11_INSTANCE_SLOT] = PL_D3D11_MATRIX_SIZE;
        offsets[PLINTH_D3D11_INSTANCE_SLOT] = (UINT)(job->wanted.first * PL_D3D11_MATRIX_SIZE);
    }
    ID3D11DeviceContext_IASetInputLayout(job->context, job->layouts->input_layouts[draw->buffers]);
    ID3D11DeviceContext_IASetVertexBuffers(job->context, 0, PL_D3D11_INPUT_SLOT_COUNT, buffers,
                                           strides, offsets);
    ID3D11DeviceContext_IASetIndexBuffer(job->context, own->base.index_buffer,
                                         (DXGI_FORMAT)own->base.index_format, 0);
}

static HRESULT send_constants(const drawing *job, const pl_gpu_draw *draw,
                              const pl_d3d11_posed *posed) {
    const pl_d3d11_buffers *buffers =
        (const pl_d3d11_buffers *)job->model->base.buffers[draw->buffers];
    plinth_d3d11_draw_constants constants = {0};
    memcpy(constants.mesh_to_world, posed->placement.mesh_to_world, sizeof constants.mesh_to_world);
    pl_d3d11_pad_columns(posed->placement.normal_to_world, constants.normal_to_world);
    for (size_t i = 0; posed->is_skinned && i < buffers->influence_count; i++) {
        constants.influences[i] = 1;
    }
    return pl_d3d11_rewrite(job->context, job->model->draw_constants, &constants, sizeof constants,
                            1);
}

static void issue_draw(const drawing *job, const pl_gpu_draw *draw, bool is_morphed) {
    static const D3D11_PRIMITIVE_TOPOLOGY topologies[] = {
        [PLINTH_TRIANGLES] = D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST,
        [PLINTH_LINES] = D3D11_PRIMITIVE_TOPOLOGY_LINELIST,
        [PLINTH_POINTS] = D3D11_PRIMITIVE_TOPOLOGY_POINTLIST};
    pl_gpu_range range = pl_gpu_range_at(draw, job->wanted.level);
    UINT base_vertex = is_morphed ? 0 : draw->base_vertex;
    UINT copies = job->wanted.is_instanced ? (UINT)job->wanted.count : 1;
    ID3D11DeviceContext_IASetPrimitiveTopology(job->context, topologies[draw->topology]);
    if (job->model->base.buffers[draw->buffers]->index_buffer) {
        ID3D11DeviceContext_DrawIndexedInstanced(job->context, range.count, copies,
                                                 range.first_index, (INT)base_vertex, 0);
    } else {
        ID3D11DeviceContext_DrawInstanced(job->context, range.count, copies, base_vertex, 0);
    }
}

static HRESULT draw_at(drawing *job, size_t index) {
    const pl_d3d11_model *model = job->model;
    const pl_gpu_draw *draw = &model->draws[index];
    const pl_d3d11_material *material =
        (const pl_d3d11_material *)model->base.materials[draw->material];
    bool uses_material = !job->wanted.is_geometry;

    pl_d3d11_posed posed = {.placement = draw->placement};
    HRESULT result = job->posing.pose ? pl_d3d11_pose_draw(job->context, &model->rig, &job->posing,
                                                           index, &posed)
                                      : S_OK;
    if (SUCCEEDED(result)) {
        result = pl_d3d11_set_raster_state(&job->raster, model->device, model->rasterizers,
                                           model->clockwise != posed.placement.mirrored,
                                           uses_material && material->double_sided);
    }
    if (SUCCEEDED(result)) {
        result = send_constants(job, draw, &posed);
    }
    if (FAILED(result)) {
        return result;
    }
    if (uses_material && material != job->bound_material) {
        bind_material(job->context, material);
        job->bound_material = material;
    }
    bind_buffers(job, draw, posed.is_morphed);
    issue_draw(job, draw, posed.is_morphed);
    return S_OK;
}

static HRESULT carry_out(ID3D11DeviceContext *context, const plinth_d3d11_layouts *layouts,
                         request wanted) {
    const size_t most_matrices = UINT32_MAX / PL_D3D11_MATRIX_SIZE;
    if (wanted.is_instanced && wanted.count == 0) {
        return S_OK;
    }
    if (wanted.is_instanced &&
        (!wanted.matrices || wanted.first > most_matrices || wanted.count > most_matrices)) {
        return E_INVALIDARG;
    }
    const pl_d3d11_model *model = (const pl_d3d11_model *)layouts->model;
    size_t end = model->base.draw_count;
    if (wanted.draw >= end) {
        return S_OK;
    }
    end = wanted.is_whole_model ? end : wanted.draw + 1;
    drawing job = {.context = context,
                   .layouts = layouts,
                   .model = model,
                   .wanted = wanted,
                   .raster = pl_d3d11_begin_raster_state(context),
                   .posing.pose = wanted.pose};
    bind_constants(context, PLINTH_D3D11_DRAW_REGISTER, model->draw_constants);
    HRESULT result = S_OK;
    for (size_t index = wanted.draw; SUCCEEDED(result) && index < end; index++) {
        result = draw_at(&job, index);
    }
    pl_d3d11_end_raster_state(&job.raster);
    return result;
}

#define INSTANCES .is_instanced = true, .matrices = matrices, .first = first, .count = count

plinth_d3d11_result plinth_d3d11_draw(ID3D11DeviceContext *context,
                                      const plinth_d3d11_layouts *layouts) {
    return carry_out(context, layouts, (request){.is_whole_model = true});
}

plinth_d3d11_result plinth_d3d11_draw_one(ID3D11DeviceContext *context,
                                          const plinth_d3d11_layouts *layouts, size_t draw) {
    return carry_out(context, layouts, (request){.draw = draw});
}

plinth_d3d11_result plinth_d3d11_draw_instanced(ID3D11DeviceContext *context,
                                                const plinth_d3d11_layouts *layouts,
                                                ID3D11Buffer *matrices, size_t first,
                                                size_t count) {
    return carry_out(context, layouts, (request){.is_whole_model = true, INSTANCES});
}

plinth_d3d11_result plinth_d3d11_draw_one_instanced(ID3D11DeviceContext *context,
                                                    const plinth_d3d11_layouts *layouts,
                                                    size_t draw, ID3D11Buffer *matrices,
                                                    size_t first, size_t count) {
    return carry_out(context, layouts, (request){.draw = draw, INSTANCES});
}

plinth_d3d11_result plinth_d3d11_draw_lod(ID3D11DeviceContext *context,
                                          const plinth_d3d11_layouts *layouts, size_t draw,
                                          size_t level) {
    return carry_out(context, layouts, (request){.draw = draw, .level = level});
}

plinth_d3d11_result plinth_d3d11_draw_lod_instanced(ID3D11DeviceContext *context,
                                                    const plinth_d3d11_layouts *layouts,
                                                    size_t draw, size_t level,
                                                    ID3D11Buffer *matrices, size_t first,
                                                    size_t count) {
    return carry_out(context, layouts, (request){.draw = draw, .level = level, INSTANCES});
}

plinth_d3d11_result plinth_d3d11_draw_posed(ID3D11DeviceContext *context,
                                            const plinth_d3d11_layouts *layouts,
                                            const plinth_pose *pose) {
    return carry_out(context, layouts, (request){.is_whole_model = true, .pose = pose});
}

plinth_d3d11_result plinth_d3d11_draw_one_posed(ID3D11DeviceContext *context,
                                                const plinth_d3d11_layouts *layouts, size_t draw,
                                                const plinth_pose *pose) {
    return carry_out(context, layouts, (request){.draw = draw, .pose = pose});
}

plinth_d3d11_result plinth_d3d11_draw_geometry(ID3D11DeviceContext *context,
                                               const plinth_d3d11_layouts *layouts, size_t draw) {
    return carry_out(context, layouts, (request){.draw = draw, .is_geometry = true});
}

plinth_d3d11_result plinth_d3d11_draw_geometry_instanced(ID3D11DeviceContext *context,
                                                         const plinth_d3d11_layouts *layouts,
                                                         size_t draw, ID3D11Buffer *matrices,
                                                         size_t first, size_t count) {
    return carry_out(context, layouts, (request){.draw = draw, .is_geometry = true, INSTANCES});
}

plinth_d3d11_result plinth_d3d11_draw_geometry_posed(ID3D11DeviceContext *context,
                                                     const plinth_d3d11_layouts *layouts,
                                                     size_t draw, const plinth_pose *pose) {
    return carry_out(context, layouts, (request){.draw = draw, .is_geometry = true, .pose = pose});
}

plinth_d3d11_result plinth_d3d11_draw_geometry_posed_instanced(ID3D11DeviceContext *context,
                                                               const plinth_d3d11_layouts *layouts,
                                                               size_t draw, const plinth_pose *pose,
                                                               ID3D11Buffer *matrices, size_t first,
                                                               size_t count) {
    return carry_out(context, layouts,
                     (request){.draw = draw, .is_geometry = true, .pose = pose, INSTANCES});
}

void plinth_d3d11_bind_material(ID3D11DeviceContext *context, const plinth_d3d11_model *model,
                                size_t material) {
    if (material < model->material_count) {
        bind_material(context, (const pl_d3d11_material *)model->materials[material]);
    }
}

void plinth_d3d11_unbind(ID3D11DeviceContext *context, const plinth_d3d11_model *model) {
    ID3D11ShaderResourceView *no_views[PLINTH_D3D11_FIRST_FREE_TEXTURE] = {0};
    ID3D11SamplerState *no_samplers[PLINTH_D3D11_FIRST_FREE_SAMPLER] = {0};
    ID3D11Buffer *no_buffers[PL_D3D11_INPUT_SLOT_COUNT] = {0};
    const UINT zeros[PL_D3D11_INPUT_SLOT_COUNT] = {0};
    pl_d3d11_material nothing = {
        .base = {.samplers = no_samplers,
                 .slot_count = ((const pl_d3d11_model *)model)->slot_count},
        .views = no_views};
    bind_material(context, &nothing);
    bind_constants(context, PLINTH_D3D11_DRAW_REGISTER, NULL);
    ID3D11DeviceContext_VSSetShaderResources(context, PLINTH_D3D11_JOINT_MATRICES_REGISTER, 1,
                                             no_views);
    ID3D11DeviceContext_IASetInputLayout(context, NULL);
    ID3D11DeviceContext_IASetVertexBuffers(context, 0, PL_D3D11_INPUT_SLOT_COUNT, no_buffers, zeros,
                                           zeros);
    ID3D11DeviceContext_IASetIndexBuffer(context, NULL, DXGI_FORMAT_R32_UINT, 0);
}
