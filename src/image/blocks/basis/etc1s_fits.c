/* The searches: each starts from a good guess, and tries its neighbours. */
#include "image/blocks/basis/etc1s_fits.h"

#include "image/blocks/basis/uastc_block.h"
#include "image/blocks/encoders/encoders.h"

#include <stdlib.h>

/* The values of a channel that a block uses, in rising order. */
typedef struct used_values {
    unsigned count;
    int values[4], importance[4];
    unsigned selectors[4];
} used_values;

static used_values values_of(unsigned key) {
    used_values used = {0};
    for (unsigned selector = 0; selector < 4; selector++) {
        if (key >> 8 >> selector & 1) {
            int step = pl_etc1_step(key >> 5 & 7, selector);
            used.selectors[used.count] = selector;
            int value = pl_clamp_byte(pl_widen(key & 31, 5) + step);
            /* The largest step makes hard edges, as of a cut-out, where most pixels are extreme. */
            used.importance[used.count] =
                abs(step) == pl_etc1_steps[7][1] && value % 255 == 0 ? 4 : 1;
            used.values[used.count++] = value;
        }
    }
    return used;
}

/* ---- Lines with four weights --------------------------------------------------------------- */

/* The weights to try for 1, 2, 3 and 4 values: a digit for each, the first value's lowest. */
static const uint16_t mappings[4][PL_MAPPING_COUNT] = {
    {0x1, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0},
    {0x30, 0x21, 0x20, 0x31, 0x10, 0x32, 0x11, 0x22},
    {0x210, 0x321, 0x310, 0x320, 0x300, 0x330, 0x211, 0x221},
    {0x3210, 0x2100, 0x3100, 0x3200, 0x3321, 0x3320, 0x3310, 0x2211},
};

static const int highest_ends[] = {31, 63, 127, 255, 255, 47};

/* Ends are searched by rank, but ASTC stores its 48 values in another order: the trit is the finest
 * part, and the lowest bit mirrors the value. */
PL_SPECIALIZED unsigned stored_end(pl_line_kind kind, int rank) {
    unsigned is_mirrored = rank >= 24;
    unsigned from_edge = (unsigned)(is_mirrored ? 47 - rank : rank);
    return kind == PL_LINE_ASTC_48_VALUES ? from_edge % 3 << 4 | from_edge / 3 << 1 | is_mirrored
                                          : (unsigned)rank;
}

PL_SPECIALIZED int value_of_end(pl_line_kind kind, int rank) {
    return kind == PL_LINE_ASTC_48_VALUES
               ? pl_uastc_end_values[2U * pl_uastc_modes[11].first_value + stored_end(kind, rank)]
               : pl_widen((unsigned)rank, PL_MIN(5U + kind, 8U));
}

PL_SPECIALIZED int mix(pl_line_kind kind, int low, int high, int thirds) {
    if (kind <= PL_LINE_BC1_6_BITS) {
        return pl_bc1_mix(low, high, thirds);
    }
    int sum = 64 * low + (high - low) * (21 * thirds + thirds / 2);
    return (sum + (kind >= PL_LINE_ASTC_8_BITS ? (sum + 32) >> 8 : 32)) >> 6;
}

/* The ranks of the ends that least squares gives. */
static void guess_ends(const used_values *used, const int thirds[4], int highest, int ranks[2]) {
    int count = 0, sum = 0, squares = 0, values = 0, products = 0;
    for (unsigned i = 0; i < used->count; i++) {
        int times = used->importance[i];
        count += times;
        sum += times * thirds[i];
        squares += times * thirds[i] * thirds[i];
        values += times * used->values[i];
        products += times * thirds[i] * used->values[i];
    }
    int spread = count * squares - sum * sum;
    float slope = spread > 0 ? (float)(count * products - sum * values) / (float)spread : 0;
    float start = ((float)values - slope * (float)sum) / (float)count;
    /* An end that would lie out of range is held at its edge, and the line is fitted from there. */
    if (start < 0) {
        start = 0;
        slope = (float)products / (float)squares;
    } else if (start + 3 * slope > 255) {
        slope = (float)(255 * (3 * count - sum) - 3 * values + products) /
                (float)(9 * count - 6 * sum + squares);
        start = 255 - 3 * slope;
    }
    for (int e = 0; e < 2; e++) {
        int rank = (int)((start + (float)(3 * e) * slope) * ((float)highest / 255) + 0.5F);
        ranks[e] = PL_MIN(PL_MAX(rank, 1), highest - 1);
    }
}

PL_SPECIALIZED void search_mapping(pl_line_kind kind, const used_values *used, unsigned mapping,
                                   uint16_t *error, uint8_t ends[2]) {
    int thirds[4], ranks[2];
    for (unsigned i = 0; i < 4; i++) {
        thirds[i] = (int)(mapping >> 4 * i & 3);
    }
    guess_ends(used, thirds, highest_ends[kind], ranks);
    int sums[9] = {0}; /* for each end one lower, the same and one higher */
    for (unsigned i = 0; i < used->count; i++) {
        PL_FLATTENED
        for (int trial = 0; trial < 9; trial++) {
            int miss = mix(kind, value_of_end(kind, ranks[0] + trial % 3 - 1),
                           value_of_end(kind, ranks[1] + trial / 3 - 1), thirds[i]) -
                       used->values[i];
            sums[trial] += used->importance[i] * miss * miss;
        }
    }
    int best = INT32_MAX;
    for (int trial = 0; trial < 9; trial++) {
        best = PL_MIN(best, sums[trial] * 16 + trial);
    }
    *error = (uint16_t)PL_MIN(best / 16 + 1, UINT16_MAX);
    ends[0] = (uint8_t)stored_end(kind, ranks[0] + best % 16 % 3 - 1);
    ends[1] = (uint8_t)stored_end(kind, ranks[1] + best % 16 / 3 - 1);
}

/* One value may be met exactly, a third of the way between two ends that lie well apart. */
static void search_one_value(pl_line_kind kind, int value, uint16_t *error, uint8_t ends[2]) {
    int highest = highest_ends[kind];
    for (int low = 0; low <= highest && *error > 1; low++) {
        int start = value_of_end(kind, low);
        int near = (pl_clamp_byte(3 * value - 2 * start) * highest + 127) / 255;
        for (int high = PL_MAX(near - 1, 0); high <= PL_MIN(near + 1, highest); high++) {
            int miss = mix(kind, start, value_of_end(kind, high), 1) - value;
            if (miss * miss + 1 < *error) {
                *error = (uint16_t)(miss * miss + 1);
                ends[0] = (uint8_t)stored_end(kind, low);
                ends[1] = (uint8_t)stored_end(kind, high);
            }
        }
    }
}

void pl_search_line(pl_etc1s_fits *fits, pl_line_kind kind, unsigned key) {
    used_values used = values_of(key);
    pl_line_fit *fit = &fits->lines[kind % 2][key];
    for (unsigned m = 0; m < PL_MAPPING_COUNT; m++) {
        unsigned mapping = mappings[(used.count - 1) % 4][m];
        search_mapping(kind, &used, mapping, &fit->errors[m], fit->ends[m]);
        if (used.count == 1 && mapping == 1) {
            search_one_value(kind, used.values[0], &fit->errors[m], fit->ends[m]);
        }
        unsigned by_selector = 0;
        for (unsigned i = 0; i < used.count; i++) {
            by_selector |= (mapping >> 4 * i & 3) << 4 * used.selectors[i];
        }
        fits->mappings[key >> 8][m] = (uint16_t)by_selector;
    }
}

/* ---- BC4 and EAC --------------------------------------------------------------------------- */

typedef struct channel_search {
    used_values used;
    bool is_eac;
    int least_error;
    pl_channel_fit best;
} channel_search;

/* Returns how far the values lie above their nearest ones, in sum. */
static int try_head(channel_search *search, unsigned head) {
    uint8_t palette[8];
    pl_palette_of_head(search->is_eac, (uint16_t)head, palette);
    int error = 0, excess = 0;
    unsigned indices = 0x8000;
    for (unsigned i = 0; i < search->used.count; i++) {
        int value = search->used.values[i];
        int nearest = INT32_MAX; /* a distance, above three bits of index */
        for (int index = 0; index < 8; index++) {
            nearest = PL_MIN(nearest, abs(palette[index] - value) * 8 + index);
        }
        error += nearest / 8 * (nearest / 8);
        excess += value - palette[nearest % 8];
        indices |= (unsigned)nearest % 8 << 4 * search->used.selectors[i];
    }
    if (error < search->least_error) {
        search->least_error = error;
        search->best = (pl_channel_fit){(uint16_t)head, (uint16_t)indices};
    }
    return excess;
}

/* Puts `least` and `most` on the steps `first` and `last`, of the 7 or 5 between the ends. */
static void try_bc4_steps(channel_search *search, int least, int most, int steps, int first,
                          int last) {
    int low = least - ((most - least) * first + (last - first) / 2) / (last - first);
    int high = most + ((most - least) * (steps - last) + (last - first) / 2) / (last - first);
    for (int trial = 0; trial < 9 && search->least_error > 0; trial++) {
        unsigned a = pl_clamp_byte(low + (trial + 1) % 3 - 1);
        unsigned b = pl_clamp_byte(high + (trial / 3 + 1) % 3 - 1);
        try_head(search, steps == 7 ? a << 8 | b : b << 8 | a);
    }
}

static void search_bc4(channel_search *search, int least, int most) {
    static const uint8_t spans[][3] = {{7, 0, 7}, {5, 0, 5}, {7, 0, 6}, {7, 1, 7},
                                       {5, 0, 4}, {5, 1, 5}, {5, 0, 3}, {5, 2, 5}};
    for (size_t i = 0; i < PL_COUNT_OF(spans); i++) {
        try_bc4_steps(search, least, most, spans[i][0], spans[i][1], spans[i][2]);
    }
    /* With five steps, 0 and 255 come free, and the ends need only span the other values. */
    const used_values *used = &search->used;
    for (unsigned i = 0; i + 1 < used->count; i++) {
        least = used->values[i] == 0 ? used->values[i + 1] : least;
        most = used->values[used->count - 1 - i] == 255 ? used->values[used->count - 2 - i] : most;
    }
    try_bc4_steps(search, PL_MIN(least, most), most, 5, 0, 5);
}

/* Puts `pivot` on each step in turn, and then moves the steps to balance the errors. */
static void try_eac_steps(channel_search *search, unsigned table, unsigned multiplier, int pivot) {
    const used_values *used = &search->used;
    unsigned head = multiplier << 12 | table << 8;
    int lowest = pl_eac_step(table, 3) * (int)multiplier - used->values[0];
    int highest = pl_eac_step(table, 7) * (int)multiplier - used->values[(used->count - 1) % 4];
    for (unsigned index = 0; index < 8; index++) {
        int base = pivot - pl_eac_step(table, index) * (int)multiplier;
        /* Most fall so far short of the lowest or the highest value that they can't win. */
        int shortfall = PL_MAX(PL_MAX(base + lowest, -base - highest), 0);
        if (shortfall * shortfall < 2 * search->least_error) {
            int excess = try_head(search, head | pl_clamp_byte(base));
            if (abs(excess) > 1 && excess * excess < 8 * search->least_error) {
                try_head(search, head | pl_clamp_byte(base + (excess + (excess > 0 ? 1 : -1)) / 3));
            }
        }
    }
}

static void search_eac(channel_search *search, int least, int most) {
    const used_values *used = &search->used;
    int pivot = used->values[0]; /* the most middling value */
    for (unsigned i = 0; i < used->count; i++) {
        pivot = abs(used->values[i] - 128) < abs(pivot - 128) ? used->values[i] : pivot;
    }
    /* A larger multiplier may fit with its inner steps, or have its outer ones clamped. */
    for (unsigned extra = 0; extra < 15; extra++) {
        for (unsigned table = 0; table < 16 && search->least_error > (int)extra / 3; table++) {
            unsigned multiplier = pl_eac_multiplier(least, most, table) + extra;
            if (multiplier <= 15) {
                try_eac_steps(search, table, multiplier, pivot);
            }
        }
    }
    unsigned head = search->best.head;
    for (int shift = -2; shift <= 2; shift++) {
        try_head(search, (head & 0xff00) | pl_clamp_byte((int)(head & 255) + shift));
    }
}

pl_channel_fit pl_search_channel(bool is_eac, unsigned key) {
    channel_search search = {values_of(key), is_eac, 1 << 20, {0}};
    int least = search.used.values[0], most = search.used.values[(search.used.count - 1) % 4];
    (is_eac ? search_eac : search_bc4)(&search, least, most);
    return search.best;
}
