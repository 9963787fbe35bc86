/* Samples and blends the fields of cameras, lights, materials and textures, by their tables. */
#include "scene/pose/values.h"

#include "scene/animatable.h"
#include "scene/conventions.h"
#include "scene/pose/keys.h"

/* ---- Memory -------------------------------------------------------------------------------- */

static size_t size_of_copy(const plinth_material *material) {
    return sizeof *material + material->texture_count * (sizeof(void *) + sizeof(plinth_texture));
}

/* Enough for a copy of each material that has a track. */
static size_t size_of_materials(const plinth_scene *scene) {
    size_t of_all = 0, by_tracks = 0;
    for (size_t i = 0; i < scene->material_count; i++) {
        of_all += size_of_copy(scene->materials[i]);
    }
    for (size_t i = 0; i < scene->animation_count; i++) {
        const plinth_animation *animation = scene->animations[i];
        for (size_t k = 0; k < animation->value_track_count && by_tracks < of_all; k++) {
            const plinth_material *material = animation->value_tracks[k]->material;
            by_tracks += material ? size_of_copy(material) : 0;
        }
    }
    return by_tracks > 0 ? scene->material_count * sizeof(void *) + PL_MIN(by_tracks, of_all) : 0;
}

size_t pl_size_of_posed_values(const plinth_scene *scene) {
    return scene->camera_count * sizeof(plinth_camera) + scene->light_count * sizeof(plinth_light) +
           size_of_materials(scene);
}

/* The record is followed by its textures, and those by the list of them. */
static plinth_material *lay_out_copy(const plinth_material *material, void *memory) {
    plinth_material *copy = memory;
    plinth_texture *textures = (plinth_texture *)(copy + 1);
    const plinth_texture **list = (const plinth_texture **)(textures + material->texture_count);
    for (size_t i = 0; i < material->texture_count; i++) {
        list[i] = &textures[i];
    }
    copy->textures = list;
    return copy;
}

pl_posed_values pl_lay_out_posed_values(const plinth_scene *scene, void *memory) {
    pl_posed_values values = {.scene = scene, .cameras = memory};
    values.lights = (plinth_light *)(values.cameras + scene->camera_count);
    if (size_of_materials(scene) == 0) {
        return values;
    }
    values.materials = (plinth_material **)(values.lights + scene->light_count);
    memset((void *)values.materials, 0, scene->material_count * sizeof(void *));
    char *next = (char *)(values.materials + scene->material_count);
    for (size_t i = 0; i < scene->animation_count; i++) {
        for (size_t k = 0; k < scene->animations[i]->value_track_count; k++) {
            const plinth_material *material = scene->animations[i]->value_tracks[k]->material;
            if (material && !values.materials[material->index]) {
                values.materials[material->index] = lay_out_copy(material, next);
                next += size_of_copy(material);
            }
        }
    }
    return values;
}

/* ---- Sampling ------------------------------------------------------------------------------ */

static void put_at_rest(const pl_posed_values *values) {
    const plinth_scene *scene = values->scene;
    for (size_t i = 0; i < scene->camera_count; i++) {
        values->cameras[i] = *scene->cameras[i];
    }
    for (size_t i = 0; i < scene->light_count; i++) {
        values->lights[i] = *scene->lights[i];
    }
    for (size_t i = 0; values->materials && i < scene->material_count; i++) {
        plinth_material *copy = values->materials[i];
        if (copy) {
            const plinth_texture *const *textures = copy->textures;
            *copy = *scene->materials[i];
            for (size_t k = 0; k < copy->texture_count; k++) {
                *(plinth_texture *)textures[k] = *copy->textures[k];
            }
            copy->textures = textures;
        }
    }
}

static void sample_camera(plinth_camera *camera, const plinth_track *track, float seconds) {
    pl_sample_track(track, seconds, pl_floats_of(camera, track->field));
    if (camera->width > 0 && camera->height > 0) {
        camera->aspect = camera->width / camera->height;
    }
}

/* A spline may overshoot its keys, and so leave the range. */
static void sample_material(plinth_material *material, const plinth_track *track, float seconds) {
    float *floats = pl_floats_of(material, track->field);
    pl_sample_track(track, seconds, floats);
    for (size_t i = 0; i < track->width; i++) {
        floats[i] = pl_clamp_to_range(floats[i], pl_material_value_at(track->field->offset)->range);
    }
    pl_derive_older_forms(material);
    material->ior = floats == &material->surface_ior ? *floats : material->ior;
}

static void sample_texture(const plinth_scene *scene, const plinth_material *material,
                           const plinth_track *track, float seconds) {
    plinth_texture *texture = (plinth_texture *)plinth_find_texture(material, track->slot);
    pl_sample_track(track, seconds, pl_floats_of(texture, track->field));
    pl_compose_uv_transform(texture);
    if (scene->bottom_left_uvs) {
        pl_flip_uv_transform(texture->uv_transform);
    }
}

void pl_sample_values(const pl_posed_values *values, const plinth_animation *animation,
                      float seconds) {
    put_at_rest(values);
    for (size_t i = 0; animation && i < animation->value_track_count; i++) {
        const plinth_track *track = animation->value_tracks[i];
        if (track->property == PLINTH_PROPERTY_CAMERA) {
            sample_camera(&values->cameras[track->node->camera->index], track, seconds);
        } else if (track->property == PLINTH_PROPERTY_LIGHT) {
            plinth_light *light = &values->lights[track->node->light->index];
            pl_sample_track(track, seconds, pl_floats_of(light, track->field));
        } else if (track->property == PLINTH_PROPERTY_MATERIAL) {
            sample_material(values->materials[track->material->index], track, seconds);
        } else if (track->property == PLINTH_PROPERTY_TEXTURE) {
            sample_texture(values->scene, values->materials[track->material->index], track,
                           seconds);
        }
    }
}

/* ---- Blending ------------------------------------------------------------------------------ */

static void mix_field(const plinth_field *field, const void *from, const void *to, float share,
                      const void *out) {
    pl_mix(pl_floats_of(from, field), pl_floats_of(to, field), share, field->width,
           pl_floats_of(out, field));
}

static void mix_record(plinth_property kind, const void *from, const void *to, float share,
                       const void *out) {
    for (size_t i = 0; i < pl_animatable_count; i++) {
        if (pl_animatables[i].property == kind) {
            mix_field(&pl_animatables[i].field, from, to, share, out);
        }
    }
}

static void mix_material(const plinth_material *from, const plinth_material *to, float share,
                         const plinth_material *out) {
    static const plinth_field uv_transform = PL_FIELD(plinth_texture, uv_transform);
    for (size_t i = 0; i < PL_MATERIAL_VALUE_COUNT; i++) {
        mix_field(&pl_material_values[i].field, from, to, share, out);
    }
    for (size_t i = 0; i < out->texture_count; i++) {
        const plinth_texture *a = from->textures[i], *b = to->textures[i];
        mix_record(PLINTH_PROPERTY_TEXTURE, a, b, share, out->textures[i]);
        mix_field(&uv_transform, a, b, share, out->textures[i]);
    }
}

void pl_blend_values(const pl_posed_values *values, const pl_posed_values *from,
                     const pl_posed_values *to, float share, const float *mask) {
    const plinth_scene *scene = values->scene;
    for (size_t i = 0; i < scene->camera_count; i++) {
        mix_record(PLINTH_PROPERTY_CAMERA, &from->cameras[i], &to->cameras[i],
                   pl_masked(share, mask, scene->cameras[i]->node), &values->cameras[i]);
    }
    for (size_t i = 0; i < scene->light_count; i++) {
        mix_record(PLINTH_PROPERTY_LIGHT, &from->lights[i], &to->lights[i],
                   pl_masked(share, mask, scene->lights[i]->node), &values->lights[i]);
    }
    for (size_t i = 0; values->materials && !mask && i < scene->material_count; i++) {
        if (values->materials[i]) {
            mix_material(from->materials[i], to->materials[i], share, values->materials[i]);
        }
    }
}
