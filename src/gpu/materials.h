/* Which texture and sampler each of a material's slots gets. */
#ifndef PLINTH_GPU_MATERIALS_H
#define PLINTH_GPU_MATERIALS_H

#include "scene/material_table.h"

/* The registers from here up hold a pose, or are the caller's. */
#define PL_GPU_MOST_SLOTS 29
_Static_assert(PL_SLOT_COUNT <= PL_GPU_MOST_SLOTS, "a slot has no register");

/* How many slots to fill, for a caller who wants this many, or with 0 all. */
uint32_t pl_gpu_count_slots(uint32_t wanted);

static inline bool pl_gpu_has_pixels(const plinth_texture *use) {
    return use && use->image->levels;
}

/* As plinth_find_texture, but a normal map in the bump slot stands in for a missing one. */
const plinth_texture *pl_gpu_texture_in_slot(const plinth_material *material, plinth_slot slot);

/* What a shader must fill in for a compressed image, on an API that can't rearrange channels. */
typedef struct pl_gpu_fill {
    bool is_grey;            /* it is stored in red alone */
    bool has_two, is_signed; /* channels, so a normal lacks its z; and those run from -1 to 1 */
    bool is_opaque; /* encoders of opaque BC1 may use the transparent index to mean black */
} pl_gpu_fill;

pl_gpu_fill pl_gpu_fill_of(const plinth_image *image);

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
