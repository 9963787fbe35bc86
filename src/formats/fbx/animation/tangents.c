/* The slopes that a file leaves to be worked out from a key's neighbours. */
#include "formats/fbx/animation/curve.h"

#include <float.h>
#include <math.h>

/* A clamped key is flat if a neighbour's value is this near its own. */
#define CLAMP_DISTANCE 0.05

/* The straight line from a key to one of its neighbours. */
typedef struct chord {
    double rise, span, slope, weight;
} chord;

typedef struct slopes {
    double in, out;
} slopes;

static chord chord_after(const pl_fbx_key *key, size_t weighted_end) {
    double rise = (double)key[1].value - key->value;
    double span = key[1].time - key->time;
    return (chord){rise, span, rise / span, key->weights[weighted_end]};
}

/* Kochanek and Bartels, "Interpolating splines with local tension, continuity and bias control". */
static slopes tcb_slopes(const float tcb[3], chord before, chord after) {
    double of_before = (1 - (double)tcb[0]) * (1 + (double)tcb[2]) * before.slope / 2;
    double of_after = (1 - (double)tcb[0]) * (1 - (double)tcb[2]) * after.slope / 2;
    double corner = tcb[1] * (of_after - of_before);
    return (slopes){of_before + of_after + corner, of_before + of_after - corner};
}

/* No steeper than keeps the handle on this side between the two keys' values. */
static double without_overshoot(double slope, chord side) {
    if (slope * side.rise <= 0) {
        return 0;
    }
    return fabs(slope) * side.weight > fabs(side.slope) ? side.slope / side.weight : slope;
}

/* `leaning` is a percentage: toward the chord after the key or, if negative, the one before. */
static double automatic_slope(uint32_t flags, double leaning, chord before, chord after) {
    if (flags & PL_FBX_KEY_CLAMP && fmin(fabs(before.rise), fabs(after.rise)) <= CLAMP_DISTANCE) {
        return 0;
    }
    double span = before.span + after.span;
    double slope = (before.rise + after.rise) / span;
    if (!(flags & PL_FBX_KEY_TIME_INDEPENDENT)) {
        slope = (slope + (before.slope * after.span + after.slope * before.span) / span) / 2;
        slope += ((leaning > 0 ? after.slope : before.slope) - slope) * fabs(leaning) / 100;
    }
    return flags & PL_FBX_KEY_NO_OVERSHOOT
               ? without_overshoot(without_overshoot(slope, before), after)
               : slope;
}

static slopes slopes_at(const pl_fbx_key *key, bool is_first, bool is_last) {
    /* The first and last keys have one chord, which serves for both sides. */
    chord before = is_first ? chord_after(key, 0) : chord_after(key - 1, 1);
    chord after = is_last ? before : chord_after(key, 0);
    if (key->flags & PL_FBX_KEY_TCB) {
        return tcb_slopes(key->tangents, before, after);
    }
    if ((is_first || is_last) && key->flags & PL_FBX_KEY_NO_OVERSHOOT) {
        return (slopes){0, 0};
    }
    return (slopes){automatic_slope(key->flags, is_first ? 0 : -key[-1].tangents[1], before, after),
                    automatic_slope(key->flags, key->tangents[0], before, after)};
}

static float to_slope(double slope) {
    return fabs(slope) <= FLT_MAX ? (float)slope : 0;
}

void pl_fbx_solve_tangents(pl_fbx_curve *curve) {
    for (size_t i = 0; curve->key_count > 1 && i < curve->key_count; i++) {
        pl_fbx_key *key = &curve->keys[i];
        bool is_tcb = key->flags & PL_FBX_KEY_TCB;
        if (!(key->flags & PL_FBX_KEY_CUBIC) || (key->flags & PL_FBX_KEY_USER && !is_tcb)) {
            continue;
        }
        slopes solved = slopes_at(key, i == 0, i + 1 == curve->key_count);
        if (i > 0) {
            key[-1].tangents[1] = to_slope(solved.in);
        }
        key->tangents[0] = to_slope(solved.out);
        key->tangents[1] = is_tcb ? 0 : key->tangents[1];
    }
}
