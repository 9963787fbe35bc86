/* What a material gives a shader: its values, and for each slot a texture and a sampler. */
#ifndef PLINTH_GPU_MATERIALS_H
#define PLINTH_GPU_MATERIALS_H

#include <plinth/plinth.h>

typedef struct pl_gpu_material_values {
    float uv_transform[9];
    float diffuse[3], ambient[3], specular[3], emissive[3];
    float shininess, opacity, roughness, metallic, alpha_cutoff;
} pl_gpu_material_values;

pl_gpu_material_values pl_gpu_values_of(const plinth_material *material);

/* The registers from here up hold a pose, or are the caller's. */
#define PL_GPU_MOST_SLOTS 29

/* How many slots to fill, for a caller who wants this many, or with 0 all. */
uint32_t pl_gpu_count_slots(uint32_t wanted);

static inline bool pl_gpu_has_pixels(const plinth_texture *use) {
    return use && use->image->levels;
}

/* As plinth_find_texture, but a normal map in the bump slot stands in for a missing one. */
const plinth_texture *pl_gpu_texture_in_slot(const plinth_material *material, plinth_slot slot);

/* Three wraps each way; two filters to magnify, two to minify and three between mip levels. */
#define PL_GPU_SAMPLER_COUNT (3 * 3 * 2 * 2 * 3)

typedef struct pl_gpu_sampler {
    size_t key; /* below PL_GPU_SAMPLER_COUNT, and the same for all that sample alike */
    plinth_wrap wrap_u, wrap_v;
    plinth_filter mip_filter;
    bool nearest_min, nearest_mag;
    /* With anisotropy, many drivers smooth whatever the filters say. */
    bool allows_anisotropy;
} pl_gpu_sampler;

/* `use` may be NULL. */
pl_gpu_sampler pl_gpu_sampler_of(const plinth_texture *use);

#endif
