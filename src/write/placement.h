/* How cameras, lights and textures are placed, in the terms that glTF and USD both use. */
#ifndef PL_WRITE_PLACEMENT_H
#define PL_WRITE_PLACEMENT_H

#include <plinth/plinth.h>

/* The bounds of cameras' and lights' angles. */
#define PL_RIGHT_ANGLE 1.5707963F /* rounded down */
#define PL_LEAST_ANGLE 1e-4F

/* For a camera that states no usable plane where the output needs one. */
#define PL_USUAL_NEAR_PLANE 0.01F
#define PL_FARTHEST_PLANE 1e9F

/* Turns -z to `direction`, and +y as near to `up` as it then can. */
plinth_transform pl_aim(const float direction[3], const float up[3]);

/* A copy whose scale, rotation and offset give its matrix, as in KHR_texture_transform. */
plinth_texture pl_with_uv_placement(const plinth_texture *given);

#endif
