/* Layers that combine Euler angles as whole rotations. Each function changes `degrees`, and `axes`
 * are in the order in which they act. */
#ifndef PL_FORMATS_FBX_ANIMATION_ANGLES_H
#define PL_FORMATS_FBX_ANIMATION_ANGLES_H

#include <stdint.h>

/* That share of the layer's rotation acts first. */
void pl_fbx_add_angles(double degrees[3], const double layer[3], double share,
                       const uint8_t axes[3]);

/* Goes that share of the way to the layer's rotation. */
void pl_fbx_fade_angles(double degrees[3], const double layer[3], double share,
                        const uint8_t axes[3]);

#endif
