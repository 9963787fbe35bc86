/* For each part: counts the vertices that each of its source's lists of deltas moves, makes a
 * record of the right form for each list that moves any, and fills them in the vertices' order. */
#include "mesh/layout/targets.h"

#include "mesh/morphs.h"
#include "mesh/normals/morphed.h"

#define MOST_DENSE_BYTES ((uint64_t)16 << 20)

typedef struct gathering {
    pl_load *load;
    const pl_geometry *geometry;
    const pl_source *source;
    bool may_be_sparse;
    uint32_t *positions;     /* for each vertex */
    uint32_t *counts;        /* for each list: the vertices that it moves */
    plinth_deltas **records; /* for each list, or NULL */
} gathering;

/* ---- Counting ------------------------------------------------------------------------------ */

/* Unless it may be sparse, it only matters whether there are any. */
static uint32_t count_dense(const gathering *work, const pl_deltas *list) {
    size_t width = pl_delta_width(list->channel);
    uint32_t enough = work->may_be_sparse ? UINT32_MAX : 1;
    uint32_t count = 0;
    for (size_t i = 0; count < enough && i < work->geometry->vertex_count; i++) {
        count += pl_delta_moves(list->values + work->positions[i] * width, width);
    }
    return count;
}

static bool count_moves(gathering *work) {
    const pl_geometry *geometry = work->geometry;
    const pl_source *source = work->source;
    work->positions = pl_allocate(work->load, geometry->vertex_count, sizeof(uint32_t));
    work->counts = pl_allocate_zeroed(work->load, source->deltas.count, sizeof(uint32_t));
    if (!work->positions || !work->counts) {
        return false;
    }
    const float *origins = pl_values_of(geometry, PL_ORIGINS);
    for (size_t i = 0; i < geometry->vertex_count; i++) {
        work->positions[i] = pl_position_at(source, origins + i * geometry->width);
        for (const pl_delta_link *link = pl_first_link(source, work->positions[i]); link;
             link = pl_next_link(source, link)) {
            work->counts[link->list]++;
        }
    }
    uint32_t channels = geometry->channels;
    channels &= pl_has_made_normals(geometry) ? ~PL_CHANNEL_BIT(PL_NORMALS) : channels;
    for (size_t i = 0; i < source->deltas.count; i++) {
        const pl_deltas *list = &source->deltas.items[i];
        bool applies = list->count > 0 && channels & PL_CHANNEL_BIT(list->channel);
        work->counts[i] = !applies          ? 0
                          : list->is_sparse ? work->counts[i]
                                            : count_dense(work, list);
    }
    return true;
}

static void release_counts(const gathering *work) {
    pl_release(work->load, work->positions);
    pl_release(work->load, work->counts);
}

static bool has_deltas(const pl_geometry *geometry) {
    return geometry->source && geometry->source->deltas.count > 0;
}

/* In bytes, if the geometry's targets were dense. */
static uint64_t measure(pl_load *load, const pl_geometry *geometry) {
    gathering work = {.load = load, .geometry = geometry, .source = geometry->source};
    size_t count = has_deltas(geometry) && count_moves(&work) ? work.source->deltas.count : 0;
    uint64_t width = 0;
    for (size_t i = 0; i < count; i++) {
        pl_channel_id id = work.source->deltas.items[i].channel;
        bool turns = id == PL_POSITIONS && pl_has_made_normals(geometry);
        width += work.counts[i] > 0 ? pl_delta_width(id) + (turns ? 3 : 0) : 0;
    }
    release_counts(&work);
    return width * geometry->vertex_count * sizeof(float);
}

/* ---- Filling ------------------------------------------------------------------------------- */

/* With room for `count` deltas. A sparse one starts empty, and a dense one as zeros. */
static plinth_deltas *make_record(const gathering *work, pl_channel_id id, uint32_t count) {
    size_t width = pl_delta_width(id), vertex_count = work->geometry->vertex_count;
    bool is_sparse =
        work->may_be_sparse && (uint64_t)count * (width + 1) < (uint64_t)vertex_count * width;
    plinth_deltas *record = pl_record(work->load, 1, sizeof *record);
    if (record) {
        *record = (plinth_deltas){
            .semantic = pl_kind_of(id)->semantic,
            .set = pl_kind_of(id)->set,
            .width = width,
            .values =
                pl_record(work->load, is_sparse ? count : vertex_count, width * sizeof(float)),
            .count = is_sparse ? 0 : vertex_count,
            .vertices = is_sparse ? pl_record(work->load, count, sizeof(uint32_t)) : NULL};
    }
    return pl_failed(work->load) ? NULL : record;
}

/* Vertices must come in order. Two overlapping moves cover any width. */
static inline void put(plinth_deltas *record, size_t vertex, const float *delta) {
    size_t at = vertex, width = record->width;
    if (record->vertices) {
        at = record->count++;
        ((uint32_t *)record->vertices)[at] = (uint32_t)vertex;
    }
    float *to = (float *)record->values + at * width;
    memcpy(to, delta, 2 * sizeof(float));
    memcpy(to + width - 2, delta + width - 2, 2 * sizeof(float));
}

static void fill_from_dense(const gathering *work, const pl_deltas *list, plinth_deltas *record) {
    plinth_deltas filled = *record; /* a copy, which the compiler knows that no store changes */
    for (size_t i = 0, count = work->geometry->vertex_count; i < count; i++) {
        const float *delta = list->values + work->positions[i] * filled.width;
        if (!filled.vertices || pl_delta_moves(delta, filled.width)) {
            put(&filled, i, delta);
        }
    }
    *record = filled;
}

static bool fill_records(gathering *work) {
    const pl_source *source = work->source;
    work->records = pl_allocate_zeroed(work->load, source->deltas.count, sizeof(void *));
    for (size_t i = 0; work->records && i < source->deltas.count; i++) {
        const pl_deltas *list = &source->deltas.items[i];
        if (work->counts[i] == 0) {
            continue;
        }
        work->records[i] = make_record(work, list->channel, work->counts[i]);
        if (!work->records[i]) {
            return false;
        }
        if (!list->is_sparse) {
            fill_from_dense(work, list, work->records[i]);
        }
    }
    for (size_t i = 0; work->records && i < work->geometry->vertex_count; i++) {
        for (const pl_delta_link *link = pl_first_link(source, work->positions[i]); link;
             link = pl_next_link(source, link)) {
            if (work->records[link->list]) {
                put(work->records[link->list], i, link->delta);
            }
        }
    }
    return work->records != NULL;
}

/* NULL if it turns none, or if the load failed. */
static const plinth_deltas *turn_normals(const gathering *work, pl_normal_turner *turner,
                                         const plinth_deltas *positions) {
    uint32_t count = pl_turn_normals(work->load, turner, positions);
    plinth_deltas *record = count > 0 ? make_record(work, PL_NORMALS, count) : NULL;
    for (size_t i = 0; record && i < count; i++) {
        put(record, turner->turned[i], turner->deltas + 3 * (size_t)turner->turned[i]);
    }
    return record;
}

/* ---- Listing ------------------------------------------------------------------------------- */

/* Takes the next place in a list that all of a part's targets share. */
static void add_to_target(plinth_morph *morph, const plinth_deltas *record,
                          const plinth_deltas ***next) {
    if (!record) {
        return;
    }
    morph->deltas = morph->deltas_count++ > 0 ? morph->deltas : *next;
    *(*next)++ = record;
    const float *dense = record->vertices ? NULL : record->values;
    morph->positions = record->semantic == PLINTH_POSITION ? dense : morph->positions;
    morph->normals = record->semantic == PLINTH_NORMAL ? dense : morph->normals;
    morph->tangents = record->semantic == PLINTH_TANGENT ? dense : morph->tangents;
}

static bool list_records(const gathering *work, plinth_morph *morphs) {
    const pl_source *source = work->source;
    bool turns = pl_has_made_normals(work->geometry);
    pl_normal_turner turner = {.geometry = work->geometry};
    const plinth_deltas **next =
        pl_record(work->load, source->deltas.count, (turns ? 2 : 1) * sizeof(void *));
    for (size_t i = 0; next && !pl_failed(work->load) && i < source->deltas.count; i++) {
        const pl_deltas *list = &source->deltas.items[i];
        add_to_target(&morphs[list->target], work->records[i], &next);
        if (turns && work->records[i] && list->channel == PL_POSITIONS) {
            add_to_target(&morphs[list->target], turn_normals(work, &turner, work->records[i]),
                          &next);
        }
    }
    pl_release_turner(work->load, &turner);
    return !pl_failed(work->load);
}

static bool gather(pl_load *load, const pl_geometry *geometry, bool may_be_sparse) {
    size_t count = geometry->mesh->morph_count;
    plinth_morph *morphs = pl_record(load, count, sizeof *morphs);
    const plinth_morph **list = pl_record(load, count, sizeof(void *));
    if (!morphs || !list) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        list[i] = &morphs[i];
    }
    geometry->part->morphs = list;
    geometry->part->morph_count = count;
    gathering work = {load, geometry, geometry->source, may_be_sparse, NULL, NULL, NULL};
    bool done = !has_deltas(geometry) ||
                (count_moves(&work) && fill_records(&work) && list_records(&work, morphs));
    release_counts(&work);
    pl_release(load, (void *)work.records);
    return done;
}

bool pl_gather_morphs(pl_load *load, const pl_geometries *geometries) {
    bool may_be_sparse = load->options.morphs == PLINTH_MORPHS_SPARSE;
    uint64_t size = 0;
    for (size_t i = 0;
         load->options.morphs == PLINTH_MORPHS_AUTO && !may_be_sparse && i < geometries->count;
         i++) {
        size += measure(load, geometries->items[i]);
        may_be_sparse = size > MOST_DENSE_BYTES;
    }
    for (size_t i = 0; i < geometries->count; i++) {
        const pl_geometry *geometry = geometries->items[i];
        if (geometry->mesh->morph_count > 0 && !gather(load, geometry, may_be_sparse)) {
            return false;
        }
    }
    return !pl_failed(load);
}
