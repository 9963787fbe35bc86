/* A model's images: how they are classified, shrunk and warned of, and what materials learn. */
#include "scene/textures.h"
#include "support/pictures.h"
#include "support/scenes.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TRIANGLE "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
#define SIDE 32

typedef uint32_t painter(int x, int y);

static uint32_t grey_ramp(int x, int y) {
    return (uint32_t)(x + y) * 4 * 0x01010100U | 255;
}

/* Its edge is two pixels soft. */
static uint32_t disc_coverage(int x, int y) {
    return (uint32_t)(255 * fmin(fmax((13 - hypot(x - 16, y - 16)) / 2, 0), 1));
}

static uint32_t leaf(int x, int y) {
    return 0x20802000 | disc_coverage(x, y);
}

static uint32_t stencil(int x, int y) {
    return disc_coverage(x, y) * 0x01010100U | 255;
}

static uint32_t window(int x, int y) {
    return 0x80808000 | (x < 4 ? 0 : x > 22 && y > 22 ? 100 : 255);
}

static uint32_t sky(int x, int y) {
    return (uint32_t)(20 + x) << 24 | (uint32_t)(170 + y) << 16 | 0xFFFF;
}

/* With black around it, as a baked map has. */
static uint32_t dome(int x, int y) {
    double u = (x - 15.5) / 14;
    double v = (15.5 - y) / 14;
    if (u * u + v * v > 1) {
        return 255;
    }
    return (uint32_t)(128 + 127 * u) << 24 | (uint32_t)(128 + 127 * v) << 16 |
           (uint32_t)(128 + 127 * sqrt(1 - u * u - v * v)) << 8 | 255;
}

static const char *paint(test_folder *folder, const char *name, painter *color_at) {
    uint32_t pixels[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) {
        pixels[i] = color_at(i % SIDE, i / SIDE);
    }
    return write_rgba_png(folder, name, SIDE, SIDE, pixels);
}

static const char *write_model(test_folder *folder, const char *statements) {
    need_feature("png");
    paint(folder, "ramp.png", grey_ramp);
    paint(folder, "leaf.png", leaf);
    paint(folder, "stencil.png", stencil);
    paint(folder, "window.png", window);
    /* One BC1 block, half white and half black. */
    static const uint8_t blocks[136] = {
        'D',      'D',        'S', ' ', 124, [8] = 7,     16,  [12] = 4,     [16] = 4, [76] = 32,
        [80] = 4, [84] = 'D', 'X', 'T', '1', [128] = 255, 255, [132] = 0x55, 0x55};
    folder_write_bytes(folder, "stencil.dds", blocks, sizeof blocks);
    folder_write(folder, "cut.png", "\x89PNG\r\n\x1A\n");
    folder_write(folder, "text.png", "hello");
    char text[512];
    snprintf(text, sizeof text, "newmtl m\n%s\n", statements);
    folder_write(folder, "m.mtl", text);
    return folder_write(folder, "m.obj", "mtllib m.mtl\nusemtl m\n" TRIANGLE);
}

static const plinth_scene *load(const char *model, plinth_options options) {
    const plinth_scene *scene = plinth_load_file(model, &options, NULL);
    assert_non_null(scene);
    return scene;
}

static void tells_normals_from_heights(void **state) {
    need_feature("png");
    painter *const painters[] = {dome, grey_ramp, stencil, leaf, sky};
    for (size_t i = 0; i < COUNT_OF(painters); i++) {
        const plinth_image *image = plinth_load_image(paint(*state, "a", painters[i]), NULL, NULL);
        assert_int_equal(image->relief, i == 0 ? PLINTH_RELIEF_NORMALS : PLINTH_RELIEF_HEIGHTS);
        assert_int_equal(image->color_space,
                         i == 0 ? PLINTH_COLOR_SPACE_DATA : PLINTH_COLOR_SPACE_SRGB);
        plinth_image_free(image);
    }
}

static void settles_alpha_modes_and_channels(void **state) {
    static const struct {
        const char *statements;
        plinth_alpha_mode mode;
        plinth_channel channel;
    } cases[] = {
        {"map_Kd ramp.png", PLINTH_ALPHA_OPAQUE, 0},
        {"map_Kd leaf.png", PLINTH_ALPHA_MASK, 0},
        {"map_Kd window.png", PLINTH_ALPHA_BLEND, 0},
        {"map_Kd leaf.png\nd 0.5", PLINTH_ALPHA_BLEND, 0},
        {"map_Ks window.png", PLINTH_ALPHA_OPAQUE, 0},
        {"map_d leaf.png", PLINTH_ALPHA_MASK, PLINTH_CHANNEL_ALPHA},
        {"map_d stencil.png", PLINTH_ALPHA_MASK, PLINTH_CHANNEL_LUMINANCE},
        {"map_d stencil.dds", PLINTH_ALPHA_MASK, PLINTH_CHANNEL_LUMINANCE},
        {"map_d ramp.png", PLINTH_ALPHA_BLEND, PLINTH_CHANNEL_LUMINANCE},
        {"map_d -imfchan l leaf.png", PLINTH_ALPHA_BLEND, PLINTH_CHANNEL_LUMINANCE},
        {"map_Kd ramp.png\nmap_d ramp.png", PLINTH_ALPHA_OPAQUE, PLINTH_CHANNEL_ALPHA},
        {"map_d cut.png", PLINTH_ALPHA_OPAQUE, PLINTH_CHANNEL_LUMINANCE},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const plinth_scene *scene =
            load(write_model(*state, cases[i].statements), (plinth_options){0});
        const plinth_texture *map = plinth_find_texture(scene->materials[0], PLINTH_SLOT_OPACITY);
        assert_int_equal(scene->materials[0]->alpha_mode, cases[i].mode);
        assert_int_equal(map ? map->channel : 0, cases[i].channel);
        plinth_scene_free(scene);
    }
}

static uint32_t smallest_level(test_folder *folder, const char *statement, uint32_t width,
                               uint32_t height, const uint32_t *pixels) {
    write_rgba_png(folder, "a.png", width, height, pixels);
    const plinth_scene *scene =
        load(write_model(folder, statement), (plinth_options){.mipmaps = true});
    const plinth_image *image = scene->images[0];
    assert_int_equal(image->levels[image->level_count - 1]->face_size, 4);
    uint32_t pixel = pixel_at(image, image->level_count - 1, 0, 0);
    plinth_scene_free(scene);
    return pixel;
}

static void averages_light_by_area_and_alpha(void **state) {
    /* A half, a third and a fifth of white are 188, 156 and 124 in sRGB. */
    const uint32_t last_is_white[] = {0xFF, 0xFF, 0xFF, 0xFF, 0xFFFFFFFF};
    assert_int_equal(smallest_level(*state, "map_Kd a.png", 2, 1, last_is_white + 3), 0xBCBCBCFF);
    assert_int_equal(smallest_level(*state, "map_Kd a.png", 1, 3, last_is_white + 2), 0x9C9C9CFF);
    assert_int_equal(smallest_level(*state, "map_Pr a.png", 3, 1, last_is_white + 2), 0x555555FF);
    assert_int_equal(smallest_level(*state, "map_Kd a.png", 5, 1, last_is_white), 0x7C7C7CFF);
    const uint32_t red_on_clear_green[] = {0xFF0000FF, 0xFF0000, 0xFF0000, 0xFF0000};
    assert_int_equal(smallest_level(*state, "map_Kd a.png", 2, 2, red_on_clear_green), 0xFF000040);
    for (uint32_t flat = 0x00010203; flat < 0xF0000000; flat += 0x07070707) {
        const uint32_t pixels[] = {flat, flat, flat, flat, flat, flat};
        assert_int_equal(smallest_level(*state, "map_Kd a.png", 3, 2, pixels), flat);
    }
}

static void warns_in_order_on_any_threads(void **state) {
    const char *model = write_model(*state, "map_Kd text.png\nmap_Ks cut.png\nnorm leaf.png\n"
                                            "map_Ke ramp.png\nmap_Pr ramp.png");
    for (uint32_t threads = 1; threads < 6; threads++) {
        const plinth_scene *scene = load(model, (plinth_options){.threads = threads});
        assert_int_equal(scene->draw_count, 1);
        assert_int_equal(scene->image_count, 4);
        assert_int_equal(scene->warning_count, 2);
        assert_string_equal(scene->warnings[0]->code, "unsupported-texture");
        assert_string_equal(scene->warnings[1]->code, "damaged-texture");
        assert_non_null(strstr(scene->warnings[1]->message, "cut.png"));
        assert_null(scene->images[1]->levels);
        assert_int_equal(scene->images[2]->color_space, PLINTH_COLOR_SPACE_DATA);
        assert_int_equal(scene->images[3]->color_space, PLINTH_COLOR_SPACE_SRGB);
        assert_int_equal(pixel_at(scene->images[2], 0, 16, 16), leaf(16, 16));
        assert_int_equal(pixel_at(scene->images[3], 0, 9, 3), grey_ramp(9, 3));
        plinth_scene_free(scene);
    }
}

static void reads_only_as_much_as_is_asked(void **state) {
    const char *model = write_model(*state, "map_Kd ramp.png");
    const struct {
        plinth_options options;
        uint32_t width;
    } cases[] = {{{.images = PLINTH_IMAGES_SKIP}, 0},
                 {{.images = PLINTH_IMAGES_HEADERS}, SIDE},
                 {{.pixel_limit = SIDE}, SIDE}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const plinth_scene *scene = load(model, cases[i].options);
        assert_null(scene->images[0]->levels);
        assert_int_equal(scene->images[0]->width, cases[i].width);
        assert_int_equal(find_warning(scene, "oversized-texture") != NULL, i == 2);
        plinth_scene_free(scene);
    }
}

static void gives_the_texture_option_to_bare_materials(void **state) {
    static const char *const cases[][2] = {{"Kd 0 0 0\nmap_Ks ramp.png", "sky.png"},
                                           {"map_Kd gone.png", "sky.png"},
                                           {"map_Kd ramp.png", "ramp.png"}};
    plinth_options options = {.fallback_texture = paint(*state, "sky.png", sky)};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const plinth_scene *scene = load(write_model(*state, cases[i][0]), options);
        const plinth_material *material = scene->materials[0];
        assert_int_equal(material->texture_count, i == 0 ? 2 : 1);
        assert_non_null(strstr(material->textures[0]->image->path, cases[i][1]));
        assert_non_null(material->textures[0]->image->levels);
        assert_vector(material->diffuse, 0, 1, 1, 1);
        plinth_scene_free(scene);
    }
    const plinth_scene *scene = load_text(TRIANGLE, &options);
    assert_int_equal(pixel_at(scene->draws[0]->material->textures[0]->image, 0, 1, 2), sky(1, 2));
    plinth_scene_free(scene);
    options.fallback_texture = folder_path(*state, "gone.png");
    plinth_error error = load_bad_text(TRIANGLE, &options);
    assert_int_equal(error.status, PLINTH_ERROR_FILE);
    assert_string_equal(error.file, options.fallback_texture);
}

static void reads_embedded_bytes_and_keeps_them(void **state) {
    (void)state;
    need_feature("tga");
    const char tga[] = {[2] = 2, [12] = 1, [14] = 1, [16] = 24, 0, 3, 2, 1};
    pl_load loading;
    pl_load_begin(&loading, &(plinth_options){0}, "model");
    pl_materials materials = {.load = &loading};
    const plinth_image *image =
        pl_add_embedded_image(&materials, pl_span_of("a"), (pl_span){tga, sizeof tga});
    pl_image_batch batch;
    assert_true(pl_plan_textures(&materials, &batch) && pl_start_images(&batch) &&
                pl_finish_images(&batch, &materials.finder));
    assert_int_equal(pixel_at(image, 0, 0, 0), 0x010203FF);
    assert_int_equal(image->embedded_size, sizeof tga);
    assert_memory_equal(image->embedded, tga, sizeof tga);
    pl_load_end(&loading);
}

typedef struct budget {
    long calls_left, held;
} budget;

static void *allocate_within(void *user, size_t size) {
    budget *left = user;
    if (left->calls_left-- == 0) {
        return NULL;
    }
    left->held += (long)size;
    return malloc(size);
}

static void release_within(void *user, void *memory, size_t size) {
    ((budget *)user)->held -= (long)size;
    free(memory);
}

static bool go_on_within(void *user, float fraction) {
    (void)fraction;
    return ((budget *)user)->calls_left-- != 0;
}

/* Each allocation and each report of progress in turn is the one that says no. */
static void stops_cleanly_at_any_point(void **state) {
    static const uint16_t deep[] = {0x1234};
    static const uint8_t tga[] = {[2] = 2, [12] = 1, [14] = 1, [16] = 24, 0, 3, 2, 1};
    write_png(*state, "deep.png", &(png_picture){1, 1, .depth = 16, .samples = deep});
    folder_write_bytes(*state, "a.tga", tga, sizeof tga);
    const char *model = write_model(*state, "map_Kd leaf.png\nmap_Ks deep.png\nmap_d a.tga");
    const plinth_scene *scene = NULL;
    for (long calls = 0; !scene; calls++) {
        budget memory = {.calls_left = calls};
        budget reports = {.calls_left = calls};
        plinth_error error;
        plinth_options options = {.allocate = allocate_within,
                                  .release = release_within,
                                  .allocator_user = &memory,
                                  .mipmaps = true,
                                  .threads = 2};
        scene = plinth_load_file(model, &options, &error);
        assert_int_equal(error.status,
                         memory.calls_left < 0 ? PLINTH_ERROR_OUT_OF_MEMORY : PLINTH_OK);
        plinth_scene_free(scene);
        assert_int_equal(memory.held, 0);
        options = (plinth_options){.progress = go_on_within, .progress_user = &reports};
        plinth_scene_free(plinth_load_file(model, &options, &error));
        assert_int_equal(error.status, reports.calls_left < 0 ? PLINTH_ERROR_CANCELLED : PLINTH_OK);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(tells_normals_from_heights),
        FOLDER_TEST(settles_alpha_modes_and_channels),
        FOLDER_TEST(averages_light_by_area_and_alpha),
        FOLDER_TEST(warns_in_order_on_any_threads),
        FOLDER_TEST(reads_only_as_much_as_is_asked),
        FOLDER_TEST(gives_the_texture_option_to_bare_materials),
        FOLDER_TEST(reads_embedded_bytes_and_keeps_them),
        FOLDER_TEST(stops_cleanly_at_any_point),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
