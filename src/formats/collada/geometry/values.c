/* Turns the items of a geometry's sources into the values that plinth.h guarantees. */
#include "formats/collada/geometry/reading.h"

#include "base/jobs.h"
#include "base/limits.h"
#include "mesh/colors.h"
#include "text/number.h"
#include "text/words.h"

#define VALUES_PER_WORKER ((uint64_t)64 << 10)

static size_t width_of(pl_channel_id id) {
    return id == PL_TANGENTS || id == PL_DAE_BINORMALS ? 3 : pl_channel_width(id);
}

/* ---- Gathering ----------------------------------------------------------------------------- */

static void gather(const pl_dae_value_range *range, size_t width, float *restrict out) {
    const pl_dae_accessor *accessor = range->accessor;
    const float *item = pl_dae_item(accessor, range->first_item);
    if (accessor->stride == width && accessor->width == width) {
        memcpy(out, item, range->count * width * sizeof(float));
        return;
    }
    for (size_t i = 0; i < range->count; i++) {
        for (size_t k = 0; k < width; k++) {
            bool is_unstated_alpha = k == 3 && accessor->width < 4;
            *out++ = is_unstated_alpha ? 1 : pl_dae_value(accessor, range->first_item + i, k);
        }
    }
}

/* These return how many were bad. */

static uint32_t count_nans(const float *values, size_t count) {
    uint32_t found = 0;
    for (size_t i = 0; i < count; i++) {
        found += isnan(values[i]) != 0;
    }
    return found;
}

static uint32_t replace_nans(float *values, size_t count, float replacement) {
    uint32_t found = count_nans(values, count);
    for (size_t i = 0; found > 0 && i < count; i++) {
        values[i] = isnan(values[i]) ? replacement : values[i];
    }
    return found;
}

/* A bad one is left as NaN. */
static uint32_t normalize(float *values, uint32_t count) {
    uint32_t bad = 0;
    for (uint32_t i = 0; i < count; i++) {
        pl_vector vector = pl_vector_at(values, i);
        double length = pl_length(vector);
        double factor = length > 0 ? 1 / length : NAN;
        bad += !(length > 0);
        for (size_t axis = 0; axis < 3; axis++) {
            values[3 * (size_t)i + axis] = (float)(values[3 * (size_t)i + axis] * factor);
        }
    }
    return bad;
}

static bool read_range(void *context, size_t task, uint32_t worker) {
    (void)worker;
    const pl_dae_reading *self = context;
    pl_dae_value_range *range = &self->value_ranges.items[task];
    size_t width = width_of(range->channel);
    size_t size = range->count * width;
    float *values = self->channels[range->channel].values + range->first_value * width;
    gather(range, width, values);
    switch (pl_kind_of(range->channel)->semantic) {
    case PLINTH_POSITION: range->bad_count = count_nans(values, size); break;
    case PLINTH_COLOR: range->bad_count = replace_nans(values, size, 1); break;
    case PLINTH_UV:
        range->bad_count = replace_nans(values, size, 0);
        for (size_t i = 1; i < size; i += 2) {
            values[i] = 1 - values[i];
        }
        break;
    default: range->bad_count = self->is_target ? 0 : normalize(values, range->count); break;
    }
    return true;
}

/* Reads the positions again from their text, in double precision, less the geometry's shift. */
static bool shift_positions(const pl_dae_reading *self) {
    const pl_dae_accessor *accessor = self->geometry->positions;
    const pl_vector by = self->geometry->shift;
    const double shift[3] = {by.x, by.y, by.z};
    float *values = self->channels[PL_POSITIONS].values;
    pl_span left = accessor->array->text;
    size_t taken = 0;
    for (size_t i = 0; i < 3 * (size_t)accessor->count; i++) {
        size_t axis = i % 3;
        double exact = values[i];
        if (axis < accessor->width && !isnan(exact)) {
            size_t place = accessor->offset + i / 3 * accessor->stride + accessor->places[axis];
            for (; taken < place; taken++) {
                pl_take_word(&left);
            }
            pl_parse_double(pl_take_word(&left), &exact);
            taken++;
        }
        values[i] = isnan(exact) ? values[i] : pl_nearest_finite(exact - shift[axis]);
    }
    return pl_count_effort(self->load, accessor->array->text.size);
}

bool pl_dae_read_values(pl_dae_reading *reading) {
    pl_load *load = reading->load;
    uint64_t total = 0;
    for (pl_channel_id id = 0; id < PL_DAE_CHANNEL_COUNT; id++) {
        pl_channel *channel = &reading->channels[id];
        total += channel->count;
        if (channel->count > 0) {
            channel->values = pl_allocate(load, channel->count, width_of(id) * sizeof(float));
        }
    }
    bool is_shifted =
        reading->geometry->is_far && !reading->is_target && reading->primitives.count > 0;
    bool ok =
        !pl_failed(load) && pl_run_tasks(load, pl_worker_count(load, total, VALUES_PER_WORKER),
                                         reading->value_ranges.count, read_range, reading);
    for (size_t i = 0; i < reading->value_ranges.count; i++) {
        const pl_dae_value_range *range = &reading->value_ranges.items[i];
        reading->has_bad_positions |= range->channel == PL_POSITIONS && range->bad_count > 0;
    }
    return ok && (!is_shifted || shift_positions(reading));
}

/* ---- Bad values ---------------------------------------------------------------------------- */

static bool mend_channel(pl_dae_reading *self, pl_channel_id id, uint64_t count) {
    plinth_semantic semantic = pl_kind_of(id)->semantic;
    if (width_of(id) == 3) {
        count = pl_unlink_nans(&self->channels[id], self->source->corner_count);
    }
    if (count == 0 || id == PL_TANGENTS || id == PL_DAE_BINORMALS) {
        return true;
    }
    pl_place place = pl_dae_place(self->dae, self->geometry->element);
    switch (semantic) {
    case PLINTH_NORMAL:
        return pl_warn_times(self->load, "bad-normal", place, count,
                             "a normal has no length or is no number, so its corner counts as "
                             "having none");
    case PLINTH_UV:
        return pl_warn_times(self->load, "bad-uv", place, count,
                             "a uv coordinate is no number, so it is 0");
    default:
        return pl_warn_times(self->load, "bad-color", place, count,
                             "a colour component is no number, so it is 1");
    }
}

/* ---- Tangents ------------------------------------------------------------------------------ */

/* A tangent's w depends on the corner's normal and binormal, so each tangent is listed twice: with
 * w = 1, and then with w = -1. False if a corner's has no direction across its normal. */
static bool sign_tangents(pl_channel *channels, uint32_t corner_count, float *signed_values) {
    pl_channel *tangents = &channels[PL_TANGENTS];
    for (size_t i = 0; i < 2 * (size_t)tangents->count; i++) {
        memcpy(signed_values + 4 * i, tangents->values + i / 2 * 3, 3 * sizeof(float));
        signed_values[4 * i + 3] = i % 2 == 0 ? 1 : -1;
    }
    for (uint32_t i = 0; i < corner_count; i++) {
        pl_vector across =
            pl_cross(pl_vector_at(channels[PL_NORMALS].values, channels[PL_NORMALS].indices[i]),
                     pl_vector_at(tangents->values, tangents->indices[i]));
        pl_vector binormal =
            pl_vector_at(channels[PL_DAE_BINORMALS].values, channels[PL_DAE_BINORMALS].indices[i]);
        if (pl_dot(across, across) == 0) {
            return false;
        }
        tangents->indices[i] = 2 * tangents->indices[i] + (pl_dot(across, binormal) < 0);
    }
    return true;
}

/* All or none: the mesh steps make any that are needed. */
static bool make_tangents(pl_dae_reading *self) {
    pl_channel *channels = self->channels;
    pl_channel *tangents = &channels[PL_TANGENTS];
    bool is_stated =
        tangents->values && channels[PL_NORMALS].values && channels[PL_DAE_BINORMALS].values;
    bool has_gaps =
        tangents->has_gaps || channels[PL_NORMALS].has_gaps || channels[PL_DAE_BINORMALS].has_gaps;
    float *values =
        is_stated && !has_gaps ? pl_allocate(self->load, tangents->count, 8 * sizeof(float)) : NULL;
    if (values && sign_tangents(channels, self->source->corner_count, values)) {
        pl_release(self->load, tangents->values);
        tangents->values = values;
        tangents->count *= 2;
    } else if (tangents->values) {
        pl_release(self->load, values);
        pl_release_channel(self->load, tangents);
        PL_DAE_WARN(self->dae, "bad-tangent", self->geometry->element,
                    "a mesh's tangents are unusable or lack binormals, so it keeps none");
    }
    pl_release_channel(self->load, &channels[PL_DAE_BINORMALS]);
    return !pl_failed(self->load);
}

bool pl_dae_finish_values(pl_dae_reading *reading) {
    uint64_t bad_counts[PL_DAE_CHANNEL_COUNT] = {0};
    for (size_t i = 0; i < reading->value_ranges.count; i++) {
        const pl_dae_value_range *range = &reading->value_ranges.items[i];
        bad_counts[range->channel] += range->bad_count;
    }
    for (pl_channel_id id = 0; id < PL_DAE_CHANNEL_COUNT; id++) {
        bool is_color = pl_kind_of(id)->semantic == PLINTH_COLOR && reading->channels[id].values;
        if ((bad_counts[id] > 0 && !mend_channel(reading, id, bad_counts[id])) ||
            (is_color && !pl_linearize_colors(reading->load, &reading->channels[id], 1))) {
            return false;
        }
    }
    return make_tangents(reading);
}
