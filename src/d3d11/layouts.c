/* Joins a model's input elements to a vertex shader. */
#include "model.h"

#include <string.h>

typedef struct owned_layouts {
    plinth_d3d11_layouts layouts;
    pl_d3d11_owner owner;
} owned_layouts;

static const plinth_d3d11_layouts *create_layouts(pl_d3d11_upload *upload,
                                                  const plinth_d3d11_model *model, const void *code,
                                                  size_t code_size) {
    owned_layouts *owned = PL_GPU_NEW(&upload->base, owned_layouts, 1);
    ID3D11InputLayout **list = PL_GPU_NEW(&upload->base, ID3D11InputLayout *, model->buffers_count);
    if (!owned || !list) {
        return NULL;
    }
    for (size_t i = 0; i < model->buffers_count; i++) {
        const plinth_d3d11_buffers *buffers = model->buffers[i];
        if (!PL_D3D11_MAKE(upload, CreateInputLayout, &list[i], buffers->elements,
                           buffers->element_count, code, code_size)) {
            return NULL;
        }
    }
    *owned = (owned_layouts){{model, list}, pl_d3d11_owner_of(upload)};
    return &owned->layouts;
}

static bool check_code(pl_load *call, const void *code, size_t size) {
    if (!code || size == 0) {
        return pl_gpu_fail(call, PLINTH_ERROR_ARGUMENT,
                           "the vertex shader has no code; check that it compiled");
    }
    return (size >= 4 && memcmp(code, "DXBC", 4) == 0) ||
           pl_gpu_fail(
               call, PLINTH_ERROR_ARGUMENT,
               "the code is not that of a compiled vertex shader; pass D3DCompile's result");
}

const plinth_d3d11_layouts *plinth_d3d11_create_layouts(const plinth_d3d11_model *model,
                                                        const void *vertex_shader_code,
                                                        size_t code_size, plinth_error *error) {
    pl_d3d11_upload upload = {0};
    pl_gpu_begin(&upload.base, PL_D3D11_LIBRARY);
    const plinth_d3d11_layouts *layouts = NULL;
    if (pl_gpu_check_model(&upload.base, model) &&
        check_code(&upload.base, vertex_shader_code, code_size)) {
        const pl_d3d11_model *whole = (const pl_d3d11_model *)model;
        pl_gpu_take_options(&upload.base, whole->owner.memory.allocator, 0);
        upload.device = whole->device;
        layouts = create_layouts(&upload, model, vertex_shader_code, code_size);
    }
    pl_d3d11_end(&upload, error);
    return layouts;
}

void plinth_d3d11_free_layouts(const plinth_d3d11_layouts *layouts) {
    if (layouts) {
        pl_d3d11_release(&((const owned_layouts *)layouts)->owner);
    }
}
