/* Back-to-front order, for what is blended. */
#ifndef APP_RENDERER_SORTING_H
#define APP_RENDERER_SORTING_H

#include "renderer/projection.h"

#include <plinth/gl.h>

typedef struct depth_entry {
    float z; /* in view space, so the lowest is the farthest */
    uint32_t index;
} depth_entry;

/* Entries of equal depth go by index. */
void sort_back_to_front(depth_entry *entries, size_t count);

/* Reorders a draw's triangles in the model's index buffer. A draw that is too large to sort for
 * each picture is left as it is. */
void sort_triangles(const plinth_gl_model *model, const plinth_draw *draw, const placement *placed);

#endif
