/* One small character and one motion of it, as exporters with different habits would write them. */
#ifndef TESTS_SUPPORT_SKELETONS_H
#define TESTS_SUPPORT_SKELETONS_H

#include "support/gltf_text.h"

typedef enum test_axes {
    AXES_OF_THE_WORLD,
    AXES_SWAPPED, /* the same way for all joints */
    AXES_OF_THEIR_OWN
} test_axes;

/* Zero is the bare skeleton in metres, in its bind pose, under a node named "Armature". */
typedef struct test_export {
    const char *prefix;   /* of each joint's name */
    const char *armature; /* another name for that node; "" leaves it out */
    test_axes axes;
    bool turns_armature;  /* it has the turn to Y up, and the joints don't */
    bool is_z_up;         /* without saying so */
    float armature_scale; /* the joints make up for it; 0: 1 */
    float units;          /* in a metre, without saying so; 0: 1 */
    bool has_mesh, has_clip;
    bool rests_as_it_starts; /* its rest pose is the clip's first frame */
    bool lies_down;          /* all through the clip */
    bool moves_armature;     /* that has the travel, and the hips don't */
    const char *interpolation;
} test_export;

/* As glTF. The clip lasts a second, turns every joint, and carries the hips 2 m along +Z. */
test_text skeleton_text(test_export how);
const plinth_scene *load_skeleton(test_export how, const plinth_options *options);

/* The most by which any joint matrix of the first skin differs between the two as they play. */
float furthest_apart(const plinth_scene *scene, const plinth_animation *animation,
                     const plinth_scene *other_scene, const plinth_animation *other);

#endif
