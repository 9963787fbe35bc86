/* Fits BC1's line to a block: the pixels are ranked along their principal axis, and least squares
 * then gives the ends for those ranks. Whole numbers make the result the same everywhere. */
#include "image/blocks/encoders/encoders.h"

#include <stdlib.h>

static const uint8_t channel_bits[3] = {5, 6, 5};

/* A channel to a row, so that compilers can work on many pixels at once. */
typedef struct planes {
    int16_t values[3][PL_BLOCK_PIXELS];
    int sums[3];
} planes;

uint64_t pl_pack_bc1(const uint8_t ends[2][3], uint32_t thirds) {
    uint32_t first = (uint32_t)(ends[0][0] << 11 | ends[0][1] << 5 | ends[0][2]);
    uint32_t second = (uint32_t)(ends[1][0] << 11 | ends[1][1] << 5 | ends[1][2]);
    /* The greater end must come first, or the block would have three colours and a hole. */
    thirds = first == second ? 0 : first < second ? ~thirds : thirds;
    /* Thirds 0, 1, 2 and 3 have the indices 0, 2, 3 and 1. */
    uint32_t indices = (thirds >> 1 & 0x55555555) | ((thirds ^ thirds << 1) & 0xaaaaaaaa);
    return (uint64_t)indices << 32 | PL_MIN(first, second) << 16 | PL_MAX(first, second);
}

static uint8_t narrow(int value, unsigned bits) {
    return (uint8_t)((pl_clamp_byte(value) * ((1 << bits) - 1) + 127) / 255);
}

/* A third of the way between two ends is three times as fine as an end alone. */
static uint64_t encode_mean(const planes *block) {
    uint8_t ends[2][3] = {{0}};
    for (unsigned c = 0; c < 3; c++) {
        unsigned bits = channel_bits[c];
        int mean = (block->sums[c] + 8) / 16;
        int nearest = narrow(mean, bits);
        int least_error = 256;
        for (int first = PL_MAX(nearest - 1, 0); first <= nearest + 1 && first < 1 << bits;
             first++) {
            int wide = pl_widen((unsigned)first, bits);
            uint8_t second = narrow(3 * mean - 2 * wide, bits);
            int error = abs(pl_bc1_mix(wide, pl_widen(second, bits), 1) - mean);
            if (error < least_error) {
                least_error = error;
                ends[0][c] = (uint8_t)first;
                ends[1][c] = second;
            }
        }
    }
    return pl_pack_bc1((const uint8_t(*)[3])ends, 0x55555555);
}

static int dot(const int16_t *a, const int16_t *b) {
    int sum = 0;
    for (unsigned i = 0; i < PL_BLOCK_PIXELS; i++) {
        sum += a[i] * b[i];
    }
    return sum;
}

/* One step of power iteration, from the channel that varies most. False if none varies. */
static bool find_axis(const planes *block, int16_t axis[3]) {
    int64_t covariance[3][3];
    unsigned widest = 0;
    for (unsigned a = 0; a < 3; a++) {
        for (unsigned b = 0; b <= a; b++) {
            covariance[a][b] = covariance[b][a] =
                16 * dot(block->values[a], block->values[b]) - block->sums[a] * block->sums[b];
        }
        widest = covariance[a][a] > covariance[widest][widest] ? a : widest;
    }
    if (covariance[widest][widest] == 0) {
        return false;
    }
    const int64_t *start = covariance[widest];
    float turned[3];
    float longest = 0;
    for (unsigned a = 0; a < 3; a++) {
        turned[a] = (float)(covariance[a][0] * start[0] + covariance[a][1] * start[1] +
                            covariance[a][2] * start[2]);
        longest = PL_MAX(longest, fabsf(turned[a]));
    }
    float scale = 256 / longest;
    for (unsigned a = 0; a < 3; a++) {
        axis[a] = (int16_t)(turned[a] * scale);
    }
    return true;
}

static void project(const planes *block, const int16_t axis[3], int places[PL_BLOCK_PIXELS]) {
    for (unsigned i = 0; i < PL_BLOCK_PIXELS; i++) {
        places[i] = block->values[0][i] * axis[0] + block->values[1][i] * axis[1] +
                    block->values[2][i] * axis[2];
    }
}

/* Rounds each place to a third of the way from `start` to `end`. */
static void rank(const int places[PL_BLOCK_PIXELS], int start, int end,
                 int16_t thirds[PL_BLOCK_PIXELS]) {
    int sixth = (5 * start + end) / 6, half = (start + end) / 2, last = (start + 5 * end) / 6;
    for (unsigned i = 0; i < PL_BLOCK_PIXELS; i++) {
        thirds[i] = (int16_t)((places[i] > sixth) + (places[i] > half) + (places[i] > last));
    }
}

/* False if the pixels are so alike that both ends are the same. */
static bool fit_ends(const planes *block, const int16_t thirds[PL_BLOCK_PIXELS],
                     uint8_t ends[2][3]) {
    int sum = 0;
    for (unsigned i = 0; i < PL_BLOCK_PIXELS; i++) {
        sum += thirds[i];
    }
    int spread = 16 * dot(thirds, thirds) - sum * sum;
    float inverse = spread > 0 ? 1 / (float)spread : 0;
    for (unsigned c = 0; c < 3; c++) {
        float slope = (float)(16 * dot(thirds, block->values[c]) - sum * block->sums[c]) * inverse;
        float start = ((float)block->sums[c] - slope * (float)sum) / 16 + 0.5F;
        ends[0][c] = narrow((int)start, channel_bits[c]);
        ends[1][c] = narrow((int)(start + 3 * slope), channel_bits[c]);
    }
    return memcmp(ends[0], ends[1], sizeof ends[0]) != 0;
}

uint64_t pl_encode_bc1(const pl_tile *tile) {
    planes block = {.sums = {0}};
    for (unsigned c = 0; c < 3; c++) {
        for (unsigned i = 0; i < PL_BLOCK_PIXELS; i++) {
            block.values[c][i] = tile->pixels[i][c];
            block.sums[c] += tile->pixels[i][c];
        }
    }
    int16_t axis[3], thirds[PL_BLOCK_PIXELS];
    int places[PL_BLOCK_PIXELS];
    uint8_t ends[2][3];
    if (!find_axis(&block, axis)) {
        return encode_mean(&block);
    }
    project(&block, axis, places);
    int start = places[0], end = places[0];
    for (unsigned i = 0; i < PL_BLOCK_PIXELS; i++) {
        start = PL_MIN(start, places[i]);
        end = PL_MAX(end, places[i]);
    }
    rank(places, start, end, thirds);
    if (!fit_ends(&block, thirds, ends)) {
        return encode_mean(&block);
    }
    /* Rounding has moved the ends, so the pixels are ranked again. */
    start = end = 0;
    for (unsigned c = 0; c < 3; c++) {
        int first = pl_widen(ends[0][c], channel_bits[c]);
        int second = pl_widen(ends[1][c], channel_bits[c]);
        axis[c] = (int16_t)(second - first);
        start += first * axis[c];
        end += second * axis[c];
    }
    project(&block, axis, places);
    rank(places, start, end, thirds);
    uint32_t packed = 0;
    PL_FLATTENED
    for (unsigned i = 0; i < PL_BLOCK_PIXELS; i++) {
        packed |= (uint32_t)thirds[i] << 2 * i;
    }
    return pl_pack_bc1((const uint8_t(*)[3])ends, packed);
}
