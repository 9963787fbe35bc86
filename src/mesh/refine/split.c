/* Submeshes are filled along a Z-order curve through space, so that each is compact and few
 * vertices lie on a cut, in whatever order the primitives come. */
#include "mesh/refine/split.h"

#include <float.h>

#define CELL_BITS 10
#define CELLS (1U << CELL_BITS)

typedef struct splitting {
    pl_load *load;
    pl_geometry whole;
    uint32_t corners, count; /* of one primitive, and the primitives */
    uint32_t *order, *spare; /* of the primitives */
    uint32_t *keys;          /* for each primitive its place on the curve, and later its submesh */
    uint32_t *numbers; /* for each vertex the last submesh with it, and later its number there */
    uint32_t *from;    /* the vertices of one submesh */
} splitting;

/* Puts two zeros between each two of ten bits. */
static uint32_t spread_bits(uint32_t bits) {
    bits = (bits | bits << 16) & 0x030000FFU;
    bits = (bits | bits << 8) & 0x0300F00FU;
    bits = (bits | bits << 4) & 0x030C30C3U;
    return (bits | bits << 2) & 0x09249249U;
}

static void place_on_curve(splitting *work) {
    const pl_geometry *whole = &work->whole;
    double low[3] = {DBL_MAX, DBL_MAX, DBL_MAX};
    double high[3] = {-DBL_MAX, -DBL_MAX, -DBL_MAX};
    for (size_t i = 0; i < whole->vertex_count; i++) {
        for (size_t axis = 0; axis < 3; axis++) {
            double value = whole->vertices[i * whole->width + axis];
            low[axis] = PL_MIN(low[axis], value);
            high[axis] = PL_MAX(high[axis], value);
        }
    }
    double size = PL_MAX(high[0] - low[0], PL_MAX(high[1] - low[1], high[2] - low[2]));
    double scale = size > 0 ? (CELLS - 1) / size : 0;
    for (size_t i = 0; i < work->count; i++) {
        const float *at =
            whole->vertices + (size_t)whole->indices[i * work->corners] * whole->width;
        work->keys[i] = 0;
        for (size_t axis = 0; axis < 3; axis++) {
            work->keys[i] |= spread_bits((uint32_t)((at[axis] - low[axis]) * scale)) << axis;
        }
    }
}

/* A stable radix sort of the primitives. */
static void order_by_keys(splitting *work, uint32_t largest_key) {
    for (uint32_t i = 0; i < work->count; i++) {
        work->order[i] = i;
    }
    for (uint32_t shift = 0; (uint64_t)largest_key >> shift; shift += CELL_BITS) {
        uint32_t starts[CELLS + 1] = {0};
        for (uint32_t i = 0; i < work->count; i++) {
            starts[(work->keys[i] >> shift) % CELLS + 1]++;
        }
        for (uint32_t digit = 0; digit < CELLS; digit++) {
            starts[digit + 1] += starts[digit];
        }
        uint32_t *sorted = work->spare;
        for (uint32_t i = 0; i < work->count; i++) {
            sorted[starts[(work->keys[work->order[i]] >> shift) % CELLS]++] = work->order[i];
        }
        work->spare = work->order;
        work->order = sorted;
    }
}

static void forget_vertices(splitting *work) {
    memset(work->numbers, 0xFF, work->whole.vertex_count * sizeof(uint32_t));
}

/* Returns the last submesh's number. */
static uint32_t assign_submeshes(splitting *work) {
    uint32_t submesh = 0;
    uint32_t used = 0;
    forget_vertices(work);
    for (uint32_t i = 0; i < work->count; i++) {
        if (used + work->corners > PL_MOST_SUBMESH_VERTICES) {
            submesh++;
            used = 0;
        }
        const uint32_t *indices = work->whole.indices + (size_t)work->order[i] * work->corners;
        for (uint32_t corner = 0; corner < work->corners; corner++) {
            used += work->numbers[indices[corner]] != submesh;
            work->numbers[indices[corner]] = submesh;
        }
        work->keys[work->order[i]] = submesh;
    }
    return submesh;
}

static bool cut_submesh(splitting *work, uint32_t first, uint32_t end, pl_geometry *submesh) {
    uint32_t *block = pl_allocate(work->load, end - first, work->corners * sizeof(uint32_t));
    if (!block) {
        return false;
    }
    uint32_t index_count = 0;
    uint32_t vertex_count = 0;
    for (uint32_t i = first; i < end; i++) {
        const uint32_t *indices = work->whole.indices + (size_t)work->order[i] * work->corners;
        for (uint32_t corner = 0; corner < work->corners; corner++) {
            uint32_t *number = &work->numbers[indices[corner]];
            if (*number == PL_NONE) {
                work->from[vertex_count] = indices[corner];
                *number = vertex_count++;
            }
            block[index_count++] = *number;
        }
    }
    for (uint32_t i = 0; i < vertex_count; i++) {
        work->numbers[work->from[i]] = PL_NONE;
    }
    *submesh = work->whole;
    submesh->owns_vertices = submesh->owns_indices = false;
    pl_replace_indices(work->load, submesh, block, index_count);
    return pl_rebuild_vertices(work->load, submesh, submesh->channels, work->from, vertex_count);
}

static bool cut_submeshes(splitting *work, pl_geometry *submesh) {
    forget_vertices(work);
    for (uint32_t first = 0, end = 0;; first = end, submesh = submesh->next_submesh) {
        while (end < work->count &&
               work->keys[work->order[end]] == work->keys[work->order[first]]) {
            end++;
        }
        if (!cut_submesh(work, first, end, submesh)) {
            return false;
        }
        if (end == work->count) {
            return true;
        }
        submesh->next_submesh = pl_scratch_record(work->load, 1, sizeof *submesh);
        if (!submesh->next_submesh) {
            return false;
        }
    }
}

bool pl_split_geometry(pl_load *load, pl_geometry *geometry) {
    if (geometry->vertex_count <= PL_MOST_SUBMESH_VERTICES) {
        return true;
    }
    static const uint32_t corners[] = {
        [PLINTH_TRIANGLES] = 3, [PLINTH_LINES] = 2, [PLINTH_POINTS] = 1};
    splitting work = {.load = load, .whole = *geometry, .corners = corners[geometry->topology]};
    work.count = geometry->index_count / work.corners;
    uint32_t *block = pl_allocate(
        load, (size_t)3 * work.count + geometry->vertex_count + PL_MOST_SUBMESH_VERTICES,
        sizeof *block);
    if (!block) {
        return false;
    }
    work.order = block;
    work.spare = work.order + work.count;
    work.keys = work.spare + work.count;
    work.numbers = work.keys + work.count;
    work.from = work.numbers + geometry->vertex_count;

    place_on_curve(&work);
    order_by_keys(&work, CELLS * CELLS * CELLS - 1);
    order_by_keys(&work, assign_submeshes(&work));
    if (!cut_submeshes(&work, geometry)) {
        return false;
    }
    pl_release(load, block);
    pl_release_geometry(load, &work.whole);
    return true;
}
