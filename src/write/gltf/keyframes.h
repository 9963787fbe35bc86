/* An animation's samplers: the keys of a track, as accessors. */
#ifndef PL_WRITE_GLTF_KEYFRAMES_H
#define PL_WRITE_GLTF_KEYFRAMES_H

#include "write/cook/cook.h"
#include "write/gltf/writer.h"

typedef struct pl_sampler {
    uint32_t input, output;
    plinth_interpolation interpolation;
    const plinth_metadata *metadata;
} pl_sampler;

/* With each value multiplied by `factor`. */
pl_sampler pl_add_sampler(pl_writer *writer, const plinth_track *track, float factor);

pl_sampler pl_add_cooked_sampler(pl_writer *writer, const pl_cooked_track *track);

/* baseColorFactor is a material's colour and its opacity together. Either track may be NULL. */
pl_sampler pl_add_base_color_sampler(pl_writer *writer, const plinth_track *color,
                                     const plinth_track *opacity);

#endif
