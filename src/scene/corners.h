/* Reads the corners of a part back from its buffers, whatever their index size. */
#ifndef PL_SCENE_CORNERS_H
#define PL_SCENE_CORNERS_H

#include <plinth/plinth.h>

static inline size_t pl_part_corner_count(const plinth_part *part) {
    return part->buffers->index_size > 0 ? part->index_count : part->vertex_count;
}

/* Counted from the part's first vertex. */
static inline size_t pl_corner_vertex(const plinth_part *part, size_t corner) {
    const void *indices = part->buffers->indices;
    size_t at = part->first_index + corner, start = part->first_vertex - part->base_vertex;
    switch (part->buffers->index_size) {
    case sizeof(uint32_t): return ((const uint32_t *)indices)[at] - start;
    case sizeof(uint16_t): return ((const uint16_t *)indices)[at] - start;
    default: return corner;
    }
}

#endif
