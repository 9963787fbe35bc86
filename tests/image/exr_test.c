/* OpenEXR: compressed files that tinyexr writes, and plain ones of any shape. */
#include "support/image_bytes.h"

static image_bytes file;

#ifdef PL_HAS_TINYEXR

#include "base/math/half.h"

#include <stdlib.h>
#include <tinyexr.h>

enum {
    WIDTH = 70,
    HEIGHT = 37
};

static float value_at(size_t x, size_t y, size_t channel) {
    return (float)(x % 5 + 2 * (y - y % 4) + channel) / 4;
}

static void compress_with_tinyexr(int compression, int type) {
    static float planes[3][HEIGHT][WIDTH];
    for (size_t i = 0; i < (size_t)3 * HEIGHT * WIDTH; i++) {
        size_t x = i % WIDTH, y = i / WIDTH % HEIGHT, plane = i / WIDTH / HEIGHT;
        planes[plane][y][x] = value_at(x, y, 2 - plane);
    }
    EXRChannelInfo channels[3] = {{.name = "B"}, {.name = "G"}, {.name = "R"}};
    int given[] = {TINYEXR_PIXELTYPE_FLOAT, TINYEXR_PIXELTYPE_FLOAT, TINYEXR_PIXELTYPE_FLOAT};
    int stored[] = {type, type, type};
    for (size_t i = 0; i < 3; i++) {
        channels[i].pixel_type = type;
    }
    unsigned char *images[] = {(void *)planes[0], (void *)planes[1], (void *)planes[2]};
    const EXRHeader header = {.channels = channels,
                              .pixel_types = given,
                              .requested_pixel_types = stored,
                              .num_channels = 3,
                              .compression_type = compression};
    const EXRImage image = {.images = images, .width = WIDTH, .height = HEIGHT, .num_channels = 3};
    unsigned char *bytes = NULL;
    size_t size = SaveEXRImageToMemory(&image, &header, &bytes, NULL);
    file.size = 0;
    add_bytes(&file, bytes, size);
    free(bytes);
}

static void reads_each_compression(void **state) {
    (void)state;
    for (int kind = 0; kind < 2 * (TINYEXR_COMPRESSIONTYPE_PIZ + 1); kind++) {
        compress_with_tinyexr(kind / 2,
                              kind % 2 ? TINYEXR_PIXELTYPE_HALF : TINYEXR_PIXELTYPE_FLOAT);
        const plinth_image *image = load_image_bytes(&file, NULL);
        assert_int_equal(image->format, kind % 2 ? PLINTH_PIXELS_RGBA16F : PLINTH_PIXELS_RGBA32F);
        assert_int_equal(image->color_space, PLINTH_COLOR_SPACE_DATA);
        for (size_t i = 0; i < (size_t)WIDTH * HEIGHT * 4; i++) {
            size_t x = i / 4 % WIDTH, y = i / 4 / WIDTH;
            assert_true(float_pixel_at(image, x, y, i % 4) ==
                        (i % 4 == 3 ? 1 : value_at(x, y, i % 4)));
        }
        plinth_image_free(image);
        file.size--;
        assert_image_refused(&file, NULL, PLINTH_ERROR_DATA, "cut short");
    }
}

static void survives_any_damaged_byte(void **state) {
    (void)state;
    compress_with_tinyexr(TINYEXR_COMPRESSIONTYPE_PIZ, TINYEXR_PIXELTYPE_HALF);
    size_t refusals = 0;
    for (size_t at = 4; at < file.size; at += 3) {
        file.at[at] ^= 0xC3;
        const plinth_image *image = plinth_load_image_memory(
            file.at, file.size, &(plinth_options){.pixel_limit = 9999}, NULL);
        refusals += !image;
        plinth_image_free(image);
        file.at[at] ^= 0xC3;
    }
    assert_true(refusals > 20);
}

/* Of halves, with a chunk for each pixel if it is tiled, stored last first. */
typedef struct exr {
    const char *channels[7];
    int32_t data[4], display[4];
    uint8_t compression;
    bool is_tiled;
    float values[7]; /* of each channel, in place of value_at */
} exr;

static void add_attribute(const char *name, const void *value, size_t size) {
    add_bytes(&file, name, strlen(name) + 1);
    ADD_LITERAL(&file, "type\0");
    add_little_endian(&file, size, 4);
    add_bytes(&file, value, size);
}

static size_t add_header(const exr *made) {
    static image_bytes list;
    size_t count = 0;
    for (list.size = 0; made->channels[count]; count++) {
        add_bytes(&list, made->channels[count], strlen(made->channels[count]) + 1);
        ADD_LITERAL(&list, "\1\0\0\0\0\0\0\0\1\0\0\0\1\0\0\0");
    }
    ADD_LITERAL(&list, "\0");
    add_attribute("channels", list.at, list.size);
    add_attribute("compression", &made->compression, 1);
    add_attribute("dataWindow", made->data, sizeof made->data);
    add_attribute("displayWindow", made->display, sizeof made->display);
    add_attribute("lineOrder", "\1", 1);
    add_attribute("tiles", "\1\0\0\0\1\0\0\0", 9);
    add_attribute("chunkCount", "\1\0\0", 4);
    ADD_LITERAL(&file, "\0");
    return count;
}

static void make_exr(exr made) {
    file.size = 0;
    ADD_LITERAL(&file, "v/1\1");
    add_little_endian(&file, made.is_tiled ? 0x202 : 2, 4);
    size_t count = add_header(&made), table_at = file.size;
    size_t width = (size_t)made.data[2] - (size_t)made.data[0] + 1;
    size_t columns = made.is_tiled ? width : 1, length = width / columns;
    size_t chunks = columns * ((size_t)made.data[3] - (size_t)made.data[1] + 1);
    file.size += 8 * chunks;
    while (chunks-- > 0) {
        size_t x = chunks % columns, y = chunks / columns;
        memcpy(file.at + table_at + 8 * chunks, &(uint64_t){file.size}, 8);
        add_little_endian(&file, x, made.is_tiled ? 4 : 0);
        add_little_endian(&file, made.is_tiled ? y : y + (size_t)made.data[1], 4);
        add_little_endian(&file, 0, made.is_tiled ? 8 : 0);
        add_little_endian(&file, 2 * count * length, 4);
        for (size_t i = 0; i < count * length; i++) {
            float value = made.values[0] ? made.values[i / length] : value_at(x + i, 4 * y, 1);
            add_little_endian(&file,
                              isfinite(value) ? pl_half_from_float(value)
                              : value > 0     ? 0x7C00
                                              : 0x7E00,
                              2);
        }
    }
}

static void shows_the_display_window(void **state) {
    (void)state;
    for (int is_tiled = 0; is_tiled < 2; is_tiled++) {
        make_exr((exr){{"Y"}, {-1, 11, 2, 13}, {0, 10, 3, 12}, .is_tiled = is_tiled});
        const plinth_image *image = load_image_bytes(&file, NULL);
        assert_true(image->width == 4 && image->height == 3);
        for (size_t i = 0; i < 12; i++) {
            size_t x = i % 4, y = i / 4;
            assert_true(float_pixel_at(image, x, y, 2) ==
                        (y == 0 || x == 3 ? 0 : value_at(x + 1, 4 * (y - 1), 1)));
        }
        plinth_image_free(image);
    }
}

static void assert_color(const float wanted[4]) {
    const plinth_image *image = load_image_bytes(&file, NULL);
    for (size_t c = 0; c < 4; c++) {
        assert_true(float_pixel_at(image, 0, 0, c) == wanted[c]);
    }
    assert_int_equal(image->alpha, wanted[3] < 1 ? PLINTH_ALPHA_BLEND : PLINTH_ALPHA_OPAQUE);
    plinth_image_free(image);
}

static void picks_the_channels_of_the_picture(void **state) {
    (void)state;
    static const struct {
        exr made;
        float wanted[4];
    } kinds[] = {
        {{{"A", "B", "G", "R", "Z"}, .values = {0.5F, 1, 2, 3, 9}}, {6, 4, 2, 0.5F}},
        {{{"A", "Y"}, .values = {0.25F, 1}}, {4, 4, 4, 0.25F}},
        {{{"A"}, .values = {0.25F}}, {0.25F, 0.25F, 0.25F, 1}},
        {{{"R"}, .values = {7}}, {7, 7, 7, 1}},
        {{{"G", "R"}, .values = {1, 2}}, {2, 1, 0, 1}},
        {{{"depth.Z"}, .values = {7}}, {7, 7, 7, 1}},
        {{{"N.X", "N.Y", "N.Z"}, .values = {1, -2, 3}}, {1, -2, 3, 1}},
        {{{"V.AO.R", "V.Combined.B", "V.Combined.G", "V.Combined.R", "Z"},
          .values = {1, 2, 3, 4, 5}},
         {4, 3, 2, 1}},
        {{{"B", "G", "R"}, .values = {1, INFINITY, NAN}}, {0, PL_LARGEST_HALF, 1, 1}},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        make_exr(kinds[i].made);
        assert_color(kinds[i].wanted);
    }
}

static void picks_the_part_with_colors(void **state) {
    (void)state;
    file.size = 0;
    ADD_LITERAL(&file, "v/1\1\2\x10\0\0");
    add_header(&(exr){{"Z"}, .compression = 9});
    add_header(&(exr){{"G", "R"}, .compression = 0});
    ADD_LITERAL(&file, "\0\0\0\0\0\0\0\0\0");
    add_little_endian(&file, file.size + 8, 8);
    ADD_LITERAL(&file, "\1\0\0\0\0\0\0\0\4\0\0\0\0\x3C\0\x40");
    assert_color((const float[]){2, 1, 0, 1});
}

static void tells_normals_from_heights(void **state) {
    (void)state;
    for (int is_grey = 0; is_grey < 2; is_grey++) {
        make_exr((exr){{"B", "G", "R"}, .values = {is_grey ? 0.5F : 1, 0.5F, 0.5F}});
        const plinth_image *image = load_image_bytes(&file, NULL);
        assert_int_equal(image->relief, is_grey ? PLINTH_RELIEF_HEIGHTS : PLINTH_RELIEF_NORMALS);
        plinth_image_free(image);
    }
}

static void names_what_it_can_not_read(void **state) {
    (void)state;
    make_exr((exr){{"R"}, .compression = 8});
    assert_image_refused(&file, NULL, PLINTH_ERROR_FORMAT, "DWAA");
    make_exr((exr){{"R"}, .display = {0, 0, 99999, 99999}});
    assert_image_refused(&file, NULL, PLINTH_ERROR_LIMIT, "100000x100000");
    file.at[5] = 8;
    assert_image_refused(&file, NULL, PLINTH_ERROR_FORMAT, "deep");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_each_compression),
        cmocka_unit_test(survives_any_damaged_byte),
        cmocka_unit_test(shows_the_display_window),
        cmocka_unit_test(picks_the_channels_of_the_picture),
        cmocka_unit_test(picks_the_part_with_colors),
        cmocka_unit_test(tells_normals_from_heights),
        cmocka_unit_test(names_what_it_can_not_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#else

static void names_the_missing_library(void **state) {
    (void)state;
    ADD_LITERAL(&file, "v/1\1\2\0\0\0");
    assert_image_refused(&file, NULL, PLINTH_ERROR_FORMAT, "without tinyexr");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(names_the_missing_library)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#endif
