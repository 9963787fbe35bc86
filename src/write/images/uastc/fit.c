/* Each subset or plane is a line through colour space. Its pixels are ranked along their principal
 * axis, and then least squares for the ends alternates with choosing the nearest weights. */
#include "write/images/uastc/fit.h"

#include <float.h>

#define MOST_ROUNDS 3

/* The pixels and channels that share two ends and a weight for each pixel. */
typedef struct line {
    const pl_uastc_range *range;
    unsigned weight_bits;
    int16_t members[PL_BLOCK_PIXELS]; /* all bits set for a pixel that it has, and otherwise 0 */
    int member_count;
    unsigned channels[4], channel_count;
    int16_t values[4][PL_BLOCK_PIXELS]; /* of those channels; 0 for other pixels */
    int sums[4];
} line;

typedef struct fit {
    int16_t ends[4][2];
    int16_t weights[PL_BLOCK_PIXELS];
    int error;
} fit;

void pl_prepare_uastc_range(pl_uastc_range *range, const pl_uastc_mode *mode) {
    bool has[256] = {false};
    for (unsigned stored = 0; stored < (unsigned)mode->radix << mode->end_bits; stored++) {
        has[pl_uastc_widen_end(mode, stored)] = true;
        range->stored[pl_uastc_widen_end(mode, stored)] = (uint8_t)stored;
    }
    uint8_t below = 0, above = 255;
    for (unsigned i = 0; i < 256; i++) {
        range->below[i] = below = has[i] ? (uint8_t)i : below;
        range->above[255 - i] = above = has[255 - i] ? (uint8_t)(255 - i) : above;
    }
}

static inline int dot(const int16_t *a, const int16_t *b) {
    int sum = 0;
    for (unsigned i = 0; i < PL_BLOCK_PIXELS; i++) {
        sum += a[i] * b[i];
    }
    return sum;
}

/* ---- Weights for given ends ---------------------------------------------------------------- */

/* From 0 to 64 for the line's pixels, and 0 for the others. */
static inline void widen_weights(const line *part, const int16_t *weights, int16_t *shares) {
    for (unsigned i = 0; i < PL_BLOCK_PIXELS; i++) {
        shares[i] = (int16_t)(pl_uastc_widen_weight((uint16_t)weights[i], part->weight_bits) &
                              part->members[i]);
    }
}

/* How far each pixel's value is from the one decoded: see `mix` in uastc_pixels.c. */
static inline void find_misses(const line *part, unsigned channel, const int16_t ends[2],
                               const int16_t *shares, int16_t *misses) {
    int16_t start = (int16_t)(64 * ends[0]), rise = (int16_t)(ends[1] - ends[0]);
    for (unsigned i = 0; i < PL_BLOCK_PIXELS; i++) {
        int16_t sum = (int16_t)(start + rise * shares[i]);
        int16_t decoded = (int16_t)((int16_t)(sum + ((int16_t)(sum + 32) >> 8)) >> 6);
        misses[i] = (int16_t)((decoded & part->members[i]) - part->values[channel][i]);
    }
}

static inline void find_errors(const line *part, const fit *found, const int16_t *weights,
                               int errors[PL_BLOCK_PIXELS]) {
    int16_t shares[PL_BLOCK_PIXELS], misses[PL_BLOCK_PIXELS];
    widen_weights(part, weights, shares);
    memset(errors, 0, PL_BLOCK_PIXELS * sizeof *errors);
    for (unsigned c = 0; c < part->channel_count; c++) {
        find_misses(part, c, found->ends[c], shares, misses);
        for (unsigned i = 0; i < PL_BLOCK_PIXELS; i++) {
            errors[i] += (uint16_t)(misses[i] * misses[i]);
        }
    }
}

/* Weights are unevenly spaced and colours are rounded, so both that flank a pixel are tried. */
static void choose_weights(const line *part, fit *found) {
    int places[PL_BLOCK_PIXELS] = {0}, square = 0;
    for (unsigned c = 0; c < part->channel_count; c++) {
        int16_t start = found->ends[c][0], rise = (int16_t)(found->ends[c][1] - start);
        square += rise * rise;
        for (unsigned i = 0; i < PL_BLOCK_PIXELS; i++) {
            places[i] += (int16_t)(part->values[c][i] - start) * rise;
        }
    }
    int16_t last_lower = (int16_t)((1 << part->weight_bits) - 2);
    float scale = (float)(last_lower + 1) / (float)PL_MAX(square, 1);
    int16_t lower[PL_BLOCK_PIXELS], upper[PL_BLOCK_PIXELS];
    for (unsigned i = 0; i < PL_BLOCK_PIXELS; i++) {
        int16_t weight = (int16_t)(int)((float)places[i] * scale);
        weight = (int16_t)PL_MAX(weight, 0);
        lower[i] = (int16_t)PL_MIN(weight, last_lower);
        upper[i] = (int16_t)(lower[i] + 1);
    }
    int lower_errors[PL_BLOCK_PIXELS], upper_errors[PL_BLOCK_PIXELS], error = 0;
    find_errors(part, found, lower, lower_errors);
    find_errors(part, found, upper, upper_errors);
    for (unsigned i = 0; i < PL_BLOCK_PIXELS; i++) {
        found->weights[i] = (int16_t)(lower[i] + (upper_errors[i] < lower_errors[i]));
        error += PL_MIN(lower_errors[i], upper_errors[i]);
    }
    found->error = error;
}

/* ---- Ends for given weights ---------------------------------------------------------------- */

/* Moving the ends from their best places by x and y adds low x x + both x y + high y y. */
typedef struct quadratic {
    float low, both, high;
} quadratic;

/* The errors of two ends partly cancel if they are opposite, so the nearest aren't always best. */
static void round_ends(const pl_uastc_range *range, quadratic cost, const float wanted[2],
                       int16_t ends[2]) {
    uint8_t options[2][2];
    for (unsigned e = 0; e < 2; e++) {
        int whole = PL_MIN(PL_MAX((int)wanted[e], 0), 254);
        options[e][0] = range->below[whole];
        options[e][1] = range->above[whole + 1];
    }
    float least = FLT_MAX;
    unsigned best = 0;
    for (unsigned i = 0; i < 4; i++) {
        float x = (float)options[0][i & 1] - wanted[0], y = (float)options[1][i >> 1] - wanted[1];
        float added = (cost.low * x + cost.both * y) * x + cost.high * y * y;
        best = added < least ? i : best;
        least = PL_MIN(added, least);
    }
    ends[0] = options[0][best & 1];
    ends[1] = options[1][best >> 1];
}

static void choose_ends(const line *part, fit *found) {
    int16_t shares[PL_BLOCK_PIXELS];
    widen_weights(part, found->weights, shares);
    int count = part->member_count, sum = -dot(shares, part->members);
    int squares = dot(shares, shares), spread = count * squares - sum * sum;
    const quadratic cost = {(float)(64 * 64 * count - 2 * 64 * sum + squares),
                            (float)(2 * (64 * sum - squares)), (float)squares};
    float per_spread = spread > 0 ? 1 / (float)spread : 0, per_member = 1 / (float)count;
    for (unsigned c = 0; c < part->channel_count; c++) {
        float slope =
            (float)(count * dot(shares, part->values[c]) - sum * part->sums[c]) * per_spread;
        float start = ((float)part->sums[c] - slope * (float)sum) * per_member;
        round_ends(part->range, cost, (const float[2]){start, start + 64 * slope}, found->ends[c]);
    }
}

/* ---- A first guess ------------------------------------------------------------------------- */

/* Two steps of power iteration, from the channel that varies most. All zero if none varies. */
static void find_axis(const line *part, float axis[4]) {
    float covariance[4][4] = {{0}};
    unsigned widest = 0;
    for (unsigned a = 0; a < part->channel_count; a++) {
        for (unsigned b = 0; b <= a; b++) {
            int scaled = part->member_count * dot(part->values[a], part->values[b]) -
                         part->sums[a] * part->sums[b];
            covariance[a][b] = covariance[b][a] = (float)scaled;
        }
        widest = covariance[a][a] > covariance[widest][widest] ? a : widest;
    }
    memcpy(axis, covariance[widest], sizeof covariance[widest]);
    for (unsigned step = 0; step < 2; step++) {
        float turned[4];
        for (unsigned c = 0; c < 4; c++) {
            turned[c] = covariance[0][c] * axis[0] + covariance[1][c] * axis[1] +
                        covariance[2][c] * axis[2] + covariance[3][c] * axis[3];
        }
        memcpy(axis, turned, sizeof turned);
    }
}

static void rank_pixels(const line *part, int16_t weights[PL_BLOCK_PIXELS]) {
    float axis[4], longest = 1;
    find_axis(part, axis);
    for (unsigned c = 0; c < 4; c++) {
        longest = PL_MAX(longest, fabsf(axis[c]));
    }
    /* With an axis of at most 31 in each channel, places fit 16 bits. */
    int16_t places[PL_BLOCK_PIXELS] = {0}, least = INT16_MAX, most = INT16_MIN;
    for (unsigned c = 0; c < part->channel_count; c++) {
        int16_t factor = (int16_t)(axis[c] * (31.9F / longest));
        for (unsigned i = 0; i < PL_BLOCK_PIXELS; i++) {
            places[i] = (int16_t)(places[i] + part->values[c][i] * factor);
        }
    }
    for (unsigned i = 0; i < PL_BLOCK_PIXELS; i++) {
        /* The places of other pixels are 0, and must not count. */
        int16_t low = (int16_t)(places[i] | (~part->members[i] & INT16_MAX));
        int16_t high = (int16_t)(places[i] | (~part->members[i] & INT16_MIN));
        least = (int16_t)PL_MIN(least, low);
        most = (int16_t)PL_MAX(most, high);
    }
    /* One colour goes between the ends, which is finer than either alone. */
    float top = (float)((1 << part->weight_bits) - 1);
    float scale = most > least ? top / (float)(most - least) : 0;
    float start = most > least ? 0.5F : top / 3 + 0.5F;
    for (unsigned i = 0; i < PL_BLOCK_PIXELS; i++) {
        weights[i] =
            (int16_t)(int)(start + (float)((places[i] - least) & part->members[i]) * scale);
    }
}

static void fit_line(const line *part, fit *best) {
    fit next = {0};
    rank_pixels(part, next.weights);
    best->error = INT32_MAX;
    for (unsigned round = 0; round < MOST_ROUNDS && best->error > 0; round++) {
        choose_ends(part, &next);
        if (round > 0 && memcmp(next.ends, best->ends, sizeof next.ends) == 0) {
            return;
        }
        choose_weights(part, &next);
        if (next.error >= best->error) {
            return;
        }
        *best = next;
    }
}

/* ---- Polishing ----------------------------------------------------------------------------- */

static int16_t neighbour(const pl_uastc_range *range, int16_t value, int direction) {
    return (int16_t)(direction < 0   ? range->below[PL_MAX(value - 1, 0)]
                     : direction > 0 ? range->above[PL_MIN(value + 1, 255)]
                                     : value);
}

/* Least squares knows nothing of how the decoder rounds. So each channel tries its ends'
 * neighbours. */
static void nudge_ends(const line *part, fit *found) {
    int16_t shares[PL_BLOCK_PIXELS], misses[PL_BLOCK_PIXELS];
    widen_weights(part, found->weights, shares);
    for (unsigned c = 0; c < part->channel_count; c++) {
        const int16_t low = found->ends[c][0], high = found->ends[c][1];
        int least = INT32_MAX;
        for (int i = 0; i < 9 && least > 0; i++) {
            const int16_t ends[2] = {neighbour(part->range, low, (i + 1) % 3 - 1),
                                     neighbour(part->range, high, (i / 3 + 1) % 3 - 1)};
            find_misses(part, c, ends, shares, misses);
            int error = dot(misses, misses);
            if (error < least) {
                least = error;
                memcpy(found->ends[c], ends, sizeof ends);
            }
        }
    }
}

static void polish_line(const line *part, fit *best) {
    choose_weights(part, best);
    for (unsigned round = 0; round < MOST_ROUNDS && best->error > 0; round++) {
        fit next = *best;
        nudge_ends(part, &next);
        choose_weights(part, &next);
        if (next.error >= best->error) {
            return;
        }
        *best = next;
    }
}

/* ---- A whole block ------------------------------------------------------------------------- */

static void gather_line(line *part, const pl_uastc_pixels *pixels, const pl_uastc_choice *choice,
                        unsigned subset, unsigned plane) {
    for (unsigned i = 0; i < PL_BLOCK_PIXELS; i++) {
        part->members[i] = (int16_t)(pl_uastc_subset_of(choice, i) == subset ? -1 : 0);
    }
    part->member_count = dot(part->members, part->members);
    part->channel_count = 0;
    for (unsigned c = 0; c < pixels->channel_count; c++) {
        if (pl_uastc_plane_of(choice, c) == plane) {
            unsigned k = part->channel_count++;
            part->channels[k] = c;
            for (unsigned i = 0; i < PL_BLOCK_PIXELS; i++) {
                part->values[k][i] = (int16_t)(pixels->values[c][i] & part->members[i]);
            }
            part->sums[k] = -dot(part->values[k], part->members);
        }
    }
}

static void improve_lines(const pl_uastc_pixels *pixels, const pl_uastc_range *range,
                          pl_uastc_choice *choice, void (*improve)(const line *, fit *)) {
    const pl_uastc_mode *mode = &pl_uastc_modes[choice->mode];
    line part = {.range = range, .weight_bits = mode->weight_bits};
    choice->error = 0;
    for (unsigned k = 0; k < (unsigned)mode->subsets * mode->planes; k++) {
        unsigned subset = k / mode->planes, plane = k % mode->planes;
        uint8_t(*ends)[4] = choice->ends[subset], *weights = choice->weights[plane];
        gather_line(&part, pixels, choice, subset, plane);
        fit found = {0};
        for (unsigned i = 0; i < 2 * part.channel_count; i++) {
            found.ends[i / 2][i % 2] = ends[i % 2][part.channels[i / 2]];
        }
        improve(&part, &found);
        for (unsigned i = 0; i < 2 * part.channel_count; i++) {
            ends[i % 2][part.channels[i / 2]] = (uint8_t)found.ends[i / 2][i % 2];
        }
        for (unsigned i = 0; i < PL_BLOCK_PIXELS; i++) {
            weights[i] =
                (uint8_t)((found.weights[i] & part.members[i]) | (weights[i] & ~part.members[i]));
        }
        choice->error += (unsigned)found.error;
    }
}

void pl_fit_uastc(const pl_uastc_pixels *pixels, const pl_uastc_range *range,
                  pl_uastc_choice *choice) {
    memset(choice->ends, 255, sizeof choice->ends); /* an opaque block's alpha stays so */
    improve_lines(pixels, range, choice, fit_line);
}

void pl_polish_uastc(const pl_uastc_pixels *pixels, const pl_uastc_range *range,
                     pl_uastc_choice *choice) {
    improve_lines(pixels, range, choice, polish_line);
}
