/* The holes are joined from right to left (after David Eberly, "Triangulation by Ear Clipping").
 * A ray from a hole's rightmost corner can then meet only edges that are joined already, and the
 * bridge goes to a corner near where it does. Those edges are listed by the horizontal bands that
 * they cross, so that a hole is compared only with those at its own height. */
#include "mesh/holes.h"

#include "base/array.h"
#include "base/limits.h"
#include "base/memory.h"
#include "mesh/sort.h"

/* Of the searches for one polygon's bridges, which are then about a second's work. */
#define MOST_STEPS (UINT64_C(1) << 29)

/* A place on the outline. Those past the polygon's own are the second ends of bridges. */
typedef struct stop {
    double x, y;
    uint32_t corner, next;
} stop;

/* The stops whose edges cross a band, or did before a bridge took their place. */
typedef PL_ARRAY(uint32_t) band;

typedef struct joiner {
    pl_load *load;
    stop *stops;
    uint32_t stop_count;
    band *bands;
    size_t band_count;
    double bottom, bands_per_unit;
    uint64_t steps;
} joiner;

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

/* ---- Bands --------------------------------------------------------------------------------- */

static void span_bands(joiner *self, uint32_t outer_size) {
    double top = self->bottom = self->stops->y;
    for (uint32_t i = 1; i < outer_size; i++) {
        self->bottom = fmin(self->bottom, self->stops[i].y);
        top = fmax(top, self->stops[i].y);
    }
    self->bands_per_unit = top > self->bottom ? (double)self->band_count / (top - self->bottom) : 0;
}

static band *band_at(const joiner *self, double y) {
    double place = fmax(0, (y - self->bottom) * self->bands_per_unit);
    return &self->bands[(size_t)fmin(place, (double)self->band_count - 1)];
}

static bool list_edge(joiner *self, uint32_t at) {
    double from = self->stops[at].y, to = self->stops[self->stops[at].next].y;
    const band *last = band_at(self, fmax(from, to));
    for (band *own = band_at(self, fmin(from, to)); own <= last; own++, self->steps++) {
        if (!PL_APPEND(self->load, own, at)) {
            return false;
        }
    }
    return true;
}

/* Lists the edges from one stop on, up to that of another. */
static bool list_edges(joiner *self, uint32_t first, uint32_t end) {
    uint32_t at = first;
    do {
        if (!list_edge(self, at)) {
            return false;
        }
        at = self->stops[at].next;
    } while (at != end);
    return true;
}

/* ---- Bridges ------------------------------------------------------------------------------- */

/* Finds the first edge that a ray to the right leaves the polygon through. Returns its end that is
 * hit or else is further right, or PL_NONE. */
static uint32_t cast_ray(joiner *self, const stop *from, stop *hit) {
    uint32_t end = PL_NONE;
    *hit = (stop){.x = INFINITY, .y = from->y};
    const band *own = band_at(self, from->y);
    self->steps += own->count;
    for (size_t i = 0; i < own->count; i++) {
        uint32_t at = own->items[i];
        const stop *a = &self->stops[at], *b = &self->stops[a->next];
        if (a->y <= from->y && from->y <= b->y && a->y < b->y) {
            double x = a->x + (b->x - a->x) * ((from->y - a->y) / (b->y - a->y));
            if (x >= from->x && x < hit->x) {
                hit->x = x;
                end = a->y == from->y || (b->y != from->y && a->x > b->x) ? at : a->next;
            }
        }
    }
    return end;
}

/* Corners between the ray and that end may hide it. The one nearest the ray is in plain view. */
static uint32_t find_bridge_end(joiner *self, const stop *from) {
    const stop *stops = self->stops;
    stop hit;
    uint32_t end = cast_ray(self, from, &hit);
    if (end == PL_NONE || stops[end].y == from->y) {
        return end;
    }
    const stop *edge_end = &stops[end];
    double side = edge_end->y > from->y ? 1 : -1;
    const band *last = band_at(self, fmax(from->y, edge_end->y));
    for (const band *own = band_at(self, fmin(from->y, edge_end->y)); own <= last; own++) {
        self->steps += 1 + own->count;
        for (size_t i = 0; i < own->count; i++) {
            const stop *tried = &stops[own->items[i]];
            if (tried->x > from->x && side * (tried->y - from->y) >= 0 &&
                side * turn_at(&hit, edge_end, tried) >= 0) {
                double nearer = side * turn_at(from, tried, &stops[end]);
                end = nearer > 0 || (nearer == 0 && tried->x < stops[end].x) ? own->items[i] : end;
            }
        }
    }
    return end;
}

/* The outline passes a corner once more for each bridge that ends there. A new bridge belongs at
 * the stop whose two edges have it between them. */
static uint32_t choose_stop(joiner *self, uint32_t end, const stop *from) {
    const stop *stops = self->stops;
    const band *level = band_at(self, stops[end].y);
    self->steps += level->count;
    for (size_t i = 0; i < level->count; i++) {
        const stop *before = &stops[level->items[i]];
        const stop *own = &stops[before->next], *after = &stops[own->next];
        if (own->x == stops[end].x && own->y == stops[end].y) {
            int sides = (turn_at(before, own, from) >= 0) + (turn_at(own, after, from) >= 0);
            if (sides >= (turn_at(before, own, after) >= 0 ? 2 : 1)) {
                return before->next;
            }
        }
    }
    return end;
}

static bool join_hole(joiner *self, uint32_t rightmost) {
    stop *stops = self->stops;
    uint32_t end = find_bridge_end(self, &stops[rightmost]);
    /* Without one the hole lies outside, and takes nothing away. */
    if (end == PL_NONE) {
        return true;
    }
    end = choose_stop(self, end, &stops[rightmost]);
    uint32_t onward = stops[end].next;
    stops[self->stop_count] = stops[rightmost];
    stops[self->stop_count + 1] = stops[end];
    stops[end].next = self->stop_count;
    stops[rightmost].next = self->stop_count + 1;
    self->stop_count += 2;
    return list_edges(self, end, onward);
}

static bool join_all(joiner *self, const uint32_t *holes, size_t count) {
    bool ok = list_edges(self, 0, 0);
    for (size_t i = 0; ok && i < count; i++) {
        ok = self->steps <= MOST_STEPS
                 ? join_hole(self, holes[i])
                 : pl_fail(self->load, PLINTH_ERROR_LIMIT, pl_whole_model(self->load),
                           "a polygon has too many holes side by side (%lu in all); export it as "
                           "triangles",
                           (unsigned long)count);
    }
    return ok && pl_count_effort(self->load, self->steps / 16);
}

uint32_t pl_join_holes(pl_load *load, pl_face all, const uint32_t *ring_sizes, uint32_t ring_count,
                       uint32_t *outline) {
    size_t hole_count = ring_count - 1;
    size_t band_count = 1 + (size_t)sqrt((double)hole_count);
    stop *stops = pl_allocate(load, all.size + 2 * hole_count, sizeof *stops);
    uint32_t *holes = pl_allocate(load, hole_count, 2 * sizeof *holes);
    band *bands = pl_allocate_zeroed(load, band_count, sizeof *bands);
    if (!stops || !holes || !bands) {
        return 0;
    }
    lay_flat(all, ring_sizes[0], stops);
    link_ring(stops, 0, ring_sizes[0]);
    for (uint32_t i = 1, first = ring_sizes[0]; i < ring_count; first += ring_sizes[i++]) {
        holes[i - 1] = link_ring(stops, first, ring_sizes[i]);
    }
    pl_sort(holes, hole_count, holes + hole_count, is_further_right, stops);
    joiner self = {.load = load,
                   .stops = stops,
                   .stop_count = all.size,
                   .bands = bands,
                   .band_count = band_count};
    span_bands(&self, ring_sizes[0]);
    if (!join_all(&self, holes, hole_count)) {
        return 0;
    }
    uint32_t size = 0;
    for (uint32_t at = 0; at != 0 || size == 0; at = stops[at].next) {
        outline[size++] = stops[at].corner;
    }
    for (size_t i = 0; i < band_count; i++) {
        pl_release(load, bands[i].items);
    }
    pl_release(load, bands);
    pl_release(load, stops);
    pl_release(load, holes);
    return size;
}
