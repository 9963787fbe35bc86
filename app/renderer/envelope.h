/* Bounds for a part in any pose, with no visit to its vertices. A skinned vertex is an average of
 * where its joints take it, so it lies within the box around each joint's box of vertices. */
#ifndef APP_RENDERER_ENVELOPE_H
#define APP_RENDERER_ENVELOPE_H

#include <plinth/plinth.h>

typedef struct joint_box {
    uint32_t joint;
    plinth_bounds vertices; /* that it moves, in mesh space */
} joint_box;

typedef struct envelope {
    joint_box *joints; /* only those that the part uses */
    size_t joint_count;
    plinth_bounds *deltas; /* for each morph target */
} envelope;

/* False if memory ran out. Free it either way. */
bool envelope_init(envelope *self, const plinth_part *part);
void envelope_free(envelope *self);

/* In world space if the draw is skinned, and otherwise in mesh space. */
plinth_bounds envelope_bounds(const envelope *self, const plinth_draw *draw,
                              const plinth_pose *pose);

/* Grows `whole` to hold `box` as `matrix` places it. */
void include_box(plinth_bounds *whole, const plinth_bounds *box, const float matrix[16]);

#endif
