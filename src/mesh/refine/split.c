/* Submeshes are filled along a Z-order curve through space, so that each is compact and few
 * vertices lie on a cut, in whatever order the primitives come. */
#include "mesh/refine/split.h"

#include "mesh/refine/curve.h"

typedef struct splitting {
    pl_load *load;
    pl_geometry whole;
    uint32_t corners;   /* of one primitive */
    pl_ordering sorted; /* by place on the curve, and later by submesh */
    uint32_t *numbers;  /* for each vertex the last submesh with it, and later its number there */
    uint32_t *from;     /* the vertices of one submesh */
} splitting;

static void forget_vertices(splitting *work) {
    memset(work->numbers, 0xFF, work->whole.vertex_count * sizeof(uint32_t));
}

/* Returns the last submesh's number. */
static uint32_t assign_submeshes(splitting *work) {
    uint32_t submesh = 0;
    uint32_t used = 0;
    forget_vertices(work);
    for (uint32_t i = 0; i < work->sorted.count; i++) {
        if (used + work->corners > PL_MOST_SUBMESH_VERTICES) {
            submesh++;
            used = 0;
        }
        const uint32_t *indices =
            work->whole.indices + (size_t)work->sorted.order[i] * work->corners;
        for (uint32_t corner = 0; corner < work->corners; corner++) {
            used += work->numbers[indices[corner]] != submesh;
            work->numbers[indices[corner]] = submesh;
        }
        work->sorted.keys[work->sorted.order[i]] = submesh;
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
        const uint32_t *indices =
            work->whole.indices + (size_t)work->sorted.order[i] * work->corners;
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
        while (end < work->sorted.count && work->sorted.keys[work->sorted.order[end]] ==
                                               work->sorted.keys[work->sorted.order[first]]) {
            end++;
        }
        if (!cut_submesh(work, first, end, submesh)) {
            return false;
        }
        if (end == work->sorted.count) {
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
    pl_drop_lods(geometry); /* their triangles would cross the cuts */
    splitting work = {.load = load, .whole = *geometry, .corners = corners[geometry->topology]};
    work.sorted.count = geometry->index_count / work.corners;
    uint32_t *block = pl_allocate(
        load, (size_t)3 * work.sorted.count + geometry->vertex_count + PL_MOST_SUBMESH_VERTICES,
        sizeof *block);
    if (!block) {
        return false;
    }
    work.sorted.order = block;
    work.sorted.spare = work.sorted.order + work.sorted.count;
    work.sorted.keys = work.sorted.spare + work.sorted.count;
    work.numbers = work.sorted.keys + work.sorted.count;
    work.from = work.numbers + geometry->vertex_count;

    pl_order_along_curve(geometry, &work.sorted);
    pl_order_by_keys(&work.sorted, assign_submeshes(&work));
    if (!cut_submeshes(&work, geometry)) {
        return false;
    }
    pl_release(load, block);
    pl_release_geometry(load, &work.whole);
    return true;
}
