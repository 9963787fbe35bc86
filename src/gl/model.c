/* Uploads and frees a model. */
#include "model.h"

static void delete_objects(const pl_gl *gl, const pl_gl_model *model) {
    for (size_t i = 0; i < model->base.buffers_count; i++) {
        const plinth_gl_buffers *buffers = model->base.buffers[i];
        gl->DeleteVertexArrays(1, &buffers->vertex_array);
        gl->DeleteBuffers(PLINTH_MAX_STREAMS, buffers->stream_buffers);
        gl->DeleteBuffers(1, &buffers->index_buffer);
    }
    for (size_t i = 0; i < model->base.texture_count; i++) {
        /* An unsuitable one borrows the name of a neutral one. */
        if (model->base.textures[i]->content != PLINTH_GL_UNSUITABLE) {
            gl->DeleteTextures(1, &model->base.textures[i]->name);
        }
    }
    gl->DeleteSamplers(PL_GPU_SAMPLER_COUNT, model->samplers);
    gl->DeleteTextures(PL_GL_RIG_BUFFER_COUNT, model->rig.textures);
    gl->DeleteBuffers(PL_GL_RIG_BUFFER_COUNT, model->rig.buffers);
}

static const plinth_gl_model *upload_scene(pl_gl_upload *upload, const plinth_scene *scene) {
    if (!pl_gpu_check_scene(&upload->base, scene)) {
        return NULL;
    }
    pl_gl_model *model = PL_GPU_NEW(&upload->base, pl_gl_model, 1);
    if (!model) {
        return NULL;
    }
    if (!pl_gpu_record_draws(&upload->base, scene, &model->list) ||
        !pl_gl_upload_buffers(upload, scene, model) ||
        !pl_gl_upload_materials(upload, scene, model) || !pl_gl_upload_rig(upload, scene, model)) {
        delete_objects(upload->gl, model);
        return NULL;
    }
    model->base.draw_count = scene->draw_count;
    model->base.posed_draw_count = model->list.posed_count;
    model->base.bounds = scene->bounds;
    model->owner = (pl_gl_owner){upload->functions, pl_gpu_keep_records(&upload->base)};
    return &model->base;
}

const plinth_gl_model *plinth_gl_upload_sized(const plinth_scene *scene,
                                              const plinth_gl_options *options, size_t options_size,
                                              plinth_error *error) {
    pl_gl_upload upload;
    const plinth_gl_model *model =
        pl_gl_begin(&upload, options, options_size) ? upload_scene(&upload, scene) : NULL;
    pl_gl_end(&upload, error);
    return model;
}

void plinth_gl_free(const plinth_gl_model *model) {
    if (model) {
        const pl_gl_model *whole = (const pl_gl_model *)model;
        delete_objects(&whole->owner.gl, whole);
        pl_gpu_free(whole->owner.memory);
    }
}
