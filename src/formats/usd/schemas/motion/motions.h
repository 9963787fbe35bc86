/* A stage has one timeline, which becomes one animation. Whatever depends on time samples is noted
 * as a motion while the stage is walked, and all are sampled into tracks once the timeline is
 * known. */
#ifndef PL_FORMATS_USD_SCHEMAS_MOTION_MOTIONS_H
#define PL_FORMATS_USD_SCHEMAS_MOTION_MOTIONS_H

#include "formats/usd/schemas/conversion.h"
#include "scene/sampling.h"

typedef struct pl_usd_motion pl_usd_motion;

/* Writes the value of each of its tracks in turn. */
typedef void pl_usd_evaluate_fn(const pl_usd *usd, const pl_usd_motion *motion, double time,
                                float *values);

struct pl_usd_motion {
    /* Its node or material, and its property. Translation stands for rotation and scale too. */
    plinth_track subject;
    pl_usd_evaluate_fn *evaluate;
    const void *data; /* these two are for `evaluate` */
    uint32_t element;
    const pl_usd_attribute *attributes; /* all that it depends on */
    size_t attribute_count;
    bool is_linear; /* tracks go from sample to sample just as it does */
    bool is_baked;  /* it is matrices, of which one on every frame need nothing between them */
    const pl_baked *baked; /* its tracks, while it is sampled */
};

bool pl_usd_any_varies(const pl_usd_attribute *attributes, size_t count);

/* Does nothing unless one of its attributes varies. Those are copied. */
bool pl_usd_add_motion(pl_usd *usd, pl_usd_motion motion);

/* The values of a node's three tracks. */
void pl_usd_write_transform(const plinth_transform *transform, float values[10]);

bool pl_usd_add_animation(pl_usd *usd);

#endif
