/* Fills in a material's constants. shaders/generator/direct3d.mjs declares them. */
#include "constants.h"

_Static_assert(PL_GPU_FLAG_COUNT <= PLINTH_D3D11_FLAG_COUNT, "a flag has no constant");

/* Where a field lies among the constants' `values`. It depends on the field's place in
 * plinth_material alone, which never changes, so compiled shaders keep working. */
static size_t value_index(const plinth_field *field) {
    size_t index = 0;
    for (size_t i = 0; i < PL_MATERIAL_VALUE_COUNT; i++) {
        index += pl_material_values[i].field.offset < field->offset;
    }
    return index;
}

/* These came before `values`, which repeats them. */
static void fill_first_values(const plinth_material *record,
                              plinth_d3d11_material_constants *constants) {
    pl_d3d11_pad_columns(pl_gpu_uv_transform(record), constants->uv_transform);
    memcpy(constants->diffuse, record->diffuse, sizeof record->diffuse);
    memcpy(constants->ambient, record->ambient, sizeof record->ambient);
    memcpy(constants->specular, record->specular, sizeof record->specular);
    memcpy(constants->emissive, record->emissive, sizeof record->emissive);
    constants->opacity = record->opacity;
    constants->roughness = record->roughness;
    constants->shininess = record->shininess;
    constants->metallic = record->metallic;
    constants->alpha_cutoff = *pl_gpu_value(record, &PL_MATERIAL_VALUE(alpha_cutoff)->field);
}

static plinth_d3d11_map_constants constants_of_map(const pl_gpu_map *map) {
    plinth_d3d11_map_constants constants = {.strength = map->strength,
                                            .bias = map->bias,
                                            .gain = map->gain,
                                            .uv_set = (float)map->uv_set,
                                            .channel = (float)map->channel,
                                            .loaded = (float)map->loaded};
    pl_d3d11_pad_columns(map->transform, constants.transform);
    memcpy(constants.weights, map->weights, sizeof map->weights);
    return constants;
}

void pl_d3d11_fill_constants(const pl_d3d11_material *material, const plinth_material *record,
                             plinth_d3d11_material_constants *constants) {
    memset(constants, 0, sizeof *constants);
    fill_first_values(record, constants);
    for (size_t i = 0; i < PL_GPU_FLAG_COUNT; i++) {
        constants->flags[i] = (float)pl_gpu_flag(record, i);
    }
    for (size_t i = 0; i < PL_MATERIAL_VALUE_COUNT; i++) {
        const plinth_field *field = &pl_material_values[i].field;
        memcpy(constants->values[value_index(field)], pl_gpu_value(record, field),
               field->width * sizeof(float));
    }
    pl_gpu_material values = material->values;
    values.record = record;
    for (size_t slot = 0; slot < PL_SLOT_COUNT; slot++) {
        pl_gpu_map map = pl_gpu_map_of(&values, (plinth_slot)slot);
        constants->maps[slot] = constants_of_map(&map);
        for (size_t i = 0; i < 4; i++) {
            constants->fill[slot][i] = (float)(material->fills[slot] >> i & 1);
        }
    }
}
