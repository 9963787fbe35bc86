/* Transforms that keep shapes: a uniform scale, then a rotation, then a shift. */
#ifndef PL_SCENE_CLIPS_SIMILARITY_H
#define PL_SCENE_CLIPS_SIMILARITY_H

#include "base/math/quaternion.h"

#include <plinth/plinth.h>

typedef struct pl_similarity {
    pl_quaternion rotation;
    double scale; /* never 0; negative for a mirror */
    pl_vector shift;
} pl_similarity;

static inline pl_similarity pl_no_change(void) {
    return (pl_similarity){.rotation = pl_no_rotation(), .scale = 1};
}

static inline pl_vector pl_moved_by(pl_similarity by, pl_vector point) {
    return pl_plus(pl_rotated(by.rotation, pl_scaled(point, by.scale)), by.shift);
}

/* Applies `second` and then `first`. */
static inline pl_similarity pl_similarity_product(pl_similarity first, pl_similarity second) {
    return (pl_similarity){pl_quaternion_product(first.rotation, second.rotation),
                           first.scale * second.scale, pl_moved_by(first, second.shift)};
}

static inline pl_similarity pl_similarity_inverse(pl_similarity of) {
    pl_quaternion back = pl_conjugate(of.rotation);
    return (pl_similarity){back, 1 / of.scale,
                           pl_rotated(back, pl_scaled(of.shift, -1 / of.scale))};
}

/* The same transform in a world whose z is negated. */
static inline pl_similarity pl_mirrored_if(bool mirrors, pl_similarity of) {
    double sign = mirrors ? -1 : 1;
    of.rotation.v.x *= sign;
    of.rotation.v.y *= sign;
    of.shift.z *= sign;
    return of;
}

/* The nearest to a node's transform, whose scales become their mean. */
static inline pl_similarity pl_similarity_of(const plinth_transform *transform) {
    double signs[3], size = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        double scale = (double)transform->scale[axis] * transform->outer_scale[axis];
        signs[axis] = scale < 0 ? -1 : 1;
        size += fabs(scale);
    }
    /* Negating two axes is a half turn about the third, and negating one is that in a mirror. */
    double mirror = signs[0] * signs[1] * signs[2];
    pl_quaternion flip = {{signs[0] == mirror, signs[1] == mirror, signs[2] == mirror}, 0};
    flip = pl_dot(flip.v, flip.v) == 1 ? flip : pl_no_rotation();
    return (pl_similarity){pl_quaternion_product(pl_quaternion_at(transform->rotation), flip),
                           size > 0 ? mirror * size / 3 : 1,
                           pl_vector_at(transform->translation, 0)};
}

#endif
