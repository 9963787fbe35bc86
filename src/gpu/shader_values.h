/* What a shader can learn of a material: the floats of scene/material_table.h, the flags, and how
 * to read each slot's map. OpenGL's uniforms and Direct3D's constants are both named from these. */
#ifndef PLINTH_GPU_SHADER_VALUES_H
#define PLINTH_GPU_SHADER_VALUES_H

#include "scene/material_table.h"
#include "upload.h"

/* A material as it was uploaded. To draw an animated one, replace `record` with the pose's. */
typedef struct pl_gpu_material {
    const plinth_material *record;
    uint32_t loaded_slots; /* a bit for each whose texture is not a neutral one */
    bool normal_from_bump;
} pl_gpu_material;

/* A copy that outlives the scene. It has the numbers alone: its textures have no image. */
const plinth_material *pl_gpu_copy_material(pl_load *upload, const plinth_material *source);

/* As pl_floats_of, but the alpha cutoff is 0 unless the material is cut out. */
const float *pl_gpu_value(const plinth_material *material, const plinth_field *field);

/* The diffuse texture's, loaded or not, or else the identity. */
const float *pl_gpu_uv_transform(const plinth_material *material);

/* The members that are no floats. Direct3D's constants have this order, so add at the end. */
#define PL_GPU_FLAGS(X)                                                                            \
    X(alpha_mode)                                                                                  \
    X(illumination)                                                                                \
    X(double_sided)                                                                                \
    X(ignores_diffuse_alpha)                                                                       \
    X(unlit)                                                                                       \
    X(states_alpha_mode)                                                                           \
    X(tints_rim)                                                                                   \
    X(mixed_winding)

#define PL_GPU_FLAG_NUMBER(member) PL_GPU_FLAG_##member,
enum {
    PL_GPU_FLAGS(PL_GPU_FLAG_NUMBER) PL_GPU_FLAG_COUNT
};

extern const char *const pl_gpu_flag_names[PL_GPU_FLAG_COUNT];

int32_t pl_gpu_flag(const plinth_material *material, size_t flag);

/* How to read one slot. With a neutral texture, it is such that reading changes nothing. */
typedef struct pl_gpu_map {
    float transform[9];
    float weights[4]; /* a texel's dot product with these is its `channel` */
    float strength, bias, gain;
    int32_t uv_set, channel, loaded;
} pl_gpu_map;

pl_gpu_map pl_gpu_map_of(const pl_gpu_material *material, plinth_slot slot);

#endif
