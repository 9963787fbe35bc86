/* Surveys each channel part by part, and fills its gaps with fallbacks or made normals. */
#include "mesh/complete.h"

#include "mesh/join.h"
#include "mesh/normals/normals.h"

/* What a part's corners have of one channel. */
enum {
    SOME_HAVE_IT = 1,
    SOME_LACK_IT = 2
};

static uint8_t *survey_parts(pl_load *load, const pl_source *source, const pl_channel *channel) {
    uint8_t *surveys = pl_allocate_zeroed(load, source->parts.count, 1);
    bool may_have_gaps = channel->has_gaps && channel->values && channel->indices;
    for (size_t i = 0; surveys && i < source->runs.count; i++) {
        const pl_run *run = &source->runs.items[i];
        uint32_t size = run->face_count * run->face_size;
        uint32_t gaps = channel->values ? 0 : size;
        for (uint32_t corner = 0; may_have_gaps && corner < size; corner++) {
            gaps += channel->indices[run->first_corner + corner] == PL_NONE;
        }
        surveys[run->part] |= (gaps < size ? SOME_HAVE_IT : 0) | (gaps > 0 ? SOME_LACK_IT : 0);
    }
    return surveys;
}

/* Points every gap at a new last value, the channel's fallback. */
static bool fill_gaps(pl_load *load, pl_source *source, pl_channel_id id) {
    pl_channel *channel = &source->channels[id];
    size_t width = pl_channel_width(id);
    float *values = pl_extend(load, channel->values, channel->count, (size_t)channel->count + 1,
                              width * sizeof(float));
    if (!values) {
        return false;
    }
    for (size_t i = 0; i < width; i++) {
        values[channel->count * width + i] = pl_kind_of(id)->fallback[i];
    }
    for (uint32_t corner = 0; corner < source->corner_count; corner++) {
        channel->indices[corner] = PL_MIN(channel->indices[corner], channel->count);
    }
    *channel =
        (pl_channel){.values = values, .indices = channel->indices, .count = channel->count + 1};
    return true;
}

static bool wants_channel(const pl_load *load, const pl_source_part *part, pl_channel_id id,
                          uint8_t survey) {
    if (id != PL_NORMALS) {
        return survey & SOME_HAVE_IT;
    }
    /* Lines and points have no face to take a missing normal from. */
    if (part->result->topology != PLINTH_TRIANGLES) {
        return survey == SOME_HAVE_IT;
    }
    return survey & SOME_HAVE_IT || load->options.normals != PLINTH_NORMALS_KEEP;
}

static bool is_flat(const pl_load *load, const pl_source *source) {
    bool has_no_group = source->has_smoothing_groups;
    for (size_t i = 0; has_no_group && i < source->runs.count; i++) {
        has_no_group = source->runs.items[i].smoothing_group == 0;
    }
    return has_no_group || load->options.normals == PLINTH_NORMALS_FLAT;
}

static bool make_normals(pl_load *load, pl_source *source) {
    if (source->deltas.count > 0 && !source->channels[PL_NORMALS].values) {
        source->made_normals = is_flat(load, source) ? PL_MADE_FLAT : PL_MADE_SMOOTH;
    }
    source->lacked_normals = true;
    return pl_make_normals(load, source);
}

static bool complete_channel(pl_load *load, pl_source *source, pl_channel_id id) {
    uint8_t *surveys = survey_parts(load, source, &source->channels[id]);
    if (!surveys) {
        return false;
    }
    bool incomplete = false;
    for (size_t i = 0; i < source->parts.count; i++) {
        if (wants_channel(load, &source->parts.items[i], id, surveys[i])) {
            source->parts.items[i].channels |= 1U << id;
            incomplete |= (surveys[i] & SOME_LACK_IT) != 0;
        }
    }
    pl_release(load, surveys);
    if (!incomplete) {
        return true;
    }
    return id == PL_NORMALS ? make_normals(load, source) : fill_gaps(load, source, id);
}

/* Scanners write "f 7//7 8//8 9//9". Indices that say nothing new needn't be welded. */
static void drop_redundant_indices(pl_load *load, pl_source *source, pl_channel *channel) {
    const uint32_t *positions = source->channels[PL_POSITIONS].indices;
    if (channel->values && channel->indices && !channel->has_gaps &&
        memcmp(channel->indices, positions, source->corner_count * sizeof(uint32_t)) == 0) {
        pl_release(load, channel->indices);
        channel->indices = NULL;
    }
}

/* Whether any part is of triangles, or whether any isn't. */
static bool has_parts(const pl_source *source, bool of_triangles) {
    for (size_t i = 0; i < source->parts.count; i++) {
        if ((source->parts.items[i].result->topology == PLINTH_TRIANGLES) == of_triangles) {
            return true;
        }
    }
    return false;
}

/* Lines and points have no faces to make new normals from, so they keep theirs. */
static bool discard_normals(pl_load *load, pl_source *source) {
    pl_channel *normals = &source->channels[PL_NORMALS];
    pl_release_channel(load, &source->channels[PL_TANGENTS]);
    source->has_smoothing_groups = false;
    for (size_t i = 0; i < source->deltas.count; i++) {
        pl_deltas *list = &source->deltas.items[i];
        list->count = list->channel == PL_NORMALS || list->channel == PL_TANGENTS ? 0 : list->count;
    }
    if (!normals->values || !has_parts(source, false)) {
        pl_release_channel(load, normals);
        return true;
    }
    if (!pl_give_own_indices(load, source, PL_NORMALS)) {
        return false;
    }
    for (size_t i = 0; i < source->runs.count; i++) {
        const pl_run *run = &source->runs.items[i];
        if (source->parts.items[run->part].result->topology == PLINTH_TRIANGLES) {
            memset(normals->indices + run->first_corner, 0xFF,
                   (size_t)run->face_count * run->face_size * sizeof(uint32_t));
            normals->has_gaps = true;
        }
    }
    return true;
}

/* The layout's channels, and those that its tangents are made from. */
static uint32_t needed_channels(const plinth_options *options) {
    uint32_t wanted = pl_wanted_channels(options);
    bool makes_tangents =
        wanted & PL_CHANNEL_BIT(PL_TANGENTS) && options->tangents != PLINTH_TANGENTS_KEEP;
    return wanted | (makes_tangents ? PL_CHANNEL_BIT(PL_NORMALS) | PL_CHANNEL_BIT(PL_UVS) : 0);
}

/* Returns whether the vertices would have had any of them. */
static bool drop_other_channels(pl_load *load, pl_source *source, uint32_t needed) {
    bool dropped = !(needed & PL_CHANNEL_BIT(PL_NORMALS)) &&
                   load->options.normals != PLINTH_NORMALS_KEEP && has_parts(source, true);
    for (pl_channel_id id = 0; id < PL_CHANNEL_COUNT; id++) {
        if (!(needed & PL_CHANNEL_BIT(id))) {
            dropped |= source->channels[id].values != NULL;
            pl_release_channel(load, &source->channels[id]);
        }
    }
    return dropped;
}

static bool complete_each(pl_load *load, pl_source *source, uint32_t channels) {
    for (uint32_t left = channels & ~PL_CHANNEL_BIT(PL_POSITIONS); left; left &= left - 1) {
        drop_redundant_indices(load, source, &source->channels[pl_lowest_bit(left)]);
    }
    for (uint32_t left = channels; left; left &= left - 1) {
        pl_channel_id id = pl_lowest_bit(left);
        bool is_absent = !source->channels[id].values && id != PL_NORMALS;
        if (!is_absent && !complete_channel(load, source, id)) {
            return false;
        }
    }
    return true;
}

bool pl_complete_channels(pl_load *load, pl_source *source) {
    const plinth_options *options = &load->options;
    uint32_t needed = needed_channels(options);
    bool dropped = drop_other_channels(load, source, needed);
    bool smooths = options->normals == PLINTH_NORMALS_SMOOTH;
    if ((smooths || options->normals == PLINTH_NORMALS_FLAT) && !discard_normals(load, source)) {
        return false;
    }
    if (options->weld || smooths) {
        return pl_join_positions(load, source, options->weld ? options->weld_distance : 0) &&
               complete_each(load, source, needed);
    }
    /* A file may repeat a position for the sake of a dropped channel. Joining those comes last, so
     * that a layout never changes the normals. */
    return complete_each(load, source, needed) && (!dropped || pl_join_positions(load, source, 0));
}

bool pl_is_complete(const plinth_options *options, uint32_t channels, plinth_topology topology) {
    bool has_normals = channels & PL_CHANNEL_BIT(PL_NORMALS) || topology != PLINTH_TRIANGLES;
    bool keeps_normals = options->normals == PLINTH_NORMALS_KEEP ||
                         (options->normals == PLINTH_NORMALS_MISSING && has_normals);
    return keeps_normals && !options->weld && (channels & ~needed_channels(options)) == 0;
}
