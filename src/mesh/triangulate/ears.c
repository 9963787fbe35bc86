/* Ear clipping, for outlines that have no right answer in the plane: tangled, folded or without
 * area. It cuts off one corner at a time, so the triangles always join up into one sheet that has
 * the face's edges as its rim. On a large outline it looks only at nearby corners, and soon settles
 * for a bad ear, which keeps the time linear. */
#include "mesh/triangulate/outline.h"

#define HASTY_REACH 4

typedef struct corner_ring {
    const pl_point *points;
    uint32_t *before, *after;
} corner_ring;

static bool intrudes(pl_point point, pl_point a, pl_point b, pl_point c) {
    return pl_turn(c, a, point) >= 0 && pl_turn(a, b, point) >= 0 && pl_turn(b, c, point) >= 0 &&
           !pl_same_point(point, a) && !pl_same_point(point, b) && !pl_same_point(point, c);
}

/* Checks `reach` corners to each side. */
static bool is_ear(const corner_ring *ring, uint32_t corner, uint32_t reach) {
    uint32_t behind = ring->before[corner];
    uint32_t ahead = ring->after[corner];
    pl_point a = ring->points[behind];
    pl_point b = ring->points[corner];
    pl_point c = ring->points[ahead];
    double turn = pl_turn(a, b, c);
    if (turn <= 0) {
        return turn == 0 && pl_corner_dot(a, b, c) >= 0; /* a repeat, or the tip of a spike */
    }
    for (uint32_t i = 0; i < reach; i++) {
        behind = ring->before[behind];
        ahead = ring->after[ahead];
        if (intrudes(ring->points[behind], a, b, c) || intrudes(ring->points[ahead], a, b, c)) {
            return false;
        }
    }
    return true;
}

void pl_cut_ears(const pl_outline *outline, uint32_t *triangles) {
    char *room = outline->workspace;
    corner_ring ring = {.points = outline->points};
    ring.before = pl_carve(&room, outline->size, sizeof *ring.before);
    ring.after = pl_carve(&room, outline->size, sizeof *ring.after);
    for (uint32_t corner = 0; corner < outline->size; corner++) {
        ring.before[corner] = pl_corner_before(corner, outline->size);
        ring.after[corner] = pl_corner_after(corner, outline->size);
    }
    uint32_t corner = 1;
    for (uint32_t left = outline->size; left >= 3; left--) {
        uint32_t reach = outline->size <= PL_THOROUGH_EAR_LIMIT ? left / 2 : HASTY_REACH;
        for (uint32_t tries = 0; tries <= 2 * reach && !is_ear(&ring, corner, reach); tries++) {
            corner = ring.after[corner];
        }
        uint32_t before = ring.before[corner];
        uint32_t after = ring.after[corner];
        *triangles++ = before;
        *triangles++ = corner;
        *triangles++ = after;
        ring.after[before] = after;
        ring.before[after] = before;
        corner = ring.after[after];
    }
}
