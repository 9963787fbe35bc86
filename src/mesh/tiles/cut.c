/* Places faces among the tiles, and clips those that straddle them, one border at a time, as
 * Sutherland and Hodgman do. Whether and where an edge is cut depends on that edge alone, so the
 * faces on its two sides get the same new corner, and no crack opens. */
#include "mesh/tiles/cut.h"

#include "base/diagnostics.h"
#include "base/math/matrix.h"
#include "base/table.h"
#include "files/find/tile_names.h"
#include "mesh/tiles/blends.h"

#include <math.h>

#define OVERSHOOT (1.0 / 512)
#define ROUNDING 1e-6
#define FACES_AT_ONCE 32U
/* A face that spans more was meant to repeat a texture, and is left whole. */
#define MOST_TILES_PER_FACE 64

pl_uv_mapping pl_mapping_of(const plinth_options *options, const plinth_texture *texture) {
    pl_uv_mapping mapping = {.channel = pl_find_channel(PLINTH_UV, texture->uv_set)};
    float *matrix = memcpy(mapping.matrix, texture->uv_transform, sizeof mapping.matrix);
    for (size_t row = 0; options->flip_v && row < 2; row++) {
        matrix[6 + row] += matrix[3 + row];
        matrix[3 + row] *= -1;
    }
    return mapping;
}

bool pl_are_same_mappings(const pl_uv_mapping *a, const pl_uv_mapping *b) {
    return a->channel == b->channel && pl_floats_equal(a->matrix, b->matrix, 9);
}

bool pl_is_plain_mapping(const pl_uv_mapping *mapping) {
    return pl_are_same_mappings(mapping, &(pl_uv_mapping){PL_UVS, {1, 0, 0, 0, 1, 0, 0, 0, 1}});
}

bool pl_is_in_first_tile(const pl_source *source) {
    const pl_channel *uvs = &source->channels[PL_UVS];
    uint32_t all_within = 1;
    for (size_t i = 0; uvs->values && i < 2 * (size_t)uvs->count; i++) {
        all_within &= fabsf(uvs->values[i] - 0.5F) <= 0.5F + (float)OVERSHOOT;
    }
    return all_within;
}

/* ---- Placing ------------------------------------------------------------------------------- */

static uint32_t index_of(const pl_source *source, pl_channel_id id, uint32_t corner) {
    const uint32_t *indices = source->channels[id].indices;
    indices = indices ? indices : source->channels[PL_POSITIONS].indices;
    return indices ? indices[corner] : corner;
}

/* (0, 0) for a corner that has none. */
static inline const float *uv_of(const pl_source *source, pl_channel_id id, uint32_t corner) {
    static const float none[2] = {0};
    const float *values = id < PL_CHANNEL_COUNT ? source->channels[id].values : NULL;
    uint32_t index = values ? index_of(source, id, corner) : PL_NONE;
    return index == PL_NONE ? none : values + 2 * (size_t)index;
}

/* In tiles, to the right and up. */
static inline void place_uv(const pl_uv_mapping *mapping, const float uv[2], double place[2]) {
    const float *m = mapping->matrix;
    double u = uv[0], v = uv[1];
    place[0] = m[0] * u + m[3] * v + m[6];
    place[1] = 1 - (m[1] * u + m[4] * v + m[7]);
}

/* On each axis, the first and last tile that a face reaches well into. */
typedef struct tile_span {
    double low[2], high[2];
    int first[2], last[2];
} tile_span;

/* floor, for what can be a tile's column or row, or lie near one. */
static inline int tile_at(double place) {
    const int margin = 1000;
    return (int)(PL_MAX(PL_MIN(place, margin), -margin) + margin) - margin;
}

static inline void include_uv(tile_span *span, const pl_uv_mapping *mapping, const float uv[2]) {
    double place[2];
    place_uv(mapping, uv, place);
    for (size_t axis = 0; axis < 2; axis++) {
        span->low[axis] = PL_MIN(span->low[axis], place[axis]);
        span->high[axis] = PL_MAX(span->high[axis], place[axis]);
    }
}

/* Unless the mapping turns them, the uvs' own bounds tell. */
static tile_span span_of(const pl_source *source, const pl_uv_mapping *mapping,
                         uint32_t first_corner, uint32_t size) {
    tile_span span = {.low = {INFINITY, INFINITY}, .high = {-INFINITY, -INFINITY}};
    const bool turns = mapping->matrix[1] != 0 || mapping->matrix[3] != 0;
    const pl_channel_id id = mapping->channel;
    float left = INFINITY, right = -INFINITY, top = INFINITY, bottom = -INFINITY;
    for (uint32_t corner = first_corner; turns && corner < first_corner + size; corner++) {
        include_uv(&span, mapping, uv_of(source, id, corner));
    }
    for (uint32_t corner = first_corner; !turns && corner < first_corner + size; corner++) {
        const float *uv = uv_of(source, id, corner);
        left = PL_MIN(left, uv[0]);
        right = PL_MAX(right, uv[0]);
        top = PL_MIN(top, uv[1]);
        bottom = PL_MAX(bottom, uv[1]);
    }
    if (!turns) {
        include_uv(&span, mapping, (const float[]){left, top});
        include_uv(&span, mapping, (const float[]){right, bottom});
    }
    for (size_t axis = 0; axis < 2; axis++) {
        span.first[axis] = tile_at(span.low[axis] + OVERSHOOT);
        span.last[axis] = tile_at(span.high[axis] - OVERSHOOT);
    }
    return span;
}

static int count_tiles(const tile_span *span) {
    return PL_MAX(span->last[0] - span->first[0] + 1, 1) *
           PL_MAX(span->last[1] - span->first[1] + 1, 1);
}

static pl_face_tiles tiles_of_corners(const pl_source *source, const pl_uv_mapping *mapping,
                                      uint32_t first_corner, uint32_t size) {
    tile_span span = span_of(source, mapping, first_corner, size);
    pl_face_tiles face = {.face_count = 1, .straddles = count_tiles(&span) > 1};
    int tile[2];
    for (size_t axis = 0; axis < 2; axis++) {
        /* A face that lies flat on a border belongs below it, unless nothing is there. */
        double middle = (span.low[axis] + span.high[axis]) / 2;
        tile[axis] = fabs(middle) <= OVERSHOOT ? 0 : tile_at(middle - ROUNDING);
        face.touches_border |=
            tile_at(span.low[axis] - ROUNDING) != tile_at(span.high[axis] + ROUNDING);
    }
    bool is_within = (unsigned)tile[0] < PL_TILES_PER_SIDE &&
                     (unsigned)tile[1] < PL_TILES_PER_SIDE &&
                     count_tiles(&span) <= MOST_TILES_PER_FACE;
    face.tile = is_within ? (uint32_t)tile[1] * PL_TILES_PER_SIDE + (uint32_t)tile[0] : PL_NONE;
    return face;
}

/* Neighbours in the list mostly lie well within one tile, so some are first tried together. */
pl_face_tiles pl_tiles_of_faces(const pl_source *source, const pl_uv_mapping *mapping,
                                const pl_run *run, uint32_t index) {
    uint32_t first = run->first_corner + index * run->face_size;
    uint32_t count = index % FACES_AT_ONCE ? 1 : PL_MIN(run->face_count - index, FACES_AT_ONCE);
    pl_face_tiles all = tiles_of_corners(source, mapping, first, count * run->face_size);
    all.face_count = count;
    return count == 1 || !(all.touches_border || all.tile == PL_NONE)
               ? all
               : tiles_of_corners(source, mapping, first, run->face_size);
}

/* ---- Cutting ------------------------------------------------------------------------------- */

typedef struct corner {
    uint32_t indices[PL_JOINTS]; /* of the channels that have their own */
    double place[2];
} corner;

typedef PL_ARRAY(corner) polygon;

typedef struct cutter {
    pl_load *load;
    const pl_source *source;
    pl_source made; /* only its runs */
    PL_ARRAY(uint32_t) indices[PL_JOINTS];
    pl_blends blends[PL_CHANNEL_COUNT];
    pl_table blends_by_key;
    polygon rest, column, piece, spare;
} cutter;

static bool is_indexed(const cutter *self, pl_channel_id id) {
    return self->source->channels[id].indices != NULL;
}

static uint32_t blend_of(cutter *self, pl_channel_id id, pl_blend blend) {
    if (blend.from == blend.to || blend.from == PL_NONE || blend.to == PL_NONE) {
        return PL_MAX(blend.from, blend.to);
    }
    uint32_t *index = pl_table_place(self->load, &self->blends_by_key, id,
                                     (pl_span){(char *)&blend, sizeof blend});
    if (index && *index == PL_NONE && PL_APPEND(self->load, &self->blends[id], blend)) {
        *index = self->source->channels[id].count + (uint32_t)self->blends[id].count - 1;
    }
    return index ? *index : PL_NONE;
}

/* Where the edge from `low` to `high` crosses the border. */
static corner crossing(cutter *self, const corner *low, const corner *high, size_t axis,
                       int border) {
    double share = (border - low->place[axis]) / (high->place[axis] - low->place[axis]);
    corner made = {0};
    made.place[axis] = border;
    made.place[!axis] = low->place[!axis] + (high->place[!axis] - low->place[!axis]) * share;
    for (pl_channel_id id = 0; id < PL_JOINTS; id++) {
        if (is_indexed(self, id)) {
            made.indices[id] =
                blend_of(self, id, (pl_blend){low->indices[id], high->indices[id], (float)share});
        }
    }
    return made;
}

static int side_of(const corner *at, size_t axis, int border) {
    return (at->place[axis] >= border + OVERSHOOT) - (at->place[axis] < border - OVERSHOOT);
}

/* Moves what lies below the border from `whole` to `below`. Either may end up empty. */
static bool clip(cutter *self, polygon *whole, size_t axis, int border, polygon *below) {
    polygon *above = &self->spare;
    bool has_below = false, has_above = false;
    below->count = above->count = 0;
    if (!PL_RESERVE(self->load, below, 2 * whole->count) ||
        !PL_RESERVE(self->load, above, 2 * whole->count)) {
        return false;
    }
    for (size_t i = 0; i < whole->count; i++) {
        const corner *at = &whole->items[i], *next = &whole->items[(i + 1) % whole->count];
        int side = side_of(at, axis, border);
        has_below |= side < 0;
        has_above |= side > 0;
        if (side <= 0) {
            below->items[below->count++] = *at;
        }
        if (side >= 0) {
            above->items[above->count++] = *at;
        }
        if (side * side_of(next, axis, border) < 0) {
            below->items[below->count++] = above->items[above->count++] =
                crossing(self, side < 0 ? at : next, side < 0 ? next : at, axis, border);
        }
    }
    below->count = has_below ? below->count : 0;
    above->count = has_above || !has_below ? above->count : 0;
    polygon swapped = *whole;
    *whole = *above;
    *above = swapped;
    return !pl_failed(self->load);
}

static bool add_face(cutter *self, pl_run run, const polygon *face) {
    if (face->count == 0) {
        return true;
    }
    if (face->count > INT32_MAX - self->made.corner_count) {
        return pl_fail(self->load, PLINTH_ERROR_LIMIT, pl_whole_model(self->load),
                       "cut along its tiles, a mesh has too many corners; split the model");
    }
    for (pl_channel_id id = 0; id < PL_JOINTS; id++) {
        if (is_indexed(self, id) && !PL_RESERVE(self->load, &self->indices[id], face->count)) {
            return false;
        }
        for (size_t i = 0; is_indexed(self, id) && i < face->count; i++) {
            self->indices[id].items[self->indices[id].count++] = face->items[i].indices[id];
        }
    }
    run.face_count = 1;
    run.face_size = (uint32_t)face->count;
    return pl_add_run(self->load, &self->made, run);
}

static bool cut_column(cutter *self, pl_run run, polygon *column, const tile_span *span) {
    for (int border = span->first[1] + 1; border <= span->last[1]; border++) {
        if (!clip(self, column, 1, border, &self->piece) || !add_face(self, run, &self->piece)) {
            return false;
        }
    }
    return add_face(self, run, column);
}

static bool needs_cutting(const tile_span *span) {
    return count_tiles(span) > 1 && count_tiles(span) <= MOST_TILES_PER_FACE;
}

/* `mapping` is NULL for a face that stays whole. */
static bool cut_face(cutter *self, pl_run run, const pl_uv_mapping *mapping) {
    polygon *rest = &self->rest;
    rest->count = 0;
    if (!PL_RESERVE(self->load, rest, run.face_size)) {
        return false;
    }
    for (uint32_t at = run.first_corner; rest->count < run.face_size; at++) {
        corner *added = &rest->items[rest->count++];
        for (pl_channel_id id = 0; id < PL_JOINTS; id++) {
            added->indices[id] = is_indexed(self, id) ? index_of(self->source, id, at) : 0;
        }
        if (mapping) {
            place_uv(mapping, uv_of(self->source, mapping->channel, at), added->place);
        }
    }
    tile_span span =
        mapping ? span_of(self->source, mapping, run.first_corner, run.face_size) : (tile_span){0};
    if (!needs_cutting(&span)) {
        return add_face(self, run, rest);
    }
    for (int border = span.first[0] + 1; border <= span.last[0]; border++) {
        if (!clip(self, rest, 0, border, &self->column) ||
            !cut_column(self, run, &self->column, &span)) {
            return false;
        }
    }
    return cut_column(self, run, rest, &span);
}

static const pl_uv_mapping *mapping_for(const pl_source *source, const pl_run *run,
                                        const pl_uv_mapping *const *mappings) {
    return source->parts.items[run->part].result->topology == PLINTH_TRIANGLES ? mappings[run->part]
                                                                               : NULL;
}

static bool any_straddles(const pl_source *source, const pl_uv_mapping *const *mappings) {
    for (const pl_run *run = source->runs.items; run < source->runs.items + source->runs.count;
         run++) {
        const pl_uv_mapping *mapping = mapping_for(source, run, mappings);
        for (uint32_t i = 0; mapping && i < run->face_count;) {
            pl_face_tiles faces = pl_tiles_of_faces(source, mapping, run, i);
            i += faces.face_count;
            if (faces.straddles) {
                return true;
            }
        }
    }
    return false;
}

bool pl_cut_along_tiles(pl_load *load, pl_source *source, const pl_uv_mapping *const *mappings) {
    if (!any_straddles(source, mappings)) {
        return true;
    }
    cutter self = {.load = load, .source = source};
    bool done = pl_give_own_indices(load, source, PL_POSITIONS);
    for (size_t i = 0; done && i < source->runs.count; i++) {
        pl_run run = source->runs.items[i];
        const pl_uv_mapping *mapping = mapping_for(source, &run, mappings);
        for (uint32_t left = run.face_count; done && left > 0; left--) {
            done = cut_face(&self, run, mapping);
            run.first_corner += run.face_size;
        }
    }
    if (!done || !pl_append_blends(load, source, self.blends)) {
        return false;
    }
    pl_release_indices(load, source);
    for (pl_channel_id id = 0; id < PL_JOINTS; id++) {
        source->channels[id].indices = self.indices[id].items;
        pl_release(load, self.blends[id].items);
    }
    source->runs = self.made.runs;
    source->corner_count = self.made.corner_count;
    return true;
}
