/* Samples every moment, splits the spans in which a straight line strays from the motion, and then
 * drops from each track the keys that a straight line makes up for. */
#include "scene/sampling.h"

#include "scene/animatable.h"
#include "scene/pose/keys.h"
#include "scene/rigs.h"

#include <float.h>
#include <math.h>

/* A key may be dropped if that moves a value by this share of its range. */
#define PRECISION 1e-5
/* Between moments, a value may stray this many times as far. */
#define SLACK 50
/* Where frames are skipped, the tolerance is shared between that and the dropping of keys. */
#define SKIPPING_SHARE 0.7
#define FEWEST_SKIPPED_FRAMES 4
#define SHORTEST_SPLIT 1e-4
#define MAX_DEPTH 48

/* A row is a time from the motion's start, and then the motion's values. */
typedef PL_ARRAY(float) rows;

typedef struct column {
    size_t offset, width; /* in a row */
    bool is_rotation;
    double tolerance;
} column;

typedef struct sampler {
    pl_load *load;
    const pl_motion *motion;
    size_t row_size;
    column *columns;
    size_t column_count;
    size_t splits_left;
    bool is_coarse;
    bool has_skipped_frames;
} sampler;

static void sample(const sampler *s, double time, float *row) {
    row[0] = (float)(time - s->motion->start);
    s->motion->evaluate(s->motion->context, time, row + 1);
}

static float cosine_between(const float a[4], const float b[4]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

static bool is_near(const column *c, const float *a, const float *b, double slack) {
    double sign = c->is_rotation && cosine_between(a, b) < 0 ? -1 : 1;
    for (size_t i = 0; i < c->width; i++) {
        if (fabs(a[i] - sign * b[i]) > c->tolerance * slack) {
            return false;
        }
    }
    return true;
}

/* Whether playing from one row to another passes through a third. */
static bool passes(const column *c, const float *from, const float *to, const float *row,
                   double slack) {
    double share = ((double)row[0] - from[0]) / ((double)to[0] - from[0]);
    if (c->is_rotation) {
        float played[4];
        pl_slerp(from + c->offset, to + c->offset, (float)share, played);
        /* Near a half turn, rounding would decide which way it goes. */
        return fabsf(cosine_between(from + c->offset, to + c->offset)) > 0.25F &&
               is_near(c, played, row + c->offset, slack);
    }
    for (size_t i = c->offset; i < c->offset + c->width; i++) {
        if (fabs(from[i] + ((double)to[i] - from[i]) * share - row[i]) > c->tolerance * slack) {
            return false;
        }
    }
    return true;
}

static double find_tolerance(const sampler *s, const column *c, const rows *all) {
    double tolerance = 0;
    for (size_t i = c->offset; i < c->offset + c->width; i++) {
        double low = all->items[i];
        double high = low;
        for (size_t at = i; at < all->count; at += s->row_size) {
            low = PL_MIN(low, all->items[at]);
            high = PL_MAX(high, all->items[at]);
        }
        double rounding = 4 * FLT_EPSILON * PL_MAX(-low, high);
        tolerance = PL_MAX(tolerance, PL_MAX((high - low) * PRECISION, rounding));
    }
    return tolerance;
}

/* Leaves out the moments that a float can't tell from the one before. */
static bool sample_moments(sampler *s, pl_moments *moments, rows *all) {
    all->items = pl_allocate(s->load, moments->count, s->row_size * sizeof(float));
    if (!all->items) {
        return false;
    }
    size_t kept = 0;
    for (size_t i = 0; i < moments->count; i++) {
        float *row = all->items + kept * s->row_size;
        sample(s, moments->items[i].time, row);
        if (kept == 0 || row[0] > *(row - s->row_size)) {
            moments->items[kept++] = moments->items[i];
        }
    }
    moments->count = kept;
    all->count = kept * s->row_size;
    return true;
}

static bool append_row(const sampler *s, rows *all, const float *row) {
    if (!PL_RESERVE(s->load, all, s->row_size)) {
        return false;
    }
    memcpy(all->items + all->count, row, s->row_size * sizeof(float));
    all->count += s->row_size;
    return true;
}

/* Samples the motion at a share of a span into `middle`. Returns whether all tracks pass there. */
static bool is_straight_at(const sampler *s, const float *from, const float *to, float share,
                           double slack, float *middle) {
    float time = from[0] + (to[0] - from[0]) * share;
    sample(s, s->motion->start + time, middle);
    middle[0] = time;
    for (size_t i = 0; i < s->column_count; i++) {
        if (!passes(&s->columns[i], from, to, middle, slack)) {
            return false;
        }
    }
    return true;
}

/* These two say whether a span needs a row in the middle, which is then in `middle`. */

static bool must_split(sampler *s, const float *from, const float *to, float *middle) {
    /* Off centre, since an S-curve crosses its chord there. */
    if (to[0] - from[0] < PL_MAX(SHORTEST_SPLIT, 4 * FLT_EPSILON * to[0]) ||
        is_straight_at(s, from, to, 0.45F, SLACK, middle)) {
        return false;
    }
    if (s->splits_left == 0) {
        s->is_coarse = true;
        return false;
    }
    s->splits_left--;
    return true;
}

/* A span that is straight at two points is taken to be so at all its frames. Their shares are
 * irrational, so that no spin has made whole turns at both. */
static bool must_split_frames(sampler *s, const float *from, const float *to, float *middle) {
    const pl_motion *motion = s->motion;
    double margin = PL_MAX(PL_SAME_FRAME, 4 * FLT_EPSILON * to[0]);
    double first = ceil((motion->start + from[0] + margin) * motion->frame_rate);
    double last = floor((motion->start + to[0] - margin) * motion->frame_rate);
    if (first > last) {
        return must_split(s, from, to, middle);
    }
    if (last - first < FEWEST_SKIPPED_FRAMES) {
        sample(s, floor((first + last) / 2) / motion->frame_rate, middle);
        return middle[0] > from[0] && middle[0] < to[0];
    }
    bool is_straight = is_straight_at(s, from, to, 0.4342945F, SKIPPING_SHARE, middle) &&
                       is_straight_at(s, from, to, 0.7071068F, SKIPPING_SHARE * 0.8, middle);
    s->has_skipped_frames |= is_straight;
    return !is_straight;
}

/* Adds the rows up to `end`. Those that are found but not yet reached wait on a stack. */
static bool refine_span(sampler *s, const float *end, bool skips_frames, float *stack,
                        rows *refined) {
    memcpy(stack, end, s->row_size * sizeof(float));
    for (size_t depth = 1; depth > 0;) {
        float *top = stack + (depth - 1) * s->row_size;
        const float *last = refined->items + refined->count - s->row_size;
        if (depth < MAX_DEPTH &&
            (skips_frames ? must_split_frames : must_split)(s, last, top, top + s->row_size)) {
            depth++;
        } else if (append_row(s, refined, top)) {
            depth--;
        } else {
            return false;
        }
    }
    return true;
}

static bool refine(sampler *s, const pl_moments *moments, rows *all) {
    rows refined = {pl_allocate(s->load, all->count, sizeof(float)), 0, all->count};
    float *stack = pl_allocate(s->load, MAX_DEPTH, s->row_size * sizeof(float));
    if (!stack || !refined.items) {
        return false;
    }
    bool has_angles = s->column_count > 1;
    for (size_t i = 0; i < moments->count; i++) {
        const float *row = all->items + i * s->row_size;
        bool is_final = i == 0 || (has_angles && moments->items[i].ends_sampled_span);
        if (is_final ? !append_row(s, &refined, row)
                     : !refine_span(s, row, moments->items[i].skips_frames, stack, &refined)) {
            return false;
        }
    }
    pl_release(s->load, stack);
    pl_release(s->load, all->items);
    *all = refined;
    return true;
}

/* ---- Dropping keys ------------------------------------------------------------------------- */

static bool can_skip(const sampler *s, const column *c, const float *from, size_t steps) {
    double slack = s->has_skipped_frames ? 1 - SKIPPING_SHARE : 1;
    for (size_t i = 1; i < steps; i++) {
        if (!passes(c, from, from + steps * s->row_size, from + i * s->row_size, slack)) {
            return false;
        }
    }
    return true;
}

/* How many rows on the next key can be: found by doubling, and then by halving. */
static size_t longest_skip(const sampler *s, const column *c, const float *from, size_t most) {
    size_t good = 1;
    for (size_t bad = most + 1; bad - good > 1;) {
        size_t tried = bad > most ? PL_MIN(2 * good, most) : good + (bad - good) / 2;
        *(can_skip(s, c, from, tried) ? &good : &bad) = tried;
    }
    return good;
}

static bool stays_at(const sampler *s, const column *c, const rows *all, const float *value) {
    for (size_t at = c->offset; at < all->count; at += s->row_size) {
        if (!is_near(c, all->items + at, value, 1)) {
            return false;
        }
    }
    return true;
}

static bool make_track(const sampler *s, const column *c, const rows *all, plinth_track *track) {
    const float *previous = s->motion->rest + c->offset - 1;
    if (stays_at(s, c, all, previous)) {
        return true;
    }
    size_t count = stays_at(s, c, all, all->items + c->offset) ? 1 : all->count / s->row_size;
    float *times = pl_allocate(s->load, count, sizeof(float));
    float *values = pl_allocate(s->load, count, c->width * sizeof(float));
    if (!times || !values) {
        return false;
    }
    track->times = times;
    track->values = values;
    for (size_t i = 0; i < count; values += c->width) {
        const float *row = all->items + i * s->row_size;
        /* For players that blend quaternions without looking for the shorter arc. */
        bool flips = c->is_rotation && cosine_between(previous, row + c->offset) < 0;
        for (size_t part = 0; part < c->width; part++) {
            values[part] = flips ? -row[c->offset + part] : row[c->offset + part];
        }
        previous = values;
        times[track->key_count++] = row[0];
        i += longest_skip(s, c, row, PL_MAX(count - 1 - i, 1));
    }
    return true;
}

static void turn_into_steps(plinth_track *track) {
    float *times = (float *)track->times;
    float *values = (float *)track->values;
    size_t kept = PL_MIN(track->key_count, 1);
    for (size_t i = 1; i < track->key_count; i++) {
        if (values[i] != values[kept - 1]) {
            times[kept] = times[i];
            values[kept++] = values[i];
        }
    }
    track->key_count = kept;
    track->interpolation = PLINTH_INTERPOLATION_STEP;
}

bool pl_sample_motion(pl_load *load, const pl_motion *motion, pl_moments *moments,
                      pl_baked *baked) {
    sampler s = {.load = load,
                 .motion = motion,
                 .row_size = 1 + motion->width,
                 .columns = pl_allocate(load, baked->track_count, sizeof(column)),
                 .column_count = baked->track_count,
                 .splits_left = motion->most_splits};
    rows all = {0};
    if (!s.columns || !sample_moments(&s, moments, &all)) {
        return false;
    }
    for (size_t i = 0, offset = 1; i < baked->track_count; offset += baked->tracks[i++].width) {
        plinth_property property = baked->tracks[i].property;
        column *c = &s.columns[i];
        *c = (column){offset, baked->tracks[i].width, property == PLINTH_PROPERTY_ROTATION,
                      PRECISION};
        if (!c->is_rotation && property != PLINTH_PROPERTY_MORPH_WEIGHTS) {
            c->tolerance = find_tolerance(&s, c, &all);
        }
    }
    if (!refine(&s, moments, &all)) {
        return false;
    }
    for (size_t i = 0; i < baked->track_count; i++) {
        if (!make_track(&s, &s.columns[i], &all, &baked->tracks[i])) {
            return false;
        }
        if (baked->tracks[i].property == PLINTH_PROPERTY_VISIBILITY) {
            turn_into_steps(&baked->tracks[i]);
        }
    }
    baked->is_coarse = s.is_coarse;
    pl_release(load, s.columns);
    pl_release(load, moments->items);
    pl_release(load, all.items);
    return true;
}

/* ---- Adding the tracks --------------------------------------------------------------------- */

/* One track lasts as long as the animation, since glTF and most engines take the duration from
 * keys. */
static bool hold_to_the_end(pl_builder *builder, plinth_track *track) {
    const plinth_animation *animation = PL_LAST(&builder->animations);
    size_t count = track->key_count;
    if (animation->track_count + animation->value_track_count > 0 ||
        track->times[count - 1] >= animation->duration ||
        track->interpolation == PLINTH_INTERPOLATION_CUBIC) {
        return true;
    }
    size_t value_size = track->width * sizeof(float);
    float *times = pl_allocate(builder->load, count + 1, sizeof(float));
    float *values = pl_allocate(builder->load, count + 1, value_size);
    if (!times || !values) {
        return false;
    }
    memcpy(times, track->times, count * sizeof(float));
    memcpy(values, track->values, count * value_size);
    times[count] = animation->duration;
    memcpy(values + count * track->width, values + (count - 1) * track->width, value_size);
    pl_release(builder->load, (void *)track->times);
    pl_release(builder->load, (void *)track->values);
    track->times = times;
    track->values = values;
    track->key_count++;
    return true;
}

bool pl_add_baked_track(pl_builder *builder, plinth_track track, plinth_track *previous) {
    if (!hold_to_the_end(builder, &track)) {
        return false;
    }
    const float *times = track.times;
    bool shares_times = previous->times && track.key_count == previous->key_count &&
                        memcmp(times, previous->times, track.key_count * sizeof(float)) == 0;
    track.times = shares_times
                      ? previous->times
                      : pl_publish_items(builder->load, times, track.key_count, sizeof(float));
    *previous = track;
    bool is_added = track.times && pl_add_track(builder, &track);
    pl_release(builder->load, (void *)times);
    pl_release(builder->load, (void *)track.values);
    return is_added;
}

bool pl_add_constant_track(pl_builder *builder, plinth_track track, const float *value,
                           plinth_track *previous) {
    float *values = pl_allocate(builder->load, track.width, sizeof(float));
    track.times = pl_allocate_zeroed(builder->load, 1, sizeof(float));
    if (!values || !track.times) {
        return false;
    }
    track.values = memcpy(values, value, track.width * sizeof(float));
    track.key_count = 1;
    return pl_add_baked_track(builder, track, previous);
}

bool pl_hold_at_rest(pl_builder *builder, const plinth_node *node, uint32_t properties,
                     plinth_track *previous) {
    bool is_clip = builder->meshes.count == 0 &&
                   (builder->has_skeleton || builder->cameras.count + builder->lights.count == 0);
    bool needs_tracks = is_clip && builder->load->options.keep_all;
    for (plinth_property i = 0; needs_tracks && i < PLINTH_PROPERTY_OUTER_SCALE; i++) {
        plinth_track track = {.node = node, .property = i, .width = pl_transform_width(i)};
        if (properties & PL_PROPERTY_BIT(i) &&
            !pl_add_constant_track(builder, track, pl_transform_values(&node->transform, i),
                                   previous)) {
            return false;
        }
        properties &= ~PL_PROPERTY_BIT(i);
    }
    return properties == 0 || pl_add_hold(builder, node, properties);
}

bool pl_add_baked_tracks(pl_builder *builder, pl_baked *baked, plinth_track *previous) {
    for (size_t i = 0; i < baked->track_count; i++) {
        plinth_track *track = &baked->tracks[i];
        if (track->key_count == 0) {
            uint32_t held = PL_PROPERTY_BIT(track->property) & ~baked->unkeyed;
            if (track->property <= PLINTH_PROPERTY_VISIBILITY &&
                !pl_hold_at_rest(builder, track->node, held, previous)) {
                return false;
            }
            continue;
        }
        if (PL_TRACK_CHANGES(track, PLINTH_PROPERTY_MATERIAL, plinth_material, opacity)) {
            plinth_material *fading = builder->materials.list.items[track->material->index];
            fading->alpha_mode = PLINTH_ALPHA_BLEND;
            fading->states_alpha_mode = true;
        }
        if (!pl_add_baked_track(builder, *track, previous)) {
            return false;
        }
    }
    pl_release(builder->load, baked->tracks);
    return true;
}

/* ---- The fields of cameras, lights and materials ------------------------------------------- */

static void add_field(const plinth_track *subject, const plinth_field *field, pl_baked *baked) {
    plinth_track *track = &baked->tracks[baked->track_count++];
    *track = *subject;
    track->field = field;
    track->width = field ? field->width : 1;
}

/* A pose works out the material's later values, and an orthographic camera's aspect, itself. */
bool pl_list_field_tracks(pl_load *load, const plinth_track *subject, pl_baked *baked) {
    baked->tracks = pl_allocate(load, PL_MATERIAL_VALUE_COUNT, sizeof *baked->tracks);
    if (!baked->tracks) {
        return false;
    }
    if (subject->property == PLINTH_PROPERTY_VISIBILITY) {
        add_field(subject, NULL, baked);
    }
    const pl_material_value *end = PL_MATERIAL_VALUE(emissive);
    for (const pl_material_value *row = pl_material_values; subject->material && row < end; row++) {
        add_field(subject, &row->field, baked);
    }
    for (const pl_animatable *row = pl_animatables; row < pl_animatables + pl_animatable_count;
         row++) {
        if (row->property == subject->property &&
            !(&row->field == PL_CAMERA_FIELD(aspect) &&
              subject->node->camera->projection == PLINTH_ORTHOGRAPHIC)) {
            add_field(subject, &row->field, baked);
        }
    }
    return true;
}

void pl_copy_fields(const pl_baked *baked, void *record, float *values) {
    for (size_t i = 0; i < baked->track_count; i++) {
        const plinth_field *field = baked->tracks[i].field;
        memcpy(values, pl_floats_of(record, field), field->width * sizeof(float));
        values += field->width;
    }
}
