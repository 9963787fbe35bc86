/* glTF's textures, images and samplers, and the references to them from materials. */
#include "write/gltf/textures.h"

#include "write/gltf/binary.h"
#include "write/gltf/document.h"
#include "write/gltf/metadata.h"

/* ---- Giving out indices -------------------------------------------------------------------- */

static uint32_t sampler_index(pl_writer *writer, const plinth_texture *use) {
    const uint32_t key[] = {use->wrap_u,     use->wrap_v,     use->mag_filter,
                            use->min_filter, use->mip_filter, use->states_filters};
    uint32_t *index = pl_table_place(writer->load, &writer->samplers_by_key,
                                     (uintptr_t)use->sampler_metadata, PL_KEY_OF(key));
    if (index && *index == PL_NONE && PL_APPEND(writer->load, &writer->samplers, use)) {
        *index = (uint32_t)writer->samplers.count - 1;
    }
    return index ? *index : PL_NONE;
}

static uint32_t texture_index(pl_writer *writer, const pl_map *map) {
    pl_texture texture = {.sampler = sampler_index(writer, map->lead),
                          .metadata = map->lead->texture_metadata};
    uint32_t key[PL_MOST_SOURCES + 1] = {texture.sampler};
    for (size_t i = 0; i < map->image_count; i++) {
        pl_image_plan *image = texture.images[texture.image_count++] = map->images[i];
        key[i + 1] = pl_use_image(writer->load, writer->maps, image) + 1;
    }
    uint32_t *index = pl_table_place(writer->load, &writer->textures_by_key,
                                     (uintptr_t)texture.metadata, PL_KEY_OF(key));
    if (index && *index == PL_NONE && PL_APPEND(writer->load, &writer->textures, texture)) {
        *index = (uint32_t)writer->textures.count - 1;
    }
    return index ? *index : PL_NONE;
}

uint32_t pl_extension_texture_index(pl_writer *writer, const plinth_material *material,
                                    size_t which) {
    const pl_material_plan *plan = &writer->maps->materials.items[material->index];
    return which < material->extension_texture_count && plan->extension_maps[which].image_count > 0
               ? texture_index(writer, &plan->extension_maps[which])
               : PL_NONE;
}

/* ---- References ---------------------------------------------------------------------------- */

static void write_uv_transform(pl_object *reference, const pl_map *map) {
    static const float identity[9] = {1, 0, 0, 0, 1, 0, 0, 0, 1};
    pl_json_writer *json = reference->writer->json;
    if (!map->is_animated && pl_floats_equal(map->lead->uv_transform, identity, 9)) {
        return;
    }
    plinth_texture use = pl_with_uv_placement(map->lead);
    pl_begin_extension(reference, "KHR_texture_transform");
    pl_json_put_floats(json, "offset", use.offset, 2);
    pl_json_put_float(json, "rotation", use.rotation);
    pl_json_put_floats(json, "scale", use.scale, 2);
    pl_json_end_object(json);
}

void pl_write_texture_reference(pl_writer *writer, const pl_map *map) {
    const pl_material_slot *slot = &pl_material_slots[map->slot];
    const plinth_texture *use = map->lead;
    pl_object reference = {.writer = writer};
    pl_json_begin_object(writer->json, slot->key);
    pl_json_put_integer(writer->json, "index", texture_index(writer, map));
    if (use->uv_set > 0) {
        pl_json_put_integer(writer->json, "texCoord", use->uv_set);
    }
    float strength = pl_clamp_to_range(
        use->strength, map->slot == PLINTH_SLOT_OCCLUSION ? PL_FROM_0_TO_1 : PL_ANY_NUMBER);
    if (slot->strength_key && !map->has_baked_strength && strength != 1) {
        pl_json_put_float(writer->json, slot->strength_key, strength);
    }
    write_uv_transform(&reference, map);
    pl_end_with_metadata(&reference, use->reference_metadata);
}

/* ---- The lists ----------------------------------------------------------------------------- */

/* An encoding is required where the texture has no PNG or JPEG to fall back on. */
static void write_texture(pl_writer *writer, const pl_texture *texture) {
    pl_object object = pl_begin_item(writer, pl_name_in(texture->metadata));
    bool has_fallback = false;
    pl_json_put_integer(writer->json, "sampler", texture->sampler);
    for (size_t i = 0; i < texture->image_count && !has_fallback; i++) {
        has_fallback = !texture->images[i]->extension;
        if (has_fallback) {
            pl_json_put_integer(writer->json, "source", texture->images[i]->number - 1);
        }
    }
    for (size_t i = 0; i < texture->image_count; i++) {
        const pl_image_plan *image = texture->images[i];
        if (image->extension) {
            pl_use_extension(writer, image->extension, !has_fallback);
            pl_begin_extension(&object, image->extension);
            pl_json_put_integer(writer->json, "source", image->number - 1);
            pl_json_end_object(writer->json);
        }
    }
    pl_end_with_metadata(&object, texture->metadata);
}

/* With its folders, the bytes would depend on how the user spelled --texture. A model may be from
 * any system, so either slash ends a folder. */
static const char *without_folders(const char *name) {
    for (const char *slash; (slash = strpbrk(name, "/\\")) != NULL;) {
        name = slash + 1;
    }
    return name;
}

static void write_image(pl_writer *writer, const pl_image_plan *image) {
    const plinth_metadata *metadata = image->source->metadata;
    pl_object object = pl_begin_item(
        writer, pl_name_in(metadata) ? metadata->name : without_folders(image->source->path));
    pl_json_put_string(writer->json, "mimeType", image->media_type);
    pl_json_put_integer(writer->json, "bufferView",
                        pl_add_view(writer, (pl_view){.bytes = image->bytes}));
    pl_end_with_metadata(&object, metadata);
}

/* Linear throughout is what readers choose when a sampler doesn't say. */
static void write_filters(pl_json_writer *json, const plinth_texture *use) {
    /* Of the nearest texel. The code for a linear filter is the next one. */
    static const unsigned codes[] = {
        [PLINTH_FILTER_NONE] = 9728, [PLINTH_FILTER_NEAREST] = 9984, [PLINTH_FILTER_LINEAR] = 9986};
    bool magnifies_smoothly = use->mag_filter != PLINTH_FILTER_NEAREST;
    bool minifies_smoothly = use->min_filter != PLINTH_FILTER_NEAREST;
    if (use->states_filters || !magnifies_smoothly || !minifies_smoothly ||
        use->mip_filter != PLINTH_FILTER_LINEAR) {
        pl_json_put_integer(json, "magFilter", codes[PLINTH_FILTER_NONE] + magnifies_smoothly);
        pl_json_put_integer(json, "minFilter", codes[use->mip_filter] + minifies_smoothly);
    }
}

static void write_sampler(pl_writer *writer, const plinth_texture *use) {
    static const unsigned wrap_codes[] = {
        [PLINTH_WRAP_REPEAT] = 10497, [PLINTH_WRAP_CLAMP] = 33071, [PLINTH_WRAP_MIRROR] = 33648};
    pl_object object = pl_begin_item(writer, pl_name_in(use->sampler_metadata));
    pl_json_put_integer(writer->json, "wrapS", wrap_codes[use->wrap_u]);
    pl_json_put_integer(writer->json, "wrapT", wrap_codes[use->wrap_v]);
    write_filters(writer->json, use);
    pl_end_with_metadata(&object, use->sampler_metadata);
}

void pl_write_textures(pl_writer *writer) {
    const pl_maps *maps = writer->maps;
    if (writer->textures.count == 0) {
        return;
    }
    pl_json_begin_array(writer->json, "textures");
    for (size_t i = 0; i < writer->textures.count; i++) {
        write_texture(writer, &writer->textures.items[i]);
    }
    pl_json_end_array(writer->json);
    pl_json_begin_array(writer->json, "images");
    for (size_t i = 0; i < maps->used_images.count; i++) {
        write_image(writer, maps->used_images.items[i]);
    }
    pl_json_end_array(writer->json);
    pl_json_begin_array(writer->json, "samplers");
    for (size_t i = 0; i < writer->samplers.count; i++) {
        write_sampler(writer, writer->samplers.items[i]);
    }
    pl_json_end_array(writer->json);
}
