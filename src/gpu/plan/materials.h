/* What a material asks of a shader: which features, which maps on which units, and its block. */
#ifndef PLINTH_GPU_PLAN_MATERIALS_H
#define PLINTH_GPU_PLAN_MATERIALS_H

#include "plan.h"
#include "variant.h"

#include <plinth/view.h>

/* A plinth_shading, or this for a shadow map, where only alpha counts. */
#define PL_GPU_DEPTH_ONLY (PLINTH_SHADING_WIREFRAME + 1)

typedef struct pl_gpu_binding {
    plinth_material values; /* as this shading takes them */
    uint32_t loaded_slots;
    pl_gpu_variant variant; /* the material's share of it */
    uint32_t map_count;
    uint8_t map_slots[PL_GPU_MAP_UNITS];
    uint32_t dropped_slots; /* a bit for each map that has no unit left */
} pl_gpu_binding;

void pl_gpu_bind_material(const plinth_material *material, uint32_t loaded_slots, uint32_t shading,
                          pl_gpu_binding *binding);

/* The block ends after the last map that is bound. `block` starts as zeros. */
size_t pl_gpu_measure_material(const pl_gpu_binding *binding);
void pl_gpu_write_material(const pl_gpu_binding *binding, float *block);

#endif
