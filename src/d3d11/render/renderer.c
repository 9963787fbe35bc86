/* Makes and frees a renderer. */
#include "renderer.h"

#include "base/growable.h"

/* Spelled out, so that a program need not link dxguid. */
static const IID device_1_id = {
    0xa04bfb29, 0x08ef, 0x43d6, {0xa4, 0x9c, 0xa9, 0xbd, 0xbd, 0xcb, 0xe6, 0x86}};

/* Direct3D 11.1 can swap a context's whole state for another. That keeps all of the caller's, and
 * keeps its geometry shaders, predicates and the like out of the picture. */
static bool make_own_state(pl_d3d11_upload *upload, plinth_d3d11_renderer *renderer) {
    ID3D11Device1 *device;
    if (FAILED(ID3D11Device_QueryInterface(upload->device, &device_1_id, (void **)&device))) {
        return pl_gpu_fail(&upload->base, PLINTH_ERROR_LIMIT,
                           "the renderer needs the Direct3D 11.1 runtime of Windows 8 or later");
    }
    if (!pl_d3d11_keep(upload, "QueryInterface", S_OK, &device)) {
        return false;
    }
    ID3D11Device1_GetImmediateContext1(device, &renderer->context);
    D3D_FEATURE_LEVEL level = ID3D11Device1_GetFeatureLevel(device);
    UINT flags = ID3D11Device1_GetCreationFlags(device) & D3D11_CREATE_DEVICE_SINGLETHREADED
                     ? D3D11_1_CREATE_DEVICE_CONTEXT_STATE_SINGLETHREADED
                     : 0;
    return pl_d3d11_keep(upload, "GetImmediateContext1", S_OK, &renderer->context) &&
           pl_d3d11_keep(upload, "CreateDeviceContextState",
                         ID3D11Device1_CreateDeviceContextState(device, flags, &level, 1,
                                                                D3D11_SDK_VERSION, &device_1_id,
                                                                NULL, &renderer->own_state),
                         &renderer->own_state);
}

static plinth_d3d11_renderer *make_fixed_objects(pl_d3d11_upload *upload) {
    plinth_d3d11_renderer *renderer = PL_GPU_NEW(&upload->base, plinth_d3d11_renderer, 1);
    if (!renderer || !make_own_state(upload, renderer) ||
        !pl_d3d11_make_states(upload, &renderer->states)) {
        return NULL;
    }
    renderer->device = upload->device;
    renderer->upload_options = upload->options;
    renderer->owner = pl_d3d11_owner_of(upload);
    return renderer;
}

static bool start_planning(plinth_d3d11_renderer *renderer, uint32_t max_texture_size,
                           plinth_error *error) {
    const pl_gpu_device device = {.texts = pl_d3d11_texts,
                                  .max_texture_size = max_texture_size,
                                  .vertex_ids_skip_base = true};
    renderer->planner =
        pl_gpu_create_planner(PL_D3D11_LIBRARY, renderer->owner.memory.allocator, &device, error);
    if (!renderer->planner) {
        return false;
    }
    renderer->load = pl_gpu_load_of(renderer->planner);
    pl_d3d11_load_compiler(renderer);
    return pl_gpu_end_call(renderer->planner, error);
}

plinth_d3d11_renderer *
plinth_d3d11_renderer_create_sized(ID3D11Device *device,
                                   const plinth_d3d11_renderer_options *options,
                                   size_t options_size, plinth_error *error) {
    plinth_d3d11_renderer_options own = {0};
    bool is_known = pl_copy_growable(&own, sizeof own, options, options_size);
    const plinth_d3d11_options for_uploads = {.allocate = own.allocate,
                                              .release = own.release,
                                              .allocator_user = own.allocator_user,
                                              .max_texture_size = own.max_texture_size,
                                              .anisotropy = own.anisotropy};
    pl_d3d11_upload upload;
    bool ready = pl_d3d11_begin(&upload, device, &for_uploads, sizeof for_uploads) &&
                 (is_known || pl_gpu_fail(&upload.base, PLINTH_ERROR_ARGUMENT, PL_UNKNOWN_OPTION));
    plinth_d3d11_renderer *renderer = ready ? make_fixed_objects(&upload) : NULL;
    pl_d3d11_end(&upload, error);
    if (renderer && !start_planning(renderer, upload.most_pixels, error)) {
        plinth_d3d11_renderer_free(renderer);
        return NULL;
    }
    return renderer;
}

bool plinth_d3d11_renderer_set_environment(plinth_d3d11_renderer *renderer,
                                           const plinth_image *image, plinth_error *error) {
    if (!pl_d3d11_check_renderer(renderer, error)) {
        return false;
    }
    pl_gpu_set_environment(renderer->planner, image);
    return pl_gpu_end_call(renderer->planner, error);
}

uint64_t plinth_d3d11_renderer_formats(const plinth_d3d11_renderer *renderer) {
    return plinth_d3d11_device_formats(renderer ? renderer->device : NULL);
}

void plinth_d3d11_renderer_free(plinth_d3d11_renderer *renderer) {
    if (!renderer) {
        return;
    }
    if (renderer->planner) {
        while (renderer->models) {
            plinth_d3d11_render_model_free((plinth_render_model *)renderer->models->planned);
        }
        for (size_t i = 0; i < PL_GPU_TEXTURE_COUNT; i++) {
            pl_d3d11_release_texture(&renderer->textures[i]);
        }
        for (size_t i = 0; i < PL_GPU_ARRAY_COUNT; i++) {
            pl_d3d11_let_go(renderer->arrays[i].buffer);
        }
        pl_d3d11_release_readback(renderer);
        pl_d3d11_release_programs(renderer);
        pl_gpu_free_planner(renderer->planner);
    }
    pl_d3d11_release(&renderer->owner);
}
