/* From what a mixer plays to tracks with linear keys. */
#ifndef PL_FORMATS_FBX_ANIMATION_SAMPLING_H
#define PL_FORMATS_FBX_ANIMATION_SAMPLING_H

#include "formats/fbx/animation/mixer.h"
#include "scene/sampling.h"

typedef struct pl_fbx_motion {
    pl_fbx_mixer *mixer;
    /* Turns the mixer's variables into `width` finite floats: each track's value in turn. */
    void (*evaluate)(void *context, float *values);
    void *context;
    size_t width;
    const float *rest;
    size_t cost;   /* of one evaluation, beside the mixer's, as pl_fbx_spend counts */
    size_t leeway; /* the work that it may take for samples between keys */
} pl_fbx_motion;

bool pl_fbx_bake(const pl_fbx_motion *motion, pl_baked *baked);

#endif
