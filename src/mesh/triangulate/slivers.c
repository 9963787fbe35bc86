/* Corners that were in line before a file rounded them are not quite so after, and a triangle of
 * three such corners faces any way at all. This flips the long edge of each nearly flat triangle:
 * it and its neighbour become the other two triangles on the same four corners.
 *
 * A side is a place in the list of triangles, and runs from the corner there to the next one. */
#include "base/table.h"
#include "mesh/triangulate/outline.h"

/* Bounds the time. Mending a row of corners takes about one flip for each. */
#define FLIPS_PER_CORNER 4
#define BUCKETS_PER_CORNER 4

typedef struct flip_mesh {
    const pl_point *points;
    uint32_t *corners;
    uint32_t side_count;
    uint32_t *twins; /* the same edge in the neighbouring triangle, or PL_NONE */
    uint32_t *pending;
    uint32_t pending_count;
    bool *is_pending;
} flip_mesh;

static uint32_t next_side(uint32_t side) {
    return side % 3 == 2 ? side - 2 : side + 1;
}

static uint32_t previous_side(uint32_t side) {
    return side % 3 == 0 ? side + 2 : side - 1;
}

static pl_point start_of(const flip_mesh *mesh, uint32_t side) {
    return mesh->points[mesh->corners[side]];
}

static bool is_base_of_sliver(const flip_mesh *mesh, uint32_t side) {
    return pl_nearly_straight(start_of(mesh, next_side(side)), start_of(mesh, previous_side(side)),
                              start_of(mesh, side));
}

static void queue_if_sliver(flip_mesh *mesh, uint32_t side) {
    if (side != PL_NONE && !mesh->is_pending[side] && is_base_of_sliver(mesh, side)) {
        mesh->is_pending[side] = true;
        mesh->pending[mesh->pending_count++] = side;
    }
}

static void pair_sides(flip_mesh *mesh, uint32_t side, uint32_t twin) {
    mesh->twins[side] = twin;
    if (twin != PL_NONE) {
        mesh->twins[twin] = side;
    }
}

/* Each side waits in a hash table for the one that runs the other way. */
static void find_twins(flip_mesh *mesh, uint32_t *buckets, uint32_t corner_count) {
    const uint32_t *corners = mesh->corners;
    uint32_t bucket_count = corner_count * BUCKETS_PER_CORNER;
    memset(buckets, 0xFF, bucket_count * sizeof *buckets);
    for (uint32_t side = 0; side < mesh->side_count; side++) {
        uint32_t from = corners[side];
        uint32_t to = corners[next_side(side)];
        mesh->twins[side] = PL_NONE;
        if (to == from || to == pl_corner_after(from, corner_count) ||
            from == pl_corner_after(to, corner_count)) {
            continue;
        }
        uint64_t hash = pl_hash_mix((uint64_t)PL_MIN(from, to) << 32 | PL_MAX(from, to));
        uint32_t at = (uint32_t)((hash >> 32) * bucket_count >> 32);
        while (buckets[at] != PL_NONE &&
               (corners[buckets[at]] != to || corners[next_side(buckets[at])] != from)) {
            at = at + 1 < bucket_count ? at + 1 : 0;
        }
        if (buckets[at] == PL_NONE) {
            buckets[at] = side;
        } else if (mesh->twins[buckets[at]] == PL_NONE) {
            pair_sides(mesh, side, buckets[at]);
        }
    }
}

/* The smaller triangle must grow markedly, so no flip is ever undone. */
static bool flip_helps(const flip_mesh *mesh, uint32_t side, uint32_t twin) {
    pl_point from = start_of(mesh, side);
    pl_point to = start_of(mesh, twin);
    pl_point apex = start_of(mesh, previous_side(side));
    pl_point opposite = start_of(mesh, previous_side(twin));
    double old_areas[2] = {pl_turn(from, to, apex), pl_turn(to, from, opposite)};
    double least = PL_MIN(old_areas[0], old_areas[1]);
    return least >= 0 && pl_turn(apex, from, opposite) > 2 * least &&
           pl_turn(opposite, to, apex) > 2 * least;
}

static void flip(flip_mesh *mesh, uint32_t side, uint32_t twin) {
    uint32_t diagonal = previous_side(side);
    uint32_t diagonal_twin = previous_side(twin);
    uint32_t outer = mesh->twins[diagonal];
    uint32_t twin_outer = mesh->twins[diagonal_twin];
    mesh->corners[side] = mesh->corners[diagonal_twin];
    mesh->corners[twin] = mesh->corners[diagonal];
    pair_sides(mesh, side, twin_outer);
    pair_sides(mesh, twin, outer);
    pair_sides(mesh, diagonal, diagonal_twin);

    const uint32_t rim[4] = {side, next_side(side), twin, next_side(twin)};
    for (size_t i = 0; i < PL_COUNT_OF(rim); i++) {
        queue_if_sliver(mesh, rim[i]);
        queue_if_sliver(mesh, mesh->twins[rim[i]]);
    }
}

void pl_remove_slivers(pl_load *load, const pl_outline *outline, uint32_t *triangles) {
    char *room = outline->workspace;
    flip_mesh mesh = {.points = outline->points, .side_count = (outline->size - 2) * 3};
    mesh.corners = triangles;
    mesh.twins = pl_carve(&room, mesh.side_count, sizeof *mesh.twins);
    mesh.pending = pl_carve(&room, mesh.side_count, sizeof *mesh.pending);
    uint32_t *buckets = pl_carve(&room, outline->size, BUCKETS_PER_CORNER * sizeof *buckets);
    mesh.is_pending = memset(room, 0, mesh.side_count * sizeof *mesh.is_pending);
    for (uint32_t side = 0; side < mesh.side_count; side++) {
        queue_if_sliver(&mesh, side);
    }
    if (mesh.pending_count > 0) {
        find_twins(&mesh, buckets, outline->size);
    }
    uint32_t flips_left = outline->size * FLIPS_PER_CORNER;
    for (size_t step = 0; mesh.pending_count > 0 && flips_left > 0 && pl_may_go_on(load, step);
         step++) {
        uint32_t side = mesh.pending[--mesh.pending_count];
        uint32_t twin = mesh.twins[side];
        mesh.is_pending[side] = false;
        if (twin != PL_NONE && flip_helps(&mesh, side, twin)) {
            flip(&mesh, side, twin);
            flips_left--;
        }
    }
}
