/* Quantises a track's values, and then keeps the cheapest set of keys that still passes within the
 * error bound of every key that it had. */
#include "write/cook/keys.h"

#include "base/math/transform.h"
#include "scene/pose/keys.h"
#include "scene/rigs.h"

#define UNIT_LENGTH_ERROR 2e-5 /* in a quaternion's components, that validators let pass */
#define SAMPLES_PER_SPAN 4     /* of a spline that is tried as straight lines */
/* About what times of its own cost a track, in bytes: for their JSON, and for each. */
#define COST_OF_TIMES 120
#define COST_OF_TIME 2.5

typedef struct fitter {
    pl_load *load;
    plinth_track track;
    double error; /* by `distance` */
    bool keeps_floats;
    float *rounded; /* its values, as a reader will get them */
    float *sample;  /* room for one */
} fitter;

/* Between rotations it is about their angle, and between translations a length. */
static double distance(const plinth_track *track, const float *first, const float *second) {
    double square = 0, square_of_sum = 0, largest = 0;
    for (size_t i = 0; i < track->width; i++) {
        double difference = (double)first[i] - second[i], sum = (double)first[i] + second[i];
        square += difference * difference;
        square_of_sum += sum * sum;
        largest = PL_MAX(largest, fabs(difference));
    }
    return track->property == PLINTH_PROPERTY_ROTATION ? 2 * sqrt(PL_MIN(square, square_of_sum))
           : track->property == PLINTH_PROPERTY_TRANSLATION ? sqrt(square)
                                                            : largest;
}

/* Readers go the shorter way round. Between rotations that are about half a turn apart, the least
 * rounding may change which way that is. */
static bool is_half_turn(const fitter *fit, const float *from, const float *to) {
    if (fit->track.property != PLINTH_PROPERTY_ROTATION ||
        fit->track.interpolation == PLINTH_INTERPOLATION_STEP) {
        return false;
    }
    double cosine = 0;
    for (size_t i = 0; i < 4; i++) {
        cosine += (double)from[i] * to[i];
    }
    return fabs(cosine) < 0.01 + fit->error;
}

/* ---- Values -------------------------------------------------------------------------------- */

/* glTF lists weights one by one, but each is most like its own in the key before. */
static pl_column quantize_weights(const fitter *fit, const float *values, size_t count) {
    size_t width = fit->track.width;
    bool are_shares = true;
    for (size_t i = 0; i < count * width; i++) {
        are_shares &= values[i] >= 0 && values[i] <= 1;
    }
    uint32_t steps = are_shares ? pl_unorm_steps(fit->error) : 0;
    pl_column column = steps > 0 ? pl_unorm_column(fit->load, values, count * width, 1, steps)
                                 : pl_grid_column(fit->load, values, count * width, 1,
                                                  pl_grid_exponent(fit->error / 2));
    size_t stride = column.stride * width;
    while (stride % 4 != 0) {
        stride *= 2;
    }
    pl_set_stride(fit->load, &column, stride <= 256 ? stride : 4);
    return column;
}

/* Rounding takes at most three quarters of the error, and leaves the rest for dropping keys. */
static pl_column quantize(const fitter *fit, const float *values, size_t count) {
    double error = fit->keeps_floats ? 0 : 0.75 * fit->error;
    switch (fit->track.property) {
    case PLINTH_PROPERTY_ROTATION: return pl_rotation_column(fit->load, values, count, error);
    case PLINTH_PROPERTY_MORPH_WEIGHTS: return quantize_weights(fit, values, count);
    case PLINTH_PROPERTY_TRANSLATION: error /= PL_ROOT_OF_3; break;
    default: break;
    }
    return pl_grid_column(fit->load, values, count, 3, pl_grid_exponent(error));
}

static bool round_values(fitter *fit) {
    const plinth_track *track = &fit->track;
    for (size_t key = 1; key < track->key_count; key++) {
        fit->keeps_floats |=
            is_half_turn(fit, pl_value_of_key(track, key - 1), pl_value_of_key(track, key));
    }
    pl_column column = quantize(fit, track->values, track->key_count);
    fit->rounded = pl_allocate(fit->load, track->key_count, track->width * sizeof(float));
    if (!fit->rounded || !pl_decode_column(fit->load, &column, fit->rounded)) {
        return false;
    }
    for (size_t key = 0; column.filter == PL_MESHOPT_QUATERNION && key < track->key_count; key++) {
        pl_normalize_quaternion(fit->rounded + 4 * key);
    }
    pl_release(fit->load, column.bytes);
    return true;
}

/* ---- Choosing keys ------------------------------------------------------------------------- */

/* Whether the keys between these two can go. */
static bool may_span(const fitter *fit, size_t first, size_t last) {
    const plinth_track *track = &fit->track;
    const float *from = fit->rounded + first * track->width,
                *to = fit->rounded + last * track->width;
    double start = track->times[first], length = track->times[last] - start;
    if (last > first + 1 && is_half_turn(fit, from, to)) {
        return false;
    }
    for (size_t key = first + 1; key < last; key++) {
        float share = track->interpolation == PLINTH_INTERPOLATION_STEP
                          ? 0
                          : (float)((track->times[key] - start) / length);
        if (track->property == PLINTH_PROPERTY_ROTATION && !pl_floats_equal(from, to, 4)) {
            pl_slerp(from, to, share, fit->sample);
        } else {
            pl_mix(from, to, share, track->width, fit->sample);
        }
        if (distance(track, fit->sample, pl_value_of_key(track, key)) > fit->error) {
            return false;
        }
    }
    return true;
}

/* Doubles the span while it may, and then halves its way to about the longest. */
static size_t next_needed_key(const fitter *fit, size_t first) {
    size_t good = first + 1, bad = fit->track.key_count;
    for (bool is_doubling = true; bad - good > 1;) {
        size_t tried = is_doubling ? PL_MIN(2 * good - first, bad - 1) : good + (bad - good) / 2;
        bool fits = may_span(fit, first, tried);
        *(fits ? &good : &bad) = tried;
        is_doubling &= fits;
    }
    return good;
}

static bool may_keep_every(const fitter *fit, size_t step) {
    size_t last = fit->track.key_count - 1;
    for (size_t key = 0; key < last; key += step) {
        if (!may_span(fit, key, PL_MIN(key + step, last))) {
            return false;
        }
    }
    return true;
}

/* Lists the keys to keep, and returns how many. Keeping just the needed ones takes times of the
 * track's own. Keeping every first, second or fourth lets it go on sharing them. */
static size_t choose_keys(const fitter *fit, size_t users, uint32_t *keys) {
    size_t last = fit->track.key_count - 1, count = 0, step = 1;
    for (size_t key = 0; key < last; key = next_needed_key(fit, key)) {
        keys[count++] = (uint32_t)key;
    }
    keys[count++] = (uint32_t)last;
    while (count > 2 && 2 * step < last && may_keep_every(fit, 2 * step)) {
        step *= 2;
    }
    size_t even_count = (last + step - 1) / step + 1;
    double cost_of_key = (double)fit->track.width;
    double own_cost = COST_OF_TIMES + (double)count * (cost_of_key + COST_OF_TIME);
    double even_cost = (double)even_count * cost_of_key +
                       (COST_OF_TIMES + (double)even_count * COST_OF_TIME) / sqrt((double)users);
    if (count <= 2 || own_cost < even_cost) {
        return count;
    }
    for (size_t i = 0; i < even_count; i++) {
        keys[i] = (uint32_t)PL_MIN(i * step, last);
    }
    return even_count;
}

static bool stays_near(const fitter *fit, const float *value) {
    size_t key = 0;
    while (key < fit->track.key_count &&
           distance(&fit->track, pl_value_of_key(&fit->track, key), value) <= fit->error) {
        key++;
    }
    return key == fit->track.key_count;
}

static const float *rest_value_of(const plinth_track *track) {
    return track->property < PLINTH_PROPERTY_MORPH_WEIGHTS
               ? pl_transform_values(&track->node->transform, track->property)
               : track->node->morph_weights;
}

static bool keep_keys(const fitter *fit, const uint32_t *keys, size_t count, pl_cooked_track *out) {
    const plinth_track *track = &fit->track;
    float *times = pl_allocate(fit->load, count, (1 + track->width) * sizeof(float));
    if (!times) {
        return false;
    }
    float *values = times + count;
    for (size_t i = 0; i < count; i++) {
        times[i] = track->times[keys[i]];
        memcpy(values + i * track->width, pl_value_of_key(track, keys[i]),
               track->width * sizeof(float));
    }
    out->times = pl_float_column(fit->load, times, count, 1);
    out->values = quantize(fit, values, count);
    /* A spline or a step needs no name in the JSON if it has one key. */
    out->interpolation = count > 1 ? track->interpolation : PLINTH_INTERPOLATION_LINEAR;
    pl_release(fit->load, times);
    return !pl_failed(fit->load);
}

static bool fit_keys(fitter *fit, pl_cooked_track *out) {
    uint32_t *keys = pl_allocate_zeroed(fit->load, fit->track.key_count, sizeof *keys);
    if (!keys || !round_values(fit)) {
        return false;
    }
    const float *rest = rest_value_of(&fit->track);
    out->is_at_rest = rest && stays_near(fit, rest);
    size_t count = stays_near(fit, fit->rounded) ? 1 : choose_keys(fit, out->times_users, keys);
    bool is_kept = keep_keys(fit, keys, count, out);
    pl_release(fit->load, keys);
    pl_release(fit->load, fit->rounded);
    return is_kept;
}

/* ---- Splines ------------------------------------------------------------------------------- */

/* A spline with a key for each frame is smaller as straight lines. This makes `fit` those, with the
 * error that is left, if they are near enough to it. `room` holds their times and values. */
static bool try_as_lines(fitter *fit, float *room, size_t count) {
    const plinth_track *spline = &fit->track;
    plinth_track lines = *spline;
    float *times = room, *values = room + count, *between = fit->sample + spline->width;
    lines.interpolation = PLINTH_INTERPOLATION_LINEAR;
    lines.times = times;
    lines.values = values;
    for (size_t i = 0; i < count; i++) {
        const float *key = spline->times + i / SAMPLES_PER_SPAN;
        size_t part = i % SAMPLES_PER_SPAN;
        times[i] = part == 0 ? key[0] : key[0] + (key[1] - key[0]) * (float)part / SAMPLES_PER_SPAN;
        pl_sample_track(spline, times[i], values + i * spline->width);
        if (i > 0 && !(times[i] > times[i - 1])) {
            return false;
        }
    }
    lines.key_count = count;
    for (size_t i = 1; i < count; i++) {
        float middle = times[i - 1] + (times[i] - times[i - 1]) / 2;
        pl_sample_track(spline, middle, fit->sample);
        pl_sample_track(&lines, middle, between);
        if (!(distance(spline, fit->sample, between) <= fit->error / 4)) {
            return false;
        }
    }
    fit->error *= 0.7;
    fit->track = lines;
    return pl_are_finite(values, count * lines.width);
}

/* The errors of its two slopes add up to at most a quarter of theirs, times the span. */
static bool keep_spline(const fitter *fit, const plinth_track *spline, pl_cooked_track *out) {
    double longest = 0;
    for (size_t key = 1; key < spline->key_count; key++) {
        longest = PL_MAX(longest, (double)spline->times[key] - spline->times[key - 1]);
    }
    bool are_weights = spline->property == PLINTH_PROPERTY_MORPH_WEIGHTS;
    size_t width = are_weights ? 1 : spline->width;
    double error = fit->error / (1 + longest / 4) / (width == 4 ? 8 : PL_ROOT_OF_3);
    error = width == 4 ? PL_MIN(error, UNIT_LENGTH_ERROR) : error;
    out->interpolation = PLINTH_INTERPOLATION_CUBIC;
    out->times = pl_float_column(fit->load, spline->times, spline->key_count, 1);
    out->values =
        pl_grid_column(fit->load, spline->values, 3 * spline->key_count * spline->width / width,
                       width, pl_grid_exponent(error));
    return !pl_failed(fit->load);
}

bool pl_cook_keys(pl_load *load, double error, pl_cooked_track *out) {
    const plinth_track *track = out->source;
    bool is_spline = track->interpolation == PLINTH_INTERPOLATION_CUBIC;
    size_t sample_count = is_spline ? (track->key_count - 1) * SAMPLES_PER_SPAN + 1 : 0;
    float *room = pl_allocate(load, 2 + sample_count, (1 + track->width) * sizeof(float));
    fitter fit = {.load = load, .track = *track, .error = error, .sample = room};
    bool is_done = room && (!is_spline || try_as_lines(&fit, room + 2 * track->width, sample_count)
                                ? fit_keys(&fit, out)
                                : keep_spline(&fit, track, out));
    pl_release(load, room);
    return is_done;
}
