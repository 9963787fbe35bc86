/* A <sampler>: a few numbers as they change with time. Times are in seconds. */
#ifndef PL_FORMATS_COLLADA_ANIMATION_CURVE_H
#define PL_FORMATS_COLLADA_ANIMATION_CURVE_H

#include "formats/collada/accessors.h"

typedef enum pl_dae_interpolation {
    PL_DAE_LINEAR,
    PL_DAE_STEP,
    PL_DAE_BEZIER,
    PL_DAE_HERMITE
} pl_dae_interpolation;

/* A key, and the span from it to the next. */
typedef struct pl_dae_key {
    float time;
    uint32_t item; /* in the sampler's sources */
    pl_dae_interpolation interpolation;
} pl_dae_key;

typedef struct pl_dae_curve {
    pl_dae_key *keys; /* at least one; none is earlier than the one before, and all are finite */
    size_t key_count;
    size_t width;
    const pl_dae_accessor *outputs, *in_tangents, *out_tangents; /* tangents may be NULL */
    bool goes_on_before, goes_on_after; /* outside its keys it should do more than hold still */
} pl_dae_curve;

/* Made once, as the sampler's `user`. NULL if it has no usable keys. */
const pl_dae_curve *pl_dae_curve_of(pl_dae *dae, pl_xml_element *sampler);

/* Writes the first `count` of its numbers. A matrix goes from key to key by turning, where blending
 * its numbers would shrink it. */
void pl_dae_play(const pl_dae_curve *curve, double time, bool is_matrix, size_t count,
                 double *numbers);

#endif
