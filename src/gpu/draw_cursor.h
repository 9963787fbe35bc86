/* Steps through the draws that one call asks for, as a pose shows, places and dresses them.
 *
 *     pl_gpu_cursor at = pl_gpu_begin_draws(list, pose, first, count);
 *     while (pl_gpu_next_draw(&at)) { ... }
 */
#ifndef PLINTH_GPU_DRAW_CURSOR_H
#define PLINTH_GPU_DRAW_CURSOR_H

#include "draw_list.h"

typedef struct pl_gpu_cursor {
    const pl_gpu_draw_list *list;
    const plinth_pose *pose; /* NULL: nothing moves */
    size_t next, end;

    /* The draw that it is at. */
    size_t index;
    const pl_gpu_draw *draw;
    pl_gpu_placement placement;
    size_t material;
    /* These are NULL with no pose. */
    const plinth_draw *source;
    const plinth_material *animated; /* the pose's copy of the material, if it has one */
    const plinth_skin *skin;
    bool has_new_skin; /* `skin` is not the last one, so its joints must be sent */

    const plinth_skin *last_skin;
    bool last_skin_mirrors;
} pl_gpu_cursor;

/* A `count` of 0 is all from `first` on. Draws that are out of range are left out. */
pl_gpu_cursor pl_gpu_begin_draws(const pl_gpu_draw_list *list, const plinth_pose *pose,
                                 size_t first, size_t count);

/* False if there is no other that shows. */
bool pl_gpu_next_draw(pl_gpu_cursor *cursor);

#endif
