/* Fills PlinthMaterial, the uniform block that shaders/callers/webgpu.wgsl declares for a caller's
 * own shader. */
#include "gpu/materials.h"
#include "gpu/shader_values.h"
#include "host.h"

typedef struct caller_map {
    float uv_transform[3][4], channel[4];
    float bias, gain, strength;
    int32_t uv_set, components, is_signed, padding[2];
} caller_map;

typedef struct caller_block {
    float diffuse[3], opacity, ambient[3], shininess, specular[3], roughness;
    float emissive[3], metallic, specular_tint[3], specular_weight;
    float ior, alpha_cutoff;
    int32_t illumination, opacity_is_diffuse;
    float surface_ior;
    int32_t unlit, tints_rim, mixed_winding;
    caller_map maps[PL_SLOT_COUNT];
} caller_block;

static int32_t component_count(const plinth_image *image) {
    pl_gpu_fill fill = pl_gpu_fill_of(image);
    return fill.is_grey ? 1 : fill.has_two ? 2 : 4;
}

/* NULL if the slot has a neutral texture. */
static const plinth_image *image_in(const pl_gpu_material *material, plinth_slot slot) {
    return material->loaded_slots >> slot & 1
               ? pl_gpu_texture_in_slot(material->record, slot)->image
               : NULL;
}

static caller_map describe_map(const pl_gpu_material *material, plinth_slot slot) {
    pl_gpu_map map = pl_gpu_map_of(material, slot);
    const plinth_image *image = image_in(material, slot);
    caller_map result = {.bias = map.bias,
                         .gain = map.gain,
                         .strength = map.strength,
                         .uv_set = map.uv_set,
                         .components = image ? component_count(image) : 0,
                         .is_signed = image && (image->format == PLINTH_PIXELS_BC4_SIGNED ||
                                                image->format == PLINTH_PIXELS_BC5_SIGNED)};
    for (size_t column = 0; column < 3; column++) {
        memcpy(result.uv_transform[column], map.transform + 3 * column, 3 * sizeof(float));
    }
    memcpy(result.channel, map.weights, sizeof map.weights);
    return result;
}

FOR_HOST(callerBlockSize) size_t caller_block_size(void) {
    return sizeof(caller_block);
}

#define COPY(member)                                                                               \
    memcpy(&block->member, pl_gpu_value(source, &PL_MATERIAL_VALUE(member)->field),                \
           sizeof block->member)

FOR_HOST(fillCallerBlock)
void fill_caller_block(const plinth_material *source, uint32_t loaded_slots, caller_block *block) {
    const plinth_texture *normal = pl_gpu_texture_in_slot(source, PLINTH_SLOT_NORMAL);
    pl_gpu_material material = {source, loaded_slots, normal && normal->slot == PLINTH_SLOT_BUMP};
    const plinth_image *diffuse = image_in(&material, PLINTH_SLOT_DIFFUSE);
    bool fills_both = diffuse && diffuse == image_in(&material, PLINTH_SLOT_OPACITY);
    *block = (caller_block){.illumination = source->illumination,
                            .opacity_is_diffuse = fills_both || source->ignores_diffuse_alpha,
                            .unlit = source->unlit,
                            .tints_rim = source->tints_rim,
                            .mixed_winding = source->mixed_winding};
    COPY(diffuse);
    COPY(opacity);
    COPY(ambient);
    COPY(shininess);
    COPY(specular);
    COPY(roughness);
    COPY(emissive);
    COPY(metallic);
    COPY(specular_tint);
    COPY(specular_weight);
    COPY(ior);
    COPY(alpha_cutoff);
    COPY(surface_ior);
    for (size_t slot = 0; slot < PL_SLOT_COUNT; slot++) {
        block->maps[slot] = describe_map(&material, (plinth_slot)slot);
    }
}
