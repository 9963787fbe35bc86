/* Decodes a UASTC block to pixels. The four channels are mixed at once, as the 16-bit lanes of one
 * word. */
#include "image/blocks/basis/uastc.h"
#include "image/blocks/basis/uastc_block.h"

#define EACH_LANE 0x0001000100010001U

/* The lanes hold red, blue, green and alpha, which one shift folds into a pixel's order. */
PL_SPECIALIZED uint64_t lanes_of(unsigned number, const pl_uastc_fields *fields, size_t subset,
                                 unsigned end) {
    return pl_uastc_end(number, fields, subset, end, 0) |
           (uint64_t)pl_uastc_end(number, fields, subset, end, 2) << 16 |
           (uint64_t)pl_uastc_end(number, fields, subset, end, 1) << 32 |
           (uint64_t)pl_uastc_end(number, fields, subset, end, 3) << 48;
}

/* ASTC mixes the ends as 16 bits, which are 257 times their 8, and keeps the top 8. For a sum s of
 * the 8-bit ends, that is (257 * s + 32) >> 14, or (s + ((s + 32) >> 8)) >> 6, which fits a lane.
 */
PL_SPECIALIZED uint32_t mix(uint64_t low, uint64_t high, unsigned weight) {
    uint64_t sum = 64 * low + (high - low) * weight;
    sum += (sum + 32 * EACH_LANE) >> 8 & 255 * EACH_LANE;
    sum = sum >> 6 & 255 * EACH_LANE;
    return (uint32_t)(sum | sum >> 24);
}

PL_SPECIALIZED bool decode_in_mode(unsigned number, const uint8_t *block, pl_tile *tile) {
    const pl_uastc_mode *mode = &pl_uastc_modes[number];
    unsigned bits = mode->weight_bits;
    pl_uastc_fields fields;
    if (!pl_unpack_uastc(number, block, &fields)) {
        return false;
    }
    unsigned weight_count = 1U << bits;
    uint32_t palettes[3][32];
    PL_FLATTENED
    for (size_t s = 0; s < mode->subsets; s++) {
        uint64_t low = lanes_of(number, &fields, s, 0), high = lanes_of(number, &fields, s, 1);
        PL_FLATTENED
        for (unsigned weight = 0; weight < weight_count; weight++) {
            palettes[s][weight] = mix(low, high, pl_uastc_widen_weight(weight, bits));
        }
    }
    uint32_t subsets = mode->subsets > 1 ? pl_uastc_patterns[fields.pattern].subsets : 0;
    uint32_t second_plane = 255U << 8 * fields.second_plane;
    PL_FLATTENED
    for (unsigned i = 0; i < PL_BLOCK_PIXELS; i++) {
        uint32_t pixel = palettes[subsets >> 2 * i & 3][pl_take_bits(&fields.weights, bits)];
        if (mode->planes == 2) {
            pixel ^= (pixel ^ palettes[0][pl_take_bits(&fields.weights, bits)]) & second_plane;
        }
        memcpy(tile->pixels[i], &pixel, sizeof pixel);
    }
    return true;
}

static bool decode_solid(const uint8_t *block, pl_tile *tile) {
    uint32_t color = pl_uastc_solid_color(block);
    for (unsigned i = 0; i < PL_BLOCK_PIXELS; i++) {
        memcpy(tile->pixels[i], &color, sizeof color);
    }
    return true;
}

#define DECODE(number)                                                                             \
    case number: return decode_in_mode(number, block, tile);

bool pl_decode_uastc(const uint8_t *block, pl_tile *tile) {
    switch (pl_uastc_mode_of(block)) {
        PL_UASTC_MODES(DECODE)
    case PL_UASTC_SOLID: return decode_solid(block, tile);
    default: return false;
    }
}
