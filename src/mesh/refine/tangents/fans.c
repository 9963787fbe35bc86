/* Nearly every vertex lies inside one closed fan, and a sum over its corners can prove it. Only the
 * others, on borders and seams, have their corners listed and their fans walked. */
#include "mesh/refine/tangents/job.h"

/* ---- Proving that a vertex has one fan ----------------------------------------------------- */

/* Each corner adds a mark for the edge by which it is entered and takes off one for the edge by
 * which it is left, so the marks cancel if all fans are closed. A closed fan goes right round its
 * vertex in the image, so some corner of it rises past the vertex's v; such a corner adds 1. */
#define ONE_CLOSED_FAN 1

static inline uint64_t edge_mark(uint32_t far_end, uint8_t kind) {
    uint64_t mark = ((uint64_t)far_end << 3 | kind) * 0x9E3779B97F4A7C15U;
    return (mark ^ mark >> 32) * 0x9E3779B97F4A7C15U;
}

static inline bool coincide(const float *a, const float *b) {
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
}

static inline uint8_t kind_of(const float *a, const float *b, const float *c, size_t u) {
    if (coincide(a, b) || coincide(b, c) || coincide(c, a)) {
        return 0;
    }
    double area = (double)(b[u] - a[u]) * (c[u + 1] - a[u + 1]) -
                  (double)(c[u] - a[u]) * (b[u + 1] - a[u + 1]);
    if (area == 0) {
        return PL_JOINS_ANY;
    }
    /* v runs down the image, so an unmirrored triangle has a negative area. */
    return PL_HAS_DIRECTION | (area < 0 ? PL_JOINS_UPRIGHT : PL_JOINS_MIRRORED);
}

static void tally_corners(const pl_tangent_job *job, uint64_t *tallies) {
    const pl_geometry geometry = *job->geometry;
    const uint32_t *leaders = job->leaders;
    size_t u = pl_channel_offset(geometry.channels, job->uvs);
    for (size_t triangle = 0; triangle < geometry.index_count / 3; triangle++) {
        uint32_t ids[3];
        const float *at[3];
        PL_UNROLLED
        for (size_t i = 0; i < 3; i++) {
            ids[i] = leaders[geometry.indices[3 * triangle + i]];
            at[i] = geometry.vertices + (size_t)geometry.indices[3 * triangle + i] * geometry.width;
        }
        uint8_t kind = kind_of(at[0], at[1], at[2], u);
        job->kinds[triangle] = kind;
        const float v[3] = {at[0][u + 1], at[1][u + 1], at[2][u + 1]};
        uint64_t doubt = kind & PL_HAS_DIRECTION ? 0 : 2;
        PL_UNROLLED
        for (size_t i = 0; i < 3; i++) {
            size_t next = (i + 1) % 3;
            size_t last = (i + 2) % 3;
            uint64_t rises = (v[next] <= v[i]) & (v[i] < v[last]);
            tallies[ids[i]] +=
                edge_mark(ids[next], kind) - edge_mark(ids[last], kind) + rises + doubt;
        }
    }
}

/* ---- Walking the fans of the others -------------------------------------------------------- */

/* One of their corners. Blades are in the order of the indices. */
typedef struct blade {
    uint32_t corner;
    uint32_t sibling;       /* the next blade at an equal vertex, or PL_NONE */
    uint32_t neighbours[2]; /* the blades across its two edges, or PL_NONE */
    uint32_t queued;        /* the next blade that waits at the same edge */
    bool in_fan;
} blade;

typedef struct split_vertex {
    uint32_t original, leader;
    uint32_t last_copy;
} split_vertex;

typedef struct splitter {
    pl_tangent_job *job;
    PL_ARRAY(blade) blades;
    PL_ARRAY(split_vertex) vertices;
    uint32_t *first_blades; /* for each vertex */
    uint32_t *waiting;      /* for each vertex, the first blade with an unpaired edge from it */
    uint32_t leader;        /* of the fan in hand */
} splitter;

static bool list_blades(splitter *self, const uint64_t *tallies) {
    const uint32_t *indices = self->job->geometry->indices;
    const uint32_t *leaders = self->job->leaders;
    uint32_t count = self->job->geometry->index_count;
    for (uint32_t corner = 0; corner < count; corner++) {
        if (tallies[leaders[indices[corner]]] != ONE_CLOSED_FAN &&
            !PL_APPEND(self->job->load, &self->blades,
                       (blade){corner, PL_NONE, {PL_NONE, PL_NONE}, PL_NONE, false})) {
            return false;
        }
    }
    for (size_t i = self->blades.count; i-- > 0;) {
        uint32_t *first = &self->first_blades[leaders[indices[self->blades.items[i].corner]]];
        self->blades.items[i].sibling = *first;
        *first = (uint32_t)i;
    }
    return true;
}

static uint8_t *kind_at(const splitter *self, uint32_t which) {
    return &self->job->kinds[self->blades.items[which].corner / 3];
}

/* The queue at the vertex that is `steps` further round a blade's triangle. */
static uint32_t *queue_at(const splitter *self, uint32_t which, uint32_t steps) {
    uint32_t corner = self->blades.items[which].corner;
    uint32_t index = self->job->geometry->indices[corner - corner % 3 + (corner % 3 + steps) % 3];
    return &self->waiting[self->job->leaders[index]];
}

/* Where more than two triangles meet at an edge, they pair off in the order of the indices. */
static void pair_edges(const splitter *self, uint32_t first) {
    blade *blades = self->blades.items;
    /* A queue is filled from its back, so the blades are first chained in reverse. */
    uint32_t last = PL_NONE;
    for (uint32_t i = first; i != PL_NONE; i = blades[i].sibling) {
        blades[i].queued = last;
        last = *kind_at(self, i) ? i : last;
    }
    while (last != PL_NONE) {
        uint32_t *queue = queue_at(self, last, 2);
        uint32_t earlier = blades[last].queued;
        blades[last].queued = *queue;
        *queue = last;
        last = earlier;
    }
    for (uint32_t i = first; i != PL_NONE; i = blades[i].sibling) {
        uint32_t *queue = queue_at(self, i, 1);
        if (*queue != PL_NONE && *kind_at(self, i)) {
            blades[i].neighbours[0] = *queue;
            blades[*queue].neighbours[1] = i;
            *queue = blades[*queue].queued;
        }
    }
    for (uint32_t i = first; i != PL_NONE; i = blades[i].sibling) {
        *queue_at(self, i, 2) = PL_NONE;
    }
}

static uint32_t *index_at(const splitter *self, uint32_t which) {
    return &self->job->geometry->indices[self->blades.items[which].corner];
}

/* Puts a blade in the fan in hand, with a copy of its vertex if another fan has taken that. */
static bool join_fan(splitter *self, uint32_t which) {
    uint32_t *index = index_at(self, which);
    uint32_t vertex = self->vertices.items[*index].last_copy;
    uint32_t taken_by = self->vertices.items[vertex].leader;
    if (taken_by != PL_NONE && taken_by != self->leader) {
        vertex = (uint32_t)self->vertices.count;
        if (!PL_APPEND(self->job->load, &self->vertices, (split_vertex){*index, PL_NONE, vertex})) {
            return false;
        }
        self->vertices.items[*index].last_copy = vertex;
    }
    self->leader = self->leader == PL_NONE ? vertex : self->leader;
    self->vertices.items[vertex].leader = self->leader;
    self->blades.items[which].in_fan = true;
    *index = vertex;
    return true;
}

/* A triangle with no direction sides with the first fan to reach it, so the order matters. */
static bool walk_fan(splitter *self, uint32_t start) {
    const blade *blades = self->blades.items;
    unsigned side = *kind_at(self, start) & PL_JOINS_ANY;
    self->leader = PL_NONE;
    bool joined = join_fan(self, start);
    for (size_t way = 0; way < 2; way++) {
        uint32_t at = blades[start].neighbours[way];
        while (joined && at != PL_NONE && !blades[at].in_fan && *kind_at(self, at) & side) {
            *kind_at(self, at) &= (uint8_t)(side | PL_HAS_DIRECTION);
            joined = join_fan(self, at);
            at = blades[at].neighbours[way];
        }
    }
    return joined;
}

/* What no fan reached borrows from one at an equal vertex, if there is any. */
static void lend_tangent(const splitter *self, uint32_t first) {
    const blade *blades = self->blades.items;
    uint32_t lender = PL_NONE;
    for (uint32_t i = first; i != PL_NONE && lender == PL_NONE; i = blades[i].sibling) {
        lender = self->vertices.items[*index_at(self, i)].leader;
    }
    for (uint32_t i = first; i != PL_NONE; i = blades[i].sibling) {
        split_vertex *vertex = &self->vertices.items[*index_at(self, i)];
        if (vertex->leader == PL_NONE) {
            vertex->leader = lender == PL_NONE ? vertex->original : lender;
        }
    }
}

/* ---- All vertices -------------------------------------------------------------------------- */

static bool list_vertices(splitter *self, const uint64_t *tallies) {
    pl_load *load = self->job->load;
    uint32_t count = self->job->geometry->vertex_count;
    self->first_blades = pl_allocate(load, count, 2 * sizeof(uint32_t));
    if (!self->first_blades || !PL_RESERVE(load, &self->vertices, (size_t)count + count / 8)) {
        return false;
    }
    memset(self->first_blades, 0xFF, 2 * sizeof(uint32_t) * count);
    self->waiting = self->first_blades + count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t leader = self->job->leaders[i];
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): room was reserved above */
        self->vertices.items[i] =
            (split_vertex){i, tallies[leader] == ONE_CLOSED_FAN ? leader : PL_NONE, i};
    }
    self->vertices.count = count;
    return true;
}

static bool split_into_fans(splitter *self) {
    uint32_t count = self->job->geometry->vertex_count;
    for (uint32_t i = 0; i < count; i++) {
        pair_edges(self, self->first_blades[i]);
    }
    for (uint32_t i = 0; i < self->blades.count; i++) {
        bool starts_fan = !self->blades.items[i].in_fan && *kind_at(self, i) & PL_HAS_DIRECTION;
        if (starts_fan && !walk_fan(self, i)) {
            return false;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        lend_tangent(self, self->first_blades[i]);
    }
    return true;
}

static bool adopt_vertices(pl_tangent_job *job, split_vertex *vertices, uint32_t count) {
    pl_release(job->load, job->leaders);
    job->leaders = pl_allocate(job->load, count, 2 * sizeof *job->leaders);
    if (!job->leaders) {
        return false;
    }
    uint32_t *originals = job->leaders + count;
    for (uint32_t i = 0; i < count; i++) {
        job->leaders[i] = vertices[i].leader;
        originals[i] = vertices[i].original;
    }
    pl_release(job->load, vertices);
    uint32_t channels = job->geometry->channels | PL_CHANNEL_BIT(PL_TANGENTS);
    return pl_rebuild_vertices(job->load, job->geometry, channels, originals, count);
}

bool pl_find_tangent_fans(pl_tangent_job *job) {
    uint64_t *tallies = pl_allocate_zeroed(job->load, job->geometry->vertex_count, sizeof *tallies);
    if (!tallies) {
        return false;
    }
    tally_corners(job, tallies);
    splitter split = {.job = job};
    if (!list_vertices(&split, tallies) || !list_blades(&split, tallies) ||
        !split_into_fans(&split)) {
        return false;
    }
    pl_release(job->load, tallies);
    pl_release(job->load, split.blades.items);
    pl_release(job->load, split.first_blades);
    return adopt_vertices(job, split.vertices.items, (uint32_t)split.vertices.count);
}
