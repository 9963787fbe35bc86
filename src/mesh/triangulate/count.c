/* A face of n corners gets n - 2 triangles, though its area may call for another number. Repeated
 * corners, spikes and pinches need fewer, so empty triangles are added. Crossing edges can need
 * more, so the smallest are left out. */
#include "mesh/triangulate/count.h"

#include "mesh/sort.h"

static void count_uses(uint32_t *uses, const uint32_t *corners, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uses[corners[i]]++;
    }
}

static void take_in_unused_corners(pl_filler *filler, uint32_t size, uint32_t *uses) {
    const pl_point *points = filler->points;
    for (uint32_t corner = 0; corner < size; corner++) {
        if (uses[corner] == 0) {
            uint32_t before = pl_corner_before(corner, size);
            uint32_t after = pl_corner_after(corner, size);
            bool in_line = pl_turn(points[before], points[corner], points[after]) == 0;
            const uint32_t empty[3] = {in_line ? before : corner, corner, after};
            pl_add_triangle(filler, empty[0], empty[1], empty[2]);
            count_uses(uses, empty, 3);
        }
    }
}

static double area_of(const pl_filler *filler, uint32_t triangle) {
    const uint32_t *corners = filler->triangles + (size_t)triangle * 3;
    return pl_turn(filler->points[corners[0]], filler->points[corners[1]],
                   filler->points[corners[2]]);
}

static bool is_smaller(const void *filler, uint32_t a, uint32_t b) {
    return area_of(filler, a) < area_of(filler, b);
}

/* Gives up a triangle's uses, unless one of its corners has no others. */
static bool try_to_drop(uint32_t *uses, const uint32_t *corners) {
    for (size_t i = 0; i < 3; i++) {
        uses[corners[i]]--;
    }
    if (uses[corners[0]] > 0 && uses[corners[1]] > 0 && uses[corners[2]] > 0) {
        return true;
    }
    count_uses(uses, corners, 3);
    return false;
}

static void drop_smallest(pl_filler *filler, size_t wanted, uint32_t *uses, uint32_t *order) {
    size_t count = filler->triangle_count;
    for (size_t i = 0; i < count; i++) {
        order[i] = (uint32_t)i;
    }
    pl_sort(order, count, order + count, is_smaller, filler);
    for (size_t i = 0, left = count; i < count && left > wanted; i++) {
        uint32_t *corners = filler->triangles + (size_t)order[i] * 3;
        if (try_to_drop(uses, corners)) {
            corners[0] = PL_NONE;
            left--;
        }
    }
    filler->triangle_count = 0;
    for (const uint32_t *corners = filler->triangles; count > 0; count--, corners += 3) {
        if (corners[0] != PL_NONE) {
            pl_add_triangle(filler, corners[0], corners[1], corners[2]);
        }
    }
}

bool pl_fit_triangle_count(pl_filler *filler, uint32_t size, uint32_t *scratch,
                           uint32_t *triangles) {
    size_t wanted = size - 2;
    uint32_t *uses = memset(scratch, 0, size * sizeof *uses);
    count_uses(uses, filler->triangles,
               PL_MIN(filler->triangle_count, filler->triangle_capacity) * 3);
    take_in_unused_corners(filler, size, uses);
    if (filler->triangle_count > wanted && filler->triangle_count <= filler->triangle_capacity) {
        drop_smallest(filler, wanted, uses, scratch + size);
    }
    while (filler->triangle_count < wanted) {
        pl_add_triangle(filler, 0, 0, 1);
    }
    if (filler->triangle_count > wanted) {
        return false;
    }
    memcpy(triangles, filler->triangles, wanted * 3 * sizeof *triangles);
    return true;
}
