/* Picks the maps and extensions that a material uses in one shading, and fills in its block. */
#include "materials.h"

#include "blocks.h"
#include "gpu/materials.h"
#include "gpu/shader_values.h"
#include "scene/material_forms.h"

#define SLOT(name) (1U << PLINTH_SLOT_##name)
#define GROUP(name) (1U << PL_GROUP_##name)
#define UV_SET_COUNT 4

enum {
    TRANSMISSIONS = GROUP(TRANSMISSION) | GROUP(DIFFUSE_TRANSMISSION),
    COLOR_MAPS = SLOT(DIFFUSE) | SLOT(OPACITY),
    NORMAL_MAPS = SLOT(NORMAL) | SLOT(BUMP),
    LIGHT_MAPS = COLOR_MAPS | NORMAL_MAPS | SLOT(SPECULAR) | SLOT(EMISSIVE) | SLOT(SHININESS)
};

/* Besides those of the extensions. */
static const uint32_t maps_read[PL_GPU_DEPTH_ONLY + 1] = {
    [PLINTH_SHADING_LIT] =
        LIGHT_MAPS | SLOT(ROUGHNESS) | SLOT(METALLIC) | SLOT(OCCLUSION) | SLOT(SPECULAR_WEIGHT),
    [PLINTH_SHADING_PHONG] = LIGHT_MAPS | SLOT(AMBIENT),
    [PLINTH_SHADING_UNLIT] = COLOR_MAPS,
    [PLINTH_SHADING_NORMALS] = COLOR_MAPS | NORMAL_MAPS,
    [PL_GPU_DEPTH_ONLY] = COLOR_MAPS,
};

/* NULL if the slot has none that can be used. */
static const plinth_texture *map_in(const pl_gpu_binding *binding, plinth_slot slot) {
    if (!(binding->loaded_slots >> slot & 1)) {
        return NULL;
    }
    const plinth_texture *map = pl_gpu_texture_in_slot(&binding->values, slot);
    bool has_moved = map && slot == PLINTH_SLOT_BUMP && map->image->relief == PLINTH_RELIEF_NORMALS;
    return has_moved ? NULL : map;
}

/* The extensions before clearcoat are only values, which cost a shader nothing. */
static uint32_t find_extensions(const pl_gpu_binding *binding, uint32_t shading) {
    const plinth_material *material = &binding->values;
    uint32_t found = 0;
    for (uint32_t group = PL_GROUP_CLEARCOAT; group < PL_GROUP_COUNT; group++) {
        found |= (uint32_t)pl_group_has_effect(material, (pl_material_group)group) << group;
    }
    if (material->metallic >= 1 && !map_in(binding, PLINTH_SLOT_METALLIC)) {
        found &= ~(uint32_t)TRANSMISSIONS;
    }
    if (shading != PLINTH_SHADING_LIT) {
        return shading == PL_GPU_DEPTH_ONLY ? found & TRANSMISSIONS : 0;
    }
    if (!(found & TRANSMISSIONS)) {
        found &= ~GROUP(VOLUME);
    }
    return found & GROUP(VOLUME) && found & GROUP(TRANSMISSION) ? found
                                                                : found & ~GROUP(DISPERSION);
}

static uint32_t find_wanted_slots(const pl_gpu_binding *binding, uint32_t shading) {
    uint32_t wanted = maps_read[shading];
    for (uint32_t slot = 0; slot < PL_SLOT_COUNT; slot++) {
        wanted |= (binding->variant.extensions >> pl_material_slots[slot].group & 1) << slot;
    }
    if (binding->variant.extensions & TRANSMISSIONS) {
        wanted |= SLOT(METALLIC);
    }
    if (shading == PLINTH_SHADING_LIT && map_in(binding, PLINTH_SLOT_ROUGHNESS)) {
        wanted &= ~SLOT(SHININESS);
    }
    if (binding->values.alpha_mode == PLINTH_ALPHA_OPAQUE) {
        bool shows_color = shading <= PLINTH_SHADING_UNLIT;
        wanted &= ~(shows_color ? SLOT(OPACITY) : (uint32_t)COLOR_MAPS);
    }
    return wanted;
}

/* Maps that are channels of one image, as occlusion and roughness often are, share a unit. */
static bool share_a_texture(const plinth_texture *a, const plinth_texture *b) {
    return a->image == b->image && a->color_space == b->color_space &&
           pl_gpu_sampler_of(a).key == pl_gpu_sampler_of(b).key;
}

static void bind_map(pl_gpu_binding *binding, plinth_slot slot, const plinth_texture *map) {
    uint32_t unit = 0;
    while (unit < binding->map_count &&
           !share_a_texture(map, map_in(binding, (plinth_slot)binding->map_slots[unit]))) {
        unit++;
    }
    if (unit == PL_GPU_MAP_UNITS) {
        binding->dropped_slots |= 1U << slot;
        return;
    }
    if (unit == binding->map_count) {
        binding->map_slots[binding->map_count++] = (uint8_t)slot;
    }
    bool is_color = pl_material_slots[map->slot].channel == PLINTH_CHANNEL_ALL;
    binding->variant.features |=
        PL_FEATURE_IF(HAS_ONE_CHANNEL_COLORS, is_color && map->channel != PLINTH_CHANNEL_ALL);
    binding->variant.units[slot] = (uint8_t)(unit + 1);
    binding->variant.uv_sets[slot] = map->uv_set < UV_SET_COUNT ? (uint8_t)map->uv_set : 0;
}

static uint32_t find_features(const pl_gpu_binding *binding, uint32_t shading) {
    const plinth_material *material = &binding->values;
    bool has_alpha = material->alpha_mode != PLINTH_ALPHA_OPAQUE && maps_read[shading] & COLOR_MAPS;
    const plinth_texture *diffuse = map_in(binding, PLINTH_SLOT_DIFFUSE);
    const plinth_texture *opacity = map_in(binding, PLINTH_SLOT_OPACITY);
    bool skips_alpha = diffuse && (material->ignores_diffuse_alpha ||
                                   (opacity && diffuse->image == opacity->image));
    bool is_shaded = shading <= PLINTH_SHADING_UNLIT;
    return (shading < PL_GPU_DEPTH_ONLY ? 1U << shading : 0) | PL_FEATURE_IF(CUTS_OUT, has_alpha) |
           PL_FEATURE_IF(BLENDS, is_shaded && material->alpha_mode == PLINTH_ALPHA_BLEND) |
           PL_FEATURE_IF(SKIPS_DIFFUSE_ALPHA, has_alpha && skips_alpha) |
           PL_FEATURE_IF(TINTS_RIM, shading == PLINTH_SHADING_LIT && material->tints_rim) |
           PL_FEATURE_IF(MIXED_WINDING, material->mixed_winding);
}

void pl_gpu_bind_material(const plinth_material *material, uint32_t loaded_slots, uint32_t shading,
                          pl_gpu_binding *binding) {
    bool shows_glass = shading == PLINTH_SHADING_LIT || shading == PL_GPU_DEPTH_ONLY;
    *binding = (pl_gpu_binding){.values = shows_glass ? pl_without_imitation(material) : *material,
                                .loaded_slots = loaded_slots};
    binding->variant.extensions = find_extensions(binding, shading);
    binding->variant.features = find_features(binding, shading);
    uint32_t wanted = find_wanted_slots(binding, shading);
    for (uint32_t slot = 0; slot < PL_SLOT_COUNT; slot++) {
        const plinth_texture *map = wanted >> slot & 1 ? map_in(binding, (plinth_slot)slot) : NULL;
        if (map) {
            bind_map(binding, (plinth_slot)slot, map);
        }
    }
}

/* ---- The block ----------------------------------------------------------------------------- */

size_t pl_gpu_measure_material(const pl_gpu_binding *binding) {
    size_t slot_count = PL_SLOT_COUNT;
    while (slot_count > 0 && !binding->variant.units[slot_count - 1]) {
        slot_count--;
    }
    return PL_MATERIAL_VALUE_COUNT * 4 * sizeof(float) + slot_count * sizeof(pl_gpu_map_block);
}

static pl_gpu_map_block block_of_map(const pl_gpu_binding *binding, plinth_slot slot) {
    const plinth_texture *texture = map_in(binding, slot);
    const pl_gpu_material material = {&binding->values, binding->loaded_slots,
                                      texture->slot != slot};
    pl_gpu_map map = pl_gpu_map_of(&material, slot);
    pl_gpu_fill fill = pl_gpu_fill_of(texture->image);
    pl_gpu_map_block block = {.strength = map.strength,
                              .is_grey = fill.is_grey,
                              .bias = map.bias,
                              .gain = map.gain,
                              .least_alpha = fill.is_opaque,
                              .normal_coding = (float)(fill.has_two + fill.is_signed)};
    for (size_t column = 0; column < 3; column++) {
        block.u[column] = map.transform[3 * column];
        block.v[column] = map.transform[3 * column + 1];
    }
    memcpy(block.channel, map.weights, sizeof block.channel);
    return block;
}

void pl_gpu_write_material(const pl_gpu_binding *binding, float *block) {
    for (size_t row = 0; row < PL_MATERIAL_VALUE_COUNT; row++, block += 4) {
        const plinth_field *field = &pl_material_values[row].field;
        memcpy(block, pl_floats_of(&binding->values, field), field->width * sizeof *block);
    }
    for (uint32_t slot = 0; slot < PL_SLOT_COUNT; slot++) {
        if (binding->variant.units[slot]) {
            pl_gpu_map_block map = block_of_map(binding, (plinth_slot)slot);
            memcpy((char *)block + slot * sizeof map, &map, sizeof map);
        }
    }
}
