/* ETC2 colours, of which ETC1 is a subset, and EAC channels. Both are big-endian words of 64 bits
 * that list their pixels column by column. */
#include "image/blocks/codes/palettes.h"

typedef struct color {
    int rgb[3];
} color;

static uint64_t load_big_endian(const uint8_t *bytes) {
    uint64_t word = 0;
    for (int i = 0; i < 8; i++) {
        word = word << 8 | bytes[i];
    }
    return word;
}

/* The bits from `high` down to `low`, as the specification's tables number them. */
static unsigned field(uint64_t word, int high, int low) {
    return (unsigned)(word >> low) & ((2U << (high - low)) - 1);
}

static int clamp(int value, int highest) {
    return value < 0 ? 0 : PL_MIN(value, highest);
}

static color color_444(unsigned red, unsigned green, unsigned blue) {
    return (color){{pl_widen(red, 4), pl_widen(green, 4), pl_widen(blue, 4)}};
}

static color color_676(unsigned red, unsigned green, unsigned blue) {
    return (color){{pl_widen(red, 6), pl_widen(green, 7), pl_widen(blue, 6)}};
}

static void brighten(color base, int amount, uint8_t pixel[4]) {
    for (int c = 0; c < 3; c++) {
        pixel[c] = (uint8_t)clamp(base.rgb[c] + amount, 255);
    }
    pixel[3] = 255;
}

/* Sets the pixels whose bits are in `which`. In a block with cut-outs, index 2 is a hole. */
static void paint(uint64_t word, uint8_t palette[4][4], bool cut_out, unsigned which,
                  pl_tile *tile) {
    if (cut_out) {
        memset(palette[2], 0, 4);
    }
    for (int i = 0; i < PL_BLOCK_PIXELS; i++) {
        if (which >> i & 1) {
            unsigned index = field(word, 16 + i, 16 + i) << 1 | field(word, i, i);
            memcpy(tile->pixels[i % 4 * 4 + i / 4], palette[index], 4);
        }
    }
}

/* Two halves, side by side or stacked, each one colour at four brightnesses. */
static void decode_halves(uint64_t word, const color bases[2], bool cut_out, pl_tile *tile) {
    unsigned first_half = field(word, 32, 32) ? 0x3333 : 0x00ff;
    for (int half = 0; half < 2; half++) {
        const uint8_t *step = pl_etc1_steps[field(word, 39 - 3 * half, 37 - 3 * half)];
        uint8_t palette[4][4];
        brighten(bases[half], cut_out ? 0 : step[0], palette[0]);
        brighten(bases[half], step[1], palette[1]);
        brighten(bases[half], -step[0], palette[2]);
        brighten(bases[half], -step[1], palette[3]);
        paint(word, palette, cut_out, half ? ~first_half : first_half, tile);
    }
}

static const int distances[8] = {3, 6, 11, 16, 23, 32, 41, 64};

/* One colour alone, and another at three brightnesses. */
static void decode_t(uint64_t word, bool cut_out, pl_tile *tile) {
    color lone = color_444(field(word, 60, 59) << 2 | field(word, 57, 56), field(word, 55, 52),
                           field(word, 51, 48));
    color spread = color_444(field(word, 47, 44), field(word, 43, 40), field(word, 39, 36));
    int distance = distances[field(word, 35, 34) << 1 | field(word, 32, 32)];
    uint8_t palette[4][4];
    brighten(lone, 0, palette[0]);
    brighten(spread, distance, palette[1]);
    brighten(spread, 0, palette[2]);
    brighten(spread, -distance, palette[3]);
    paint(word, palette, cut_out, 0xffff, tile);
}

/* Two colours at two brightnesses each. Their order holds the distance's lowest bit. */
static void decode_h(uint64_t word, bool cut_out, pl_tile *tile) {
    unsigned packed[2] = {field(word, 62, 56) << 5 | field(word, 52, 51) << 3 | field(word, 49, 47),
                          field(word, 46, 35)};
    int distance =
        distances[field(word, 34, 34) << 2 | field(word, 32, 32) << 1 | (packed[0] >= packed[1])];
    uint8_t palette[4][4];
    for (int i = 0; i < 4; i++) {
        unsigned rgb = packed[i / 2];
        color base = color_444(rgb >> 8, rgb >> 4 & 15, rgb & 15);
        brighten(base, i % 2 ? -distance : distance, palette[i]);
    }
    paint(word, palette, cut_out, 0xffff, tile);
}

/* A gradient through the colours at three corners. */
static void decode_planar(uint64_t word, pl_tile *tile) {
    color origin =
        color_676(field(word, 62, 57), field(word, 56, 56) << 6 | field(word, 54, 49),
                  field(word, 48, 48) << 5 | field(word, 44, 43) << 3 | field(word, 41, 39));
    color right = color_676(field(word, 38, 34) << 1 | field(word, 32, 32), field(word, 31, 25),
                            field(word, 24, 19));
    color below = color_676(field(word, 18, 13), field(word, 12, 6), field(word, 5, 0));
    for (int i = 0; i < PL_BLOCK_PIXELS; i++) {
        for (int c = 0; c < 3; c++) {
            int start = origin.rgb[c];
            int rise = i % 4 * (right.rgb[c] - start) + i / 4 * (below.rgb[c] - start);
            tile->pixels[i][c] = (uint8_t)clamp((4 * start + rise + 2) / 4, 255);
        }
        tile->pixels[i][3] = 255;
    }
}

/* The second colour is given as a difference from the first. ETC1 could not use one that leaves
 * the range, so ETC2 selects a new mode by the channel in which it does. */
static void decode_differential(uint64_t word, bool cut_out, pl_tile *tile) {
    color bases[2];
    for (int c = 0; c < 3; c++) {
        unsigned first = field(word, 63 - 8 * c, 59 - 8 * c);
        unsigned second = first + (field(word, 58 - 8 * c, 56 - 8 * c) ^ 4) - 4;
        if (second > 31) {
            if (c == 0) {
                decode_t(word, cut_out, tile);
            } else if (c == 1) {
                decode_h(word, cut_out, tile);
            } else {
                decode_planar(word, tile);
            }
            return;
        }
        bases[0].rgb[c] = pl_widen(first, 5);
        bases[1].rgb[c] = pl_widen(second, 5);
    }
    decode_halves(word, bases, cut_out, tile);
}

void pl_decode_etc2_rgb(const uint8_t *block, pl_tile *tile) {
    uint64_t word = load_big_endian(block);
    if (field(word, 33, 33)) {
        decode_differential(word, false, tile);
        return;
    }
    color bases[2] = {color_444(field(word, 63, 60), field(word, 55, 52), field(word, 47, 44)),
                      color_444(field(word, 59, 56), field(word, 51, 48), field(word, 43, 40))};
    decode_halves(word, bases, false, tile);
}

void pl_decode_etc2_rgb_a1(const uint8_t *block, pl_tile *tile) {
    uint64_t word = load_big_endian(block);
    decode_differential(word, !field(word, 33, 33), tile);
}

/* Alpha is worked out in 8 bits, and any other channel in 11. */
static void decode_eac(const uint8_t *part, int channel, pl_tile *tile) {
    int base = part[0];
    int scale = part[1] >> 4;
    uint8_t palette[8];
    for (unsigned i = 0; i < 8; i++) {
        int step = pl_eac_step(part[1] & 15, i);
        if (channel == 3) {
            palette[i] = (uint8_t)clamp(base + step * scale, 255);
        } else {
            int wide = clamp(8 * base + 4 + step * PL_MAX(8 * scale, 1), 2047);
            palette[i] = (uint8_t)((wide * 255 + 1023) / 2047);
        }
    }
    uint64_t word = load_big_endian(part);
    for (int i = 0; i < PL_BLOCK_PIXELS; i++) {
        tile->pixels[i % 4 * 4 + i / 4][channel] = palette[field(word, 47 - 3 * i, 45 - 3 * i)];
    }
}

void pl_decode_etc2_rgba(const uint8_t *block, pl_tile *tile) {
    pl_decode_etc2_rgb(block + 8, tile);
    decode_eac(block, 3, tile);
}

void pl_decode_eac_r11(const uint8_t *block, pl_tile *tile) {
    decode_eac(block, 0, tile);
    pl_complete_grey(tile);
}

void pl_decode_eac_rg11(const uint8_t *block, pl_tile *tile) {
    decode_eac(block, 0, tile);
    decode_eac(block + 8, 1, tile);
    pl_complete_normals(tile);
}
