/* Gives each material a texture and a sampler for every unit. */
#include "gpu/texture_cache.h"
#include "model.h"
#include "texture.h"

typedef struct material_upload {
    pl_gl_upload *upload;
    pl_gl_model *model;
    const plinth_gl_texture **listed;
    pl_gpu_texture_cache cache;
} material_upload;

static const void *make_texture(void *context, const plinth_image *image,
                                plinth_color_space color_space, const char **problem) {
    material_upload *job = context;
    plinth_gl_texture *texture = PL_GPU_NEW(&job->upload->base, plinth_gl_texture, 1);
    if (!texture || !pl_gl_make_texture(job->upload, image, GL_TEXTURE_2D, color_space, texture)) {
        return NULL;
    }
    if (texture->content == PLINTH_GL_UNSUITABLE) {
        *problem = texture->problem;
        return NULL;
    }
    texture->image_index = image->index;
    texture->content = image->index == SIZE_MAX ? PLINTH_GL_EMPTY : texture->content;
    return job->listed[job->model->base.texture_count++] = texture;
}

static const void *stand_in(void *context, const void *neutral, size_t image_index,
                            const char *problem) {
    material_upload *job = context;
    plinth_gl_texture *texture = PL_GPU_NEW(&job->upload->base, plinth_gl_texture, 1);
    if (!texture) {
        return NULL;
    }
    *texture = *(const plinth_gl_texture *)neutral;
    texture->content = PLINTH_GL_UNSUITABLE;
    texture->image_index = image_index;
    texture->problem = problem;
    return job->listed[job->model->base.texture_count++] = texture;
}

static GLuint sampler_for(material_upload *job, const plinth_texture *use) {
    static const GLint wraps[] = {[PLINTH_WRAP_REPEAT] = GL_REPEAT,
                                  [PLINTH_WRAP_CLAMP] = GL_CLAMP_TO_EDGE,
                                  [PLINTH_WRAP_MIRROR] = GL_MIRRORED_REPEAT};
    /* By mip_filter and min_filter. */
    static const GLint minifiers[3][2] = {
        [PLINTH_FILTER_LINEAR] = {GL_LINEAR_MIPMAP_LINEAR, GL_NEAREST_MIPMAP_LINEAR},
        [PLINTH_FILTER_NEAREST] = {GL_LINEAR_MIPMAP_NEAREST, GL_NEAREST_MIPMAP_NEAREST},
        [PLINTH_FILTER_NONE] = {GL_LINEAR, GL_NEAREST}};
    pl_gpu_sampler wanted = pl_gpu_sampler_of(use);
    GLuint *sampler = &job->model->samplers[wanted.key];
    if (!*sampler) {
        const pl_gl *gl = job->upload->gl;
        float anisotropy = job->upload->options.anisotropy;
        gl->GenSamplers(1, sampler);
        gl->SamplerParameteri(*sampler, GL_TEXTURE_WRAP_S, wraps[wanted.wrap_u]);
        gl->SamplerParameteri(*sampler, GL_TEXTURE_WRAP_T, wraps[wanted.wrap_v]);
        gl->SamplerParameteri(*sampler, GL_TEXTURE_MIN_FILTER,
                              minifiers[wanted.mip_filter][wanted.nearest_min]);
        gl->SamplerParameteri(*sampler, GL_TEXTURE_MAG_FILTER,
                              wanted.nearest_mag ? GL_NEAREST : GL_LINEAR);
        if (anisotropy > 1 && wanted.allows_anisotropy) {
            gl->SamplerParameterf(*sampler, GL_TEXTURE_MAX_ANISOTROPY, anisotropy);
        }
    }
    return *sampler;
}

static bool fill_units(material_upload *job, const plinth_material *source,
                       pl_gl_material *material) {
    uint32_t count = job->model->unit_count;
    const plinth_gl_texture **textures =
        PL_GPU_NEW(&job->upload->base, const plinth_gl_texture *, count);
    uint32_t *samplers = PL_GPU_NEW(&job->upload->base, uint32_t, count);
    material->values.record = pl_gpu_copy_material(&job->upload->base, source);
    if (!textures || !samplers || !material->values.record) {
        return false;
    }
    material->base =
        (plinth_gl_material){.textures = textures, .samplers = samplers, .unit_count = count};
    for (uint32_t unit = 0; unit < count; unit++) {
        const plinth_texture *use = pl_gpu_texture_in_slot(source, (plinth_slot)unit);
        material->base.normal_from_bump |= use && (uint32_t)use->slot != unit;
        samplers[unit] = sampler_for(job, use);
        textures[unit] = pl_gpu_texture_for(&job->cache, use, (plinth_slot)unit);
        if (!textures[unit]) {
            return false;
        }
        material->values.loaded_slots |= (uint32_t)(textures[unit]->content <= PLINTH_GL_REDUCED)
                                         << unit;
    }
    material->values.normal_from_bump = material->base.normal_from_bump;
    return true;
}

bool pl_gl_upload_materials(pl_gl_upload *upload, const plinth_scene *scene, pl_gl_model *model) {
    material_upload job = {.upload = upload, .model = model};
    pl_gpu_texture_maker maker = {make_texture, stand_in, &job};
    job.listed = PL_GPU_NEW(&upload->base, const plinth_gl_texture *, PL_GPU_MOST_TEXTURES(scene));
    pl_gl_material *records = PL_GPU_NEW(&upload->base, pl_gl_material, scene->material_count);
    const plinth_gl_material **list =
        PL_GPU_NEW(&upload->base, const plinth_gl_material *, scene->material_count);
    if (!job.listed || !records || !list ||
        !pl_gpu_start_cache(&upload->base, scene, maker, upload->options.no_srgb, &job.cache)) {
        return false;
    }
    model->base.textures = job.listed;
    model->base.materials = list;
    model->unit_count = pl_gpu_count_slots(upload->options.unit_count);
    for (size_t i = 0; i < scene->material_count; i++) {
        if (!fill_units(&job, scene->materials[i], &records[i])) {
            return false;
        }
        list[model->base.material_count++] = &records[i].base;
    }
    return pl_gl_check(upload, upload->gl->GetError());
}
