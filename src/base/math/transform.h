/* Between matrices and their pieces. */
#ifndef PL_BASE_MATH_TRANSFORM_H
#define PL_BASE_MATH_TRANSFORM_H

#include <plinth/plinth.h>

static inline plinth_transform pl_identity_transform(void) {
    return (plinth_transform){
        .rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}, .outer_scale = {1, 1, 1}};
}

void pl_compose(const plinth_transform *transform, float matrix[16]);

/* Leaves out shear. A mirror becomes a negative scale along x. */
plinth_transform pl_decompose(const float matrix[16]);

/* One of no length becomes the identity. */
void pl_normalize_quaternion(float quaternion[4]);

/* Each sets both the node's `transform` and its `node_to_parent`. */
void pl_set_node_transform(plinth_node *node, const plinth_transform *transform);
void pl_set_node_matrix(plinth_node *node, const float matrix[16]);

#endif
