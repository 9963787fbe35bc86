/* Does the slow part of encoding ETC1, EAC and BC1 ahead of time, on the pixels that a transcoder
 * will decode. */
#include "write/images/uastc/hints.h"

#include "image/blocks/basis/uastc_etc.h"

#include <stdlib.h>

enum {
    ETC1_TABLES = 8,
    HALF_PIXELS = PL_BLOCK_PIXELS / 2
};

static void add_bits(const pl_bit_writer *hints, uint8_t *block) {
    pl_bit_stream rest = pl_bits_of_block(block);
    pl_store_block(rest.low | hints->low, rest.high | hints->high, block);
}

/* ---- ETC1 of one colour -------------------------------------------------------------------- */

/* Finds the value of `bits` bits that a step takes nearest to `wanted`, and returns the error. */
static int fit_solid_channel(int wanted, int step, unsigned bits, unsigned *found) {
    unsigned below =
        PL_MIN(pl_clamp_byte(wanted - step) * ((1U << bits) - 1) / 255, (1U << bits) - 2);
    int lower = abs(pl_clamp_byte(pl_widen(below, bits) + step) - wanted);
    int upper = abs(pl_clamp_byte(pl_widen(below + 1, bits) + step) - wanted);
    *found = below + (upper < lower);
    return PL_MIN(lower, upper) * PL_MIN(lower, upper);
}

void pl_add_solid_uastc_hints(const uint8_t color[4], uint8_t *block) {
    uint64_t best = 0;
    int least = INT32_MAX;
    /* The hint starts with six bits: whether it is differential, the table and the step. */
    for (unsigned start = 0; start < 64 && least > 0; start++) {
        int step = pl_etc1_step(start / 2 % ETC1_TABLES, start / 2 / ETC1_TABLES), error = 0;
        uint64_t hint = start;
        for (unsigned c = 0; c < 3; c++) {
            unsigned value = 0;
            error += fit_solid_channel(color[c], step, 4 + start % 2, &value);
            hint |= (uint64_t)value << (6 + 5 * c);
        }
        best = error < least ? hint : best;
        least = PL_MIN(error, least);
    }
    add_bits(&(pl_bit_writer){.low = best << (pl_uastc_modes[PL_UASTC_SOLID].code_bits + 32)},
             block);
}

/* ---- ETC1 ---------------------------------------------------------------------------------- */

typedef struct etc1_hint {
    pl_etc1_head head;
    unsigned bias;
    int error;
} etc1_hint;

/* The pixels of a block's two halves, with a channel to a row. */
typedef struct halves {
    int16_t values[2][3][HALF_PIXELS];
    int sums[2][3];
} halves;

static void split_in_halves(const pl_tile *tile, bool is_stacked, halves *split) {
    for (unsigned i = 0; i < PL_BLOCK_PIXELS; i++) {
        const uint8_t *pixel = tile->pixels[is_stacked ? i : i % 4 * 4 + i / 4];
        for (unsigned c = 0; c < 3; c++) {
            split->values[i / HALF_PIXELS][c][i % HALF_PIXELS] = pixel[c];
        }
    }
    pl_sum_etc1_halves(tile, is_stacked, split->sums);
}

static int error_of_table(const int16_t values[3][HALF_PIXELS], const int base[3], unsigned table) {
    int least[HALF_PIXELS], sum = 0;
    for (unsigned rank = 0; rank < 4; rank++) {
        int16_t color[3];
        for (unsigned c = 0; c < 3; c++) {
            color[c] = pl_clamp_byte(base[c] + pl_etc1_step(table, rank));
        }
        for (unsigned i = 0; i < HALF_PIXELS; i++) {
            int16_t red = (int16_t)(values[0][i] - color[0]);
            int16_t green = (int16_t)(values[1][i] - color[1]);
            int16_t blue = (int16_t)(values[2][i] - color[2]);
            int error = (uint16_t)(red * red) + (uint16_t)(green * green) + (uint16_t)(blue * blue);
            least[i] = rank == 0 ? error : PL_MIN(error, least[i]);
        }
    }
    for (unsigned i = 0; i < HALF_PIXELS; i++) {
        sum += least[i];
    }
    return sum;
}

/* Tries the tables whose large step is about as far as the furthest pixel. Returns the error. */
static int choose_table(const halves *split, unsigned half, pl_etc1_head *head) {
    const int16_t(*values)[HALF_PIXELS] = split->values[half];
    int base[3], furthest = 0, least = INT32_MAX;
    for (unsigned c = 0; c < 3; c++) {
        base[c] = pl_widen(head->colors[half][c], head->is_differential ? 5 : 4);
    }
    for (unsigned i = 0; i < HALF_PIXELS; i++) {
        int distance =
            abs(values[0][i] + values[1][i] + values[2][i] - base[0] - base[1] - base[2]);
        furthest = PL_MAX(furthest, distance);
    }
    unsigned reaching = 0;
    while (reaching < ETC1_TABLES - 1 && 3 * pl_etc1_steps[reaching][1] < furthest) {
        reaching++;
    }
    for (unsigned table = PL_MAX(reaching, 1) - 1; table < PL_MIN(reaching + 2, ETC1_TABLES);
         table++) {
        int error = error_of_table(values, base, table);
        head->tables[half] = error < least ? (uint8_t)table : head->tables[half];
        least = PL_MIN(error, least);
    }
    return least;
}

/* How badly the colours miss the halves' means. Steps can make up for brightness, but not for tint.
 */
static int miss_of_colors(const halves *split, const pl_etc1_head *head) {
    int miss = 0;
    for (unsigned half = 0; half < 2; half++) {
        int brightness = 0;
        for (unsigned c = 0; c < 3; c++) {
            int apart =
                HALF_PIXELS * pl_widen(head->colors[half][c], head->is_differential ? 5 : 4) -
                split->sums[half][c];
            brightness += apart;
            miss += 16 * apart * apart;
        }
        miss -= 5 * brightness * brightness;
    }
    return miss;
}

static void keep_best_two(etc1_hint best[2], const etc1_hint *offered) {
    if (offered->error < best[0].error) {
        best[1] = best[0];
        best[0] = *offered;
    } else if (offered->error < best[1].error) {
        best[1] = *offered;
    }
}

/* Colours of 4 bits are tried only if the halves may be too far apart for a difference. */
static void shortlist_colors(halves *split, bool has_bias, etc1_hint next, etc1_hint best[2]) {
    bool is_far = false;
    for (unsigned c = 0; c < 3; c++) {
        is_far |= abs(split->sums[0][c] - split->sums[1][c]) > 3 * 8 * HALF_PIXELS;
    }
    for (unsigned kind = !is_far; kind < 2; kind++) {
        next.head.is_differential = kind == 1;
        for (next.bias = 0; next.bias < (has_bias ? PL_ETC1_BIAS_COUNT : 1); next.bias++) {
            pl_set_etc1_colors(&next.head, split->sums,
                               has_bias ? pl_etc1_biases[next.bias] : NULL);
            next.error = miss_of_colors(split, &next.head);
            keep_best_two(best, &next);
        }
    }
}

static etc1_hint choose_etc1(const pl_tile *tile, bool has_bias) {
    etc1_hint best = {.error = INT32_MAX};
    for (unsigned way = 0; way < 2; way++) {
        halves split;
        split_in_halves(tile, way == 1, &split);
        etc1_hint likely[2] = {{.error = INT32_MAX}, {.error = INT32_MAX}};
        shortlist_colors(&split, has_bias, (etc1_hint){.head.is_stacked = way == 1}, likely);
        for (etc1_hint *next = likely; next < likely + 2 && next->error < INT32_MAX; next++) {
            next->error = choose_table(&split, 0, &next->head);
            next->error += choose_table(&split, 1, &next->head);
            best = next->error < best.error ? *next : best;
        }
    }
    return best;
}

/* ---- BC1 ----------------------------------------------------------------------------------- */

static unsigned error_of_bc1(uint64_t part, const pl_tile *tile) {
    uint8_t block[sizeof part];
    pl_tile decoded;
    memcpy(block, &part, sizeof part);
    pl_decode_bc1(block, &decoded);
    return pl_tile_error(&decoded, tile, 3);
}

/* Whether a transcoder may just round the ends and weights: that must add at most a sixteenth to
 * the error of a fresh fit. */
static bool serves_as_bc1(const pl_uastc_choice *choice, const pl_tile *tile) {
    const pl_uastc_mode *mode = &pl_uastc_modes[choice->mode];
    if (mode->subsets > 1 || (mode->planes == 2 && choice->second_plane < 3)) {
        return false;
    }
    uint8_t ends[2][3];
    for (unsigned i = 0; i < 6; i++) {
        unsigned most = i % 3 == 1 ? 63 : 31;
        ends[i / 3][i % 3] = (uint8_t)((choice->ends[0][i / 3][i % 3] * most + 127) / 255);
    }
    uint32_t thirds = 0;
    for (unsigned i = 0; i < PL_BLOCK_PIXELS; i++) {
        unsigned share = pl_uastc_widen_weight(choice->weights[0][i], mode->weight_bits);
        thirds |= (3 * share + 32) / 64 << 2 * i;
    }
    unsigned fresh = error_of_bc1(pl_encode_bc1(tile), tile);
    return error_of_bc1(pl_pack_bc1((const uint8_t(*)[3])ends, thirds), tile) <= fresh + fresh / 16;
}

void pl_add_uastc_hints(const pl_uastc_choice *choice, uint8_t *block) {
    const pl_uastc_mode *mode = &pl_uastc_modes[choice->mode];
    bool has_all = pl_uastc_has_all_hints(choice->mode);
    pl_tile tile;
    pl_decode_uastc(block, &tile);
    /* The second hint for BC1 says to keep only the weights, which suits where the first does. */
    pl_bit_writer hints = {.count = mode->code_bits};
    pl_put_bits(&hints, serves_as_bc1(choice, &tile) ? pl_low_bits(1U + has_all) : 0, 1U + has_all);
    etc1_hint etc1 = choose_etc1(&tile, has_all);
    pl_put_bits(&hints, etc1.head.is_stacked, 1);
    pl_put_bits(&hints, etc1.head.is_differential, 1);
    pl_put_bits(&hints, etc1.head.tables[0], 3);
    pl_put_bits(&hints, etc1.head.tables[1], 3);
    pl_put_bits(&hints, etc1.bias, has_all ? 5 : 0);
    if (mode->channels != 3) { /* EAC's second byte has its table and multiplier */
        pl_put_bits(&hints, pl_encode_eac(&tile, 3) >> 8 & 255, 8);
    }
    add_bits(&hints, block);
}
