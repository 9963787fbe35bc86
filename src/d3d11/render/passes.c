/* Runs a plan's passes and their calls, changing only the state that differs from the last call's.
 */
#include "renderer.h"

typedef struct drawing {
    const pl_d3d11_picture *picture;
    plinth_d3d11_renderer *renderer;
    ID3D11DeviceContext *context;
    pl_gpu_call last; /* at first, PL_GPU_NONE throughout */
    const pl_d3d11_program *program;
} drawing;

#define CHANGES(job, call, member) ((job)->last.member != (call)->member)

static bool use_program(drawing *job, uint32_t shader) {
    if (job->program && job->program->shader == shader) {
        return true;
    }
    job->program = pl_d3d11_program_for(job->renderer, shader);
    if (job->program) {
        ID3D11DeviceContext_VSSetShader(job->context, job->program->vertex, NULL, 0);
        ID3D11DeviceContext_PSSetShader(job->context, job->program->pixel, NULL, 0);
    }
    return job->program != NULL;
}

/* Binding part of a constant buffer is optional for a driver, so each block is copied. */
static bool copy_blocks(const drawing *job, const pl_gpu_call *call) {
    const char *bytes = job->picture->plan->arrays[PL_GPU_BLOCKS].bytes;
    HRESULT result = S_OK;
    for (size_t i = 0; SUCCEEDED(result) && i < PL_GPU_BLOCK_COUNT; i++) {
        if (CHANGES(job, call, blocks[i])) {
            result = pl_d3d11_rewrite(job->context, job->renderer->states.blocks[i],
                                      bytes + call->blocks[i], pl_gpu_block_sizes[i], 1);
        }
    }
    return pl_d3d11_check(job->renderer->load, "Map", result);
}

static void bind_maps(const drawing *job, const pl_gpu_call *call) {
    const pl_d3d11_material *material =
        (const pl_d3d11_material *)job->picture->model->uploaded.base.materials[call->material];
    ID3D11ShaderResourceView *views[PL_GPU_MAP_UNITS];
    ID3D11SamplerState *samplers[PL_GPU_MAP_UNITS];
    for (size_t unit = 0; unit < call->map_count; unit++) {
        views[unit] = material->views[call->map_slots[unit]];
        samplers[unit] = material->base.samplers[call->map_slots[unit]];
    }
    ID3D11DeviceContext_PSSetShaderResources(job->context, 0, call->map_count, views);
    ID3D11DeviceContext_PSSetSamplers(job->context, 0, call->map_count, samplers);
}

/* All shaders that have inputs declare the same ones, so the first one's layout serves them all. */
static bool bind_vertices(const drawing *job, uint32_t index) {
    if (index == PL_GPU_NONE) {
        ID3D11DeviceContext_IASetInputLayout(job->context, NULL);
        return true;
    }
    const plinth_d3d11_buffers *source = job->picture->model->uploaded.base.buffers[index];
    ID3D11InputLayout **layout = &job->picture->model->layouts[index];
    ID3DBlob *code = job->program->vertex_code;
    if (!*layout && !PL_D3D11_CREATE(job->renderer, CreateInputLayout, layout, source->elements,
                                     source->element_count, ID3D10Blob_GetBufferPointer(code),
                                     ID3D10Blob_GetBufferSize(code))) {
        return false;
    }
    ID3D11Buffer *instances = pl_d3d11_array_of(job->picture, PL_GPU_INSTANCES);
    const UINT offsets[PL_D3D11_INPUT_SLOT_COUNT] = {0}, stride = PL_D3D11_MATRIX_SIZE;
    ID3D11DeviceContext_IASetInputLayout(job->context, *layout);
    ID3D11DeviceContext_IASetVertexBuffers(job->context, 0, source->slot_count,
                                           source->vertex_buffers, source->strides, offsets);
    ID3D11DeviceContext_IASetVertexBuffers(job->context, PLINTH_D3D11_INSTANCE_SLOT, 1, &instances,
                                           &stride, offsets);
    return true;
}

static void bind_indices(const drawing *job, const pl_gpu_call *call) {
    if (call->indices == PL_GPU_OWN_INDICES) {
        const plinth_d3d11_buffers *own = job->picture->model->uploaded.base.buffers[call->buffers];
        ID3D11DeviceContext_IASetIndexBuffer(job->context, own->index_buffer,
                                             (DXGI_FORMAT)own->index_format, 0);
    } else {
        ID3D11DeviceContext_IASetIndexBuffer(
            job->context, pl_d3d11_array_of(job->picture, call->indices), DXGI_FORMAT_R32_UINT, 0);
    }
}

static bool run_call(drawing *job, const pl_gpu_call *call) {
    if (!use_program(job, call->shader) ||
        (CHANGES(job, call, buffers) && !bind_vertices(job, call->buffers)) ||
        !copy_blocks(job, call)) {
        return false;
    }
    if (CHANGES(job, call, state)) {
        pl_d3d11_set_state(job->context, &job->renderer->states, call->state);
    }
    if (call->map_count > 0 &&
        (CHANGES(job, call, material) || CHANGES(job, call, map_count) ||
         memcmp(job->last.map_slots, call->map_slots, call->map_count) != 0)) {
        bind_maps(job, call);
    }
    if (call->indices == PL_GPU_NONE) {
        ID3D11DeviceContext_DrawInstanced(job->context, call->count, call->instance_count,
                                          call->base_vertex, call->first_instance);
    } else {
        if (CHANGES(job, call, indices) || CHANGES(job, call, buffers)) {
            bind_indices(job, call);
        }
        ID3D11DeviceContext_DrawIndexedInstanced(job->context, call->count, call->instance_count,
                                                 call->first_index, (INT)call->base_vertex,
                                                 call->first_instance);
    }
    job->last = *call;
    return true;
}

static void bind_inputs(const drawing *job, const pl_gpu_pass *pass) {
    enum {
        FOR_PIXELS = PL_GPU_UNIT_DELTAS - PL_GPU_MAP_UNITS,
        FOR_VERTICES = PL_GPU_UNIT_COUNT - PL_GPU_UNIT_DELTAS
    };
    ID3D11ShaderResourceView *views[FOR_PIXELS + FOR_VERTICES];
    for (size_t i = 0; i < PL_COUNT_OF(views); i++) {
        views[i] = pl_d3d11_texture_of(job->picture, pass->inputs[i])->view;
    }
    ID3D11DeviceContext_PSSetShaderResources(job->context, PL_GPU_MAP_UNITS, FOR_PIXELS, views);
    ID3D11DeviceContext_VSSetShaderResources(job->context, PL_GPU_UNIT_DELTAS, FOR_VERTICES,
                                             views + FOR_PIXELS);
}

static void bind_targets(const drawing *job, const pl_gpu_pass *pass) {
    const pl_d3d11_picture *picture = job->picture;
    bool is_output = pass->color == PL_GPU_OUTPUT;
    ID3D11RenderTargetView *color =
        is_output ? picture->output : pl_d3d11_texture_of(picture, pass->color)->color;
    ID3D11DepthStencilView *depth = pl_d3d11_texture_of(picture, pass->depth)->depth;
    const D3D11_VIEWPORT viewport = {
        .TopLeftX = (float)pass->viewport[0] + (is_output ? picture->left : 0),
        .TopLeftY = (float)pass->viewport[1] + (is_output ? picture->top : 0),
        .Width = (float)pass->viewport[2],
        .Height = (float)pass->viewport[3],
        .MaxDepth = 1};
    ID3D11DeviceContext_OMSetRenderTargets(job->context, color ? 1 : 0, &color, depth);
    ID3D11DeviceContext_RSSetViewports(job->context, 1, &viewport);
    if (pass->clears && color) {
        ID3D11DeviceContext_ClearRenderTargetView(job->context, color, (const float[4]){0});
    }
    if (pass->clears && depth) {
        ID3D11DeviceContext_ClearDepthStencilView(job->context, depth, D3D11_CLEAR_DEPTH, 0, 0);
    }
}

static void resolve(const drawing *job, const pl_gpu_pass *pass) {
    const pl_d3d11_plan_texture *from = pl_d3d11_texture_of(job->picture, pass->color);
    const pl_d3d11_plan_texture *to = pl_d3d11_texture_of(job->picture, pass->resolved);
    ID3D11Resource *source = (ID3D11Resource *)from->resource;
    ID3D11Resource *destination = (ID3D11Resource *)to->resource;
    if (from->made_from.sample_count > 1) {
        D3D11_TEXTURE2D_DESC description;
        ID3D11Texture2D_GetDesc(from->resource, &description);
        ID3D11DeviceContext_ResolveSubresource(job->context, destination, 0, source, 0,
                                               description.Format);
    } else {
        ID3D11DeviceContext_CopySubresourceRegion(job->context, destination, 0, 0, 0, 0, source, 0,
                                                  NULL);
    }
    if (to->made_from.level_count > 1) {
        ID3D11DeviceContext_GenerateMips(job->context, to->view);
    }
}

/* A texture can't be bound as both an input and a target, so the inputs change while there is no
 * target. */
static bool run_pass(drawing *job, const pl_gpu_pass *pass) {
    bind_inputs(job, pass);
    bind_targets(job, pass);
    for (uint32_t i = 0; i < pass->call_count; i++) {
        if (!run_call(job, &job->picture->plan->calls[pass->first_call + i])) {
            return false;
        }
    }
    ID3D11DeviceContext_OMSetRenderTargets(job->context, 0, NULL, NULL);
    if (pass->resolved != PL_GPU_NONE) {
        resolve(job, pass);
    }
    return true;
}

bool pl_d3d11_draw_picture(const pl_d3d11_picture *picture) {
    plinth_d3d11_renderer *renderer = picture->renderer;
    const pl_d3d11_states *states = &renderer->states;
    drawing job = {picture, renderer, .context = (ID3D11DeviceContext *)renderer->context};
    memset(&job.last, 0xFF, sizeof job.last);
    ID3D11DeviceContext_VSSetConstantBuffers(job.context, 0, PL_GPU_BLOCK_COUNT, states->blocks);
    ID3D11DeviceContext_PSSetConstantBuffers(job.context, 0, PL_GPU_BLOCK_COUNT, states->blocks);
    ID3D11DeviceContext_PSSetSamplers(job.context, PL_GPU_MAP_UNITS, PL_COUNT_OF(states->samplers),
                                      states->samplers);
    bool drawn = pl_d3d11_update_resources(picture);
    for (uint32_t i = 0; drawn && i < picture->plan->pass_count; i++) {
        drawn = run_pass(&job, &picture->plan->passes[i]);
    }
    return drawn;
}
