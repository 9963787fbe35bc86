/* A line's error has three parts: how far the pixels lie from it, the rounding of their weights,
 * and the rounding of its ends. The first two follow from the pixels' covariance, which takes only
 * sums, and the third from the mode. */
#include "write/images/uastc/shortlist.h"

enum {
    PATTERNS = PL_UASTC_PATTERN_COUNT,
    /* The sums of each channel and of each product of two: r, rr, g, gr, gg, b, br, bg, bb, a... */
    MOST_MOMENTS = 14
};

/* The sums of the squared distances of pixels from their mean, along their best line and off it. */
typedef struct spread {
    float along, off;
} spread;

void pl_prepare_uastc_subsets(pl_uastc_subsets *subsets) {
    for (size_t p = 0; p < PATTERNS; p++) {
        float sizes[3] = {0};
        for (unsigned i = 0; i < PL_BLOCK_PIXELS; i++) {
            unsigned subset = pl_uastc_patterns[p].subsets >> 2 * i & 3;
            subsets->members[0][i][p] = subset == 1 ? 1 : 0;
            subsets->members[1][i][p] = subset == 2 ? 1 : 0;
            sizes[subset]++;
        }
        for (size_t s = 0; s < 3; s++) {
            subsets->per_member[s][p] = sizes[s] > 0 ? 1 / sizes[s] : 0;
        }
    }
}

/* ---- Spreads ------------------------------------------------------------------------------- */

/* Where a channel's sum is among the moments. Its products with channels 0 and up follow. */
static inline unsigned first_moment(unsigned channel) {
    return channel * (channel + 3) / 2;
}

/* A covariance's eigenvalues add up to its trace, and their squares to the squares of its entries.
 * That gives the largest if only two matter: a trace of 5 and squares of 17 give 4 and 1. */
static inline spread spread_from(float trace, float squares) {
    float gap = 2 * squares - trace * trace;
    float along = (trace + sqrtf((gap + fabsf(gap)) / 2)) / 2;
    return (spread){along, trace - along};
}

/* Of the whole block, in the channels that have a bit in `channels`. */
static spread spread_of_block(const float totals[MOST_MOMENTS], unsigned channels) {
    float trace = 0, squares = 0;
    for (unsigned a = 0; a < 4; a++) {
        for (unsigned b = 0; b <= a && channels >> a & 1; b++) {
            float entry = totals[first_moment(a) + 1 + b] -
                          totals[first_moment(a)] * totals[first_moment(b)] / PL_BLOCK_PIXELS;
            trace += a == b ? entry : 0;
            squares += channels >> b & 1 ? entry * entry * (a == b ? 1.0F : 2.0F) : 0;
        }
    }
    return spread_from(trace, squares);
}

/* The same for one subset of every pattern, which it adds to `spreads`. */
static void add_subset_spreads(float moments[MOST_MOMENTS][PATTERNS], const float *per_member,
                               unsigned channel_count, spread spreads[PATTERNS]) {
    float traces[PATTERNS] = {0}, squares[PATTERNS] = {0};
    for (unsigned a = 0; a < channel_count; a++) {
        for (unsigned b = 0; b <= a; b++) {
            const float *first = moments[first_moment(a)], *second = moments[first_moment(b)];
            const float *products = moments[first_moment(a) + 1 + b];
            float in_trace = a == b ? 1 : 0;
            for (size_t p = 0; p < PATTERNS; p++) {
                float entry = products[p] - first[p] * second[p] * per_member[p];
                traces[p] += entry * in_trace;
                squares[p] += entry * entry * (2 - in_trace);
            }
        }
    }
    for (size_t p = 0; p < PATTERNS; p++) {
        spread more = spread_from(traces[p], squares[p]);
        spreads[p].along += more.along;
        spreads[p].off += more.off;
    }
}

typedef struct block_moments {
    float of_pixels[MOST_MOMENTS][PL_BLOCK_PIXELS];
    float totals[MOST_MOMENTS];
} block_moments;

/* They are taken about the first pixel. All are whole numbers that floats hold exactly. */
static void find_moments(const pl_uastc_pixels *pixels, block_moments *block) {
    for (unsigned a = 0; a < pixels->channel_count; a++) {
        float *values = block->of_pixels[first_moment(a)];
        for (unsigned i = 0; i < PL_BLOCK_PIXELS; i++) {
            values[i] = (float)(pixels->values[a][i] - pixels->values[a][0]);
        }
        for (unsigned b = 0; b <= a; b++) {
            for (unsigned i = 0; i < PL_BLOCK_PIXELS; i++) {
                block->of_pixels[first_moment(a) + 1 + b][i] =
                    values[i] * block->of_pixels[first_moment(b)][i];
            }
        }
    }
    for (unsigned m = 0; m < first_moment(pixels->channel_count); m++) {
        int total = 0;
        for (unsigned i = 0; i < PL_BLOCK_PIXELS; i++) {
            total += (int)block->of_pixels[m][i];
        }
        block->totals[m] = (float)total;
    }
}

/* For the patterns from `first` to `end`, moves a subset's share of one moment out of `rest`. */
PL_SPECIALIZED void take_subset(const float members[][PATTERNS], const float *of_pixels,
                                size_t first, size_t end, float *restrict sums,
                                float *restrict rest) {
    for (size_t p = first; p < end; p++) {
        float sum = 0;
        PL_FLATTENED
        for (unsigned i = 1; i < PL_BLOCK_PIXELS; i++) {
            sum += members[i][p] * of_pixels[i];
        }
        sums[p] = sum;
        rest[p] -= sum;
    }
}

static void find_pattern_spreads(const block_moments *block, unsigned channel_count,
                                 const pl_uastc_subsets *subsets, spread spreads[PATTERNS]) {
    const pl_uastc_mode *with_three = &pl_uastc_modes[3];
    float moments[3][MOST_MOMENTS][PATTERNS] = {{{0}}};
    for (unsigned m = 0; m < first_moment(channel_count); m++) {
        for (size_t p = 0; p < PATTERNS; p++) {
            moments[0][m][p] = block->totals[m];
        }
        take_subset(subsets->members[0], block->of_pixels[m], 0, PATTERNS, moments[1][m],
                    moments[0][m]);
        take_subset(subsets->members[1], block->of_pixels[m], with_three->first_pattern,
                    with_three->first_pattern + pl_round_up(with_three->pattern_count, 4),
                    moments[2][m], moments[0][m]);
    }
    memset(spreads, 0, PATTERNS * sizeof *spreads);
    for (size_t s = 0; s < 3; s++) {
        add_subset_spreads(moments[s], subsets->per_member[s], channel_count, spreads);
    }
}

/* ---- Estimates ----------------------------------------------------------------------------- */

/* N even steps leave 1 / (N N) of a spread. A few pixels do better, as the ends adapt to them. */
static float share_left_by_weights(const pl_uastc_mode *mode) {
    return (mode->subsets > 1 ? 0.5F : 0.7F) / (float)(1 << 2 * mode->weight_bits);
}

/* Rounding to a step adds step step / 12 to each value, and mixing two ends undoes much of that. */
static float error_of_ends(const pl_uastc_mode *mode, unsigned channel_count) {
    float step = 255 / (float)((mode->radix << mode->end_bits) - 1);
    return 0.3F * step * step / 12 * (float)(PL_BLOCK_PIXELS * channel_count);
}

/* Values are whole numbers, so steps that are fine enough leave nothing. */
static inline float estimate_for(spread lines, float share, float of_ends) {
    return of_ends + lines.off + PL_MAX(lines.along * share - 2, 0);
}

static bool suits(const pl_uastc_mode *mode, const pl_uastc_pixels *pixels) {
    bool is_opaque = pixels->channel_count == 3;
    return mode->channels == 2 ? pixels->is_grey && !(is_opaque && mode->planes == 2)
                               : mode->channels == pixels->channel_count && mode->weight_bits > 0;
}

static bool has_room(const pl_uastc_shortlist *list, float estimate) {
    return list->count < PL_UASTC_SHORTLIST_SIZE ||
           estimate < list->candidates[list->count - 1].estimate;
}

static void offer(pl_uastc_shortlist *list, pl_uastc_candidate candidate) {
    if (!has_room(list, candidate.estimate)) {
        return;
    }
    list->count = PL_MIN(list->count + 1, PL_UASTC_SHORTLIST_SIZE);
    size_t at = list->count - 1;
    for (; at > 0 && list->candidates[at - 1].estimate > candidate.estimate; at--) {
        list->candidates[at] = list->candidates[at - 1];
    }
    list->candidates[at] = candidate;
}

/* As a cut-out's alpha has. Any weights reach both exactly. */
static bool has_two_values(const int16_t values[PL_BLOCK_PIXELS]) {
    int16_t least = 255, most = 0, between = 0;
    for (unsigned i = 0; i < PL_BLOCK_PIXELS; i++) {
        least = (int16_t)PL_MIN(least, values[i]);
        most = (int16_t)PL_MAX(most, values[i]);
    }
    for (unsigned i = 0; i < PL_BLOCK_PIXELS; i++) {
        between = (int16_t)(between + ((values[i] > least) & (values[i] < most)));
    }
    return between == 0;
}

static void offer_whole_lines(const pl_uastc_pixels *pixels, const block_moments *block,
                              pl_uastc_shortlist *list) {
    unsigned all = (1U << pixels->channel_count) - 1;
    spread whole = spread_of_block(block->totals, all), planes[4];
    bool has_shades = false;
    for (unsigned c = 0; c < pixels->channel_count; c++) {
        planes[c] = spread_of_block(block->totals, all ^ 1U << c);
        if (!has_two_values(pixels->values[c])) {
            planes[c].along += spread_of_block(block->totals, 1U << c).along;
            has_shades = true;
        }
    }
    whole.along = has_shades ? whole.along : 0;
    for (uint8_t number = 0; number < PL_UASTC_RESERVED; number++) {
        const pl_uastc_mode *mode = &pl_uastc_modes[number];
        if (mode->subsets > 1 || !suits(mode, pixels)) {
            continue;
        }
        float share = share_left_by_weights(mode);
        float of_ends = error_of_ends(mode, pixels->channel_count);
        if (mode->planes == 1) {
            offer(list, (pl_uastc_candidate){number, 0, 0, estimate_for(whole, share, of_ends)});
        }
        for (uint8_t c = mode->channels == 2 ? 3 : 0;
             mode->planes == 2 && c < pixels->channel_count; c++) {
            offer(list,
                  (pl_uastc_candidate){number, 0, c, estimate_for(planes[c], share, of_ends)});
        }
    }
}

void pl_shortlist_uastc(const pl_uastc_pixels *pixels, const pl_uastc_subsets *subsets,
                        pl_uastc_shortlist *list) {
    block_moments block = {0};
    find_moments(pixels, &block);
    list->count = 0;
    offer_whole_lines(pixels, &block, list);
    spread spreads[PATTERNS];
    bool has_spreads = false;
    for (uint8_t number = 0; number < PL_UASTC_RESERVED; number++) {
        const pl_uastc_mode *mode = &pl_uastc_modes[number];
        if (mode->subsets == 1 || !suits(mode, pixels)) {
            continue;
        }
        /* In a smooth block, coarser ends alone cost more than any pattern can save. */
        float of_ends = error_of_ends(mode, pixels->channel_count);
        if (of_ends > list->candidates[0].estimate) {
            continue;
        }
        if (!has_spreads) {
            find_pattern_spreads(&block, pixels->channel_count, subsets, spreads);
            has_spreads = true;
        }
        float share = share_left_by_weights(mode);
        for (uint8_t p = mode->first_pattern; p < mode->first_pattern + mode->pattern_count; p++) {
            offer(list,
                  (pl_uastc_candidate){number, p, 0, estimate_for(spreads[p], share, of_ends)});
        }
    }
}
