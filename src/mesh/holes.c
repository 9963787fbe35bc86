/* The holes are joined from right to left (after David Eberly, "Triangulation by Ear Clipping").
 * A ray from a hole's rightmost corner can then meet only edges that are joined already, and the
 * bridge goes to a corner near where it does. */
#include "mesh/holes.h"

#include "base/limits.h"
#include "base/memory.h"
#include "mesh/sort.h"

/* A place on the outline. Those past the polygon's own are the second ends of bridges. */
typedef struct stop {
    double x, y;
    uint32_t corner, next;
} stop;

/* Looks along the axis that shows most of the outer ring, from the side where it runs left. */
static void lay_flat(pl_face all, uint32_t outer_size, stop *stops) {
    pl_vector area = pl_face_area_vector((pl_face){all.positions, all.indices, outer_size});
    const double normal[3] = {area.x, area.y, area.z};
    size_t depth = fabs(normal[0]) > fabs(normal[1]) ? 0 : 1;
    depth = fabs(normal[depth]) > fabs(normal[2]) ? depth : 2;
    for (uint32_t i = 0; i < all.size; i++) {
        const float *position = all.positions + 3 * (size_t)all.indices[i];
        double y = position[(depth + 2) % 3];
        stops[i] = (stop){position[(depth + 1) % 3], normal[depth] < 0 ? -y : y, i, 0};
    }
}

static double turn_at(const stop *a, const stop *b, const stop *c) {
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

/* Links a ring, clockwise if it is a hole. Returns its rightmost stop. */
static uint32_t link_ring(stop *stops, uint32_t first, uint32_t size) {
    stop *ring = stops + first;
    double area = 0;
    uint32_t rightmost = 0;
    for (uint32_t i = 0; i < size; i++) {
        area += turn_at(ring, &ring[i], &ring[pl_corner_after(i, size)]);
        rightmost = ring[i].x > ring[rightmost].x ? i : rightmost;
    }
    for (uint32_t i = 0; i < size; i++) {
        bool reverses = first > 0 && area > 0;
        ring[i].next = first + (reverses ? pl_corner_before(i, size) : pl_corner_after(i, size));
    }
    return first + rightmost;
}

static bool is_further_right(const void *stops, uint32_t a, uint32_t b) {
    return ((const stop *)stops)[a].x > ((const stop *)stops)[b].x;
}

/* Finds the first edge that a ray to the right leaves the polygon through. Returns its end that is
 * hit or else is further right, or PL_NONE. */
static uint32_t cast_ray(const stop *stops, const stop *from, stop *hit) {
    uint32_t end = PL_NONE;
    *hit = (stop){.x = INFINITY, .y = from->y};
    uint32_t at = 0;
    do {
        const stop *a = &stops[at], *b = &stops[a->next];
        if (a->y <= from->y && from->y <= b->y && a->y < b->y) {
            double x = a->x + (b->x - a->x) * ((from->y - a->y) / (b->y - a->y));
            if (x >= from->x && x < hit->x) {
                hit->x = x;
                end = a->y == from->y || (b->y != from->y && a->x > b->x) ? at : a->next;
            }
        }
        at = a->next;
    } while (at != 0);
    return end;
}

/* Corners between the ray and that end may hide it. The one nearest the ray is in plain view. */
static uint32_t find_bridge_end(const stop *stops, const stop *from) {
    stop hit;
    uint32_t end = cast_ray(stops, from, &hit);
    if (end == PL_NONE || stops[end].y == from->y) {
        return end;
    }
    const stop *edge_end = &stops[end];
    double side = edge_end->y > from->y ? 1 : -1;
    uint32_t at = 0;
    do {
        const stop *tried = &stops[at];
        if (tried->x > from->x && side * (tried->y - from->y) >= 0 &&
            side * turn_at(&hit, edge_end, tried) >= 0) {
            double nearer = side * turn_at(from, tried, &stops[end]);
            end = nearer > 0 || (nearer == 0 && tried->x < stops[end].x) ? at : end;
        }
        at = tried->next;
    } while (at != 0);
    return end;
}

/* The outline passes a corner once more for each bridge that ends there. A new bridge belongs at
 * the stop whose two edges have it between them. */
static uint32_t choose_stop(const stop *stops, uint32_t end, const stop *from) {
    uint32_t at = 0;
    do {
        const stop *before = &stops[at], *own = &stops[before->next], *after = &stops[own->next];
        if (own->x == stops[end].x && own->y == stops[end].y) {
            int sides = (turn_at(before, own, from) >= 0) + (turn_at(own, after, from) >= 0);
            if (sides >= (turn_at(before, own, after) >= 0 ? 2 : 1)) {
                return before->next;
            }
        }
        at = before->next;
    } while (at != 0);
    return end;
}

uint32_t pl_join_holes(pl_load *load, pl_face all, const uint32_t *ring_sizes, uint32_t ring_count,
                       uint32_t *outline) {
    size_t hole_count = ring_count - 1;
    stop *stops = pl_allocate(load, all.size + 2 * hole_count, sizeof *stops);
    uint32_t *holes = pl_allocate(load, hole_count, 2 * sizeof *holes);
    if (!stops || !holes || !pl_count_effort(load, (uint64_t)hole_count * all.size / 4)) {
        return 0;
    }
    lay_flat(all, ring_sizes[0], stops);
    link_ring(stops, 0, ring_sizes[0]);
    for (uint32_t i = 1, first = ring_sizes[0]; i < ring_count; first += ring_sizes[i++]) {
        holes[i - 1] = link_ring(stops, first, ring_sizes[i]);
    }
    pl_sort(holes, hole_count, holes + hole_count, is_further_right, stops);
    uint32_t stop_count = all.size;
    for (size_t i = 0; i < hole_count; i++) {
        uint32_t end = find_bridge_end(stops, &stops[holes[i]]);
        /* Without one the hole lies outside, and takes nothing away. */
        if (end != PL_NONE) {
            end = choose_stop(stops, end, &stops[holes[i]]);
            stops[stop_count] = stops[holes[i]];
            stops[stop_count + 1] = stops[end];
            stops[end].next = stop_count;
            stops[holes[i]].next = stop_count + 1;
            stop_count += 2;
        }
    }
    uint32_t size = 0;
    for (uint32_t at = 0; at != 0 || size == 0; at = stops[at].next) {
        outline[size++] = stops[at].corner;
    }
    pl_release(load, stops);
    pl_release(load, holes);
    return size;
}
