/* A part's indices, whatever its buffers' options. */
#ifndef PL_WRITE_INDICES_H
#define PL_WRITE_INDICES_H

#include "write/common.h"

/* Level 0 is the part itself. */
static inline plinth_lod pl_level_of(const plinth_part *part, size_t level) {
    uint32_t count = part->buffers->index_size > 0 ? part->index_count : part->vertex_count;
    return level > 0 ? *part->lods[level - 1] : (plinth_lod){part->first_index, count, 0};
}

static inline void pl_count_up(uint32_t *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        numbers[i] = (uint32_t)i;
    }
}

/* Writes those of one level, counted from the part's first vertex. */
static inline void pl_read_indices(const plinth_part *part, plinth_lod level, uint32_t *out) {
    const plinth_buffers *buffers = part->buffers;
    if (buffers->index_size == 0) {
        pl_count_up(out, level.index_count);
        return;
    }
    for (size_t i = 0, at = level.first_index; i < level.index_count; i++, at++) {
        uint32_t index = buffers->index_size == 2 ? ((const uint16_t *)buffers->indices)[at]
                                                  : ((const uint32_t *)buffers->indices)[at];
        out[i] = index + part->base_vertex - part->first_vertex;
    }
}

#endif
