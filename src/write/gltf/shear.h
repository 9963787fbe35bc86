/* Splits a matrix into what glTF's nodes can hold: scales, rotations and translations. */
#ifndef PL_WRITE_GLTF_SHEAR_H
#define PL_WRITE_GLTF_SHEAR_H

#include <plinth/plinth.h>

/* A point goes through `inner`, which only rotates, and then through `outer`. Neither has an
 * outer_scale. */
typedef struct pl_split_matrix {
    plinth_transform outer, inner;
    bool is_sheared; /* if not, `inner` does nothing */
} pl_split_matrix;

pl_split_matrix pl_split_off_shear(const float matrix[16]);

/* True if they are the same transform, as far as floats can tell. */
bool pl_transform_matches(const plinth_transform *transform, const float matrix[16]);

#endif
