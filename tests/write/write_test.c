/* plinth/write.h: its three destinations, its callbacks, and every way in which it can fail. */
#include "support/folder.h"
#include "support/gltf_text.h"
#include "support/pictures.h"
#include "support/records.h"

#include <math.h>
#include <plinth/write.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define EVERYTHING MODELS_FOLDER "/everything.gltf"

static const plinth_options whole = {.keep_all = true, .images = PLINTH_IMAGES_DECOMPRESS};
static const char triangle[] = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

static const plinth_scene *load(const char *path, const plinth_options *options) {
    const plinth_scene *scene = plinth_load_file(path, options, NULL);
    assert_non_null(scene);
    return scene;
}

typedef struct collected {
    char bytes[1 << 15];
    size_t size;
} collected;

static bool collect(void *user, const void *bytes, size_t size) {
    collected *all = user;
    assert_in_range(size, 1, sizeof all->bytes - all->size - 1);
    memcpy(all->bytes + all->size, bytes, size);
    all->size += size;
    return true;
}

static void collect_code(void *user, const plinth_warning *warning) {
    collect(user, warning->code, strlen(warning->code));
}

static void assert_file_holds(const char *path, const void *bytes, size_t size) {
    static collected found;
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    found.size = fread(found.bytes, 1, sizeof found.bytes, file);
    fclose(file);
    assert_int_equal(found.size, size);
    assert_memory_equal(found.bytes, bytes, size);
}

/* ---- Destinations -------------------------------------------------------------------------- */

static void all_three_get_the_same_bytes_on_any_threads(void **state) {
    static collected streamed;
    const plinth_scene *scene = load(EVERYTHING, &whole);
    const plinth_written *glb =
        plinth_write_memory(scene, &(plinth_write_options){.threads = 1}, NULL);
    assert_true(plinth_write_callback(scene, collect, &streamed,
                                      &(plinth_write_options){.threads = 3}, NULL));
    assert_true(plinth_write_file(scene, folder_path(*state, "a.glb"), NULL, NULL));
    assert_file_holds(folder_path(*state, "a.glb"), glb->bytes, glb->size);
    assert_file_holds(folder_path(*state, "a.glb"), streamed.bytes, streamed.size);
    plinth_write_free(glb);
    plinth_write_free(NULL);
    plinth_scene_free(scene);
}

static void a_package_is_the_same_in_all_three(void **state) {
    static collected streamed;
    const plinth_scene *scene = load(EVERYTHING, &whole);
    const plinth_written *usdz = plinth_write_memory(
        scene, &(plinth_write_options){PLINTH_CONTAINER_USDZ, .threads = 1}, NULL);
    assert_true(plinth_write_callback(scene, collect, &streamed,
                                      &(plinth_write_options){PLINTH_CONTAINER_USDZ, .threads = 3},
                                      NULL));
    assert_true(plinth_write_file(scene, folder_path(*state, "a.UsdZ"), NULL, NULL));
    assert_memory_equal(usdz->bytes, "PK", 2);
    assert_file_holds(folder_path(*state, "a.UsdZ"), usdz->bytes, usdz->size);
    assert_file_holds(folder_path(*state, "a.UsdZ"), streamed.bytes, streamed.size);
    plinth_write_free(usdz);
    plinth_scene_free(scene);
}

static void json_has_its_buffer_beside_it_in_a_callback_or_within(void **state) {
    static collected json, buffer;
    const plinth_scene *scene = load(EVERYTHING, &whole);
    plinth_write_options options = {PLINTH_CONTAINER_GLTF, .write_buffer = collect,
                                    .buffer_user = &buffer, .buffer_name = "a.bin"};
    assert_true(plinth_write_callback(scene, collect, &json, &options, NULL));
    assert_true(plinth_write_file(scene, folder_path(*state, "a.GLTF"), NULL, NULL));
    assert_file_holds(folder_path(*state, "a.GLTF"), json.bytes, json.size);
    assert_file_holds(folder_path(*state, "a.bin"), buffer.bytes, buffer.size);

    const plinth_written *alone = plinth_write_memory(
        scene, &(plinth_write_options){.container = PLINTH_CONTAINER_GLTF}, NULL);
    const plinth_scene *embedded = plinth_load_memory(alone->bytes, alone->size, NULL, NULL);
    const plinth_scene *beside = load(folder_path(*state, "a.GLTF"), NULL);
    assert_non_null(embedded);
    assert_memory_equal(embedded->buffers[0]->vertices, beside->buffers[0]->vertices,
                        beside->buffers[0]->vertex_count * beside->buffers[0]->vertex_stride);
    assert_int_equal(embedded->images[0]->embedded_size, scene->images[0]->embedded_size);
    assert_memory_equal(embedded->images[0]->embedded, scene->images[0]->embedded,
                        scene->images[0]->embedded_size);
    plinth_scene_free(beside);
    plinth_scene_free(embedded);
    plinth_write_free(alone);
    plinth_scene_free(scene);
}

/* ---- Scenes from other options ------------------------------------------------------------- */

static void a_default_load_is_told_what_it_lacks(void **state) {
    (void)state;
    static collected codes;
    const plinth_scene *scene = load(EVERYTHING, &(plinth_options){.images = PLINTH_IMAGES_SKIP});
    const plinth_written *glb = plinth_write_memory(
        scene, &(plinth_write_options){.warn = collect_code, .warn_user = &codes}, NULL);
    assert_non_null(strstr(codes.bytes, "scene-left-out"));
    assert_non_null(strstr(codes.bytes, "attribute-left-out"));
    assert_non_null(strstr(codes.bytes, "extension-left-out"));
    const plinth_scene *again = plinth_load_memory(glb->bytes, glb->size, NULL, NULL);
    assert_int_equal(plinth_find_texture(again->materials[0], PLINTH_SLOT_DIFFUSE)->image->width,
                     1);
    plinth_scene_free(again);
    plinth_write_free(glb);
    plinth_scene_free(scene);
}

static void a_package_holds_the_chosen_scene_whatever_else_was_loaded(void **state) {
    (void)state;
    const plinth_write_options options = {.container = PLINTH_CONTAINER_USDZ};
    const plinth_scene *all = load(EVERYTHING, &whole), *chosen = load(EVERYTHING, NULL);
    const plinth_written *usdz = plinth_write_memory(all, &options, NULL);
    const plinth_scene *again = plinth_load_memory(usdz->bytes, usdz->size, &whole, NULL);
    assert_non_null(again);
    assert_true(all->node_count > chosen->node_count);
    assert_int_equal(again->draw_count, chosen->draw_count);
    for (size_t i = 0; i < again->image_count; i++) {
        assert_string_equal(again->images[i]->encoding, "png");
    }
    plinth_scene_free(again);
    plinth_write_free(usdz);
    plinth_scene_free(chosen);
    plinth_scene_free(all);
}

static void absolute_indices_become_relative(void **state) {
    (void)state;
    const char *text = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 5\no a\nf 1 2 3\no b\nf 4 2 1\n";
    for (plinth_indices indices = PLINTH_INDICES_32; indices <= PLINTH_INDICES_16; indices++) {
        const plinth_scene *scene =
            load_text(text, &(plinth_options){.absolute_indices = true, .indices = indices});
        const plinth_written *glb = plinth_write_memory(scene, NULL, NULL);
        const plinth_scene *again = plinth_load_memory(glb->bytes, glb->size, NULL, NULL);
        assert_non_null(again);
        assert_vector(corner_value(again->draws[1], 0, PLINTH_POSITION), 0, 0, 0, 5);
        plinth_scene_free(again);
        plinth_write_free(glb);
        plinth_scene_free(scene);
    }
}

/* ---- Failures ------------------------------------------------------------------------------ */

static void assert_refused(const plinth_options *loading, const plinth_write_options *options,
                           const char *words) {
    const plinth_scene *scene = load_text(triangle, loading);
    plinth_error error;
    assert_null(plinth_write_memory(scene, options, &error));
    assert_int_equal(error.status, PLINTH_ERROR_ARGUMENT);
    assert_cause(error, words);
    plinth_scene_free(scene);
}

static void bad_arguments_are_named(void **state) {
    (void)state;
    const plinth_attribute half = {PLINTH_POSITION, PLINTH_FLOAT16, 4, 0, 0, 0};
    assert_refused(&(plinth_options){.layout = &half, .layout_count = 1}, NULL,
                   "position; use f32");
    assert_refused(&(plinth_options){.left_handed = true}, NULL, "left_handed");
    assert_refused(NULL, &(plinth_write_options){.container = 9}, "container");
    assert_refused(NULL, &(plinth_write_options){.animation = 1}, "options.animation");
    assert_refused(NULL, &(plinth_write_options){.write_buffer = collect}, "buffer_name");
    assert_refused(NULL, &(plinth_write_options){.uv_error = NAN}, "error bound");
    assert_refused(NULL,
                   &(plinth_write_options){.container = PLINTH_CONTAINER_USDZ, .compress = true},
                   "not USDZ");
    assert_false(plinth_write_file(NULL, "a.glb", NULL, NULL));
}

static void more_than_4_gib_is_refused_before_any_byte(void **state) {
    (void)state;
    static collected output;
    const plinth_scene *small = load_text(triangle, NULL);
    plinth_buffers buffers = *small->buffers[0];
    buffers.index_count = (size_t)1 << 30;
    plinth_scene large = *small;
    large.buffers = (const plinth_buffers *[]){&buffers};
    plinth_error error;
    assert_false(plinth_write_callback(&large, collect, &output, NULL, &error));
    assert_int_equal(error.status, PLINTH_ERROR_LIMIT);
    assert_int_equal(output.size, 0);
    plinth_scene_free(small);
}

/* Lets so many calls succeed. */
typedef struct allowance {
    size_t calls_left, live_bytes;
    float last_fraction;
} allowance;

static void *allocate(void *user, size_t size) {
    allowance *left = user;
    if (left->calls_left-- == 0) {
        return NULL;
    }
    left->live_bytes += size;
    return memset(malloc(size), 0xA5, size);
}

static void release(void *user, void *memory, size_t size) {
    ((allowance *)user)->live_bytes -= size;
    free(memory);
}

static bool report(void *user, float fraction) {
    allowance *left = user;
    assert_true(fraction >= left->last_fraction && fraction <= 1);
    left->last_fraction = fraction;
    return left->calls_left-- > 0;
}

static void ignore_sizes(void *user, const plinth_size_report *sizes) {
    (void)user, (void)sizes;
}

static void fail_every_allocation(plinth_write_options options, const plinth_options *loading) {
    options.threads = 1;
    options.allocate = allocate;
    options.release = release;
    static const char *const paths[] = {EVERYTHING, MODELS_FOLDER "/shed.obj",
                                        MODELS_FOLDER "/rig.fbx", MODELS_FOLDER "/features.gltf"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        const plinth_scene *scene = load(paths[i], loading);
        const plinth_written *written = NULL;
        for (size_t calls = 0; !written; calls++) {
            allowance left = {.calls_left = calls};
            plinth_error error;
            options.allocator_user = &left;
            written = plinth_write_memory(scene, &options, &error);
            assert_int_equal(error.status, written ? PLINTH_OK : PLINTH_ERROR_OUT_OF_MEMORY);
            assert_true(!written || calls > 0);
            plinth_write_free(written);
            assert_int_equal(left.live_bytes, 0);
        }
        plinth_scene_free(scene);
    }
}

static void every_allocation_may_fail(void **state) {
    (void)state;
    fail_every_allocation((plinth_write_options){0}, &whole);
    fail_every_allocation((plinth_write_options){.container = PLINTH_CONTAINER_USDZ}, &whole);
    if (strstr(plinth_features(), "meshoptimizer")) {
        fail_every_allocation((plinth_write_options){.compress = true,
                                                     .keep_attributes = true,
                                                     .report = ignore_sizes},
                              &(plinth_options){.keep_all = true, .lod_count = 2});
    }
}

static void cancel_at_every_step(void **state, const plinth_scene *scene, const char *name,
                                 bool compress) {
    const char *path = folder_write(*state, name, "old");
    allowance left = {0};
    plinth_error error;
    const plinth_write_options options = {
        .threads = 1, .progress = report, .progress_user = &left, .compress = compress};
    for (size_t calls = 1; !plinth_write_file(scene, path, &options, &error); calls++) {
        assert_int_equal(error.status, PLINTH_ERROR_CANCELLED);
        assert_file_holds(path, "old", 3);
        assert_int_not_equal(access(folder_path(*state, "a.bin"), F_OK), 0);
        left = (allowance){.calls_left = calls};
    }
    assert_true(left.last_fraction == 1);
}

static void a_cancelled_write_leaves_the_old_file(void **state) {
    const plinth_scene *scene = load(EVERYTHING, &whole),
                       *rig = load(MODELS_FOLDER "/rig.fbx", &whole);
    plinth_error error;
    cancel_at_every_step(state, scene, "a.usdz", false);
    cancel_at_every_step(state, rig, "b.usdz", false);
    cancel_at_every_step(state, rig, "b.glb", strstr(plinth_features(), "meshoptimizer") != NULL);
    cancel_at_every_step(state, scene, "a.gltf", false);
    plinth_scene_free(rig);
    assert_false(plinth_write_file(scene, folder_path(*state, "no/such/folder.glb"), NULL, &error));
    assert_int_equal(error.status, PLINTH_ERROR_FILE);
    assert_non_null(strstr(error.file, "folder.glb"));
    plinth_scene_free(scene);
}

/* Linear 0.5 is 188 as an sRGB colour, and 128 as a roughness. */
static void floats_need_no_decompressing(void **state) {
    static const char *const libraries[] = {"newmtl a\nmap_Kd a.hdr\n", "newmtl a\nnorm a.hdr\n"};
    folder_write(*state, "a.hdr", "#?RGBE\n\n-Y 1 +X 1\n\x80\x80\x80\x80");
    const char *path =
        folder_write(*state, "a.obj",
                     "mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
    for (size_t i = 0; i < COUNT_OF(libraries); i++) {
        folder_write(*state, "a.mtl", libraries[i]);
        const plinth_scene *scene = load(path, NULL);
        assert_int_equal(scene->images[0]->format, PLINTH_PIXELS_RGBA32F);
        assert_int_equal(scene->materials[0]->textures[0]->color_space, PLINTH_COLOR_SPACE_DATA);
        assert_true(plinth_write_file(scene, folder_path(*state, "a.glb"), NULL, NULL));
        plinth_scene_free(scene);
        scene = load(folder_path(*state, "a.glb"), NULL);
        assert_int_equal(*(const uint8_t *)scene->images[0]->levels[0]->pixels, i == 0 ? 188 : 128);
        plinth_scene_free(scene);
    }
}

static void a_file_that_was_replaced_since_the_load_is_not_copied(void **state) {
    static collected codes;
    const uint32_t red = 0xFF0000FF, blue = 0x0000FFFF;
    folder_write(*state, "a.mtl", "newmtl a\nmap_Kd a.png\n");
    write_rgba_png(*state, "a.png", 1, 1, &red);
    write_rgba_png(*state, "b.png", 1, 1, &blue);
    const char *path =
        folder_write(*state, "a.obj",
                     "mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
    const plinth_scene *scenes[] = {load(path, NULL),
                                    load(path, &(plinth_options){.images = PLINTH_IMAGES_HEADERS})};
    assert_int_equal(remove(folder_path(*state, "a.png")), 0); /* Windows renames over nothing */
    assert_int_equal(rename(folder_path(*state, "b.png"), folder_path(*state, "a.png")), 0);
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        const plinth_written *glb = plinth_write_memory(
            scenes[i], &(plinth_write_options){.warn = collect_code, .warn_user = &codes}, NULL);
        const plinth_scene *again = plinth_load_memory(glb->bytes, glb->size, NULL, NULL);
        if (scenes[i]->images[0]->levels) {
            assert_int_equal(pixel_at(again->images[0], 0, 0, 0), red);
            assert_null(strstr(codes.bytes, "image-left-out"));
        } else {
            assert_int_equal(again->image_count, 0);
            assert_non_null(strstr(codes.bytes, "image-left-out"));
        }
        plinth_scene_free(again);
        plinth_write_free(glb);
        plinth_scene_free(scenes[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(floats_need_no_decompressing),
        FOLDER_TEST(a_file_that_was_replaced_since_the_load_is_not_copied),
        FOLDER_TEST(all_three_get_the_same_bytes_on_any_threads),
        FOLDER_TEST(a_package_is_the_same_in_all_three),
        FOLDER_TEST(json_has_its_buffer_beside_it_in_a_callback_or_within),
        cmocka_unit_test(a_default_load_is_told_what_it_lacks),
        cmocka_unit_test(a_package_holds_the_chosen_scene_whatever_else_was_loaded),
        cmocka_unit_test(absolute_indices_become_relative),
        cmocka_unit_test(bad_arguments_are_named),
        cmocka_unit_test(more_than_4_gib_is_refused_before_any_byte),
        cmocka_unit_test(every_allocation_may_fail),
        FOLDER_TEST(a_cancelled_write_leaves_the_old_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
