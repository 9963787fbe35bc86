/* Which format a Basis image becomes, and what damage does. tests/basis/ checks the pixels. */
#include "support/folder.h"
#include "support/records.h"

#include <stdio.h>
#include <string.h>

#define BIT(name) PLINTH_FORMAT_BIT(PLINTH_PIXELS_##name)
#define BC (BIT(BC1) | BIT(BC3) | BIT(BC4) | BIT(BC5))
#define ETC2 (BIT(ETC2_RGB) | BIT(ETC2_RGBA) | BIT(EAC_R11) | BIT(EAC_RG11))
#define ALL (BC | ETC2 | BIT(BC7) | BIT(ASTC))

typedef enum codec {
    ETC1S,
    UASTC
} codec;

/* As UASTC's descriptor numbers them. */
typedef enum layout {
    RGB = 0,
    RGBA = 3,
    RRR,
    RRRG
} layout;

/* Places in the header. */
enum {
    WIDTH = 20,
    HEIGHT = 24,
    LEVEL_COUNT = 40,
    DESCRIPTOR = 48,
    DESCRIPTOR_SIZE = 52,
    GLOBAL_DATA = 64,
    FIRST_LEVEL_SIZE = 88
};

typedef struct file {
    uint8_t bytes[1024];
    size_t size;
} file;

static uint32_t word_at(const file *in, size_t at) {
    uint32_t word;
    memcpy(&word, in->bytes + at, sizeof word);
    return word;
}

static void set_word(file *in, size_t at, uint32_t word) {
    memcpy(in->bytes + at, &word, sizeof word);
}

/* Linear, with 24x16 pixels of alpha and mip levels, but its descriptor says `channels`. */
static file basis(codec kind, layout channels) {
    file in = {0};
    FILE *stream = fopen(kind == ETC1S ? MODELS_FOLDER "/blocks-etc1s.ktx2"
                                       : MODELS_FOLDER "/blocks-uastc.ktx2",
                         "rb");
    assert_non_null(stream);
    in.size = fread(in.bytes, 1, sizeof in.bytes, stream);
    fclose(stream);
    uint8_t *first_channel = in.bytes + word_at(&in, DESCRIPTOR) + 31;
    if (kind == UASTC) {
        *first_channel = (uint8_t)channels;
    } else {
        first_channel[0] = channels >= RRR ? 3 : 0;
        first_channel[16] = channels == RRRG ? 4 : 15;
        set_word(&in, DESCRIPTOR_SIZE, channels == RGB || channels == RRR ? 44 : 60);
    }
    return in;
}

static plinth_pixel_format format_of(const file *in, plinth_options options) {
    const plinth_image *image = plinth_load_image_memory(in->bytes, in->size, &options, NULL);
    assert_sound_image(image);
    plinth_pixel_format format = image->format;
    plinth_image_free(image);
    options.images = options.images ? options.images : PLINTH_IMAGES_HEADERS;
    image = plinth_load_image_memory(in->bytes, in->size, &options, NULL);
    assert_int_equal(image->format, format);
    plinth_image_free(image);
    return format;
}

static void the_best_listed_format_is_chosen(void **state) {
    (void)state;
    static const struct {
        codec kind;
        layout channels;
        uint64_t formats;
        const char *wanted;
    } cases[] = {
        {ETC1S, RGB, 0, "rgba8"},
        {ETC1S, RGB, ALL, "etc2-rgb"},
        {ETC1S, RGBA, ALL, "etc2-rgba"},
        {ETC1S, RGB, BC | BIT(BC7), "bc7"},
        {ETC1S, RGB, BC, "bc1"},
        {ETC1S, RGBA, BC, "bc3"},
        {ETC1S, RGBA, BIT(BC1), "rgba8"},
        {ETC1S, RGB, BIT(BC3), "bc3"},
        {ETC1S, RRR, ALL, "bc4"},
        {ETC1S, RRRG, ETC2, "eac-rg11"},
        {ETC1S, RRRG, BIT(BC7), "rgba8"},
        {UASTC, RGBA, ALL, "astc"},
        {UASTC, RGB, ALL ^ BIT(ASTC), "bc7"},
        {UASTC, RGB, BC | ETC2, "etc2-rgb"},
        {UASTC, RGB, BIT(BC4) | BIT(BC5), "rgba8"},
        {UASTC, RRR, ETC2, "eac-r11"},
        {UASTC, RRRG, ALL, "bc5"},
        {UASTC, RGBA, BIT(ETC2_RGB_A1), "rgba8"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        file in = basis(cases[i].kind, cases[i].channels);
        plinth_options options = {.device_formats = cases[i].formats};
        assert_string_equal(plinth_pixel_format_name(format_of(&in, options)), cases[i].wanted);
    }
}

static void some_options_need_pixels(void **state) {
    (void)state;
    file in = basis(UASTC, RGBA);
    plinth_options options = {.device_formats = ALL | PLINTH_WHOLE_BLOCKS_ONLY, .mipmaps = true};
    assert_int_equal(format_of(&in, options), PLINTH_PIXELS_ASTC);
    set_word(&in, LEVEL_COUNT, 1);
    assert_int_equal(format_of(&in, options), PLINTH_PIXELS_RGBA8);
    options.mipmaps = false;
    set_word(&in, WIDTH, 22);
    assert_int_equal(format_of(&in, options), PLINTH_PIXELS_RGBA8);
    options.device_formats = ALL;
    assert_int_equal(format_of(&in, options), PLINTH_PIXELS_ASTC);
    options.images = PLINTH_IMAGES_DECOMPRESS;
    assert_int_equal(format_of(&in, options), PLINTH_PIXELS_RGBA8);
}

/* The keys are moved to the end of the file, where there is room. */
static void set_key(file *in, const char *key_and_value, uint32_t size) {
    size_t at = (in->size + 3) / 4 * 4;
    set_word(in, at, size);
    memcpy(in->bytes + at + 4, key_and_value, size);
    in->size = at + 4 + size;
    set_word(in, 56, (uint32_t)at);
    set_word(in, 60, size + 4);
}

static void orientation_and_swizzles_are_applied(void **state) {
    (void)state;
    for (codec kind = ETC1S; kind <= UASTC; kind++) {
        for (int has_blocks = 0; has_blocks < 2; has_blocks++) {
            file down = basis(kind, RGBA), up = down;
            set_key(&up, "KTXorientation\0ru", 18);
            plinth_options options = {.device_formats = has_blocks ? BIT(BC7) : 0};
            const plinth_image *plain =
                plinth_load_image_memory(down.bytes, down.size, &options, NULL);
            options.bottom_left_uvs = true;
            const plinth_image *twice = plinth_load_image_memory(up.bytes, up.size, &options, NULL);
            assert_int_equal(twice->format, plain->format);
            assert_memory_equal(twice->levels[1]->pixels, plain->levels[1]->pixels,
                                plain->levels[1]->face_size);
            plinth_image_free(plain);
            plinth_image_free(twice);
        }
        file in = basis(kind, RRR);
        set_key(&in, "KTXswizzle\0rrr1", 16);
        assert_int_equal(format_of(&in, (plinth_options){.device_formats = BC}), PLINTH_PIXELS_BC4);
        set_key(&in,
                "KTXswizzle\0"
                "111r",
                16);
        const plinth_image *image = plinth_load_image_memory(
            in.bytes, in.size, &(plinth_options){.device_formats = BC}, NULL);
        assert_int_equal(image->format, PLINTH_PIXELS_RGBA8);
        assert_int_equal(image->alpha, PLINTH_ALPHA_BLEND);
        plinth_image_free(image);
    }
}

static void other_files_are_decompressed_if_the_device_lacks_them(void **state) {
    (void)state;
    const char *path = MODELS_FOLDER "/blocks.dds";
    const plinth_image *kept = plinth_load_image(path, NULL, NULL);
    assert_true(kept->block_width > 1);
    for (int is_taken = 0; is_taken < 2; is_taken++) {
        plinth_options options = {.device_formats = is_taken ? PLINTH_FORMAT_BIT(kept->format)
                                                             : ~PLINTH_FORMAT_BIT(kept->format)};
        for (; options.images <= PLINTH_IMAGES_HEADERS; options.images += PLINTH_IMAGES_HEADERS) {
            const plinth_image *image = plinth_load_image(path, &options, NULL);
            assert_int_equal(image->format, is_taken ? kept->format : PLINTH_PIXELS_RGBA8);
            plinth_image_free(image);
        }
    }
    plinth_image_free(kept);
}

/* The texture also has a fallback, which is missing. */
static const char model[] =
    "{\"asset\":{\"version\":\"2.0\"},\"extensionsUsed\":[\"KHR_texture_basisu\"],"
    "\"nodes\":[{\"name\":\"n\"}],\"materials\":[{%s}],"
    "\"textures\":[{\"source\":0,\"extensions\":{\"KHR_texture_basisu\":{\"source\":1}}}],"
    "\"images\":[{\"uri\":\"other.png\"},{\"uri\":\"a.ktx2\"}]}";

#define USES(key) "\"" key "Texture\":{\"index\":0}"
#define USES_METAL "\"pbrMetallicRoughness\":{" USES("metallicRoughness") "}"

static void no_channel_that_a_slot_reads_is_lost(void **state) {
    static const struct {
        layout channels;
        const char *material, *wanted;
    } cases[] = {
        {RGB, USES("occlusion"), "bc4"}, {RGB, USES("occlusion") "," USES_METAL, "bc1"},
        {RRR, USES_METAL, "bc1"},        {RRR, USES("emissive"), "bc1"},
        {RRRG, USES("normal"), "bc5"},   {RGB, USES("normal"), "bc1"}, /* these are no normals */
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        file in = basis(UASTC, cases[i].channels);
        char text[1024];
        snprintf(text, sizeof text, model, cases[i].material);
        folder_write_bytes(*state, "a.ktx2", in.bytes, in.size);
        const plinth_scene *scene =
            plinth_load_file(folder_write(*state, "a.gltf", text),
                             &(plinth_options){.device_formats = BC, .keep_all = true}, NULL);
        const plinth_image *image = scene->materials[0]->textures[0]->image;
        assert_string_equal(image->path, "a.ktx2");
        assert_non_null(image->levels);
        assert_string_equal(plinth_pixel_format_name(image->format), cases[i].wanted);
        plinth_scene_free(scene);
    }
}

static void a_fallback_is_preferred_to_decoding(void **state) {
    char text[1024];
    snprintf(text, sizeof text, model, USES("emissive"));
    const plinth_scene *scene = plinth_load_file(folder_write(*state, "a.gltf", text), NULL, NULL);
    assert_string_equal(scene->materials[0]->textures[0]->image->path, "other.png");
    plinth_scene_free(scene);
}

static void expect_fault(const file *in, plinth_status status, const char *words) {
    plinth_error error;
    assert_null(plinth_load_image_memory(in->bytes, in->size, NULL, &error));
    assert_int_equal(error.status, status);
    assert_non_null(strstr(error.message, words));
}

static void damage_and_limits_are_named(void **state) {
    (void)state;
    file in = basis(ETC1S, RGBA);
    set_word(&in, word_at(&in, GLOBAL_DATA) + 4, 3);
    expect_fault(&in, PLINTH_ERROR_DATA, "ETC1S codebooks");
    in = basis(ETC1S, RGBA);
    set_word(&in, HEIGHT, 4000);
    expect_fault(&in, PLINTH_ERROR_DATA, "ETC1S data");
    set_word(&in, WIDTH, 1 << 20);
    expect_fault(&in, PLINTH_ERROR_LIMIT, "pixel_limit");
    in = basis(UASTC, RGBA);
    set_word(&in, FIRST_LEVEL_SIZE, word_at(&in, FIRST_LEVEL_SIZE) - 1);
    expect_fault(&in, PLINTH_ERROR_DATA, "UASTC data");
    set_word(&in, WIDTH, 1 << 30);
    expect_fault(&in, PLINTH_ERROR_DATA, "too few bytes");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_best_listed_format_is_chosen),
        cmocka_unit_test(some_options_need_pixels),
        cmocka_unit_test(orientation_and_swizzles_are_applied),
        cmocka_unit_test(other_files_are_decompressed_if_the_device_lacks_them),
        FOLDER_TEST(a_fallback_is_preferred_to_decoding),
        FOLDER_TEST(no_channel_that_a_slot_reads_is_lost),
        cmocka_unit_test(damage_and_limits_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
