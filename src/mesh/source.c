/* Adds to, reverses and frees the arrays of a source. */
#include "mesh/source.h"

#include <math.h>

bool pl_add_run(pl_load *load, pl_source *source, pl_run run) {
    run.first_corner = source->corner_count;
    source->corner_count += run.face_count * run.face_size;
    if (source->runs.count > 0) {
        pl_run *last = &PL_LAST(&source->runs);
        if (last->face_size == run.face_size && last->part == run.part &&
            last->smoothing_group == run.smoothing_group) {
            last->face_count += run.face_count;
            return true;
        }
    }
    return PL_APPEND(load, &source->runs, run);
}

void pl_set_interleaved(pl_source *source, uint32_t channels, float *vertices,
                        uint32_t vertex_count, uint32_t *indices) {
    for (uint32_t left = channels; left; left &= left - 1) {
        pl_channel *channel = &source->channels[pl_lowest_bit(left)];
        channel->values = vertices + pl_channel_offset(channels, pl_lowest_bit(left));
        channel->count = vertex_count;
    }
    source->channels[PL_POSITIONS].indices = indices;
    source->interleaved = channels;
}

plinth_lod *pl_list_lods(pl_load *load, plinth_part *part, size_t count) {
    plinth_lod *lods = pl_record(load, count, sizeof *lods);
    const plinth_lod **list = pl_record(load, count, sizeof(void *));
    if (!lods || !list) {
        return NULL;
    }
    for (size_t i = 0; i < count; i++) {
        list[i] = &lods[i];
    }
    part->lods = list;
    part->lod_count = count;
    return lods;
}

bool pl_give_own_indices(pl_load *load, pl_source *source, pl_channel_id id) {
    if (source->channels[id].indices) {
        return true;
    }
    const uint32_t *positions = source->channels[PL_POSITIONS].indices;
    uint32_t *indices = pl_allocate(load, source->corner_count, sizeof *indices);
    for (size_t corner = 0, count = indices ? source->corner_count : 0; corner < count; corner++) {
        indices[corner] = positions ? positions[corner] : (uint32_t)corner;
    }
    source->channels[id].indices = indices;
    return indices != NULL;
}

static bool holds_nan(const float value[3]) {
    return isnan(value[0]) || isnan(value[1]) || isnan(value[2]);
}

uint64_t pl_unlink_nans(pl_channel *channel, uint32_t corner_count) {
    uint64_t count = 0;
    for (uint32_t *index = channel->indices; index < channel->indices + corner_count; index++) {
        if (*index != PL_NONE && holds_nan(channel->values + 3 * (size_t)*index)) {
            *index = PL_NONE;
            count++;
        }
    }
    channel->has_gaps |= count > 0;
    for (float *value = channel->values; value < channel->values + 3 * (size_t)channel->count;
         value += 3) {
        if (holds_nan(value)) {
            memcpy(value, pl_kind_of(PL_NORMALS)->fallback, 3 * sizeof(float));
        }
    }
    return count;
}

static void reverse_run(const pl_run *run, uint32_t *indices) {
    uint32_t *face = indices + run->first_corner;
    for (uint32_t i = 0; i < run->face_count; i++, face += run->face_size) {
        for (uint32_t *a = face + 1, *b = face + run->face_size - 1; a < b; a++, b--) {
            uint32_t index = *a;
            *a = *b;
            *b = index;
        }
    }
}

void pl_reverse_faces(pl_source *source) {
    for (size_t i = 0; i < source->runs.count; i++) {
        const pl_run *run = &source->runs.items[i];
        bool has_faces = source->parts.items[run->part].result->topology == PLINTH_TRIANGLES;
        for (pl_channel_id id = 0; has_faces && id < PL_CHANNEL_COUNT; id++) {
            if (source->channels[id].indices) {
                reverse_run(run, source->channels[id].indices);
            }
        }
    }
}

void pl_release_indices(pl_load *load, pl_source *source) {
    for (pl_channel_id id = 0; id < PL_CHANNEL_COUNT; id++) {
        pl_release(load, source->channels[id].indices);
        source->channels[id].indices = NULL;
    }
}

void pl_release_channel(pl_load *load, pl_channel *channel) {
    pl_release(load, channel->values);
    pl_release(load, channel->indices);
    *channel = (pl_channel){0};
}
