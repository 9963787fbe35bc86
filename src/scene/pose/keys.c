/* Finds tracks, and follows them between their keys. */
#include "scene/pose/keys.h"

#include "base/math/transform.h"
#include "scene/rigs.h"

#include <math.h>

/* Above this cosine an arc is as good as straight, and its sine too small to divide by. */
#define NEARLY_PARALLEL 0.99999
/* The share by which an exporter's samples of one value may differ. */
#define JITTER 1e-4F

void pl_mix(const float *from, const float *to, float share, size_t count, float *out) {
    for (size_t i = 0; i < count; i++) {
        out[i] = (float)(from[i] + ((double)to[i] - from[i]) * share);
    }
}

void pl_slerp(const float from[4], const float to[4], float share, float out[4]) {
    double cosine = 0;
    for (size_t i = 0; i < 4; i++) {
        cosine += (double)from[i] * to[i];
    }
    double of_from = 1 - share;
    double of_to = share;
    if (fabs(cosine) < NEARLY_PARALLEL) {
        double angle = acos(fabs(cosine));
        of_from = sin(of_from * angle) / sin(angle);
        of_to = sin(of_to * angle) / sin(angle);
    }
    for (size_t i = 0; i < 4; i++) {
        out[i] = (float)(of_from * from[i] + copysign(of_to, cosine) * to[i]);
    }
    pl_normalize_quaternion(out);
}

/* The last key at or before the time, or the first. */
static size_t find_key(const plinth_track *track, float seconds) {
    size_t low = 0;
    for (size_t high = track->key_count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        *(track->times[middle] <= seconds ? &low : &high) = middle;
    }
    return low;
}

/* After a key's value come its slope out, the next key's slope in, and the next value. */
static void follow_spline(const float *value, size_t width, double span, double t, float *out) {
    double of_next = t * t * (3 - 2 * t);
    double of_slope_out = span * t * (1 - t) * (1 - t);
    double of_slope_in = span * t * t * (t - 1);
    for (size_t i = 0; i < width; i++) {
        out[i] = (float)((1 - of_next) * value[i] + of_slope_out * value[width + i] +
                         of_slope_in * value[2 * width + i] + of_next * value[3 * width + i]);
    }
}

void pl_sample_track(const plinth_track *track, float seconds, float *out) {
    size_t key = find_key(track, seconds);
    const float *value = pl_value_of_key(track, key);
    bool is_between = key + 1 < track->key_count && seconds > track->times[key];
    if (!is_between || track->interpolation == PLINTH_INTERPOLATION_STEP) {
        memcpy(out, value, track->width * sizeof(float));
        return;
    }
    double span = (double)track->times[key + 1] - track->times[key];
    double share = ((double)seconds - track->times[key]) / span;
    bool is_rotation = track->property == PLINTH_PROPERTY_ROTATION;
    if (track->interpolation == PLINTH_INTERPOLATION_CUBIC) {
        follow_spline(value, track->width, span, share, out);
        if (is_rotation) {
            pl_normalize_quaternion(out);
        }
    } else if (is_rotation) {
        pl_slerp(value, value + 4, (float)share, out);
    } else {
        pl_mix(value, value + track->width, (float)share, track->width, out);
    }
}

bool pl_track_varies(const plinth_track *track) {
    const float *first = pl_value_of_key(track, 0);
    float size = 0;
    for (size_t i = 0; i < track->width; i++) {
        size = PL_MAX(size, fabsf(first[i]));
    }
    for (size_t key = 1; key < track->key_count; key++) {
        const float *value = pl_value_of_key(track, key);
        for (size_t i = 0; i < track->width; i++) {
            if (fabsf(value[i] - first[i]) > JITTER * PL_MAX(size, 0.1F)) {
                return true;
            }
        }
    }
    return false;
}

void plinth_track_sample(const plinth_track *track, float seconds, float *out) {
    pl_sample_track(track, seconds, out);
}

const plinth_track *plinth_find_track(const plinth_animation *animation, const plinth_node *node,
                                      plinth_property property) {
    bool moves_node = property <= PLINTH_PROPERTY_MORPH_WEIGHTS;
    const plinth_track *const *tracks = moves_node ? animation->tracks : animation->value_tracks;
    size_t count = moves_node ? animation->track_count : animation->value_track_count;
    for (size_t i = 0; i < count; i++) {
        if (tracks[i]->node == node && tracks[i]->property == property) {
            return tracks[i];
        }
    }
    return NULL;
}
