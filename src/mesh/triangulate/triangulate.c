/* Picks the cheapest method that is right for each face. Triangles are copied and quads pick a
 * diagonal. A larger face is laid flat: if it is convex it becomes a fan, and if not a sweep cuts
 * it. Ear clipping takes what the sweep can make nothing of. */
#include "mesh/triangulate/triangulate.h"

#include "base/diagnostics.h"
#include "mesh/triangulate/outline.h"
#include "mesh/triangulate/quads.h"

#define SCRATCH_PER_CORNER (sizeof(pl_point) + PL_WORKSPACE_PER_CORNER)
/* Keeps the methods' counts within 32 bits, and their scratch memory within a size_t. */
#define MOST_CORNERS PL_MIN((size_t)1 << 29, SIZE_MAX / 2 / SCRATCH_PER_CORNER)

/* Turning left at every corner is not enough, since a pentagram does: the outline must also swing
 * from leftward to rightward only once. */
static bool is_strictly_convex(const pl_outline *outline) {
    pl_point a = outline->points[outline->size - 2];
    pl_point b = outline->points[outline->size - 1];
    uint32_t laps = 0;
    for (uint32_t corner = 0; corner < outline->size; corner++) {
        pl_point c = outline->points[corner];
        if (pl_turn(a, b, c) <= 0) {
            return false;
        }
        laps += a.x >= b.x && b.x < c.x;
        a = b;
        b = c;
    }
    return laps == 1;
}

/* No triangle within a convex outline is flatter than the outline's flattest corner. */
static bool has_nearly_straight_corner(const pl_outline *outline) {
    const pl_point *points = outline->points;
    for (uint32_t corner = 0; corner < outline->size; corner++) {
        if (pl_nearly_straight(points[pl_corner_before(corner, outline->size)], points[corner],
                               points[pl_corner_after(corner, outline->size)])) {
            return true;
        }
    }
    return false;
}

static void cut_fan(uint32_t size, uint32_t *triangles) {
    for (uint32_t corner = 2; corner < size; corner++) {
        *triangles++ = 0;
        *triangles++ = corner - 1;
        *triangles++ = corner;
    }
}

static void cut_outline(pl_load *load, const pl_outline *outline, uint32_t *triangles) {
    bool convex = is_strictly_convex(outline);
    if (convex) {
        cut_fan(outline->size, triangles);
    } else if (!pl_cut_by_sweep(load, outline, triangles)) {
        pl_cut_ears(outline, triangles);
    }
    if (!pl_failed(load) && (!convex || has_nearly_straight_corner(outline))) {
        pl_remove_slivers(load, outline, triangles);
    }
}

static bool cut_polygons(pl_load *load, pl_triangulator *scratch, const pl_polygons *polygons,
                         uint32_t *triangles) {
    uint32_t size = polygons->face_size;
    if (size >= MOST_CORNERS) {
        return pl_fail(load, PLINTH_ERROR_LIMIT, pl_whole_model(load),
                       "a face has %lu corners, and the limit is %lu; split it",
                       (unsigned long)size, (unsigned long)MOST_CORNERS - 1);
    }
    if (!PL_RESERVE(load, scratch, ((size_t)size + 1) * SCRATCH_PER_CORNER)) {
        return false;
    }
    char *room = scratch->items;
    pl_outline outline = {.points = pl_carve(&room, size, sizeof(pl_point)), .size = size};
    outline.workspace = room;
    size_t index_count = (size_t)(size - 2) * 3;
    for (size_t face = 0; face < polygons->face_count; face++, triangles += index_count) {
        pl_flatten_face(
            (pl_face){polygons->positions, polygons->position_indices + face * size, size},
            &outline);
        cut_outline(load, &outline, triangles);
        if (pl_failed(load) || !pl_may_go_on(load, face)) {
            return false;
        }
        const uint32_t *vertices = polygons->vertex_indices + face * size;
        for (size_t i = 0; i < index_count; i++) {
            triangles[i] = vertices[triangles[i]];
        }
    }
    return true;
}

bool pl_triangulate(pl_load *load, pl_triangulator *scratch, const pl_polygons *polygons,
                    uint32_t *triangles) {
    switch (polygons->face_size) {
    case 3:
        memcpy(triangles, polygons->vertex_indices, 3 * sizeof *triangles * polygons->face_count);
        return true;
    case 4: pl_cut_quads(load->cpu, polygons, triangles); return true;
    default: return cut_polygons(load, scratch, polygons, triangles);
    }
}
