/* options.textures and max_texture_size through the library: threads, memory, progress and sizes.
 */
#include "support/pictures.h"
#include "write/images/gpu_size.h"

#include <plinth/write.h>
#include <stdlib.h>
#include <string.h>

static const plinth_options whole = {.keep_all = true, .images = PLINTH_IMAGES_DECOMPRESS};

static bool can_write(plinth_textures kind) {
#ifndef PL_HAS_WEBP_ENCODER
    if (kind == PLINTH_TEXTURES_WEBP) {
        return false;
    }
#endif
#ifndef PL_HAS_ZSTD
    if (kind == PLINTH_TEXTURES_KTX2) {
        return false;
    }
#endif
    return kind <= PLINTH_TEXTURES_KTX2;
}

/* A noisy square, as a colour map that is copied, a normal map, and a roughness map that is baked.
 */
static const plinth_scene *load_noise(test_folder *folder, uint32_t side) {
    uint32_t *pixels = malloc(sizeof *pixels * side * side);
    uint64_t seed = 1;
    for (size_t i = 0; i < (size_t)side * side; i++) {
        pixels[i] = (uint32_t)random_bits(&seed) | 0x808080FF;
    }
    write_rgba_png(folder, "a.png", side, side, pixels);
    free(pixels);
    folder_write(folder, "a.mtl", "newmtl a\nmap_Kd a.png\nnorm a.png\nmap_Pr a.png\n");
    const char *path =
        folder_write(folder, "a.obj",
                     "mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
    const plinth_scene *scene = plinth_load_file(path, &whole, NULL);
    assert_non_null(scene);
    return scene;
}

static void run_backward(void *user, plinth_job_fn *job, void *context, uint32_t count) {
    ++*(size_t *)user;
    while (count-- > 0) {
        job(context, count);
    }
}

static void threads_and_job_runners_change_no_byte(void **state) {
    const plinth_scene *scene = load_noise(*state, 90);
    for (plinth_textures kind = 0; kind <= PLINTH_TEXTURES_KTX2; kind++) {
        size_t runs = 0;
        const plinth_write_options ways[] = {
            {.textures = kind, .max_texture_size = 70, .threads = 1},
            {.textures = kind, .max_texture_size = 70, .threads = 5},
            {.textures = kind,
             .max_texture_size = 70,
             .threads = 3,
             .run_jobs = run_backward,
             .jobs_user = &runs}};
        const plinth_written *first = plinth_write_memory(scene, &ways[0], NULL);
        assert_int_equal(first != NULL, can_write(kind));
        for (size_t i = 1; first && i < COUNT_OF(ways); i++) {
            const plinth_written *again = plinth_write_memory(scene, &ways[i], NULL);
            assert_int_equal(again->size, first->size);
            assert_memory_equal(again->bytes, first->bytes, first->size);
            plinth_write_free(again);
        }
        /* Each of the three KTX2 images is itself spread over the jobs. */
        assert_true(!first || runs >= (kind == PLINTH_TEXTURES_KTX2 ? 3 : 1));
        plinth_write_free(first);
    }
    plinth_scene_free(scene);
}

/* Fails one call, and no other. */
typedef struct fault {
    size_t calls, faulty_call, live_bytes;
    float last_fraction;
} fault;

static void *allocate(void *user, size_t size) {
    fault *plan = user;
    void *memory = ++plan->calls == plan->faulty_call ? NULL : malloc(size);
    plan->live_bytes += memory ? size : 0;
    return memory ? memset(memory, 0xA5, size) : NULL;
}

static void release(void *user, void *memory, size_t size) {
    ((fault *)user)->live_bytes -= size;
    free(memory);
}

static bool report(void *user, float fraction) {
    fault *plan = user;
    assert_true(fraction >= plan->last_fraction && fraction <= 1);
    plan->last_fraction = fraction;
    return ++plan->calls != plan->faulty_call;
}

static void fail_each_call(test_folder *folder, plinth_write_options options,
                           plinth_status status) {
    const plinth_scene *scene = load_noise(folder, 7);
    fault plan;
    options.threads = 1;
    options.max_texture_size = 6;
    options.allocator_user = options.progress_user = &plan;
    for (options.textures = 0; options.textures <= PLINTH_TEXTURES_KTX2; options.textures++) {
        bool is_written = !can_write(options.textures);
        for (size_t call = 1; !is_written; call++) {
            plan = (fault){.faulty_call = call};
            plinth_error error;
            const plinth_written *written = plinth_write_memory(scene, &options, &error);
            is_written = written != NULL;
            assert_int_equal(error.status, plan.calls < call ? PLINTH_OK : status);
            assert_true(!is_written || call > 1);
            plinth_write_free(written);
            assert_int_equal(plan.live_bytes, 0);
        }
    }
    plinth_scene_free(scene);
}

static void every_allocation_may_fail(void **state) {
    fail_each_call(*state, (plinth_write_options){.allocate = allocate, .release = release},
                   PLINTH_ERROR_OUT_OF_MEMORY);
}

static void every_report_may_cancel(void **state) {
    fail_each_call(*state, (plinth_write_options){.progress = report}, PLINTH_ERROR_CANCELLED);
}

static bool refuse_bytes(void *user, const void *bytes, size_t size) {
    (void)user, (void)bytes, (void)size;
    fail_msg("%s", "something was written");
    return false;
}

static void what_cannot_be_written_is_refused_before_any_byte(void **state) {
    static const char *const libraries[] = {"libwebp", "libzstd"};
    const plinth_scene *scene = load_noise(*state, 90);
    plinth_error error;
    for (plinth_textures kind = PLINTH_TEXTURES_WEBP; kind <= PLINTH_TEXTURES_KTX2; kind++) {
        plinth_write_options options = {PLINTH_CONTAINER_USDZ, .textures = kind};
        assert_false(plinth_write_callback(scene, refuse_bytes, NULL, &options, &error));
        assert_int_equal(error.status, PLINTH_ERROR_ARGUMENT);
        assert_non_null(strstr(error.message, "USDZ can't hold"));

        options = (plinth_write_options){.textures = kind, .memory_limit = 50000};
        assert_false(plinth_write_callback(scene, refuse_bytes, NULL, &options, &error));
        assert_int_equal(error.status,
                         can_write(kind) ? PLINTH_ERROR_LIMIT : PLINTH_ERROR_ARGUMENT);
        assert_true(can_write(kind) ||
                    strstr(error.message, libraries[kind - PLINTH_TEXTURES_WEBP]));
    }
    plinth_scene_free(scene);
}

static uint64_t gpu_size_of(const plinth_image *image) {
    pl_load load;
    pl_load_begin(&load, &(plinth_options){.memory_limit = PLINTH_NO_LIMIT}, "scene");
    uint64_t size = pl_gpu_size_of_image(&load, image);
    pl_load_end(&load);
    return size;
}

static void gpu_sizes_are_of_the_stored_format_with_all_levels(void **state) {
    const plinth_scene *scene = load_noise(*state, 8);
    assert_int_equal(gpu_size_of(scene->images[0]), 4 * (64 + 16 + 4 + 1));
    assert_int_equal(gpu_size_of(&(plinth_image){.encoding = ""}), 0);
    assert_int_equal(pl_gpu_size_of_pixels(PLINTH_PIXELS_BC1, 16, 4), 8 * (4 + 2 + 1 + 1 + 1));
    if (can_write(PLINTH_TEXTURES_KTX2)) {
        const plinth_written *glb = plinth_write_memory(
            scene, &(plinth_write_options){.textures = PLINTH_TEXTURES_KTX2}, NULL);
        const plinth_scene *cooked = plinth_load_memory(glb->bytes, glb->size, &whole, NULL);
        assert_int_equal(cooked->images[0]->format, PLINTH_PIXELS_RGBA8);
        /* Like a palette, such small noise gets a block for each texel. */
        assert_int_equal(gpu_size_of(cooked->images[0]), 16 * (64 + 16 + 4 + 1 + 1 + 1));
        plinth_scene_free(cooked);
        plinth_write_free(glb);
    }
    plinth_scene_free(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(threads_and_job_runners_change_no_byte),
        FOLDER_TEST(every_allocation_may_fail),
        FOLDER_TEST(every_report_may_cancel),
        FOLDER_TEST(what_cannot_be_written_is_refused_before_any_byte),
        FOLDER_TEST(gpu_sizes_are_of_the_stored_format_with_all_levels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
