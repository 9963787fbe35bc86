/* DDS, KTX and KTX2, in files that are built here and in public ones. */
#include "support/folder.h"
#include "support/testing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BYTES(...) (const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__})
#define WORDS(...) (const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__})
#define FOUR_CC(text) ((uint32_t)((text)[0] | (text)[1] << 8 | (text)[2] << 16 | (text)[3] << 24))

typedef struct file {
    uint8_t bytes[2048];
    size_t size;
    bool big_endian;
} file;

typedef struct shape {
    uint32_t width, height, levels, layers, faces;
} shape;

static void put(file *out, const void *bytes, size_t size) {
    assert_true(size <= sizeof out->bytes - out->size);
    memcpy(out->bytes + out->size, bytes, size);
    out->size += size;
}

static void put_words(file *out, const uint32_t *words, size_t size) {
    for (size_t i = 0; i < size; i++) {
        put(out, BYTES((uint8_t)(words[i / 4] >> 8 * (out->big_endian ? 3 - i % 4 : i % 4))));
    }
}

static void put_random(file *out, size_t size, uint64_t seed) {
    for (size_t i = 0; i < size; i++) {
        put(out, BYTES((uint8_t)random_bits(&seed)));
    }
}

/* `format` is its flags, FourCC, bit count and four masks. The header's flags and pitch are 0. */
static file dds(shape size, const uint32_t format[7]) {
    file out = {0};
    put_words(&out, WORDS(FOUR_CC("DDS "), 124, 0, size.height, size.width, 0, 0,
                          size.levels, [19] = 32));
    put_words(&out, format, 28);
    put_words(&out, WORDS(0x1000, size.faces == 6 ? 0xfe00 : 0, 0, 0, 0));
    return out;
}

static file dds10(shape size, uint32_t format) {
    file out = dds(size, (const uint32_t[7]){4, FOUR_CC("DX10")});
    put_words(&out, WORDS(format, 3, size.faces == 6 ? 4 : 0, size.layers, 0));
    return out;
}

/* `format` is its type, format and internal format. */
static file ktx(shape size, const uint32_t format[3], const char *orientation, bool big_endian) {
    file out = {.big_endian = big_endian};
    put(&out, "\xabKTX 11\xbb\r\n\x1a\n", 12);
    put_words(&out, WORDS(0x04030201, format[0], 1, format[1], format[2], 0, size.width,
                          size.height, 0, size.layers, size.faces, size.levels, 28, 23));
    put(&out, "KTXorientation", 15);
    put(&out, orientation, 8);
    put(&out, BYTES(0));
    return out;
}

/* With one level, of `data_size` bytes, for the caller to put. */
static file ktx2(shape size, uint32_t format, uint32_t scheme, uint8_t model, const char *swizzle,
                 uint32_t data_size) {
    file out = {0};
    put(&out, "\xabKTX 20\xbb\r\n\x1a\n", 12);
    put_words(&out, WORDS(format, 1, size.width, size.height, 0, size.layers, size.faces, 1, scheme,
                          104, 16, 120, 20, 0, 0, 0, 0, 140, 0, data_size, 0, 0, 0, 16, 0, 2));
    put(&out, BYTES(model, 1, 1, 0, 16, 0, 0, 0));
    put(&out, "KTXswizzle", 11);
    put(&out, swizzle, 5);
    return out;
}

static const plinth_image *try_load(void **state, const file *in, plinth_images mode,
                                    plinth_error *error) {
    const char *path = folder_write_bytes(*state, "image", in->bytes, in->size);
    return plinth_load_image(path, &(plinth_options){.images = mode}, error);
}

static const plinth_image *load(void **state, const file *in, plinth_images mode) {
    plinth_error error;
    const plinth_image *image = try_load(state, in, mode, &error);
    if (!image) {
        fail_msg("%s", error.message);
        abort();
    }
    return image;
}

static void expect_level(void **state, const file *in, size_t index, const void *pixels,
                         size_t size) {
    const plinth_image *image = load(state, in, PLINTH_IMAGES_DECOMPRESS);
    assert_true(index < image->level_count);
    assert_int_equal(image->levels[index]->face_size * image->layer_count * image->face_count,
                     size);
    assert_memory_equal(image->levels[index]->pixels, pixels, size);
    plinth_image_free(image);
}

static void expect_fault(void **state, const file *in, plinth_status status, const char *words) {
    plinth_error error;
    assert_null(try_load(state, in, PLINTH_IMAGES_DECODE, &error));
    assert_int_equal(error.status, status);
    assert_non_null(strstr(error.message, words));
}

static const shape one_pixel = {1, 1, 1, 0, 1};
static const shape one_block = {4, 4, 1, 0, 1};

static void dds_masks_become_rgba(void **state) {
    static const struct {
        uint32_t format[7];
        uint8_t texel[4], pixel[4];
    } cases[] = {
        {{0x41, 0, 32, 0xff0000, 0xff00, 0xff, 0xff000000}, {1, 2, 3, 4}, {3, 2, 1, 4}},
        {{0x40, 0, 32, 0xff0000, 0xff00, 0xff, 0xff000000}, {1, 2, 3, 0}, {3, 2, 1, 255}},
        {{0x40, 0, 24, 0xff0000, 0xff00, 0xff}, {1, 2, 3}, {3, 2, 1, 255}},
        {{0x40, 0, 16, 0xf800, 0x7e0, 0x1f}, {0x00, 0xfc}, {255, 130, 0, 255}},
        {{0x41, 0, 16, 0xf00, 0xf0, 0xf, 0xf000}, {0x21, 0x43}, {51, 34, 17, 68}},
        {{0x41, 0, 16, 0x7c00, 0x3e0, 0x1f, 0x8000}, {0x1f, 0x80}, {0, 0, 255, 255}},
        {{0x20000, 0, 8, 0xff}, {9}, {9, 9, 9, 255}},
        {{0x20001, 0, 16, 0xff, 0, 0, 0xff00}, {9, 7}, {9, 9, 9, 7}},
        {{0x20000, 0, 8, 0xff0000, 0xff0000, 0xff0000}, {9}, {9, 9, 9, 255}},
        {{0x2, 0, 8, 0, 0, 0, 0xff}, {9}, {255, 255, 255, 9}},
        {{0x80000, 0, 16, 0xff, 0xff00}, {0, 0}, {128, 128, 255, 255}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        file in = dds(one_pixel, cases[i].format);
        put(&in, cases[i].texel, cases[i].format[2] / 8);
        expect_level(state, &in, 0, cases[i].pixel, 4);
    }
}

static void floats_are_kept_or_clamped(void **state) {
    file in = dds(one_pixel, (const uint32_t[7]){4, 113});
    put_words(&in, WORDS(0x34004000, 0x3c00bc00)); /* 2, 0.25, -1, 1 */
    expect_level(state, &in, 0, BYTES(255, 64, 0, 255));
    in = dds10(one_pixel, 6);
    put_words(&in, WORDS(0x7fc00000, 0x3e800000, 0x7f800000)); /* NaN, 0.25, infinity */
    expect_level(state, &in, 0, BYTES(0, 64, 255, 255));

    in = dds10(one_pixel, 26);
    put_words(&in, WORDS(15U << 6 | 14U << 17 | 16U << 27)); /* 1, 0.5, 2 */
    const plinth_image *image = load(state, &in, PLINTH_IMAGES_DECODE);
    assert_int_equal(image->format, PLINTH_PIXELS_RGBA16F);
    assert_int_equal(image->color_space, PLINTH_COLOR_SPACE_DATA);
    assert_memory_equal(image->levels[0]->pixels, ((uint16_t[]){0x3c00, 0x3800, 0x4000, 0x3c00}),
                        8);
    plinth_image_free(image);
}

static file cube_array(void) {
    file in = dds10((shape){2, 1, 2, 2, 6}, 28);
    for (uint32_t face = 0; face < 12; face++) {
        put_words(&in, WORDS(100, 100, face));
    }
    return in;
}

static void dds_faces_are_gathered_by_level(void **state) {
    file in = cube_array();
    expect_level(state, &in, 1, WORDS(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11));
}

static void dds_size_settles_levels_and_pitch(void **state) {
    /* The levels take 128, 32, 8, 8 and 8 bytes. */
    static const size_t cases[][3] = {{0, 128, 1}, {5, 184, 5}, {99, 184, 5},
                                      {5, 128, 1}, {5, 171, 3}, {5, 150, 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        file in = dds((shape){16, 16, (uint32_t)cases[i][0], 0, 1},
                      (const uint32_t[7]){4, FOUR_CC("DXT1")});
        put_random(&in, cases[i][1], i);
        const plinth_image *image = try_load(state, &in, PLINTH_IMAGES_DECODE, NULL);
        assert_int_equal(image ? image->level_count : 0, cases[i][2]);
        plinth_image_free(image);
    }
    file padded =
        dds((shape){1, 2, 1, 0, 1}, (const uint32_t[7]){0x40, 0, 24, 0xff, 0xff00, 0xff0000});
    put(&padded, BYTES(1, 2, 3, 0, 4, 5, 6, 0));
    expect_level(state, &padded, 0, BYTES(1, 2, 3, 255, 4, 5, 6, 255));
}

/* The levels smaller than a block begin within the 64 KB that are read first, and end after. */
static void headers_count_the_levels_of_the_whole_file(void **state) {
    file header = dds((shape){16384, 4, 15, 0, 1}, (const uint32_t[7]){4, FOUR_CC("DXT1")});
    static uint8_t bytes[128 + 65536 + 8];
    memcpy(bytes, header.bytes, header.size);
    const char *path = folder_write_bytes(*state, "strip.dds", bytes, sizeof bytes);
    const plinth_image *image =
        plinth_load_image(path, &(plinth_options){.images = PLINTH_IMAGES_HEADERS}, NULL);
    assert_int_equal(image ? image->level_count : 0, 15);
    plinth_image_free(image);
}

static void premultiplied_alpha_is_undone(void **state) {
    file in = dds(one_pixel, (const uint32_t[7]){4, FOUR_CC("DXT4")});
    put_words(&in, WORDS(132, 0, 0x8000, 0)); /* red and alpha are both 132 */
    expect_level(state, &in, 0, BYTES(255, 0, 0, 132));
}

static void ktx_has_two_byte_orders_and_padded_rows(void **state) {
    for (int big = 0; big < 2; big++) {
        file in = ktx((shape){1, 2, 1, 0, 1}, (uint32_t[]){0x8363, 0x1907, 0x8d62}, "S=r,T=u", big);
        put_words(&in, WORDS(8, big ? 0xf8000000 : 0xf800, big ? 0x001f0000 : 0x001f));
        expect_level(state, &in, 0, BYTES(0, 0, 255, 255, 255, 0, 0, 255));
    }
    const uint32_t grey[] = {0x1401, 0x1909, 0x8040};
    file tight = ktx((shape){2, 2, 1, 0, 1}, grey, "S=l,T=d", false);
    put(&tight, BYTES(4, 0, 0, 0, 1, 2, 3, 4));
    expect_level(state, &tight, 0, WORDS(0xff020202, 0xff010101, 0xff040404, 0xff030303));
    file cube = ktx((shape){1, 1, 1, 0, 6}, (uint32_t[]){0x1401, 0x1908, 0x8058}, "S=r,T=d", false);
    put_words(&cube, WORDS(4, 1, 2, 3, 4, 5, 6));
    expect_level(state, &cube, 0, WORDS(1, 2, 3, 4, 5, 6));
}

static void check_flip(void **state, uint32_t format, uint32_t block_size, uint32_t height,
                       bool keeps_blocks) {
    file in[2];
    for (int up = 0; up < 2; up++) {
        in[up] = ktx((shape){6, height, 1, 0, 1}, (uint32_t[]){0, 0, format},
                     up ? "S=r,T=u" : "S=r,T=d", false);
        uint32_t size = 2 * ((height + 3) / 4) * block_size;
        put_words(&in[up], WORDS(size));
        put_random(&in[up], size, format + height);
    }
    const plinth_image *down = load(state, &in[0], PLINTH_IMAGES_DECOMPRESS);
    file flipped = {0};
    for (size_t y = height; y-- > 0;) {
        put(&flipped, (const uint8_t *)down->levels[0]->pixels + 24 * y, 24);
    }
    expect_level(state, &in[1], 0, flipped.bytes, flipped.size);
    const plinth_image *kept = load(state, &in[1], PLINTH_IMAGES_DECODE);
    assert_int_equal(kept->format != PLINTH_PIXELS_RGBA8, keeps_blocks);
    plinth_image_free(down);
    plinth_image_free(kept);
}

static void bottom_up_blocks_are_flipped(void **state) {
    static const uint32_t formats[][2] = {{0x83f1, 8},  {0x83f2, 16}, {0x83f3, 16}, {0x8dbb, 8},
                                          {0x8dbe, 16}, {0x8e8c, 16}, {0x9278, 16}};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        for (uint32_t height = 1; height <= 12; height++) {
            check_flip(state, formats[i][0], formats[i][1], height,
                       i < 5 && (height < 4 || height % 4 == 0));
        }
    }
}

static void kept_blocks_tell_their_alpha_and_relief(void **state) {
    static const struct {
        uint32_t vulkan_format, block[4];
        plinth_alpha_mode alpha;
        plinth_relief relief;
    } cases[] = {
        {133, {0xf8000000, 0x55555555}, PLINTH_ALPHA_OPAQUE, PLINTH_RELIEF_HEIGHTS},
        {133, {0xf8000000, 0x5555ffff}, PLINTH_ALPHA_MASK, PLINTH_RELIEF_HEIGHTS},
        {131, {0xf8000000, 0x5555ffff}, PLINTH_ALPHA_OPAQUE, PLINTH_RELIEF_HEIGHTS},
        {133, {0x841f}, PLINTH_ALPHA_OPAQUE, PLINTH_RELIEF_NORMALS},
        {135, {0xffffffff, 0, 0xf800}, PLINTH_ALPHA_MASK, PLINTH_RELIEF_HEIGHTS},
        {137, {255, 0, 0xf800}, PLINTH_ALPHA_OPAQUE, PLINTH_RELIEF_HEIGHTS},
        {137, {128, 0, 0xf800}, PLINTH_ALPHA_BLEND, PLINTH_RELIEF_HEIGHTS},
        {139, {128}, PLINTH_ALPHA_OPAQUE, PLINTH_RELIEF_HEIGHTS},
        {141, {128, 0, 128}, PLINTH_ALPHA_OPAQUE, PLINTH_RELIEF_NORMALS},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        file in = ktx2(one_block, cases[i].vulkan_format, 0, 0, "rgba", 16);
        put_words(&in, cases[i].block, 16);
        const plinth_image *image = load(state, &in, PLINTH_IMAGES_DECODE);
        assert_memory_equal(image->levels[0]->pixels, cases[i].block, image->block_size);
        assert_int_equal(image->alpha, cases[i].alpha);
        assert_int_equal(image->relief, cases[i].relief);
        assert_int_equal(image->color_space, PLINTH_COLOR_SPACE_DATA);
        plinth_image_free(image);
    }
}

static void astc_is_kept_with_its_block_size(void **state) {
    file in = ktx2((shape){13, 10, 1, 0, 1}, 182, 0, 162, "rgba", 32);
    put_random(&in, 32, 1);
    expect_level(state, &in, 0, in.bytes + 140, 32);
}

/* Four grey pixels with alpha, in a frame that repeats one byte. */
static file zstandard_file(void) {
    file in = ktx2((shape){2, 2, 1, 0, 1}, 16, 2, 1, "rrrg", 10);
    put(&in, BYTES(0x28, 0xb5, 0x2f, 0xfd, 0x20, 8, 8 << 3 | 3, 0, 0, 0x70));
    return in;
}

static void zstandard_levels_are_inflated(void **state) {
    file in = zstandard_file();
    expect_level(state, &in, 0, WORDS(0x70707070, 0x70707070, 0x70707070, 0x70707070));
    in.bytes[20] = 3; /* the width */
    expect_fault(state, &in, PLINTH_ERROR_DATA, "Zstandard");
}

static void unsupported_files_are_named_and_described(void **state) {
    const struct {
        file in;
        const char *words;
    } cases[] = {
        {ktx2(one_block, 0, 0, 163, "rgba", 0), "ETC1S and BasisLZ"},
        {ktx2(one_block, 0, 2, 167, "rgba", 0), "UASTC HDR"},
        {ktx(one_block, (uint32_t[]){0, 0, 0x8c00}, "S=r,T=d", false), "0x8C00"},
        {dds(one_block, (const uint32_t[7]){4, FOUR_CC("YUY2")}), "YUY2"},
        {dds10(one_block, 103), "DXGI format 103"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        expect_fault(state, &cases[i].in, PLINTH_ERROR_FORMAT, cases[i].words);
        const plinth_image *image = load(state, &cases[i].in, PLINTH_IMAGES_HEADERS);
        assert_int_equal(image->width, 4);
        assert_int_equal(image->format, PLINTH_PIXELS_UNKNOWN);
        plinth_image_free(image);
    }
}

static void damaged_files_are_refused_or_read_in_bounds(void **state) {
    file files[] = {cube_array(), zstandard_file(),
                    ktx(one_block, (uint32_t[]){0, 0, 0x83f3}, "S=r,T=u", true),
                    dds(one_block, (const uint32_t[7]){0x40, 0, 16, 0xf800, 0x7e0, 0x1f}),
                    ktx((shape){3, 1, 1, 0, 1}, (uint32_t[]){0x140b, 0x8227, 0}, "S=r,T=u", true)};
    put_words(&files[2], WORDS(16, 1, 2, 3, 4));
    put_random(&files[3], 32, 1);
    put_words(&files[4], WORDS(12, 1, 2, 3));
    static const uint32_t values[] = {0, 1, 6, 24, 255, 65536, 0x80000000, 0xffffffff};
    uint64_t seed = 1;
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        file in = files[i];
        in.size--;
        expect_fault(state, &in, PLINTH_ERROR_DATA, "cut short");
        for (int round = 0; round < 600; round++) {
            in = files[i];
            for (int n = 0; n <= round % 3; n++) {
                size_t word = 3 + random_below(&seed, (uint32_t)in.size / 4 - 3);
                memcpy(in.bytes + 4 * word, &values[random_below(&seed, COUNT_OF(values))], 4);
            }
            in.size = round % 8 ? in.size : random_below(&seed, (uint32_t)in.size);
            plinth_error error;
            const plinth_image *image = try_load(state, &in, PLINTH_IMAGES_DECOMPRESS, &error);
            assert_true(image ? image->levels != NULL : error.status != PLINTH_ERROR_OUT_OF_MEMORY);
            plinth_image_free(image);
        }
    }
}

static const plinth_image *load_public(const char *name) {
    char path[4096];
    snprintf(path, sizeof path, "%s/textures/gli/kueken7_%s", getenv("PLINTH_CORPUS"), name);
    const plinth_image *image =
        plinth_load_image(path, &(plinth_options){.images = PLINTH_IMAGES_DECOMPRESS}, NULL);
    assert_non_null(image);
    return image;
}

/* One photograph, as other tools wrote it in several formats. */
static void public_files_show_the_same_picture(void **state) {
    (void)state;
    if (!getenv("PLINTH_CORPUS")) {
        print_message("set PLINTH_CORPUS to the folder of public models\n");
        skip();
    }
    static const char *const names[] = {"rgba_dxt1_unorm.dds", "rgba_dxt5_unorm.ktx"};
    const plinth_image *reference = load_public("rgba_dxt1_unorm_decompressed.dds");
    for (size_t n = 0; n < COUNT_OF(names); n++) {
        const plinth_image *image = load_public(names[n]);
        assert_int_equal(image->level_count, 9);
        assert_int_equal(image->alpha, PLINTH_ALPHA_OPAQUE);
        const uint8_t *got = image->levels[0]->pixels;
        const uint8_t *wanted = reference->levels[0]->pixels;
        size_t distance = 0;
        for (size_t i = 0; i < image->levels[0]->face_size; i++) {
            distance += (size_t)abs(got[i] - wanted[i]);
        }
        assert_in_range(distance, 0, 4 * image->levels[0]->face_size);
        plinth_image_free(image);
    }
    plinth_image_free(reference);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(dds_masks_become_rgba),
        FOLDER_TEST(floats_are_kept_or_clamped),
        FOLDER_TEST(dds_faces_are_gathered_by_level),
        FOLDER_TEST(dds_size_settles_levels_and_pitch),
        FOLDER_TEST(headers_count_the_levels_of_the_whole_file),
        FOLDER_TEST(premultiplied_alpha_is_undone),
        FOLDER_TEST(ktx_has_two_byte_orders_and_padded_rows),
        FOLDER_TEST(bottom_up_blocks_are_flipped),
        FOLDER_TEST(kept_blocks_tell_their_alpha_and_relief),
        FOLDER_TEST(astc_is_kept_with_its_block_size),
        FOLDER_TEST(zstandard_levels_are_inflated),
        FOLDER_TEST(unsupported_files_are_named_and_described),
        FOLDER_TEST(damaged_files_are_refused_or_read_in_bounds),
        cmocka_unit_test(public_files_show_the_same_picture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
