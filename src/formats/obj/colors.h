/* Vertex colours, which OBJ has only by two conventions: numbers after a position, and ZBrush's
 * #MRGB comments. */
#ifndef PL_FORMATS_OBJ_COLORS_H
#define PL_FORMATS_OBJ_COLORS_H

#include "mesh/source.h"

typedef struct pl_obj_color_span {
    uint32_t position; /* the first that has a listed colour; for paint, how many came before */
    size_t count;
} pl_obj_color_span;

/* Zero is a file with no colours. */
typedef struct pl_obj_colors {
    PL_ARRAY(pl_obj_color_span) listed;
    PL_ARRAY(pl_obj_color_span) painted;
    PL_ARRAY(int32_t) paint;
} pl_obj_colors;

/* Notes positions whose colours will be stored, as written, in the source's colour channel. */
bool pl_obj_note_listed_colors(pl_load *load, pl_obj_colors *colors, uint32_t first,
                               uint32_t count);

bool pl_obj_note_paint(pl_load *load, pl_obj_colors *colors, uint32_t positions_so_far,
                       const int32_t *paint, size_t count);

/* Gives every position a linear colour, if any has one. `brightest` is the highest one listed. */
bool pl_obj_finish_colors(pl_load *load, const pl_obj_colors *colors, pl_source *source,
                          float brightest);

#endif
