#include "image/blocks/files/storage.h"

enum {
    SIGNED = 1,
    NO_ALPHA = 2
};

typedef struct known_format {
    const char *layout;
    plinth_pixel_format format;
    uint16_t codes[3][2]; /* by pl_api: as data, and as sRGB; 0 if there is none */
    unsigned flags;
} known_format;

static const known_format known_formats[] = {
    {"", PLINTH_PIXELS_BC1, {{71, 72}, {133, 134}, {0x83f1, 0x8c4d}}, 0},
    {"", PLINTH_PIXELS_BC1, {{0}, {131, 132}, {0x83f0, 0x8c4c}}, NO_ALPHA},
    {"", PLINTH_PIXELS_BC2, {{74, 75}, {135, 136}, {0x83f2, 0x8c4e}}, 0},
    {"", PLINTH_PIXELS_BC3, {{77, 78}, {137, 138}, {0x83f3, 0x8c4f}}, 0},
    {"", PLINTH_PIXELS_BC4, {{80}, {139}, {0x8dbb}}, 0},
    {"", PLINTH_PIXELS_BC4_SIGNED, {{81}, {140}, {0x8dbc}}, 0},
    {"", PLINTH_PIXELS_BC5, {{83}, {141}, {0x8dbd}}, 0},
    {"", PLINTH_PIXELS_BC5_SIGNED, {{84}, {142}, {0x8dbe}}, 0},
    {"", PLINTH_PIXELS_BC6H, {{95}, {143}, {0x8e8f}}, 0},
    {"", PLINTH_PIXELS_BC6H_SIGNED, {{96}, {144}, {0x8e8e}}, 0},
    {"", PLINTH_PIXELS_BC7, {{98, 99}, {145, 146}, {0x8e8c, 0x8e8d}}, 0},
    {"", PLINTH_PIXELS_ETC2_RGB, {{0}, {147, 148}, {0x9274, 0x9275}}, 0},
    {"", PLINTH_PIXELS_ETC2_RGB, {{0}, {0}, {0x8d64}}, 0}, /* ETC1 */
    {"", PLINTH_PIXELS_ETC2_RGB_A1, {{0}, {149, 150}, {0x9276, 0x9277}}, 0},
    {"", PLINTH_PIXELS_ETC2_RGBA, {{0}, {151, 152}, {0x9278, 0x9279}}, 0},
    {"", PLINTH_PIXELS_EAC_R11, {{0}, {153}, {0x9270}}, 0},
    {"", PLINTH_PIXELS_EAC_RG11, {{0}, {155}, {0x9272}}, 0},

    {"r8g8b8a8", PLINTH_PIXELS_RGBA8, {{28, 29}, {37, 43}}, 0},
    {"r8g8b8a8", PLINTH_PIXELS_RGBA8, {{0}, {51, 57}}, 0},
    {"r8g8b8a8", PLINTH_PIXELS_RGBA8, {{31}, {38}}, SIGNED},
    {"b8g8r8a8", PLINTH_PIXELS_RGBA8, {{87, 91}, {44, 50}}, 0},
    {"b8g8r8x8", PLINTH_PIXELS_RGBA8, {{88, 93}}, 0},
    {"r8g8b8", PLINTH_PIXELS_RGBA8, {{0}, {23, 29}}, 0},
    {"b8g8r8", PLINTH_PIXELS_RGBA8, {{0}, {30, 36}}, 0},
    {"r8g8", PLINTH_PIXELS_RGBA8, {{49}, {16, 22}}, 0},
    {"r8g8", PLINTH_PIXELS_RGBA8, {{51}, {17}}, SIGNED},
    {"l8", PLINTH_PIXELS_RGBA8, {{61}, {9, 15}}, 0},
    {"l8", PLINTH_PIXELS_RGBA8, {{63}, {10}}, SIGNED},
    {"a8", PLINTH_PIXELS_RGBA8, {{65}}, 0},
    {"b5g6r5", PLINTH_PIXELS_RGBA8, {{85}, {4}}, 0},
    {"r5g6b5", PLINTH_PIXELS_RGBA8, {{0}, {5}}, 0},
    {"a1b5g5r5", PLINTH_PIXELS_RGBA8, {{0}, {6}}, 0},
    {"a1r5g5b5", PLINTH_PIXELS_RGBA8, {{0}, {7}}, 0},
    {"b5g5r5a1", PLINTH_PIXELS_RGBA8, {{86}, {8}}, 0},
    {"b4g4r4a4", PLINTH_PIXELS_RGBA8, {{115}}, 0},
    {"a4b4g4r4", PLINTH_PIXELS_RGBA8, {{191}, {2}}, 0},
    {"a4r4g4b4", PLINTH_PIXELS_RGBA8, {{0}, {3}}, 0},
    {"r10g10b10a2", PLINTH_PIXELS_RGBA8, {{24}, {64}}, 0},
    {"b10g10r10a2", PLINTH_PIXELS_RGBA8, {{0}, {58}}, 0},
    {"l16", PLINTH_PIXELS_RGBA8, {{56}, {70}}, 0},
    {"r16g16", PLINTH_PIXELS_RGBA8, {{35}, {77}}, 0},
    {"r16g16", PLINTH_PIXELS_RGBA8, {{37}, {78}}, SIGNED},
    {"r16g16b16", PLINTH_PIXELS_RGBA8, {{0}, {84}}, 0},
    {"r16g16b16a16", PLINTH_PIXELS_RGBA8, {{11}, {91}}, 0},
    {"r16g16b16a16", PLINTH_PIXELS_RGBA8, {{13}, {92}}, SIGNED},

    {"l16", PLINTH_PIXELS_RGBA16F, {{54}, {76}}, 0},
    {"r16g16", PLINTH_PIXELS_RGBA16F, {{34}, {83}}, 0},
    {"r16g16b16", PLINTH_PIXELS_RGBA16F, {{0}, {90}}, 0},
    {"r16g16b16a16", PLINTH_PIXELS_RGBA16F, {{10}, {97}}, 0},
    {"r11g11b10", PLINTH_PIXELS_RGBA16F, {{26}, {122}}, 0},
    {"l32", PLINTH_PIXELS_RGBA32F, {{41}, {100}}, 0},
    {"r32g32", PLINTH_PIXELS_RGBA32F, {{16}, {103}}, 0},
    {"r32g32b32", PLINTH_PIXELS_RGBA32F, {{6}, {106}}, 0},
    {"r32g32b32a32", PLINTH_PIXELS_RGBA32F, {{2}, {109}}, 0},
};

pl_storage pl_texel_storage(plinth_pixel_format format, const char *layout) {
    pl_storage storage = {.format = format};
    unsigned shift = 0;
    while (*layout) {
        char letter = *layout++;
        unsigned bits = 0;
        while (*layout >= '0' && *layout <= '9') {
            bits = 10 * bits + (unsigned)(*layout++ - '0');
        }
        for (int c = 0; c < 4; c++) {
            if (letter == "rgba"[c] || letter == "llla"[c]) {
                storage.fields[c] = (pl_field){(uint8_t)shift, (uint8_t)bits};
            }
        }
        shift += bits;
    }
    storage.texel_size = (uint8_t)(shift / 8);
    return storage;
}

/* Each API numbers the block sizes in this order. */
static pl_storage find_astc(pl_api api, uint32_t code) {
    static const uint8_t sizes[][2] = {{4, 4},  {5, 4},   {5, 5},   {6, 5},  {6, 6},
                                       {8, 5},  {8, 6},   {8, 8},   {10, 5}, {10, 6},
                                       {10, 8}, {10, 10}, {12, 10}, {12, 12}};
    for (uint32_t i = 0; i < PL_COUNT_OF(sizes); i++) {
        const uint32_t codes[3][2] = {
            {134 + 4 * i, 135 + 4 * i}, {157 + 2 * i, 158 + 2 * i}, {0x93b0 + i, 0x93d0 + i}};
        if (code == codes[api][0] || code == codes[api][1]) {
            return (pl_storage){.format = PLINTH_PIXELS_ASTC,
                                .astc_width = sizes[i][0],
                                .astc_height = sizes[i][1],
                                .srgb = code == codes[api][1]};
        }
    }
    return (pl_storage){0};
}

pl_storage pl_find_storage(pl_api api, uint32_t code) {
    for (size_t i = 0; code != 0 && i < PL_COUNT_OF(known_formats); i++) {
        const known_format *known = &known_formats[i];
        if (code == known->codes[api][0] || code == known->codes[api][1]) {
            pl_storage storage = pl_texel_storage(known->format, known->layout);
            storage.srgb = code == known->codes[api][1];
            storage.is_signed = known->flags & SIGNED;
            storage.opaque = known->flags & NO_ALPHA;
            return storage;
        }
    }
    return find_astc(api, code);
}
