#include "scene/materials.h"

#include "image/find/names.h"
#include "image/image.h"

#include <math.h>

#define DEFAULT_SHININESS 10.0F
#define GREATEST_SHININESS 1000.0F

static const struct {
    const char *name;
    plinth_color_space color_space;
    plinth_channel channel;
} slots[PL_SLOT_COUNT] = {
    [PLINTH_SLOT_DIFFUSE] = {"diffuse", PLINTH_COLOR_SPACE_SRGB, PLINTH_CHANNEL_ALL},
    [PLINTH_SLOT_SPECULAR] = {"specular", PLINTH_COLOR_SPACE_SRGB, PLINTH_CHANNEL_ALL},
    [PLINTH_SLOT_NORMAL] = {"normal", PLINTH_COLOR_SPACE_DATA, PLINTH_CHANNEL_ALL},
    [PLINTH_SLOT_BUMP] = {"bump", PLINTH_COLOR_SPACE_DATA, PLINTH_CHANNEL_LUMINANCE},
    [PLINTH_SLOT_EMISSIVE] = {"emissive", PLINTH_COLOR_SPACE_SRGB, PLINTH_CHANNEL_ALL},
    [PLINTH_SLOT_OPACITY] = {"opacity", PLINTH_COLOR_SPACE_DATA, PLINTH_CHANNEL_LUMINANCE},
    [PLINTH_SLOT_ROUGHNESS] = {"roughness", PLINTH_COLOR_SPACE_DATA, PLINTH_CHANNEL_LUMINANCE},
    [PLINTH_SLOT_METALLIC] = {"metallic", PLINTH_COLOR_SPACE_DATA, PLINTH_CHANNEL_LUMINANCE},
    [PLINTH_SLOT_OCCLUSION] = {"occlusion", PLINTH_COLOR_SPACE_DATA, PLINTH_CHANNEL_LUMINANCE},
    [PLINTH_SLOT_AMBIENT] = {"ambient", PLINTH_COLOR_SPACE_SRGB, PLINTH_CHANNEL_ALL},
    [PLINTH_SLOT_SHININESS] = {"shininess", PLINTH_COLOR_SPACE_DATA, PLINTH_CHANNEL_LUMINANCE},
    [PLINTH_SLOT_DISPLACEMENT] = {"displacement", PLINTH_COLOR_SPACE_DATA,
                                  PLINTH_CHANNEL_LUMINANCE},
    [PLINTH_SLOT_REFLECTION] = {"reflection", PLINTH_COLOR_SPACE_SRGB, PLINTH_CHANNEL_ALL},
    [PLINTH_SLOT_SHEEN] = {"sheen", PLINTH_COLOR_SPACE_DATA, PLINTH_CHANNEL_LUMINANCE},
    [PLINTH_SLOT_DECAL] = {"decal", PLINTH_COLOR_SPACE_DATA, PLINTH_CHANNEL_ALPHA},
    [PLINTH_SLOT_SPECULAR_WEIGHT] = {"specular_weight", PLINTH_COLOR_SPACE_DATA,
                                     PLINTH_CHANNEL_ALPHA},
};

const char *plinth_slot_name(plinth_slot slot) {
    return (size_t)slot < PL_COUNT_OF(slots) ? slots[slot].name : NULL;
}

const plinth_texture *plinth_find_texture(const plinth_material *material, plinth_slot slot) {
    for (size_t i = 0; i < material->texture_count; i++) {
        if (material->textures[i]->slot == slot) {
            return material->textures[i];
        }
    }
    return NULL;
}

/* A Blinn-Phong exponent n is close to a microfacet width of sqrt(2 / (n + 2)), and that width is
 * roughness squared. Square roots are used because powf rounds differently in each libm. */
float pl_roughness_from_shininess(float shininess) {
    return sqrtf(sqrtf(2 / (PL_MAX(shininess, 0) + 2)));
}

float pl_shininess_from_roughness(float roughness) {
    float width_squared = (roughness * roughness) * (roughness * roughness);
    bool is_mirror = width_squared <= 2 / (GREATEST_SHININESS + 2);
    return is_mirror ? GREATEST_SHININESS : 2 / width_squared - 2;
}

plinth_material pl_default_material(void) {
    return (plinth_material){
        .diffuse = {1, 1, 1}, /* so that vertex colours and maps show unchanged */
        .transmission_filter = {1, 1, 1},
        .shininess = DEFAULT_SHININESS,
        .opacity = 1,
        .ior = 1.5F,
        .roughness = pl_roughness_from_shininess(DEFAULT_SHININESS),
        .illumination = 2,
        .alpha_cutoff = 0.5F,
        .double_sided = true,
        .specular_weight = 1,
        .specular_tint = {1, 1, 1},
    };
}

plinth_material *pl_add_material(pl_materials *materials, pl_span name) {
    pl_load *load = materials->load;
    plinth_material *material = pl_record(load, 1, sizeof *material);
    if (!material) {
        return NULL;
    }
    *material = pl_default_material();
    material->index = materials->list.count;
    material->name = pl_scene_string(load, name);
    return material->name && PL_APPEND(load, &materials->list, material) ? material : NULL;
}

plinth_texture pl_default_texture(plinth_slot slot) {
    return (plinth_texture){
        .slot = slot,
        .color_space = slots[slot].color_space,
        .channel = slots[slot].channel,
        .uv_transform = {1, 0, 0, 0, 1, 0, 0, 0, 1},
        .scale = {1, 1},
        .strength = 1,
        .gain = 1,
    };
}

static plinth_image *append_image(pl_materials *materials, pl_span path, const char *file) {
    plinth_image *image = pl_record(materials->load, 1, sizeof *image);
    if (!image || !pl_name_image(materials->load, image, path, file) ||
        !PL_APPEND(materials->load, &materials->images, image)) {
        return NULL;
    }
    image->index = materials->images.count - 1;
    return image;
}

const plinth_image *pl_add_image(pl_materials *materials, pl_span name, const pl_found *found) {
    bool is_found = found->file != NULL;
    pl_span path = is_found ? pl_span_of(found->path) : pl_unquote(name);
    uint32_t *index = pl_table_place(materials->load, &materials->images_by_file, is_found,
                                     is_found ? pl_span_of(found->file) : path);
    if (!index || *index != PL_NONE) {
        return index ? materials->images.items[*index] : NULL;
    }
    *index = (uint32_t)materials->images.count;
    return append_image(materials, path, found->file);
}

const plinth_image *pl_add_embedded_image(pl_materials *materials, pl_span name, pl_span bytes) {
    plinth_image *image = append_image(materials, name, NULL);
    void *copy = image ? pl_allocate(materials->load, bytes.size, 1) : NULL;
    if (!copy) {
        return NULL;
    }
    memcpy(copy, bytes.start, bytes.size);
    image->embedded = pl_keep(materials->load, copy, bytes.size);
    image->embedded_size = bytes.size;
    image->found = true;
    return image->embedded ? image : NULL;
}

bool pl_set_textures(pl_materials *materials, plinth_material *material,
                     const plinth_texture *textures, size_t count) {
    if (count == 0) {
        return true;
    }
    plinth_texture *copies = pl_record(materials->load, count, sizeof *copies);
    const plinth_texture **list = pl_record(materials->load, count, sizeof(void *));
    if (!copies || !list) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        copies[i] = textures[i];
        list[i] = &copies[i];
    }
    material->textures = list;
    material->texture_count = count;
    return true;
}

bool pl_publish_materials(pl_materials *materials, plinth_scene *scene) {
    scene->materials = PL_PUBLISH(materials->load, &materials->list);
    scene->material_count = materials->list.count;
    scene->images = PL_PUBLISH(materials->load, &materials->images);
    scene->image_count = materials->images.count;
    scene->named_files = PL_PUBLISH(materials->load, &materials->finder.named_files);
    scene->named_file_count = materials->finder.named_files.count;
    return !pl_failed(materials->load);
}
