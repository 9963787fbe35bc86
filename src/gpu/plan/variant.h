/* A variant of a shader: the values of the names that shaders/variant.glsl declares. */
#ifndef PLINTH_GPU_PLAN_VARIANT_H
#define PLINTH_GPU_PLAN_VARIANT_H

#include "base/array.h"
#include "scene/material_table.h"

/* The first six are in the order of plinth_shading. */
#define PL_GPU_FEATURES(X)                                                                         \
    X(IS_LIT)                                                                                      \
    X(IS_PHONG)                                                                                    \
    X(IS_UNLIT)                                                                                    \
    X(SHOWS_NORMALS)                                                                               \
    X(SHOWS_UVS)                                                                                   \
    X(IS_WIREFRAME)                                                                                \
    X(KEEPS_DEPTH)                                                                                 \
    X(IS_SCREEN)                                                                                   \
    X(IS_BACKDROP)                                                                                 \
    X(TRACES_CONTACT)                                                                              \
    X(BLURS_CONTACT)                                                                               \
    X(MAPS_TONES)                                                                                  \
    X(ENCODES_SRGB)                                                                                \
    X(DECODES_SRGB)                                                                                \
    X(HAS_SHADOWS)                                                                                 \
    X(HAS_POINT_SHADOWS)                                                                           \
    X(HAS_FLOOR)                                                                                   \
    X(SHOWS_ENVIRONMENT)                                                                           \
    X(IS_TRIANGLE)                                                                                 \
    X(IS_DEFORMED)                                                                                 \
    X(MORPHS_UVS_OR_COLORS)                                                                        \
    X(HAS_NORMALS)                                                                                 \
    X(HAS_TANGENTS)                                                                                \
    X(UNORM_NORMALS)                                                                               \
    X(UNORM_TANGENTS)                                                                              \
    X(HAS_COLORS)                                                                                  \
    X(CUTS_OUT)                                                                                    \
    X(BLENDS)                                                                                      \
    X(SKIPS_DIFFUSE_ALPHA)                                                                         \
    X(HAS_ONE_CHANNEL_COLORS)                                                                      \
    X(TINTS_RIM)                                                                                   \
    X(MIXED_WINDING)

#define PL_GPU_FEATURE_NUMBER(name) PL_GPU_FEATURE_##name,
enum {
    PL_GPU_FEATURES(PL_GPU_FEATURE_NUMBER) PL_GPU_FEATURE_COUNT
};

/* A bit of pl_gpu_variant.features. */
#define PL_FEATURE(name) (1U << PL_GPU_FEATURE_##name)
#define PL_FEATURE_IF(name, condition) ((condition) ? PL_FEATURE(name) : 0U)

/* It has no padding, so two compare as bytes. */
typedef struct pl_gpu_variant {
    uint32_t features;
    uint32_t extensions; /* a bit for each pl_material_group; KHR_materials_sheen is HAS_SHEEN */
    uint16_t lamp_count;
    uint8_t units[PL_SLOT_COUNT]; /* of each slot's map, from 1; 0 for none */
    uint8_t uv_sets[PL_SLOT_COUNT];
} pl_gpu_variant;

typedef PL_ARRAY(char) pl_gpu_text;

/* Replaces `text` by a generated shader's, as it is in this variant, with a final zero. */
bool pl_gpu_write_variant(pl_load *load, const char *generated, const pl_gpu_variant *variant,
                          pl_gpu_text *text);

#endif
