/* TIFF files that libtiff writes, in every layout, and what damage gives. */
#include "support/image_bytes.h"

static image_bytes file;

#ifdef PL_HAS_TIFF

#include "base/math/half.h"

#include <stdio.h>
#include <stdlib.h>
#include <tiffio.h>

enum {
    WIDTH = 19,
    HEIGHT = 21,
    BLOCK = 16
};

typedef struct tiff_kind {
    uint16_t photometric, bits, colors;
    uint16_t extra_count, extras[2];
    uint16_t orientation, compression;
    bool has_floats, is_planar, is_tiled, is_flat;
    const char *mode;
} tiff_kind;

/* From 0 to 255, and never 0 for the alpha of the first pixel. */
static unsigned level_of(const tiff_kind *kind, unsigned x, unsigned y, unsigned sample) {
    unsigned level = ((kind->is_flat ? 0 : x * 7 + y * 31) + sample * 53 + 90) % 256;
    unsigned highest = kind->bits < 8 ? (1U << kind->bits) - 1 : 255;
    return level % (highest + 1) * 255 / highest;
}

static void put_sample(const tiff_kind *kind, uint8_t *row, size_t place, unsigned level) {
    size_t size = kind->bits / 8U;
    double wide = level / 64.0;
    uint64_t value = level * ((UINT64_C(1) << kind->bits % 64) - 1) / 255;
    if (kind->has_floats) {
        uint32_t bits = pl_bits_of_float((float)wide);
        memcpy(&value, &wide, sizeof wide);
        value = size == 2   ? pl_half_from_float((float)wide)
                : size == 3 ? (level ? (bits >> 7) - (64U << 16) : 0)
                : size == 4 ? bits
                            : value;
    }
    if (kind->bits % 8 == 0) {
        memcpy(row + place * size, &value, size);
    }
    for (size_t bit = 0; kind->bits % 8 != 0 && bit < kind->bits; bit++) {
        size_t at = place * kind->bits + bit;
        row[at / 8] |= (uint8_t)((value >> (kind->bits - 1 - bit) & 1) << (7 - at % 8));
    }
}

static void write_block(TIFF *tiff, const tiff_kind *kind, unsigned left, unsigned top,
                        uint16_t plane) {
    uint8_t bytes[BLOCK * WIDTH * 6 * 8] = {0};
    unsigned width = kind->is_tiled ? BLOCK : WIDTH;
    unsigned height = kind->is_tiled ? BLOCK : PL_MIN(BLOCK, HEIGHT - top);
    unsigned per_pixel = kind->is_planar ? 1 : kind->colors + kind->extra_count;
    size_t row_size = (width * per_pixel * kind->bits + 7) / 8;
    for (unsigned y = 0; y < height; y++) {
        for (unsigned i = 0; i < width * per_pixel; i++) {
            put_sample(kind, bytes + y * row_size, i,
                       level_of(kind, left + i / per_pixel, top + y, plane + i % per_pixel));
        }
    }
    tmsize_t size = (tmsize_t)(row_size * height);
    assert_true((kind->is_tiled ? TIFFWriteTile(tiff, bytes, left, top, 0, plane)
                                : TIFFWriteEncodedStrip(tiff, TIFFComputeStrip(tiff, top, plane),
                                                        bytes, size)) > 0);
}

static void set_tags(TIFF *tiff, const tiff_kind *kind) {
    const uint32_t tags[][2] = {
        {TIFFTAG_IMAGEWIDTH, WIDTH},
        {TIFFTAG_IMAGELENGTH, HEIGHT},
        {TIFFTAG_BITSPERSAMPLE, kind->bits},
        {TIFFTAG_SAMPLESPERPIXEL, (uint32_t)kind->colors + kind->extra_count},
        {TIFFTAG_SAMPLEFORMAT, kind->has_floats ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT},
        {TIFFTAG_PHOTOMETRIC, kind->photometric},
        {TIFFTAG_PLANARCONFIG, kind->is_planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG},
        {TIFFTAG_ORIENTATION, PL_MAX(kind->orientation, 1)},
        {TIFFTAG_COMPRESSION, PL_MAX(kind->compression, COMPRESSION_NONE)},
        {kind->is_tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, BLOCK},
        {kind->is_tiled ? TIFFTAG_TILEWIDTH : TIFFTAG_ROWSPERSTRIP, BLOCK}};
    for (size_t i = 0; i < COUNT_OF(tags); i++) {
        assert_true(TIFFSetField(tiff, tags[i][0], tags[i][1]));
    }
    TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, kind->extra_count, kind->extras);
    uint16_t rising[256], falling[256];
    for (unsigned i = 0; kind->photometric == PHOTOMETRIC_PALETTE && i < 1U << kind->bits; i++) {
        rising[i] = (uint16_t)(i * 65535 / ((1U << kind->bits) - 1));
        falling[i] = (uint16_t)(65535 - rising[i]);
    }
    if (kind->photometric == PHOTOMETRIC_PALETTE) {
        TIFFSetField(tiff, TIFFTAG_COLORMAP, rising, falling, falling);
    } else if (kind->compression == COMPRESSION_JPEG) {
        TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    } else if (kind->photometric == PHOTOMETRIC_YCBCR) {
        TIFFSetField(tiff, TIFFTAG_YCBCRSUBSAMPLING, 1, 1);
    }
}

static void make_tiff(test_folder *folder, const tiff_kind *kind) {
    const char *path = folder_path(folder, "a.tif");
    TIFF *tiff = TIFFOpen(path, kind->mode ? kind->mode : "w");
    set_tags(tiff, kind);
    uint16_t plane_count = (uint16_t)(kind->is_planar ? kind->colors + kind->extra_count : 1);
    for (uint16_t plane = 0; plane < plane_count; plane++) {
        for (unsigned top = 0; top < HEIGHT; top += BLOCK) {
            for (unsigned left = 0; left < (kind->is_tiled ? WIDTH : 1); left += BLOCK) {
                write_block(tiff, kind, left, top, plane);
            }
        }
    }
    TIFFClose(tiff);
    FILE *stream = fopen(path, "rb");
    file.size = fread(file.at, 1, sizeof file.at, stream);
    fclose(stream);
}

static unsigned wanted_level(const tiff_kind *kind, unsigned x, unsigned y, unsigned channel) {
    bool second_is_alpha = kind->extra_count == 2 && !kind->extras[0] && kind->extras[1];
    if (channel == 3) {
        return kind->extra_count ? level_of(kind, x, y, kind->colors + second_is_alpha) : 255;
    }
    unsigned level = level_of(kind, x, y, kind->colors == 1 ? 0 : channel);
    switch (kind->photometric) {
    case PHOTOMETRIC_MINISWHITE: return 255 - level;
    case PHOTOMETRIC_PALETTE: return channel == 0 ? level : 255 - level;
    case PHOTOMETRIC_SEPARATED:
        return ((255 - level) * (255 - level_of(kind, x, y, 3)) + 127) / 255;
    default: return level;
    }
}

static void check_pixel(const plinth_image *image, const tiff_kind *kind, unsigned x, unsigned y) {
    const unsigned left = WIDTH - 1 - x, up = HEIGHT - 1 - y;
    const unsigned places[9][2] = {{x, y}, {x, y},  {left, y},  {left, up}, {x, up},
                                   {y, x}, {up, x}, {up, left}, {y, left}};
    const unsigned *at = places[kind->orientation];
    for (unsigned channel = 0; channel < 4; channel++) {
        unsigned wanted = wanted_level(kind, x, y, channel);
        if (kind->has_floats) {
            float value = (float)wanted / 64;
            assert_true(float_pixel_at(image, at[0], at[1], channel) ==
                        (channel == 3 ? PL_MIN(value, 1) : value));
        } else {
            assert_int_equal(pixel_at(image, 0, at[0], at[1]) >> (24 - 8 * channel) & 255, wanted);
        }
    }
}

static void reads_every_layout_of_every_model(void **state) {
    static const tiff_kind models[] = {{PHOTOMETRIC_RGB, 8, 3, .has_floats = false},
                                       {PHOTOMETRIC_RGB, 16, 3, .has_floats = false},
                                       {PHOTOMETRIC_RGB, 12, 3, .has_floats = false},
                                       {PHOTOMETRIC_MINISBLACK, 32, 1, .has_floats = false},
                                       {PHOTOMETRIC_MINISBLACK, 4, 1, .has_floats = false},
                                       {PHOTOMETRIC_MINISWHITE, 1, 1, .has_floats = false},
                                       {PHOTOMETRIC_PALETTE, 8, 1, .has_floats = false},
                                       {PHOTOMETRIC_PALETTE, 2, 1, .has_floats = false},
                                       {PHOTOMETRIC_SEPARATED, 8, 4, .has_floats = false},
                                       {PHOTOMETRIC_SEPARATED, 16, 4, .has_floats = false},
                                       {PHOTOMETRIC_RGB, 16, 3, .has_floats = true},
                                       {PHOTOMETRIC_RGB, 24, 3, .has_floats = true},
                                       {PHOTOMETRIC_RGB, 32, 3, .has_floats = true},
                                       {PHOTOMETRIC_MINISBLACK, 64, 1, .has_floats = true}};
    static const uint16_t schemes[] = {COMPRESSION_NONE, COMPRESSION_LZW, COMPRESSION_PACKBITS,
                                       COMPRESSION_ADOBE_DEFLATE};
    static const char *const modes[] = {"wl", "wb", "wl8", "wb8"};
    uint64_t seed = 1;
    for (size_t i = 0; i < 12 * COUNT_OF(models); i++) {
        tiff_kind kind = models[i % COUNT_OF(models)];
        kind.extra_count = (uint16_t)random_below(&seed, 3);
        kind.extras[random_below(&seed, 2)] = random_below(&seed, 2) ? EXTRASAMPLE_UNASSALPHA : 0;
        kind.orientation = (uint16_t)(1 + random_below(&seed, 8));
        kind.compression = schemes[random_below(&seed, 4)];
        kind.is_planar = random_below(&seed, 2);
        kind.is_tiled = random_below(&seed, 2);
        kind.mode = modes[random_below(&seed, 4)];
        make_tiff(*state, &kind);
        const plinth_image *image = load_image_bytes(&file, NULL);
        assert_string_equal(image->encoding, "tiff");
        assert_int_equal(image->block_size, !kind.has_floats ? 4 : kind.bits == 16 ? 8 : 16);
        for (unsigned at = 0; at < WIDTH * HEIGHT; at++) {
            check_pixel(image, &kind, at % WIDTH, at / WIDTH);
        }
        plinth_image_free(image);
    }
}

static void assert_flat(test_folder *folder, tiff_kind kind, uint32_t wanted, int tolerance) {
    kind.is_flat = true;
    make_tiff(folder, &kind);
    const plinth_image *image = load_image_bytes(&file, NULL);
    for (int shift = 0; shift < 32; shift += 8) {
        int got = (int)(pixel_at(image, 0, WIDTH - 1, HEIGHT - 1) >> shift & 255);
        assert_in_range(abs(got - (int)(wanted >> shift & 255)), 0, tolerance);
    }
    plinth_image_free(image);
}

/* The samples are 90, 143, 196 and 249. */
static void converts_colors_and_alpha(void **state) {
    assert_flat(*state, (tiff_kind){PHOTOMETRIC_YCBCR, 8, 3, .compression = COMPRESSION_JPEG},
                0x5A8FC4FF, 2);
    assert_flat(*state, (tiff_kind){PHOTOMETRIC_YCBCR, 8, 3, .is_tiled = true}, 0xB92475FF, 1);
    assert_flat(*state,
                (tiff_kind){PHOTOMETRIC_MINISBLACK, 8, 1, 1, .extras = {EXTRASAMPLE_ASSOCALPHA}},
                0xA0A0A08F, 0);
}

static void fail_on_message(const char *module, const char *format, va_list values) {
    (void)module, (void)values;
    fail_msg("a global handler got '%s'", format);
}

static void damage_reaches_no_global_handler(void **state) {
    make_tiff(*state, &(tiff_kind){PHOTOMETRIC_RGB, 8, 3, .compression = COMPRESSION_LZW});
    TIFFErrorHandler errors = TIFFSetErrorHandler(fail_on_message);
    TIFFErrorHandler warnings = TIFFSetWarningHandler(fail_on_message);
    assert_image_refused(&file, &(plinth_options){.pixel_limit = 398}, PLINTH_ERROR_LIMIT, "19x21");
    for (size_t at = 4; at < file.size; at++) {
        file.at[at] ^= 0x51;
        plinth_image_free(plinth_load_image_memory(file.at, file.size,
                                                   &(plinth_options){.pixel_limit = 9999}, NULL));
        file.at[at] ^= 0x51;
    }
    memset(file.at + 20, 0xFF, 100);
    assert_image_refused(&file, NULL, PLINTH_ERROR_DATA, "damaged");
    file.size /= 2;
    assert_image_refused(&file, NULL, PLINTH_ERROR_DATA, "cut short");
    assert_true(TIFFSetErrorHandler(errors) == fail_on_message);
    assert_true(TIFFSetWarningHandler(warnings) == fail_on_message);
}

static void names_what_it_can_not_read(void **state) {
    make_tiff(*state, &(tiff_kind){PHOTOMETRIC_RGB, 8, 3, .compression = COMPRESSION_PIXARLOG});
    assert_image_refused(&file, NULL, PLINTH_ERROR_FORMAT, "PixarLog");
    make_tiff(*state, &(tiff_kind){PHOTOMETRIC_SEPARATED, 32, 4, .has_floats = true});
    assert_image_refused(&file, NULL, PLINTH_ERROR_FORMAT, "save it as RGB");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(reads_every_layout_of_every_model),
        FOLDER_TEST(converts_colors_and_alpha),
        FOLDER_TEST(damage_reaches_no_global_handler),
        FOLDER_TEST(names_what_it_can_not_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#else

static void names_the_missing_library(void **state) {
    (void)state;
    ADD_LITERAL(&file, "MM\0*\0\0\0\x08");
    assert_image_refused(&file, NULL, PLINTH_ERROR_FORMAT, "without libtiff");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(names_the_missing_library)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#endif
