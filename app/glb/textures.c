/* glTF's textures, images and samplers, and the references to them from materials. */
#include "glb/document.h"

#include <math.h>
#include <string.h>

/* KHR_texture_transform scales, then rotates, then offsets. */
typedef struct uv_placement {
    float scale[2], rotation, offset[2];
} uv_placement;

/* The matrix's first two columns are scale[0] * (cos, -sin) and scale[1] * (sin, cos). */
static uv_placement decompose(const float matrix[9]) {
    uv_placement placement = {.scale = {matrix[0], matrix[4]}, .offset = {matrix[6], matrix[7]}};
    if (matrix[1] != 0 || matrix[3] != 0) {
        float angle = atan2f(-matrix[1], matrix[0]);
        placement.rotation = angle;
        placement.scale[0] = hypotf(matrix[0], matrix[1]);
        placement.scale[1] = matrix[3] * sinf(angle) + matrix[4] * cosf(angle);
    }
    return placement;
}

static void write_uv_transform(gltf_document *document, const plinth_texture *texture) {
    pl_json_writer *json = document->json;
    uv_placement placement = decompose(texture->uv_transform);
    if (placement.scale[0] == 1 && placement.scale[1] == 1 && placement.rotation == 0 &&
        placement.offset[0] == 0 && placement.offset[1] == 0) {
        return;
    }
    pl_json_begin_object(json, "extensions");
    begin_gltf_extension(document, GLTF_TEXTURE_TRANSFORM);
    pl_json_put_floats(json, "offset", placement.offset, 2);
    pl_json_put_float(json, "rotation", placement.rotation);
    pl_json_put_floats(json, "scale", placement.scale, 2);
    pl_json_end_object(json);
    pl_json_end_object(json);
}

void write_gltf_texture_use(gltf_document *document, const char *key,
                            const plinth_material *material, gltf_map map) {
    pl_json_writer *json = document->json;
    const glb_map *planned = &document->plan->maps.of_material[material->index][map];
    const plinth_texture *texture = planned->lead;
    if (!texture || document->omitted_maps >> map & 1) {
        return;
    }
    pl_json_begin_object(json, key);
    pl_json_put_integer(json, "index", planned->texture);
    if (texture->uv_set > 0) {
        pl_json_put_integer(json, "texCoord", texture->uv_set);
    }
    if (map == MAP_NORMAL && !planned->is_from_heights && texture->strength != 1) {
        pl_json_put_float(json, "scale", texture->strength);
    }
    if (map == MAP_OCCLUSION && texture->strength < 1) {
        pl_json_put_float(json, "strength", fmaxf(texture->strength, 0));
    }
    write_uv_transform(document, texture);
    pl_json_end_object(json);
}

static void write_texture(pl_json_writer *json, const glb_texture *texture) {
    pl_json_begin_object(json, NULL);
    pl_json_put_integer(json, "sampler", texture->sampler);
    pl_json_put_integer(json, "source", texture->image);
    pl_json_end_object(json);
}

/* A model may be from any system, so either slash ends a folder. */
static const char *without_folders(const char *name) {
    for (const char *slash; (slash = strpbrk(name, "/\\")) != NULL;) {
        name = slash + 1;
    }
    return name;
}

static void write_image(pl_json_writer *json, const glb_image *image, size_t view) {
    pl_json_begin_object(json, NULL);
    /* With its folders, the bytes would depend on how the user spelled --texture. */
    pl_json_put_string(json, "name", without_folders(image->name));
    pl_json_put_string(json, "mimeType", image->media_type);
    pl_json_put_integer(json, "bufferView", view);
    pl_json_end_object(json);
}

/* Linear throughout is what readers choose when a sampler doesn't say. */
static void write_filters(pl_json_writer *json, const glb_sampler *sampler) {
    /* Of the nearest texel. The code for a linear filter is the next one. */
    static const unsigned codes[GLB_FILTERS] = {
        [PLINTH_FILTER_NONE] = 9728, [PLINTH_FILTER_NEAREST] = 9984, [PLINTH_FILTER_LINEAR] = 9986};
    bool magnifies_smoothly = sampler->mag_filter != PLINTH_FILTER_NEAREST;
    bool minifies_smoothly = sampler->min_filter != PLINTH_FILTER_NEAREST;
    if (!magnifies_smoothly || !minifies_smoothly || sampler->mip_filter != PLINTH_FILTER_LINEAR) {
        pl_json_put_integer(json, "magFilter", codes[PLINTH_FILTER_NONE] + magnifies_smoothly);
        pl_json_put_integer(json, "minFilter", codes[sampler->mip_filter] + minifies_smoothly);
    }
}

static void write_sampler(pl_json_writer *json, const glb_sampler *sampler) {
    static const unsigned wrap_codes[GLB_WRAP_MODES] = {
        [PLINTH_WRAP_REPEAT] = 10497, [PLINTH_WRAP_CLAMP] = 33071, [PLINTH_WRAP_MIRROR] = 33648};
    pl_json_begin_object(json, NULL);
    pl_json_put_integer(json, "wrapS", wrap_codes[sampler->wrap_u]);
    pl_json_put_integer(json, "wrapT", wrap_codes[sampler->wrap_v]);
    write_filters(json, sampler);
    pl_json_end_object(json);
}

void write_gltf_textures(gltf_document *document) {
    pl_json_writer *json = document->json;
    const glb_maps *maps = &document->plan->maps;
    if (maps->texture_count == 0) {
        return;
    }
    pl_json_begin_array(json, "textures");
    for (size_t i = 0; i < maps->texture_count; i++) {
        write_texture(json, &maps->textures[i]);
    }
    pl_json_end_array(json);
    pl_json_begin_array(json, "images");
    for (size_t i = 0; i < maps->image_count; i++) {
        write_image(json, &maps->images[i], document->plan->first_image_view + i);
    }
    pl_json_end_array(json);
    pl_json_begin_array(json, "samplers");
    for (size_t i = 0; i < maps->sampler_count; i++) {
        write_sampler(json, &maps->samplers[i]);
    }
    pl_json_end_array(json);
}
