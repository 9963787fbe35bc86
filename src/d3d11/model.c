/* Uploads and frees a model. */
#include "posing.h"

static const plinth_d3d11_model *upload_scene(pl_d3d11_upload *upload, const plinth_scene *scene) {
    pl_d3d11_model *model = PL_GPU_NEW(&upload->base, pl_d3d11_model, 1);
    if (!model) {
        return NULL;
    }
    model->rasterizers = PL_GPU_NEW(&upload->base, pl_d3d11_rasterizers, 1);
    if (!model->rasterizers || !pl_gpu_record_draws(&upload->base, scene, &model->list) ||
        !pl_d3d11_upload_buffers(upload, scene, model) ||
        !pl_d3d11_upload_materials(upload, scene, model) ||
        !pl_d3d11_make_rig(upload, scene, model) ||
        !pl_d3d11_make_buffer(upload, D3D11_BIND_CONSTANT_BUFFER, NULL,
                              sizeof(plinth_d3d11_draw_constants), &model->draw_constants)) {
        return NULL;
    }
    model->base.draw_count = scene->draw_count;
    model->base.posed_draw_count = model->list.posed_count;
    model->base.bounds = scene->bounds;
    model->clockwise = scene->clockwise;
    model->owner = pl_d3d11_owner_of(upload);
    model->device = upload->device;
    ID3D11Device_AddRef(model->device);
    return &model->base;
}

const plinth_d3d11_model *plinth_d3d11_upload_sized(ID3D11Device *device, const plinth_scene *scene,
                                                    const plinth_d3d11_options *options,
                                                    size_t options_size, plinth_error *error) {
    pl_d3d11_upload upload;
    bool ready = pl_d3d11_begin(&upload, device, options, options_size) &&
                 pl_gpu_check_scene(&upload.base, scene);
    const plinth_d3d11_model *model = ready ? upload_scene(&upload, scene) : NULL;
    pl_d3d11_end(&upload, error);
    return model;
}

void plinth_d3d11_free(const plinth_d3d11_model *model) {
    if (model) {
        const pl_d3d11_model *whole = (const pl_d3d11_model *)model;
        ID3D11Device *device = whole->device;
        pl_d3d11_release_rasterizers(whole->rasterizers);
        pl_d3d11_release(&whole->owner);
        ID3D11Device_Release(device);
    }
}
