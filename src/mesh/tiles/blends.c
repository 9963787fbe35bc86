/* Interpolates each kind of value that a source has. */
#include "mesh/tiles/blends.h"

#include "base/limits.h"
#include "base/math/vector.h"
#include "mesh/influences.h"
#include "mesh/morphs.h"

typedef enum blending {
    LINEAR,
    DIRECTION, /* the first three stay of unit length, and a fourth is a sign */
    NEAREST    /* for numbers that may be labels */
} blending;

static uint32_t nearer_end(pl_blend blend) {
    return blend.share > 0.5F ? blend.to : blend.from;
}

static void blend_values(float *values, size_t width, size_t count, const pl_blends *blends,
                         blending how) {
    for (size_t i = 0; i < blends->count; i++) {
        pl_blend blend = blends->items[i];
        const float *from = values + blend.from * width, *to = values + blend.to * width;
        float *out = memcpy(values + (count + i) * width, values + nearer_end(blend) * width,
                            width * sizeof *values);
        pl_vector nearer = how == DIRECTION ? pl_vector_at(out, 0) : (pl_vector){0, 0, 0};
        for (size_t k = 0; k < (how == LINEAR ? width : how == DIRECTION ? 3 : 0); k++) {
            out[k] = (float)(from[k] + ((double)to[k] - from[k]) * blend.share);
        }
        if (how == DIRECTION) {
            pl_store_vector(pl_unit_or(pl_vector_at(out, 0), nearer), out);
        }
    }
}

static bool extend(pl_load *load, float **values, size_t width, size_t count,
                   const pl_blends *blends, blending how) {
    float *longer = pl_allocate(load, count + blends->count, width * sizeof *longer);
    if (!longer) {
        return false;
    }
    memcpy(longer, *values, count * width * sizeof *longer);
    pl_release(load, *values);
    blend_values(*values = longer, width, count, blends, how);
    return true;
}

static void add_influences(const pl_influences *influences, uint32_t vertex, uint32_t from,
                           float share) {
    const pl_channel *sets = influences->sets;
    for (const pl_channel *set = sets; set < sets + (PL_ORIGINS - PL_JOINTS) && set->values;
         set += 2) {
        for (size_t at = 4 * (size_t)from; at < 4 * (size_t)from + 4; at++) {
            pl_add_influence(influences, vertex, (uint32_t)set[0].values[at],
                             set[1].values[at] * share);
        }
    }
}

static bool extend_skin(pl_load *load, pl_source *source, uint32_t count, const pl_blends *blends) {
    pl_influences influences = pl_resume_influences(load, source->channels);
    for (pl_channel *channel = influences.sets;
         channel < source->channels + PL_ORIGINS && channel->values; channel++) {
        float *longer = pl_allocate_zeroed(load, count + blends->count, 4 * sizeof *longer);
        if (!longer) {
            return false;
        }
        memcpy(longer, channel->values, 4 * sizeof *longer * count);
        pl_release(load, channel->values);
        *channel = (pl_channel){.values = longer, .count = count + (uint32_t)blends->count};
    }
    for (uint32_t i = 0; influences.sets->values && i < blends->count && !pl_failed(load); i++) {
        pl_blend blend = blends->items[i];
        add_influences(&influences, count + i, blend.from, 1 - blend.share);
        add_influences(&influences, count + i, blend.to, blend.share);
        pl_finish_influences(&influences, count + i, 0);
    }
    return !pl_failed(load);
}

/* One sparse list of `stated` is spread over all positions, blended, and gathered again. */
static bool add_sparse_deltas(pl_load *load, pl_source *source, const pl_source *stated,
                              uint32_t list, const pl_blends *blends) {
    pl_deltas deltas = stated->deltas.items[list];
    size_t width = pl_delta_width(deltas.channel), size = width * sizeof(float);
    uint32_t total = source->channels[PL_POSITIONS].count, count = total - (uint32_t)blends->count;
    float *spread = pl_allocate_zeroed(load, total, size);
    uint32_t *positions = pl_allocate(load, total, sizeof *positions);
    if (!spread || !positions || !pl_count_effort(load, (total + stated->links.count) / 4)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        for (const pl_delta_link *link = pl_first_link(stated, i); link && link->list >= list;
             link = pl_next_link(stated, link)) {
            if (link->list == list) {
                memcpy(spread + i * width, link->delta, size);
            }
        }
    }
    blend_values(spread, width, count, blends, LINEAR);
    deltas.count = 0;
    for (uint32_t i = 0; i < total; i++) {
        positions[deltas.count] = i;
        deltas.count += pl_delta_moves(spread + i * width, width);
    }
    pl_release(load, deltas.values);
    deltas.values = pl_allocate(load, deltas.count, size);
    for (size_t i = 0; deltas.values && i < deltas.count; i++) {
        memcpy(deltas.values + i * width, spread + positions[i] * width, size);
    }
    bool done = pl_add_deltas(load, source, deltas, positions);
    pl_release(load, spread);
    pl_release(load, positions);
    return done;
}

static bool extend_morphs(pl_load *load, pl_source *source, uint32_t count,
                          const pl_blends *blends) {
    const pl_source stated = *source;
    memset(&source->deltas, 0, sizeof source->deltas);
    memset(&source->links, 0, sizeof source->links);
    source->first_links = NULL;
    bool done = true;
    for (uint32_t i = 0; done && i < stated.deltas.count; i++) {
        pl_deltas dense = stated.deltas.items[i];
        dense.count = count + (uint32_t)blends->count;
        done = dense.is_sparse ? add_sparse_deltas(load, source, &stated, i, blends)
                               : extend(load, &dense.values, pl_delta_width(dense.channel), count,
                                        blends, LINEAR) &&
                                     pl_add_deltas(load, source, dense, NULL);
    }
    pl_release(load, stated.first_links);
    pl_release(load, stated.links.items);
    return done;
}

/* A new position takes the number in the file, and the custom values, of the nearer end. */
static bool extend_labels(pl_load *load, pl_source *source, uint32_t count,
                          const pl_blends *blends) {
    for (size_t i = 0; source->custom_values && i < source->customs.count; i++) {
        if (source->custom_values[i] &&
            !extend(load, &source->custom_values[i], source->customs.items[i]->width, count, blends,
                    NEAREST)) {
            return false;
        }
    }
    /* A list of positions that is still to be copied gets the new ones at its end. */
    bool joins_list = load->purpose == PL_FOR_FILE_ORDER && !source->file_indices;
    uint32_t *numbers = load->options.source_indices && !joins_list
                            ? pl_allocate(load, count + blends->count, sizeof *numbers)
                            : NULL;
    for (uint32_t i = 0; numbers && i < count + blends->count; i++) {
        numbers[i] = i >= count             ? numbers[nearer_end(blends->items[i - count])]
                     : source->file_indices ? source->file_indices[i]
                                            : i;
    }
    source->file_indices = numbers;
    return !pl_failed(load);
}

bool pl_append_blends(pl_load *load, pl_source *source, const pl_blends blends[PL_CHANNEL_COUNT]) {
    uint32_t count = source->channels[PL_POSITIONS].count;
    for (pl_channel_id id = 0; id < PL_JOINTS; id++) {
        pl_channel *channel = &source->channels[id];
        const pl_blends *own = &blends[channel->indices ? id : PL_POSITIONS];
        if (channel->values &&
            !extend(load, &channel->values, pl_channel_width(id),
                    channel->indices ? channel->count : count, own,
                    id == PL_NORMALS || id == PL_TANGENTS ? DIRECTION : LINEAR)) {
            return false;
        }
        channel->count += channel->values ? (uint32_t)own->count : 0;
    }
    return extend_skin(load, source, count, &blends[PL_POSITIONS]) &&
           extend_morphs(load, source, count, &blends[PL_POSITIONS]) &&
           extend_labels(load, source, count, &blends[PL_POSITIONS]);
}
