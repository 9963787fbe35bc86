/* Gives each primitive the Morton code of its first corner, and sorts them with a radix sort. */
#include "mesh/refine/curve.h"

#include <float.h>

#define CELL_BITS 10
#define CELLS (1U << CELL_BITS)

/* Puts two zeros between each two of ten bits. */
static uint32_t spread_bits(uint32_t bits) {
    bits = (bits | bits << 16) & 0x030000FFU;
    bits = (bits | bits << 8) & 0x0300F00FU;
    bits = (bits | bits << 4) & 0x030C30C3U;
    return (bits | bits << 2) & 0x09249249U;
}

void pl_order_along_curve(const pl_geometry *geometry, pl_ordering *primitives) {
    size_t corners = geometry->index_count / primitives->count;
    double low[3] = {DBL_MAX, DBL_MAX, DBL_MAX};
    double high[3] = {-DBL_MAX, -DBL_MAX, -DBL_MAX};
    for (size_t i = 0; i < geometry->vertex_count; i++) {
        for (size_t axis = 0; axis < 3; axis++) {
            double value = geometry->vertices[i * geometry->width + axis];
            low[axis] = PL_MIN(low[axis], value);
            high[axis] = PL_MAX(high[axis], value);
        }
    }
    double size = PL_MAX(high[0] - low[0], PL_MAX(high[1] - low[1], high[2] - low[2]));
    double scale = size > 0 ? (CELLS - 1) / size : 0;
    for (size_t i = 0; i < primitives->count; i++) {
        const float *at =
            geometry->vertices + (size_t)geometry->indices[i * corners] * geometry->width;
        primitives->keys[i] = 0;
        for (size_t axis = 0; axis < 3; axis++) {
            primitives->keys[i] |= spread_bits((uint32_t)((at[axis] - low[axis]) * scale)) << axis;
        }
    }
    pl_order_by_keys(primitives, CELLS * CELLS * CELLS - 1);
}

void pl_order_by_keys(pl_ordering *primitives, uint32_t largest_key) {
    for (uint32_t i = 0; i < primitives->count; i++) {
        primitives->order[i] = i;
    }
    for (uint32_t shift = 0; (uint64_t)largest_key >> shift; shift += CELL_BITS) {
        uint32_t starts[CELLS + 1] = {0};
        for (uint32_t i = 0; i < primitives->count; i++) {
            starts[(primitives->keys[i] >> shift) % CELLS + 1]++;
        }
        for (uint32_t digit = 0; digit < CELLS; digit++) {
            starts[digit + 1] += starts[digit];
        }
        uint32_t *sorted = primitives->spare;
        for (uint32_t i = 0; i < primitives->count; i++) {
            sorted[starts[(primitives->keys[primitives->order[i]] >> shift) % CELLS]++] =
                primitives->order[i];
        }
        primitives->spare = primitives->order;
        primitives->order = sorted;
    }
}
