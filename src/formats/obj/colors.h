/* Vertex colours, which OBJ has only by two conventions: numbers after a position, and ZBrush's
 * #MRGB comments. */
#ifndef PL_FORMATS_OBJ_COLORS_H
#define PL_FORMATS_OBJ_COLORS_H

#include "base/ranges.h"
#include "mesh/source.h"

typedef struct pl_obj_paint_block {
    uint32_t position; /* how many came before it */
    size_t count;
} pl_obj_paint_block;

/* Zero is a file with no colours. */
typedef struct pl_obj_colors {
    pl_ranges listed; /* the positions whose colours are in the source's channel, as written */
    PL_ARRAY(pl_obj_paint_block) painted;
    PL_ARRAY(int32_t) paint;
} pl_obj_colors;

bool pl_obj_note_paint(pl_load *load, pl_obj_colors *colors, uint32_t positions_so_far,
                       const int32_t *paint, size_t count);

/* Gives every position a linear colour, if any has one. `brightest` is the highest one listed. */
bool pl_obj_finish_colors(pl_load *load, const pl_obj_colors *colors, pl_source *source,
                          float brightest);

#endif
