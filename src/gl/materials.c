/* Gives each material a texture and a sampler for every unit, uploading each image once for each
 * colour space in which it is used. */
#include "model.h"
#include "texture.h"

#include <stdio.h>
#include <string.h>

typedef enum neutral {
    WHITE,
    FLAT,
    BLACK,
    CLEAR,
    NEUTRAL_COUNT
} neutral;

static const uint8_t neutral_pixels[NEUTRAL_COUNT][4] = {[WHITE] = {255, 255, 255, 255},
                                                         [FLAT] = {128, 128, 255, 255},
                                                         [BLACK] = {0, 0, 0, 255},
                                                         [CLEAR] = {0, 0, 0, 0}};

static const neutral neutral_of_unit[PLINTH_GL_FIRST_FREE_UNIT] = {[PLINTH_SLOT_NORMAL] = FLAT,
                                                                   [PLINTH_SLOT_DISPLACEMENT] =
                                                                       BLACK,
                                                                   [PLINTH_SLOT_REFLECTION] = BLACK,
                                                                   [PLINTH_SLOT_DECAL] = CLEAR};

/* What has become of one image. A texture's target is 0 until it is made. */
typedef struct image_textures {
    plinth_gl_texture by_color_space[2];
    const char *problem; /* if the driver can't take it */
    plinth_gl_texture stand_ins[NEUTRAL_COUNT];
} image_textures;

#define TEXTURES_PER_IMAGE (2 + NEUTRAL_COUNT)

typedef struct material_upload {
    pl_gl_upload *upload;
    pl_gl_model *model;
    const plinth_gl_texture **listed;
    plinth_gl_texture *neutrals;
    image_textures *images;
} material_upload;

static void list_texture(material_upload *job, const plinth_gl_texture *texture) {
    job->listed[job->model->base.texture_count++] = texture;
}

static const plinth_gl_texture *neutral_texture(material_upload *job, neutral kind) {
    plinth_gl_texture *texture = &job->neutrals[kind];
    if (texture->target) {
        return texture;
    }
    const plinth_image_level level = {neutral_pixels[kind], 4, 4, 1, 1};
    const plinth_image_level *levels[] = {&level};
    const plinth_image image = {
        .width = 1, .height = 1, .format = PLINTH_PIXELS_RGBA8, .level_count = 1, .levels = levels};
    if (!pl_gl_make_texture(job->upload, &image, GL_TEXTURE_2D, PLINTH_COLOR_SPACE_DATA, texture)) {
        return NULL;
    }
    texture->content = PLINTH_GL_EMPTY;
    list_texture(job, texture);
    return texture;
}

/* A neutral texture, under a record that says which image it replaces and why. */
static const plinth_gl_texture *stand_in(material_upload *job, size_t image_index, neutral kind) {
    plinth_gl_texture *texture = &job->images[image_index].stand_ins[kind];
    if (texture->target) {
        return texture;
    }
    const plinth_gl_texture *borrowed = neutral_texture(job, kind);
    if (!borrowed) {
        return NULL;
    }
    *texture = *borrowed;
    texture->content = PLINTH_GL_UNSUITABLE;
    texture->image_index = image_index;
    texture->problem = job->images[image_index].problem;
    list_texture(job, texture);
    return texture;
}

static bool has_pixels(const plinth_texture *use) {
    return use && use->image->levels;
}

static const plinth_gl_texture *texture_for(material_upload *job, const plinth_texture *use,
                                            neutral kind) {
    if (!has_pixels(use)) {
        return neutral_texture(job, kind);
    }
    size_t index = use->image->index;
    image_textures *made = &job->images[index];
    bool srgb = use->color_space == PLINTH_COLOR_SPACE_SRGB && !job->upload->options.no_srgb;
    plinth_gl_texture *texture = &made->by_color_space[srgb];
    if (!texture->target && !made->problem) {
        if (!pl_gl_make_texture(job->upload, use->image, GL_TEXTURE_2D, use->color_space,
                                texture)) {
            return NULL;
        }
        if (texture->content == PLINTH_GL_UNSUITABLE) {
            made->problem = texture->problem;
        } else {
            texture->image_index = index;
            list_texture(job, texture);
        }
    }
    return texture->target ? texture : stand_in(job, index, kind);
}

static GLuint sampler_for(material_upload *job, const plinth_texture *use) {
    static const GLint wraps[PL_GL_WRAP_COUNT] = {[PLINTH_WRAP_REPEAT] = GL_REPEAT,
                                                  [PLINTH_WRAP_CLAMP] = GL_CLAMP_TO_EDGE,
                                                  [PLINTH_WRAP_MIRROR] = GL_MIRRORED_REPEAT};
    /* By mip_filter and min_filter. */
    static const GLint minifiers[3][2] = {
        [PLINTH_FILTER_LINEAR] = {GL_LINEAR_MIPMAP_LINEAR, GL_NEAREST_MIPMAP_LINEAR},
        [PLINTH_FILTER_NEAREST] = {GL_LINEAR_MIPMAP_NEAREST, GL_NEAREST_MIPMAP_NEAREST},
        [PLINTH_FILTER_NONE] = {GL_LINEAR, GL_NEAREST}};
    static const plinth_texture unused = {0};
    use = use ? use : &unused;
    size_t u = use->wrap_u, v = use->wrap_v, mip = use->mip_filter;
    size_t sharp_min = use->min_filter == PLINTH_FILTER_NEAREST;
    size_t sharp_mag = use->mag_filter == PLINTH_FILTER_NEAREST;
    GLuint *sampler =
        &job->model->samplers[u * PL_GL_WRAP_COUNT + v][4 * mip + 2 * sharp_min + sharp_mag];
    if (!*sampler) {
        const pl_gl *gl = job->upload->gl;
        float anisotropy = job->upload->options.anisotropy;
        gl->GenSamplers(1, sampler);
        gl->SamplerParameteri(*sampler, GL_TEXTURE_WRAP_S, wraps[u]);
        gl->SamplerParameteri(*sampler, GL_TEXTURE_WRAP_T, wraps[v]);
        gl->SamplerParameteri(*sampler, GL_TEXTURE_MIN_FILTER, minifiers[mip][sharp_min]);
        gl->SamplerParameteri(*sampler, GL_TEXTURE_MAG_FILTER, sharp_mag ? GL_NEAREST : GL_LINEAR);
        /* With anisotropy, many drivers smooth whatever the filters say. */
        if (anisotropy > 1 && !sharp_min && !sharp_mag && mip != PLINTH_FILTER_NONE) {
            gl->SamplerParameterf(*sampler, GL_TEXTURE_MAX_ANISOTROPY, anisotropy);
        }
    }
    return *sampler;
}

static const plinth_texture *use_on_unit(const plinth_material *material, plinth_slot unit) {
    const plinth_texture *use = plinth_find_texture(material, unit);
    if (unit == PLINTH_SLOT_NORMAL && !has_pixels(use)) {
        const plinth_texture *bump = plinth_find_texture(material, PLINTH_SLOT_BUMP);
        return has_pixels(bump) && bump->image->relief == PLINTH_RELIEF_NORMALS ? bump : use;
    }
    return use;
}

static bool fill_units(material_upload *job, const plinth_material *source,
                       plinth_gl_material *material) {
    uint32_t count = job->model->unit_count;
    const plinth_gl_texture **textures = PL_GL_NEW(job->upload, const plinth_gl_texture *, count);
    uint32_t *samplers = PL_GL_NEW(job->upload, uint32_t, count);
    if (!textures || !samplers) {
        return false;
    }
    *material =
        (plinth_gl_material){.textures = textures, .samplers = samplers, .unit_count = count};
    for (uint32_t unit = 0; unit < count; unit++) {
        const plinth_texture *use = use_on_unit(source, (plinth_slot)unit);
        material->normal_from_bump |= use && (uint32_t)use->slot != unit;
        samplers[unit] = sampler_for(job, use);
        textures[unit] = texture_for(job, use, neutral_of_unit[unit]);
        if (!textures[unit]) {
            return false;
        }
    }
    return true;
}

static void copy_values(const plinth_material *source, pl_gl_material_values *values) {
    *values = (pl_gl_material_values){
        .uv_transform = {1, 0, 0, 0, 1, 0, 0, 0, 1},
        .shininess = source->shininess,
        .opacity = source->opacity,
        .roughness = source->roughness,
        .metallic = source->metallic,
        .alpha_cutoff = source->alpha_mode == PLINTH_ALPHA_MASK ? source->alpha_cutoff : 0};
    memcpy(values->diffuse, source->diffuse, sizeof values->diffuse);
    memcpy(values->ambient, source->ambient, sizeof values->ambient);
    memcpy(values->specular, source->specular, sizeof values->specular);
    memcpy(values->emissive, source->emissive, sizeof values->emissive);
    const plinth_texture *diffuse = plinth_find_texture(source, PLINTH_SLOT_DIFFUSE);
    if (diffuse) {
        memcpy(values->uv_transform, diffuse->uv_transform, sizeof values->uv_transform);
    }
}

static void name_units(pl_gl_model *model, uint32_t wanted) {
    for (uint32_t unit = 0; unit < PLINTH_GL_FIRST_FREE_UNIT && (!wanted || unit < wanted);
         unit++) {
        const char *slot = plinth_slot_name((plinth_slot)unit);
        if (!slot) {
            break;
        }
        snprintf(model->map_uniforms[unit], sizeof model->map_uniforms[0], "plinth_%s_map", slot);
        model->unit_count++;
    }
}

bool pl_gl_upload_materials(pl_gl_upload *upload, const plinth_scene *scene, pl_gl_model *model) {
    material_upload job = {.upload = upload, .model = model};
    job.listed = PL_GL_NEW(upload, const plinth_gl_texture *,
                           NEUTRAL_COUNT + TEXTURES_PER_IMAGE * scene->image_count);
    job.neutrals = PL_GL_NEW(upload, plinth_gl_texture, NEUTRAL_COUNT);
    job.images = PL_GL_NEW(upload, image_textures, scene->image_count);
    pl_gl_material *records = PL_GL_NEW(upload, pl_gl_material, scene->material_count);
    const plinth_gl_material **list =
        PL_GL_NEW(upload, const plinth_gl_material *, scene->material_count);
    if (!job.listed || !job.neutrals || !job.images || !records || !list) {
        return false;
    }
    model->base.textures = job.listed;
    model->base.materials = list;
    name_units(model, upload->options.unit_count);
    for (size_t i = 0; i < scene->material_count; i++) {
        if (!fill_units(&job, scene->materials[i], &records[i].base)) {
            return false;
        }
        copy_values(scene->materials[i], &records[i].values);
        records[i].double_sided = scene->materials[i]->double_sided;
        list[model->base.material_count++] = &records[i].base;
    }
    return pl_gl_check(upload, upload->gl->GetError());
}
