/* Makes the records of materials, textures and images, and lists them. */
#include "scene/materials.h"

#include "files/find/names.h"
#include "files/find/tile_names.h"
#include "image/image.h"

plinth_material pl_default_material(void) {
    plinth_material material = {
        .illumination = 2, .double_sided = true, .tints_rim = true, .mixed_winding = true};
    for (size_t i = 0; i < PL_MATERIAL_VALUE_COUNT; i++) {
        const pl_material_value *value = &pl_material_values[i];
        for (size_t k = 0; k < value->field.width; k++) {
            pl_floats_of(&material, &value->field)[k] = value->initial;
        }
    }
    material.roughness = pl_roughness_from_shininess(material.shininess);
    return material;
}

plinth_material *pl_add_material(pl_materials *materials, pl_span name) {
    pl_load *load = materials->load;
    plinth_material *material = pl_record(load, 1, sizeof *material);
    if (!material) {
        return NULL;
    }
    if (materials->list.count == 0) {
        materials->initial = pl_default_material();
    }
    *material = materials->initial;
    material->index = materials->list.count;
    material->name = pl_scene_string(load, name);
    return material->name && PL_APPEND(load, &materials->list, material) ? material : NULL;
}

plinth_texture pl_default_texture(plinth_slot slot) {
    const pl_material_slot *kind = &pl_material_slots[slot];
    bool is_grey = kind->key && kind->channel != PLINTH_CHANNEL_ALL;
    return (plinth_texture){
        .slot = slot,
        .color_space = kind->color_space,
        .channel = is_grey ? PLINTH_CHANNEL_LUMINANCE : kind->channel,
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

static bool note_tile_name(pl_materials *materials, const plinth_image *image, pl_span name,
                           const pl_found *found) {
    if (materials->finder.ignores_tiles ||
        (pl_tile_in_name(name) == PL_NONE && !pl_is_tile_pattern(name))) {
        return true;
    }
    const char *copy = pl_scratch_string(materials->load, name);
    return copy && PL_APPEND(materials->load, &materials->tile_names,
                             (pl_tile_name){image, {copy, name.size}, found});
}

static const plinth_image *add_placeholder(pl_materials *materials, pl_span name,
                                           const pl_found *found) {
    pl_load *load = materials->load;
    uint32_t *index = pl_table_place(load, &materials->images_by_file, (uintptr_t)found, name);
    if (!index || *index != PL_NONE) {
        return index ? materials->tile_names.items[*index].image : NULL;
    }
    *index = (uint32_t)materials->tile_names.count;
    plinth_image *image = pl_scratch_record(load, 1, sizeof *image);
    if (!image || !pl_name_image(load, image, name, NULL)) {
        return NULL;
    }
    image->found = true;
    return note_tile_name(materials, image, name, found) ? image : NULL;
}

const plinth_image *pl_add_image(pl_materials *materials, pl_span name, const pl_found *found) {
    if (found->is_tile_pattern) {
        return add_placeholder(materials, name, found);
    }
    bool is_found = found->file != NULL;
    pl_span path = is_found ? pl_span_of(found->path) : pl_unquote(name);
    uint32_t *index = pl_table_place(materials->load, &materials->images_by_file, is_found,
                                     is_found ? pl_span_of(found->file) : path);
    if (!index || *index != PL_NONE) {
        return index ? materials->images.items[*index] : NULL;
    }
    *index = (uint32_t)materials->images.count;
    const plinth_image *image = append_image(materials, path, found->file);
    return image && note_tile_name(materials, image, name, found) ? image : NULL;
}

const plinth_image *pl_add_embedded_image(pl_materials *materials, pl_span name, pl_span bytes) {
    void *copy = pl_allocate(materials->load, bytes.size, 1);
    return copy ? pl_adopt_embedded_image(materials, name, memcpy(copy, bytes.start, bytes.size),
                                          bytes.size)
                : NULL;
}

const plinth_image *pl_adopt_embedded_image(pl_materials *materials, pl_span name, void *block,
                                            size_t size) {
    plinth_image *image = append_image(materials, name, NULL);
    if (!image) {
        return NULL;
    }
    image->embedded = pl_keep(materials->load, block, size);
    image->embedded_size = size;
    image->found = true;
    return image->embedded && note_tile_name(materials, image, name, NULL) ? image : NULL;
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
