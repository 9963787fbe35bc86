/* Each type of plain picture: its pixels, which way up they land, and what damage gives. */
#include "support/pictures.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef PL_HAS_TURBOJPEG
#include <turbojpeg.h>
#endif
#ifdef PL_HAS_WEBP
#include <webp/encode.h>
#endif

#define RED 0xFF0000FFU
#define GREEN 0x00FF00FFU
#define BLUE 0x0000FFFFU
#define WHITE 0xFFFFFFFFU

static const plinth_image *load(const char *path, const plinth_options *options) {
    plinth_error error;
    const plinth_image *image = plinth_load_image(path, options, &error);
    if (!image) {
        fail_msg("%s", error.message);
    }
    return image;
}

static void assert_refused(const char *path, const plinth_options *options, plinth_status status,
                           const char *words) {
    plinth_error error;
    assert_null(plinth_load_image(path, options, &error));
    assert_int_equal(error.status, status);
    assert_non_null(strstr(error.cause, words));
}

/* The corners are in reading order. The file must also be refused when it lacks its end. */
static void check_corners(test_folder *folder, const void *bytes, size_t size, const char *encoding,
                          const uint32_t corners[4], int tolerance) {
    const plinth_image *image = load(folder_write_bytes(folder, "any.dat", bytes, size), NULL);
    assert_string_equal(image->encoding, encoding);
    for (size_t i = 0; i < 4; i++) {
        uint32_t got = pixel_at(image, 0, i % 2 * (image->width - 1), i / 2 * (image->height - 1));
        for (int shift = 0; shift < 32; shift += 8) {
            int difference = (int)(got >> shift & 255) - (int)(corners[i] >> shift & 255);
            assert_in_range(abs(difference), 0, tolerance);
        }
    }
    plinth_image_free(image);
    const char *cut = folder_write_bytes(folder, "cut.dat", bytes, size - (size < 99 ? 3 : 20));
    assert_refused(cut, NULL, PLINTH_ERROR_DATA, "");
}

/* ---- PNG ----------------------------------------------------------------------------------- */

static uint32_t expected_png_pixel(const png_picture *png, size_t index) {
    size_t channels = png_channel_count(png->color_type);
    const uint16_t *samples = png->samples + index * channels;
    if (png->palette) {
        const uint8_t *color = png->palette + (size_t)samples[0] * 3;
        uint32_t alpha = samples[0] < png->transparency_size ? png->transparency[samples[0]] : 255;
        return (uint32_t)color[0] << 24 | (uint32_t)color[1] << 16 | (uint32_t)color[2] << 8 |
               alpha;
    }
    uint32_t bytes[4] = {0};
    for (size_t i = 0; i < channels; i++) {
        bytes[i] =
            png->depth == 16 ? samples[i] / 256U : samples[i] * 255U / ((1U << png->depth) - 1);
    }
    bool is_key = png->transparency && memcmp(samples, png->samples, channels * 2) == 0;
    uint32_t alpha = channels % 2 == 0 ? bytes[channels - 1] : is_key ? 0 : 255;
    return alpha | (channels < 3 ? bytes[0] * 0x01010100U
                                 : bytes[0] << 24 | bytes[1] << 16 | bytes[2] << 8);
}

static void check_random_png(test_folder *folder, uint64_t *seed, uint8_t color_type,
                             uint8_t depth) {
    uint16_t samples[19 * 19 * 4];
    uint8_t palette[256 * 3];
    uint8_t transparency[6];
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        samples[i] = (uint16_t)random_below(seed, 1U << depth);
        palette[i % sizeof palette] = (uint8_t)random_bits(seed);
    }
    for (size_t i = 0; i < sizeof transparency; i++) {
        transparency[i] = (uint8_t)(samples[i / 2] >> (i % 2 ? 0 : 8));
    }
    png_picture png = {.color_type = color_type, .depth = depth, .samples = samples};
    png.width = 1 + random_below(seed, 19);
    png.height = 1 + random_below(seed, 19);
    png.interlaced = random_below(seed, 3) == 0;
    png.palette = color_type == 3 ? palette : NULL;
    png.palette_size = (size_t)3 << depth;
    if (color_type < 4 && random_below(seed, 3) == 0) {
        png.transparency = transparency;
        png.transparency_size = 2 * png_channel_count(color_type);
    }
    const char *path = write_png(folder, "a.png", &png);
    for (plinth_simd simd = PLINTH_SIMD_BEST; simd <= PLINTH_SIMD_NONE; simd++) {
        const plinth_image *image = load(path, &(plinth_options){.simd = simd});
        assert_int_equal(image->width, png.width);
        assert_int_equal(image->height, png.height);
        for (size_t i = 0; i < (size_t)png.width * png.height; i++) {
            assert_int_equal(pixel_at(image, 0, i % png.width, i / png.width),
                             expected_png_pixel(&png, i));
        }
        plinth_image_free(image);
    }
}

static void reads_every_kind_of_png(void **state) {
    need_feature("png");
    static const uint8_t kinds[][2] = {{0, 1}, {0, 2},  {0, 4},  {0, 8}, {0, 16},
                                       {2, 8}, {2, 16}, {3, 1},  {3, 2}, {3, 4},
                                       {3, 8}, {4, 8},  {4, 16}, {6, 8}, {6, 16}};
    uint64_t seed = 1;
    for (size_t i = 0; i < 20 * COUNT_OF(kinds); i++) {
        check_random_png(*state, &seed, kinds[i / 20][0], kinds[i / 20][1]);
    }
}

static size_t read_back(const char *path, uint8_t *bytes, size_t capacity) {
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    size_t size = fread(bytes, 1, capacity, file);
    fclose(file);
    return size;
}

static void refuses_a_cut_or_oversized_png(void **state) {
    need_feature("png");
    const uint32_t corners[] = {RED, GREEN, BLUE, WHITE};
    const char *path = write_rgba_png(*state, "a.png", 2, 2, corners);
    uint8_t bytes[256];
    size_t size = read_back(path, bytes, sizeof bytes);
    assert_refused(folder_write_bytes(*state, "b.png", bytes, size - 30), NULL, PLINTH_ERROR_DATA,
                   "cut short");
    plinth_image_free(load(path, &(plinth_options){.pixel_limit = 4}));
    assert_refused(path, &(plinth_options){.pixel_limit = 3}, PLINTH_ERROR_LIMIT, "pixel_limit");
}

/* ---- JPEG and WebP ------------------------------------------------------------------------- */

#if defined(PL_HAS_TURBOJPEG) || defined(PL_HAS_WEBP)
enum {
    SIDE = 48
};

static const uint8_t *quarters(const uint32_t corners[4]) {
    static uint8_t pixels[SIDE * SIDE * 4];
    for (size_t i = 0; i < sizeof pixels; i++) {
        size_t quarter = i / 4 % SIDE / (SIDE / 2) + i / 4 / SIDE / (SIDE / 2) * 2;
        pixels[i] = (uint8_t)(corners[quarter] >> (24 - i % 4 * 8));
    }
    return pixels;
}
#endif

static void reads_every_kind_of_jpeg(void **state) {
#ifdef PL_HAS_TURBOJPEG
    static const struct {
        int format, subsampling, flags;
        uint32_t given[4], wanted[4];
    } cases[] = {
        {TJPF_RGBA, TJSAMP_444, 0, {RED, GREEN, BLUE, WHITE}, {RED, GREEN, BLUE, WHITE}},
        {TJPF_RGBA,
         TJSAMP_420,
         TJFLAG_PROGRESSIVE,
         {RED, GREEN, BLUE, WHITE},
         {RED, GREEN, BLUE, WHITE}},
        {TJPF_RGBA,
         TJSAMP_GRAY,
         0,
         {RED, GREEN, BLUE, WHITE},
         {0x4C4C4CFF, 0x969696FF, 0x1D1D1DFF, WHITE}},
        {TJPF_CMYK,
         TJSAMP_444,
         0,
         {RED, 0x00FF0080, 0xFFFFFF00, WHITE},
         {RED, 0x008000FF, 0xFF, WHITE}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        unsigned char *bytes = NULL;
        unsigned long size = 0;
        tjhandle encoder = tjInitCompress();
        assert_int_equal(tjCompress2(encoder, quarters(cases[i].given), SIDE, 0, SIDE,
                                     cases[i].format, &bytes, &size, cases[i].subsampling, 98,
                                     cases[i].flags),
                         0);
        check_corners(*state, bytes, size, "jpeg", cases[i].wanted, 4);
        check_corners(*state, bytes, size - 2, "jpeg", cases[i].wanted, 4); /* no end marker */
        /* Stray bytes before a marker lose no pixels. */
        uint8_t padded[8192] = {0};
        size_t first_end = 4 + (size_t)bytes[5];
        memcpy(padded, bytes, first_end);
        memcpy(padded + first_end + 3, bytes + first_end, size - first_end);
        const plinth_image *image = load(folder_write_bytes(*state, "b", padded, size + 3), NULL);
        assert_in_range(pixel_at(image, 0, 0, 0) >> 24, (cases[i].wanted[0] >> 24) - 4,
                        (cases[i].wanted[0] >> 24) + 4);
        plinth_image_free(image);
        tjFree(bytes);
        tjDestroy(encoder);
    }
#else
    (void)state;
    need_feature("libjpeg-turbo");
#endif
}

static void reads_webp(void **state) {
#ifdef PL_HAS_WEBP
    const uint32_t corners[] = {RED, GREEN, BLUE, 0xFFFFFF80};
    uint8_t *bytes = NULL;
    size_t size = WebPEncodeLosslessRGBA(quarters(corners), SIDE, SIDE, SIDE * 4, &bytes);
    check_corners(*state, bytes, size, "webp", corners, 0);
    WebPFree(bytes);
    size = WebPEncodeRGBA(quarters(corners), SIDE, SIDE, SIDE * 4, 100, &bytes);
    check_corners(*state, bytes, size, "webp", corners, 8);
    WebPFree(bytes);
#else
    assert_refused(folder_write(*state, "a", "RIFF....WEBP"), NULL, PLINTH_ERROR_FORMAT, "libwebp");
#endif
}

/* ---- BMP and TGA --------------------------------------------------------------------------- */

static void reads_bmp_either_way_up(void **state) {
    need_feature("bmp");
    uint8_t bytes[70] = {
        'B', 'M', 70, [10] = 54, [14] = 40, [18] = 2, [22] = 2, [26] = 1, [28] = 24};
    static const uint8_t rows[] = {0, 0, 255, 0, 255, 0, 0, 0, 255, 0, 0, 255, 255, 255, 0, 0};
    memcpy(bytes + 54, rows, sizeof rows);
    check_corners(*state, bytes, sizeof bytes, "bmp", (uint32_t[]){BLUE, WHITE, RED, GREEN}, 0);
    memcpy(bytes + 22, &(int32_t){-2}, 4);
    check_corners(*state, bytes, sizeof bytes, "bmp", (uint32_t[]){RED, GREEN, BLUE, WHITE}, 0);
}

static void reads_run_length_bmp(void **state) {
    uint8_t bytes[86] = {'B', 'M', [10] = 70, [14] = 40, [18] = 3, [22] = 2, [26] = 1};
    static const uint8_t palette[] = {255, 255, 255, 0, 0, 0, 255, 0, 0, 255, 0, 0, 255, 0, 0, 0};
    /* Three pixels spelled out and the row's end; then a skip, and a run that is too long. */
    static const uint8_t codes[2][14] = {{0, 3, 1, 0, 2, 0, 0, 0, 0, 2, 1, 0, 3, 3},
                                         {0, 3, 0x10, 0x20, 0, 0, 0, 2, 1, 0, 3, 0x13}};
    memcpy(bytes + 54, palette, sizeof palette);
    for (size_t i = 0; i < 2; i++) {
        bytes[28] = (uint8_t)(8 >> i);
        bytes[30] = (uint8_t)(1 + i);
        memcpy(bytes + 70, codes[i], sizeof codes[i]);
        check_corners(*state, bytes, 84 - 2 * i, "bmp", (uint32_t[]){WHITE, BLUE, RED, GREEN}, 0);
    }
    memcpy(bytes + 22, &(int32_t){-2}, 4);
    check_corners(*state, bytes, 82, "bmp", (uint32_t[]){RED, GREEN, WHITE, BLUE}, 0);
}

static void reads_tga_from_any_corner(void **state) {
    /* Its alpha is all zero, which stands for none. */
    uint8_t bytes[34] = {[2] = 2,    [12] = 2,   [14] = 2,   [16] = 32, [20] = 255,
                         [23] = 255, [26] = 255, [30] = 255, 255,       255};
    static const uint32_t corners[4][4] = {{BLUE, WHITE, RED, GREEN},
                                           {WHITE, BLUE, GREEN, RED},
                                           {RED, GREEN, BLUE, WHITE},
                                           {GREEN, RED, WHITE, BLUE}};
    for (size_t origin = 0; origin < 4; origin++) {
        bytes[17] = (uint8_t)(origin << 4);
        check_corners(*state, bytes, sizeof bytes, "tga", corners[origin], 0);
    }
    static const uint8_t runs[] = {[2] = 10, [12] = 2, [14] = 2, [16] = 32, 8, 0x81, 0, 0,
                                   255,      255,      0x81,     255,       0, 0,    64};
    check_corners(*state, runs, sizeof runs, "tga", (uint32_t[]){0xFF40, 0xFF40, RED, RED}, 0);
}

static void reads_tga_palettes_and_sixteen_bits(void **state) {
    /* An id of one byte, and then entries 16 to 18 of a palette with alpha. */
    static const uint8_t indexed[] = {1,   1,   1,    16, 0,  3,  0,   32,  [12] = 2, 0,   2,
                                      0,   8,   0x20, 9,  0,  0,  255, 255, 0,        255, 0,
                                      255, 255, 0,    0,  64, 16, 17,  18,  99};
    check_corners(*state, indexed, sizeof indexed, "tga", (uint32_t[]){RED, GREEN, 0xFF40, RED}, 0);
    uint8_t words[] = {[2] = 2, [12] = 2, [14] = 2, [16] = 16, 0x21, 0x00, 0xFC,
                       0xE0,    0x03,     0x1F,     0x80,      0xFF, 0xFF};
    check_corners(*state, words, sizeof words, "tga", (uint32_t[]){RED, 0x00FF0000, BLUE, WHITE},
                  0);
    words[17] = 0x20; /* no bit is alpha */
    check_corners(*state, words, sizeof words, "tga", (uint32_t[]){RED, GREEN, BLUE, WHITE}, 0);
    words[2] = 3; /* grey and alpha */
    check_corners(*state, words, sizeof words, "tga",
                  (uint32_t[]){0xFC, 0xE0E0E003, 0x1F1F1F80, WHITE}, 0);
}

static void a_tga_says_what_its_alpha_means(void **state) {
    static const uint32_t by_kind[] = {0x330000FF, 0x330000FF, 0x330000FF, 0x33000033, 0xFF000033};
    uint8_t bytes[22 + 495 + 26] = {[2] = 2, [12] = 1,  [14] = 1,  [16] = 32,      8, 0, 0, 0x33,
                                    0x33,    495 % 256, 495 / 256, [22 + 495] = 22};
    memcpy(bytes + sizeof bytes - 18, "TRUEVISION-XFILE.", 18);
    for (size_t kind = 0; kind < COUNT_OF(by_kind); kind++) {
        bytes[22 + 494] = (uint8_t)kind;
        const plinth_image *image =
            load(folder_write_bytes(*state, "a", bytes, sizeof bytes), NULL);
        assert_int_equal(pixel_at(image, 0, 0, 0), by_kind[kind]);
        plinth_image_free(image);
    }
}

static void allocates_nothing_for_a_header_alone(void **state) {
    static const uint8_t header[] = {[2] = 2, [13] = 64, [15] = 64, [16] = 32, 0};
    const char *path = folder_write_bytes(*state, "a.tga", header, sizeof header);
    plinth_options options = {.memory_limit = 100000};
    assert_refused(path, &options, PLINTH_ERROR_DATA, "cut short");
    options.images = PLINTH_IMAGES_HEADERS;
    const plinth_image *image = load(path, &options);
    assert_int_equal(image->width, 16384);
    assert_null(image->levels);
    plinth_image_free(image);
}

static void names_what_it_can_not_read(void **state) {
    assert_refused(folder_path(*state, "absent"), NULL, PLINTH_ERROR_FILE, "no such file");
    assert_refused(folder_write(*state, "a", ""), NULL, PLINTH_ERROR_FORMAT, "empty");
    assert_refused(folder_write(*state, "a", "GIF89a"), NULL, PLINTH_ERROR_DATA, "cut short");
    assert_refused(folder_write(*state, "a", "v 0 0 0\nv 1 0 0\nv 0 1 0\n"), NULL,
                   PLINTH_ERROR_FORMAT, "not a PNG");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(reads_every_kind_of_png),
        FOLDER_TEST(refuses_a_cut_or_oversized_png),
        FOLDER_TEST(reads_every_kind_of_jpeg),
        FOLDER_TEST(reads_webp),
        FOLDER_TEST(reads_bmp_either_way_up),
        FOLDER_TEST(reads_run_length_bmp),
        FOLDER_TEST(reads_tga_from_any_corner),
        FOLDER_TEST(allocates_nothing_for_a_header_alone),
        FOLDER_TEST(reads_tga_palettes_and_sixteen_bits),
        FOLDER_TEST(a_tga_says_what_its_alpha_means),
        FOLDER_TEST(names_what_it_can_not_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
