/* The one draw call, and the pieces that it is made of. */
#include "base/growable.h"
#include "constants.h"
#include "posing.h"

_Static_assert(sizeof(plinth_d3d11_draw_options) ==
                   offsetof(plinth_d3d11_draw_options, reserved) + 7,
               "a later field would land in what is padding to older callers");

/* One call's way through some draws. It changes only the state that differs from the last. */
typedef struct drawing {
    ID3D11DeviceContext *context;
    const plinth_d3d11_layouts *layouts;
    const pl_d3d11_model *model;
    plinth_d3d11_draw_options options;
    pl_d3d11_raster_state raster;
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

static HRESULT use_material(drawing *job, const pl_d3d11_material *material,
                            const plinth_material *animated) {
    if (material == job->bound_material) {
        return S_OK;
    }
    bind_material(job->context, material);
    job->bound_material = material;
    if (!animated) {
        return S_OK;
    }
    ID3D11Buffer *buffer = job->model->rig.material_constants;
    plinth_d3d11_material_constants constants;
    pl_d3d11_fill_constants(material, animated, &constants);
    bind_constants(job->context, PLINTH_D3D11_MATERIAL_REGISTER, buffer);
    return pl_d3d11_rewrite(job->context, buffer, &constants, sizeof constants, 1);
}

/* The rig's buffers start at the draw's first vertex, so with those the others are bound from
 * there too. Returns the vertex at which all start. */
static UINT bind_buffers(drawing *job, const pl_gpu_draw *draw, pl_d3d11_posed posed) {
    const pl_d3d11_buffers *own = pl_d3d11_buffers_of(job->model, draw);
    bool uses_rig = posed.has_morph_sums || posed.has_deformed;
    if (own == job->bound_buffers && !uses_rig) {
        return 0;
    }
    job->bound_buffers = uses_rig ? NULL : own;
    UINT start = uses_rig ? draw->first_vertex : 0;

    ID3D11Buffer *buffers[PL_D3D11_INPUT_SLOT_COUNT];
    UINT strides[PL_D3D11_INPUT_SLOT_COUNT], offsets[PL_D3D11_INPUT_SLOT_COUNT];
    for (size_t slot = 0; slot < PL_D3D11_INPUT_SLOT_COUNT; slot++) {
        buffers[slot] = own->vertex_buffers[slot];
        strides[slot] = own->strides[slot];
        offsets[slot] = start * strides[slot];
    }
    if (posed.has_morph_sums) {
        buffers[PLINTH_D3D11_MORPH_SLOT] = job->model->rig.morphs;
        strides[PLINTH_D3D11_MORPH_SLOT] = sizeof(pl_d3d11_morph);
    }
    if (posed.has_deformed) {
        buffers[PLINTH_D3D11_WIDENED_SLOT] = job->model->rig.deformed;
        offsets[PLINTH_D3D11_WIDENED_SLOT] = 0;
    }
    if (job->options.instances) {
        buffers[PLINTH_D3D11_INSTANCE_SLOT] = job->options.instances;
        strides[PLINTH_D3D11_INSTANCE_SLOT] = PL_D3D11_MATRIX_SIZE;
        offsets[PLINTH_D3D11_INSTANCE_SLOT] =
            (UINT)(job->options.first_instance * PL_D3D11_MATRIX_SIZE);
    }
    ID3D11DeviceContext_IASetInputLayout(job->context, job->layouts->input_layouts[draw->buffers]);
    ID3D11DeviceContext_IASetVertexBuffers(job->context, 0, PL_D3D11_INPUT_SLOT_COUNT, buffers,
                                           strides, offsets);
    ID3D11DeviceContext_IASetIndexBuffer(job->context, own->base.index_buffer,
                                         (DXGI_FORMAT)own->base.index_format, 0);
    return start;
}

static HRESULT send_constants(const drawing *job, const pl_gpu_cursor *at, bool has_joints) {
    plinth_d3d11_draw_constants constants = {0};
    memcpy(constants.mesh_to_world, at->placement.mesh_to_world, sizeof constants.mesh_to_world);
    pl_d3d11_pad_columns(at->placement.normal_to_world, constants.normal_to_world);
    for (size_t i = 0; has_joints && i < pl_d3d11_buffers_of(job->model, at->draw)->influence_count;
         i++) {
        constants.influences[i] = 1;
    }
    return pl_d3d11_rewrite(job->context, job->model->draw_constants, &constants, sizeof constants,
                            1);
}

static void issue_draw(const drawing *job, const pl_gpu_draw *draw, UINT bound_from) {
    static const D3D11_PRIMITIVE_TOPOLOGY topologies[] = {
        [PLINTH_TRIANGLES] = D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST,
        [PLINTH_LINES] = D3D11_PRIMITIVE_TOPOLOGY_LINELIST,
        [PLINTH_POINTS] = D3D11_PRIMITIVE_TOPOLOGY_POINTLIST};
    pl_gpu_range range = pl_gpu_range_at(draw, job->options.level);
    UINT copies = job->options.instances ? (UINT)job->options.instance_count : 1;
    ID3D11DeviceContext_IASetPrimitiveTopology(job->context, topologies[draw->topology]);
    if (job->model->base.buffers[draw->buffers]->index_buffer) {
        ID3D11DeviceContext_DrawIndexedInstanced(job->context, range.count, copies,
                                                 range.first_index,
                                                 (INT)draw->base_vertex - (INT)bound_from, 0);
    } else {
        ID3D11DeviceContext_DrawInstanced(job->context, range.count, copies,
                                          draw->first_vertex - bound_from, 0);
    }
}

static HRESULT draw_at(drawing *job, const pl_gpu_cursor *at) {
    const pl_d3d11_model *model = job->model;
    const pl_d3d11_material *material =
        (const pl_d3d11_material *)model->base.materials[at->material];
    bool uses_material = !job->options.geometry_only;

    pl_d3d11_posed posed = {0};
    HRESULT result = at->pose ? pl_d3d11_pose_draw(job->context, model, at, &posed) : S_OK;
    if (SUCCEEDED(result)) {
        result = pl_d3d11_set_raster_state(&job->raster, model->device, model->rasterizers,
                                           model->clockwise != at->placement.mirrored,
                                           uses_material && material->values.record->double_sided);
    }
    if (SUCCEEDED(result)) {
        result = send_constants(job, at, posed.has_joints);
    }
    if (SUCCEEDED(result) && uses_material) {
        result = use_material(job, material, at->animated);
    }
    if (SUCCEEDED(result)) {
        issue_draw(job, at->draw, bind_buffers(job, at->draw, posed));
    }
    return result;
}

plinth_d3d11_result plinth_d3d11_draw_with_sized(ID3D11DeviceContext *context,
                                                 const plinth_d3d11_layouts *layouts,
                                                 const plinth_d3d11_draw_options *options,
                                                 size_t options_size) {
    const size_t most_matrices = UINT32_MAX / PL_D3D11_MATRIX_SIZE;
    drawing job = {.context = context, .layouts = layouts};
    const plinth_d3d11_draw_options *wanted = &job.options;
    if (!context || !layouts ||
        !pl_copy_growable(&job.options, offsetof(plinth_d3d11_draw_options, reserved), options,
                          options_size) ||
        wanted->first_instance > most_matrices ||
        wanted->instance_count > (wanted->instances ? most_matrices : 0)) {
        return E_INVALIDARG;
    }
    job.model = (const pl_d3d11_model *)layouts->model;
    pl_gpu_cursor at =
        pl_gpu_begin_draws(&job.model->list, wanted->pose, wanted->first_draw, wanted->draw_count);
    if ((wanted->instances && wanted->instance_count == 0) || !pl_gpu_next_draw(&at)) {
        return S_OK;
    }
    job.raster = pl_d3d11_begin_raster_state(context);
    bind_constants(context, PLINTH_D3D11_DRAW_REGISTER, job.model->draw_constants);
    HRESULT result;
    do {
        result = draw_at(&job, &at);
    } while (SUCCEEDED(result) && pl_gpu_next_draw(&at));
    pl_d3d11_end_raster_state(&job.raster);
    return result;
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
