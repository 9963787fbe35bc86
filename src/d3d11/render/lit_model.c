/* Uploads and frees a renderer's models. */
#include "renderer.h"

static pl_d3d11_lit_model *upload_scene(pl_d3d11_upload *upload, const plinth_scene *scene,
                                        pl_gpu_uploaded *report) {
    pl_load *base = &upload->base;
    pl_d3d11_lit_model *model = PL_GPU_NEW(base, pl_d3d11_lit_model, 1);
    ID3D11InputLayout **layouts = PL_GPU_NEW(base, ID3D11InputLayout *, scene->buffers_count);
    uint32_t *loaded_slots = PL_GPU_NEW(base, uint32_t, scene->material_count);
    const char **problems = PL_GPU_NEW(base, const char *, scene->image_count);
    if (!model || !layouts || !loaded_slots || !problems ||
        !pl_d3d11_upload_buffers(upload, scene, &model->uploaded) ||
        !pl_d3d11_upload_materials(upload, scene, &model->uploaded)) {
        return NULL;
    }
    const plinth_d3d11_model *made = &model->uploaded.base;
    for (size_t i = 0; i < made->material_count; i++) {
        loaded_slots[i] = ((const pl_d3d11_material *)made->materials[i])->values.loaded_slots;
    }
    for (size_t i = 0; i < made->texture_count; i++) {
        const plinth_d3d11_texture *texture = made->textures[i];
        if (texture->problem && texture->image_index < scene->image_count) {
            problems[texture->image_index] = texture->problem;
        }
    }
    *report = (pl_gpu_uploaded){
        .loaded_slots = loaded_slots, .image_problems = problems, .back_end = model};
    model->layouts = layouts;
    model->uploaded.owner = pl_d3d11_owner_of(upload);
    return model;
}

plinth_render_model *plinth_d3d11_renderer_upload(plinth_d3d11_renderer *renderer,
                                                  const plinth_scene *scene, plinth_error *error) {
    if (!pl_d3d11_check_renderer(renderer, error)) {
        return NULL;
    }
    pl_d3d11_upload upload;
    pl_gpu_uploaded report;
    bool ready = pl_d3d11_begin(&upload, renderer->device, &renderer->upload_options,
                                sizeof renderer->upload_options) &&
                 pl_gpu_check_scene(&upload.base, scene);
    pl_d3d11_lit_model *model = ready ? upload_scene(&upload, scene, &report) : NULL;
    pl_d3d11_end(&upload, error);
    if (!model) {
        return NULL;
    }
    model->planned = pl_gpu_prepare_model(renderer->planner, scene, &report);
    if (!pl_gpu_end_call(renderer->planner, error)) {
        pl_d3d11_release(&model->uploaded.owner);
        return NULL;
    }
    model->renderer = renderer;
    model->earlier = renderer->models;
    renderer->models = model;
    return (plinth_render_model *)model->planned;
}

bool plinth_d3d11_place_camera_sized(plinth_render_model *model, plinth_view *view,
                                     size_t view_size, const plinth_framing *framing,
                                     size_t framing_size, plinth_error *error) {
    if (!model) {
        return pl_gpu_refuse_null(PL_D3D11_LIBRARY, "model", error);
    }
    const pl_d3d11_lit_model *own = pl_gpu_back_end_of((pl_gpu_model *)model);
    pl_gpu_place_camera(own->planned, view, view_size, framing, framing_size);
    return pl_gpu_end_call(own->renderer->planner, error);
}

void plinth_d3d11_render_model_free(plinth_render_model *model) {
    if (!model) {
        return;
    }
    pl_d3d11_lit_model *own = pl_gpu_back_end_of((pl_gpu_model *)model);
    pl_d3d11_lit_model **link = &own->renderer->models;
    while (*link != own) {
        link = &(*link)->earlier;
    }
    *link = own->earlier;
    for (size_t i = 0; i < own->uploaded.base.buffers_count; i++) {
        pl_d3d11_let_go(own->layouts[i]);
    }
    pl_d3d11_release_texture(&own->deltas);
    pl_d3d11_let_go(own->edges.buffer);
    pl_gpu_free_model(own->planned);
    pl_d3d11_release(&own->uploaded.owner);
}
