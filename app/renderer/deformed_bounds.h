/* Bounds for a part in any pose, with no visit to its vertices. A skinned vertex is an average of
 * where its joints take it, so it lies within the box around each joint's box of vertices. */
#ifndef APP_RENDERER_DEFORMED_BOUNDS_H
#define APP_RENDERER_DEFORMED_BOUNDS_H

#include <plinth/plinth.h>

typedef struct joint_box {
    uint32_t joint;
    plinth_bounds vertices; /* that it moves, in mesh space */
} joint_box;

typedef struct deformed_bounds {
    joint_box *joints; /* only those that the part uses */
    size_t joint_count;
    plinth_bounds *deltas; /* for each morph target */
} deformed_bounds;

/* False if memory ran out. Free it either way. */
bool deformed_bounds_init(deformed_bounds *self, const plinth_part *part);
void deformed_bounds_free(deformed_bounds *self);

/* In world space if the draw is skinned, and otherwise in mesh space. */
plinth_bounds deformed_bounds_in_pose(const deformed_bounds *self, const plinth_draw *draw,
                                      const plinth_pose *pose);

/* Grows `whole` to hold `box` as `matrix` places it. */
void include_box(plinth_bounds *whole, const plinth_bounds *box, const float matrix[16]);

#endif
