/* Normals for a mesh that has only a smoothing layer. That marks each edge as soft or hard, or
 * gives each polygon a mask of groups, and an edge is then soft if its polygons share one. Neither
 * fits a source's one group for each face, so the corners that meet across soft edges are joined
 * here, by union-find, and each set gets the mean of its faces' normals, weighted by angle. */
#include "formats/fbx/scene/geometry/geometry.h"

#include "mesh/normals/faces.h"

#include <stdlib.h>

/* A polygon's side, which runs from one corner to the next. */
typedef struct side {
    uint64_t edge; /* its two positions, the lower first */
    uint32_t low_corner, high_corner;
    uint32_t corner; /* the one that it starts at */
    uint32_t mask;
} side;

typedef struct smoother {
    pl_fbx_geometry *geometry;
    const uint32_t *positions; /* for each corner */
    side *sides;               /* one for each corner */
    uint32_t *leaders;         /* for each corner, an earlier one of its set, or itself */
} smoother;

static side side_between(const smoother *self, uint32_t from, uint32_t to, uint32_t mask) {
    uint32_t low = self->positions[from] <= self->positions[to] ? from : to;
    uint32_t high = low == from ? to : from;
    return (side){(uint64_t)self->positions[low] << 32 | self->positions[high], low, high, from,
                  mask};
}

static uint32_t mask_of_polygon(const pl_fbx_layer *layer, size_t polygon) {
    const uint32_t *masks = layer->values.items;
    size_t at = layer->mapping == PL_FBX_ALL_SAME ? 0 : PL_MIN(polygon, layer->values.count - 1);
    return layer->mapping == PL_FBX_BY_EDGE ? 0 : masks[at];
}

static void list_sides(const smoother *self) {
    const pl_source *source = &self->geometry->source;
    size_t polygon = 0;
    for (size_t i = 0; i < source->runs.count; i++) {
        pl_run run = source->runs.items[i];
        for (uint32_t face = 0; face < run.face_count; face++, polygon++) {
            uint32_t first = run.first_corner + face * run.face_size;
            uint32_t mask = mask_of_polygon(&self->geometry->smoothing, polygon);
            for (uint32_t at = 0; at < run.face_size; at++) {
                uint32_t next = first + pl_corner_after(at, run.face_size);
                self->sides[first + at] = side_between(self, first + at, next, mask);
                self->leaders[first + at] = first + at;
            }
        }
    }
}

/* The file names each edge by one of the sides that lie on it. */
static void mark_soft_edges(const smoother *self) {
    pl_fbx_geometry *geometry = self->geometry;
    const uint32_t *corners = geometry->edges.items;
    const uint32_t *is_soft = geometry->smoothing.values.items;
    for (size_t i = 0; i < PL_MIN(geometry->edges.count, geometry->smoothing.values.count); i++) {
        if (corners[i] < geometry->source.corner_count) {
            self->sides[corners[i]].mask = is_soft[i];
        } else {
            geometry->smoothing.bad_indices++;
        }
    }
}

static int compare_sides(const void *first, const void *second) {
    const side *a = first;
    const side *b = second;
    if (a->edge != b->edge) {
        return a->edge < b->edge ? -1 : 1;
    }
    return PL_COMPARE(a->corner, b->corner);
}

static uint32_t leader_of(uint32_t *leaders, uint32_t corner) {
    while (leaders[corner] != corner) {
        corner = leaders[corner] = leaders[leaders[corner]];
    }
    return corner;
}

static void join(uint32_t *leaders, uint32_t a, uint32_t b) {
    a = leader_of(leaders, a);
    b = leader_of(leaders, b);
    leaders[PL_MAX(a, b)] = PL_MIN(a, b);
}

static void join_across_soft_edges(const smoother *self) {
    size_t count = self->geometry->source.corner_count;
    bool by_edge = self->geometry->smoothing.mapping == PL_FBX_BY_EDGE;
    qsort(self->sides, count, sizeof(side), compare_sides);
    for (size_t i = 1; i < count; i++) {
        const side *a = &self->sides[i - 1];
        side *b = &self->sides[i];
        if (a->edge == b->edge && (by_edge ? a->mask | b->mask : a->mask & b->mask)) {
            join(self->leaders, a->low_corner, b->low_corner);
            join(self->leaders, a->high_corner, b->high_corner);
            b->mask |= by_edge;
        }
    }
}

static double angle_at(pl_face face, uint32_t at) {
    pl_vector corner = pl_face_corner(face, at);
    pl_vector a = pl_minus(pl_face_corner(face, pl_corner_after(at, face.size)), corner);
    pl_vector b = pl_minus(pl_face_corner(face, pl_corner_before(at, face.size)), corner);
    double lengths = sqrt(pl_dot(a, a) * pl_dot(b, b));
    pl_vector across = pl_cross(a, b);
    return lengths > 0 ? pl_polar_angle((float)(pl_dot(a, b) / lengths),
                                        (float)(sqrt(pl_dot(across, across)) / lengths))
                       : 0;
}

static void add_face(const smoother *self, uint32_t first, uint32_t size, float *sums) {
    pl_face face = {self->geometry->source.channels[PL_POSITIONS].values, self->positions + first,
                    size};
    pl_vector area = pl_face_area_vector(face);
    double length = sqrt(pl_dot(area, area));
    for (uint32_t at = 0; length > 0 && at < size; at++) {
        pl_vector share = pl_scaled(area, angle_at(face, at) / length);
        float *sum = sums + 3 * (size_t)self->leaders[first + at];
        sum[0] += (float)share.x;
        sum[1] += (float)share.y;
        sum[2] += (float)share.z;
    }
}

/* Lines and points get none. */
static void average_faces(const smoother *self, pl_channel *normals) {
    const pl_source *source = &self->geometry->source;
    for (uint32_t corner = 0; corner < source->corner_count; corner++) {
        self->leaders[corner] = self->leaders[self->leaders[corner]];
    }
    for (size_t i = 0; i < source->runs.count; i++) {
        pl_run run = source->runs.items[i];
        if (run.face_size < 3) {
            memset(self->leaders + run.first_corner, 0xFF,
                   (size_t)run.face_count * run.face_size * sizeof(uint32_t));
            normals->has_gaps = true;
            continue;
        }
        for (uint32_t face = 0; face < run.face_count; face++) {
            add_face(self, run.first_corner + face * run.face_size, run.face_size, normals->values);
        }
    }
    for (uint32_t i = 0; i < normals->count; i++) {
        pl_store_normal(normals->values + 3 * (size_t)i, pl_vector_at(normals->values, i));
    }
}

bool pl_fbx_smooth_normals(pl_fbx_geometry *geometry) {
    pl_load *load = geometry->document->load;
    uint32_t count = geometry->source.corner_count;
    smoother self = {geometry, geometry->source.channels[PL_POSITIONS].indices,
                     pl_allocate(load, count, sizeof(side)),
                     pl_allocate(load, count, sizeof(uint32_t))};
    pl_channel *normals = &geometry->source.channels[PL_NORMALS];
    *normals = (pl_channel){.values = pl_allocate_zeroed(load, count, 3 * sizeof(float)),
                            .indices = self.leaders,
                            .count = count};
    if (!self.sides || !self.leaders || !normals->values ||
        !pl_fbx_fetch(geometry, &geometry->smoothing.values) ||
        (geometry->edges.count > 0 && !pl_fbx_fetch(geometry, &geometry->edges))) {
        return false;
    }
    list_sides(&self);
    mark_soft_edges(&self);
    join_across_soft_edges(&self);
    average_faces(&self, normals);
    pl_release(load, self.sides);
    pl_release(load, geometry->smoothing.values.items);
    pl_release(load, geometry->edges.items);
    return true;
}
