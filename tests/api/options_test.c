/* The per-call allocator, file access, job runner, progress and limits. */
#include "support/folder.h"
#include "support/scenes.h"
#include "support/text.h"

#include <pthread.h>
#include <stdlib.h>

#define GRID_SIDE 200

/* About 2 MB, so that every stage has several tasks. */
static int make_grid(void **state) {
    test_text text = {0};
    for (int i = 0; i < GRID_SIDE * GRID_SIDE; i++) {
        text_add(&text, "v %d %d %d\nvt 0.%d 0\n", i % GRID_SIDE, i / GRID_SIDE, i % 7 / 6 * 3,
                 i % 9);
    }
    for (int i = 1; i < GRID_SIDE * (GRID_SIDE - 1); i++) {
        int above = i + GRID_SIDE;
        text_add(&text, "f %d/1 %d/%d %d/%d %d/1\n", i, i + 1, i, above + 1, i, above);
    }
    *state = text.bytes;
    return 0;
}

static int free_grid(void **state) {
    free(*state);
    return 0;
}

/* Its fields are not atomic: a load must not call it from two threads at once. */
typedef struct ledger {
    size_t calls, failing_call, live_bytes, peak_bytes;
} ledger;

static void *allocate_on_ledger(void *user, size_t size) {
    ledger *book = user;
    if (++book->calls == book->failing_call) {
        return NULL;
    }
    book->live_bytes += size;
    book->peak_bytes = PL_MAX(book->peak_bytes, book->live_bytes);
    return memset(malloc(size), 0xA5, size);
}

static void release_on_ledger(void *user, void *memory, size_t size) {
    ((ledger *)user)->live_bytes -= size;
    free(memory);
}

static plinth_options with_ledger(ledger *book, uint32_t threads) {
    return (plinth_options){.threads = threads,
                            .allocate = allocate_on_ledger,
                            .release = release_on_ledger,
                            .allocator_user = book};
}

static void fail_each_allocation(const char *text, const char *path, uint32_t threads) {
    const plinth_scene *wanted = load_text(text, &(plinth_options){.path = path});
    size_t failures = 0;
    for (size_t call = 1, calls = 1; call <= calls + 1; call++) {
        ledger book = {.failing_call = call};
        plinth_options options = with_ledger(&book, threads);
        options.path = path;
        plinth_error error;
        const plinth_scene *scene = plinth_load_memory(text, strlen(text), &options, &error);
        if (scene) {
            assert_same_scene(scene, wanted);
        }
        assert_int_equal(error.status, scene ? PLINTH_OK : PLINTH_ERROR_OUT_OF_MEMORY);
        failures += !scene;
        calls = PL_MAX(calls, book.calls);
        plinth_scene_free(scene);
        assert_int_equal(book.live_bytes, 0);
    }
    assert_true(failures > 20);
    plinth_scene_free(wanted);
}

static void every_allocation_may_fail(void **state) {
    test_folder *folder = folder_make();
    folder_write(folder, "m.mtl", "newmtl red\nKd 1 0 0\nmap_Kd RED.png\nbump gone.png\n");
    folder_write(folder, "textures/red.png", "");
    fail_each_allocation(
        "mtllib m.mtl\no a\nv 9e6 0 0 1 0 0\nv 9e6 2 0\nv 9e6 2 2\nv 9e6 1 1\nv 9e6 0 2\nv nan\n"
        "#MRGB ff000000\nvt 0 0\ng b\nusemtl red\nf 1/1 2/2 3 4 5\nl 1 2 3\nodd\n",
        folder_path(folder, "m.obj"), 1);
    folder_remove(folder);
    fail_each_allocation(*state, NULL, 2);
}

static void the_memory_limit_holds(void **state) {
    size_t refusals = 0;
    const plinth_scene *scene = NULL;
    ledger book;
    for (uint64_t limit = 1000; !scene; limit += limit / 2) {
        book = (ledger){0};
        plinth_options options = with_ledger(&book, 2);
        options.memory_limit = limit;
        plinth_error error;
        scene = plinth_load_memory(*state, strlen(*state), &options, &error);
        assert_true(book.peak_bytes <= limit);
        assert_true(scene ||
                    (error.status == PLINTH_ERROR_LIMIT && strstr(error.cause, "memory_limit")));
        refusals += !scene;
    }
    const plinth_buffers *buffers = scene->buffers[0];
    size_t output = buffers->vertex_count * buffers->vertex_stride + buffers->index_count * 4;
    assert_true(refusals > 0);
    assert_in_range(book.live_bytes, output, output + 20000);
    assert_true(book.peak_bytes < 4 * output);
    plinth_scene_free(scene);
}

typedef struct watcher {
    size_t calls, cancelling_call;
    float last;
    bool fell;
} watcher;

static bool watch(void *user, float fraction) {
    watcher *self = user;
    self->fell |= fraction < self->last;
    self->last = fraction;
    return ++self->calls != self->cancelling_call;
}

static void progress_rises_to_one_and_any_call_can_cancel(void **state) {
    for (uint32_t threads = 1; threads <= 2; threads++) {
        const plinth_scene *scene = NULL;
        watcher seen;
        for (size_t call = 1; !scene; call++) {
            ledger book = {0};
            seen = (watcher){.cancelling_call = call};
            plinth_options options = with_ledger(&book, threads);
            options.progress = watch;
            options.progress_user = &seen;
            plinth_error error;
            scene = plinth_load_memory(*state, strlen(*state), &options, &error);
            assert_true(scene ? seen.calls < call
                              : error.status == PLINTH_ERROR_CANCELLED && seen.calls == call);
            plinth_scene_free(scene);
            assert_int_equal(book.live_bytes, 0);
        }
        assert_true(seen.calls > 10 && seen.last == 1 && !seen.fell);
    }
}

/* The hardest runner for jobs that wait on each other: one at a time, last first. */
static void run_backwards(void *user, plinth_job_fn *job, void *context, uint32_t count) {
    *(uint32_t *)user = PL_MAX(*(uint32_t *)user, count);
    while (count-- > 0) {
        job(context, count);
    }
}

static void jobs_may_run_in_any_order(void **state) {
    uint32_t most_jobs = 0;
    plinth_options options = {.threads = 3, .run_jobs = run_backwards, .jobs_user = &most_jobs};
    const plinth_scene *got = load_text(*state, &options);
    const plinth_scene *wanted = load_text(*state, NULL);
    assert_int_equal(most_jobs, 3);
    assert_same_scene(got, wanted);
    plinth_scene_free(got);
    plinth_scene_free(wanted);
}

typedef struct archive {
    const char *model;
    uint64_t unreadable_from;
    int open_count;
} archive;

static void *open_in_archive(void *user, const char *path, uint64_t *size) {
    archive *self = user;
    const char *text = strcmp(path, "pack/m.obj") == 0   ? self->model
                       : strcmp(path, "pack/m.mtl") == 0 ? "newmtl red\nKd 1 0 0\n"
                                                         : NULL;
    *size = text ? strlen(text) : 0;
    self->open_count += text != NULL;
    return (void *)text;
}

static bool read_in_archive(void *user, void *handle, uint64_t offset, void *buffer, size_t size) {
    memcpy(buffer, (const char *)handle + offset, size);
    return offset + size <= ((archive *)user)->unreadable_from;
}

static void close_in_archive(void *user, void *handle) {
    (void)handle;
    ((archive *)user)->open_count--;
}

static void files_come_through_the_callers_access(void **state) {
    archive pack = {"mtllib m.mtl\nusemtl red\nv 0 0 0\nv 1 0 0\nl 1 2\n", UINT64_MAX, 0};
    plinth_options options = {.open = open_in_archive,
                              .read = read_in_archive,
                              .close = close_in_archive,
                              .files_user = &pack};
    plinth_error error;
    const plinth_scene *scene = plinth_load_file("pack/m.obj", &options, &error);
    assert_guarantees(scene);
    assert_vector(scene->draws[0]->material->diffuse, 0, 1, 0, 0);
    plinth_scene_free(scene);

    assert_null(plinth_load_file("pack/other.obj", &options, &error));
    assert_string_equal(error.message, "pack/other.obj: there is no such file");

    pack.model = *state;
    pack.unreadable_from = strlen(pack.model) / 2;
    assert_null(plinth_load_file("pack/m.obj", &options, &error));
    assert_int_equal(error.status, PLINTH_ERROR_FILE);
    assert_int_equal(pack.open_count, 0);
}

static void *load_on_thread(void *text) {
    return (void *)plinth_load_memory(text, strlen(text), NULL, NULL);
}

static void loads_may_run_at_once(void **state) {
    pthread_t threads[3];
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        assert_int_equal(pthread_create(&threads[i], NULL, load_on_thread, *state), 0);
    }
    const plinth_scene *wanted = load_text(*state, &(plinth_options){.no_huge_pages = true});
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        void *scene;
        assert_int_equal(pthread_join(threads[i], &scene), 0);
        assert_same_scene(scene, wanted);
        plinth_scene_free(scene);
    }
    plinth_scene_free(wanted);
}

static void options_may_be_from_another_version(void **state) {
    (void)state;
    const char *text = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
    struct {
        plinth_options known;
        uint64_t later;
    } options = {.known = {.normals = PLINTH_NORMALS_KEEP, .memory_limit = 1}};
    plinth_error error;
    size_t older_size = offsetof(plinth_options, memory_limit);
    const plinth_scene *scene =
        plinth_load_memory_sized(text, strlen(text), &options.known, older_size, &error);
    assert_int_equal(scene->buffers[0]->vertex_stride, 12);
    plinth_scene_free(scene);

    options.known.memory_limit = 0;
    plinth_scene_free(
        plinth_load_memory_sized(text, strlen(text), &options.known, sizeof options, &error));
    assert_int_equal(error.status, PLINTH_OK);
    options.later = 1;
    assert_null(
        plinth_load_memory_sized(text, strlen(text), &options.known, sizeof options, &error));
    assert_int_equal(error.status, PLINTH_ERROR_ARGUMENT);
}

static void bad_arguments_are_errors(void **state) {
    (void)state;
    const plinth_options bad[] = {{.normals = (plinth_normals)99},
                                  {.simd = (plinth_simd)99},
                                  {.allocate = allocate_on_ledger},
                                  {.open = open_in_archive}};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        assert_int_equal(load_bad_text("v 0 0 0", &bad[i]).status, PLINTH_ERROR_ARGUMENT);
    }
    plinth_error error;
    assert_null(plinth_load_file(NULL, NULL, NULL));
    assert_null(plinth_load_memory(NULL, 1, NULL, &error));
    assert_int_equal(error.status, PLINTH_ERROR_ARGUMENT);
    assert_null(plinth_load_file(".", NULL, &error));
    assert_string_equal(error.message, ".: it is a folder");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_allocation_may_fail),
        cmocka_unit_test(the_memory_limit_holds),
        cmocka_unit_test(progress_rises_to_one_and_any_call_can_cancel),
        cmocka_unit_test(jobs_may_run_in_any_order),
        cmocka_unit_test(files_come_through_the_callers_access),
        cmocka_unit_test(loads_may_run_at_once),
        cmocka_unit_test(options_may_be_from_another_version),
        cmocka_unit_test(bad_arguments_are_errors),
    };
    return cmocka_run_group_tests(tests, make_grid, free_grid);
}
