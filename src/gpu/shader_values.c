/* Reads a material's values, flags and maps as shaders get them. */
#include "shader_values.h"

static const plinth_texture no_texture = {
    .uv_transform = {1, 0, 0, 0, 1, 0, 0, 0, 1}, .strength = 1, .gain = 1};

const plinth_material *pl_gpu_copy_material(pl_load *upload, const plinth_material *source) {
    plinth_material *copy = PL_GPU_NEW(upload, plinth_material, 1);
    plinth_texture *textures = PL_GPU_NEW(upload, plinth_texture, source->texture_count);
    const plinth_texture **list = PL_GPU_NEW(upload, const plinth_texture *, source->texture_count);
    if (!copy || !textures || !list) {
        return NULL;
    }
    *copy = *source;
    copy->textures = list;
    for (size_t i = 0; i < source->texture_count; i++) {
        textures[i] = *source->textures[i];
        textures[i].image = NULL;
        list[i] = &textures[i];
    }
    return copy;
}

const float *pl_gpu_value(const plinth_material *material, const plinth_field *field) {
    static const float zero = 0;
    const float *floats = pl_floats_of(material, field);
    return floats == &material->alpha_cutoff && material->alpha_mode != PLINTH_ALPHA_MASK ? &zero
                                                                                          : floats;
}

const float *pl_gpu_uv_transform(const plinth_material *material) {
    const plinth_texture *diffuse = plinth_find_texture(material, PLINTH_SLOT_DIFFUSE);
    return (diffuse ? diffuse : &no_texture)->uv_transform;
}

#define FLAG_NAME(member) #member,
#define FLAG_VALUE(member) (int32_t) material->member,

const char *const pl_gpu_flag_names[PL_GPU_FLAG_COUNT] = {PL_GPU_FLAGS(FLAG_NAME)};

int32_t pl_gpu_flag(const plinth_material *material, size_t flag) {
    const int32_t values[] = {PL_GPU_FLAGS(FLAG_VALUE)};
    return values[flag];
}

pl_gpu_map pl_gpu_map_of(const pl_gpu_material *material, plinth_slot slot) {
    static const float luminance[4] = {0.2126F, 0.7152F, 0.0722F, 0};
    bool loaded = material->loaded_slots >> slot & 1;
    bool borrows = slot == PLINTH_SLOT_NORMAL && material->normal_from_bump;
    const plinth_texture *texture =
        loaded ? plinth_find_texture(material->record, borrows ? PLINTH_SLOT_BUMP : slot)
               : &no_texture;
    plinth_channel channel =
        loaded && !borrows ? texture->channel : pl_material_slots[slot].channel;
    pl_gpu_map map = {.strength = texture->strength,
                      .bias = texture->bias,
                      .gain = texture->gain,
                      .uv_set = (int32_t)PL_MIN(texture->uv_set, INT32_MAX),
                      .channel = (int32_t)channel,
                      .loaded = loaded};
    memcpy(map.transform, texture->uv_transform, sizeof map.transform);
    if (channel == PLINTH_CHANNEL_ALL || channel == PLINTH_CHANNEL_LUMINANCE) {
        memcpy(map.weights, luminance, sizeof map.weights);
    } else {
        map.weights[channel - PLINTH_CHANNEL_RED] = 1;
    }
    map.weights[1] = texture->inverts_green ? -1 : map.weights[1];
    return map;
}
