/* Samples every moment, splits the spans in which a straight line strays from the motion, and then
 * drops from each track the keys that a straight line makes up for. */
#include "formats/fbx/animation/sampling.h"

#include "formats/fbx/animation/moments.h"
#include "scene/pose/keys.h"

#include <float.h>
#include <math.h>

/* A key may be dropped if that moves a value by this share of its range. */
#define PRECISION 1e-5
/* Between moments, a value may stray this many times as far. */
#define SLACK 50
#define SHORTEST_SPLIT 1e-4
#define MAX_DEPTH 48
#define MAX_ALLOWANCE (1 << 17)

/* A row is a time from the take's start, and then the motion's values. */
typedef PL_ARRAY(float) rows;

typedef struct column {
    size_t offset, width; /* in a row */
    bool is_rotation;
    double tolerance;
} column;

typedef struct sampler {
    pl_load *load;
    const pl_fbx_motion *motion;
    size_t row_size;
    column *columns;
    size_t column_count;
    size_t splits_left;
    bool is_coarse;
} sampler;

static void sample(const sampler *s, double time, float *row) {
    pl_fbx_mix(s->motion->mixer, time);
    row[0] = (float)(time - s->motion->mixer->take->start);
    s->motion->evaluate(s->motion->context, row + 1);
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
static bool sample_moments(sampler *s, pl_fbx_moments *moments, rows *all) {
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

/* Whether the span needs a row in the middle, which is then in `middle`. */
static bool must_split(sampler *s, const float *from, const float *to, float *middle) {
    /* Off centre, since an S-curve crosses its chord there. */
    float time = from[0] + (to[0] - from[0]) * 0.45F;
    if (to[0] - from[0] < PL_MAX(SHORTEST_SPLIT, 4 * FLT_EPSILON * to[0])) {
        return false;
    }
    sample(s, s->motion->mixer->take->start + time, middle);
    middle[0] = time;
    for (size_t i = 0; i < s->column_count; i++) {
        if (!passes(&s->columns[i], from, to, middle, SLACK)) {
            s->is_coarse |= s->splits_left == 0;
            return s->splits_left > 0;
        }
    }
    return false;
}

/* Adds the rows up to `end`. Those that are found but not yet reached wait on a stack. */
static bool refine_span(sampler *s, const float *end, float *stack, rows *refined) {
    memcpy(stack, end, s->row_size * sizeof(float));
    for (size_t depth = 1; depth > 0;) {
        float *top = stack + (depth - 1) * s->row_size;
        const float *last = refined->items + refined->count - s->row_size;
        if (depth < MAX_DEPTH && must_split(s, last, top, top + s->row_size)) {
            s->splits_left--;
            depth++;
        } else if (append_row(s, refined, top)) {
            depth--;
        } else {
            return false;
        }
    }
    return true;
}

static bool refine(sampler *s, const pl_fbx_moments *moments, rows *all) {
    rows refined = {pl_allocate(s->load, all->count, sizeof(float)), 0, all->count};
    float *stack = pl_allocate(s->load, MAX_DEPTH, s->row_size * sizeof(float));
    if (!stack || !refined.items) {
        return false;
    }
    bool has_angles = s->column_count > 1;
    for (size_t i = 0; i < moments->count; i++) {
        const float *row = all->items + i * s->row_size;
        bool is_final = i == 0 || (has_angles && moments->items[i].ends_sampled_span);
        if (is_final ? !append_row(s, &refined, row) : !refine_span(s, row, stack, &refined)) {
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
    for (size_t i = 1; i < steps; i++) {
        if (!passes(c, from, from + steps * s->row_size, from + i * s->row_size, 1)) {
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

bool pl_fbx_bake(const pl_fbx_motion *motion, pl_fbx_baked *baked) {
    pl_fbx_mixer *mixer = motion->mixer;
    sampler s = {.load = mixer->takes->document->load,
                 .motion = motion,
                 .row_size = 1 + motion->width,
                 .column_count = baked->track_count};
    size_t cost = motion->cost + mixer->terms.count;
    size_t allowance = PL_MIN(motion->leeway / cost, MAX_ALLOWANCE);
    pl_fbx_moments moments;
    rows all = {0};
    s.columns = pl_allocate(s.load, baked->track_count, sizeof *s.columns);
    if (!s.columns || !pl_fbx_list_moments(mixer, allowance, &moments) ||
        !pl_fbx_spend(mixer->takes,
                      (uint64_t)(moments.count - PL_MIN(moments.count, 2 * allowance)) * cost) ||
        !sample_moments(&s, &moments, &all)) {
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
    s.splits_left = allowance + moments.count;
    if (!refine(&s, &moments, &all)) {
        return false;
    }
    for (size_t i = 0; i < baked->track_count; i++) {
        if (!make_track(&s, &s.columns[i], &all, &baked->tracks[i])) {
            return false;
        }
    }
    baked->is_coarse = s.is_coarse;
    pl_release(s.load, s.columns);
    pl_release(s.load, moments.items);
    pl_release(s.load, all.items);
    return true;
}
