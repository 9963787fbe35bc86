/* Whatever goes wrong, at whichever moment, a load of each format ends in a clean error or a sound
 * scene, with nothing left allocated or open. */
#include "api/call.h"
#include "support/records.h"
#include "support/skeletons.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct stored_file {
    char name[256];
    char bytes[8192];
    size_t size;
} stored_file;

static stored_file files[64];
static size_t file_count;

/* Counts calls of one kind, and picks one of them, from 1. */
typedef struct counter {
    size_t calls, faulty_call;
} counter;

typedef struct world {
    counter allocations, opens, reads, reports;
    counter changes; /* from this read on, the files are other than they were */
    const stored_file *cut_file;
    size_t cut_size;
    uint64_t change_seed;
    size_t live_bytes;
    int open_count;
} world;

static bool is_due(counter *kind) {
    return ++kind->calls == kind->faulty_call;
}

static void *allocate(void *user, size_t size) {
    world *self = user;
    if (is_due(&self->allocations)) {
        return NULL;
    }
    self->live_bytes += size;
    return memset(malloc(size), 0xA5, size);
}

static void release(void *user, void *memory, size_t size) {
    ((world *)user)->live_bytes -= size;
    free(memory);
}

static size_t size_now(const world *self, const stored_file *file) {
    return file == self->cut_file ? self->cut_size : file->size;
}

static stored_file *file_named(const char *name) {
    for (stored_file *file = files; file < files + file_count; file++) {
        if (strcmp(file->name, name) == 0) {
            return file;
        }
    }
    return NULL;
}

static void *open_file(void *user, const char *path, uint64_t *size) {
    world *self = user;
    stored_file *file = file_named(path);
    if (!file || is_due(&self->opens)) {
        return NULL;
    }
    self->open_count++;
    *size = size_now(self, file);
    return file;
}

/* A changed file has a few other bytes at each read, as if an exporter were still at work. */
static bool read_file(void *user, void *handle, uint64_t offset, void *buffer, size_t size) {
    world *self = user;
    const stored_file *file = handle;
    assert_true(offset + size <= size_now(self, file));
    memcpy(buffer, file->bytes + offset, size);
    is_due(&self->changes);
    bool has_changed =
        self->changes.faulty_call && self->changes.calls >= self->changes.faulty_call;
    for (int i = 0; has_changed && i < 2; i++) {
        ((char *)buffer)[random_below(&self->change_seed, (uint32_t)size)] =
            file->bytes[random_below(&self->change_seed, (uint32_t)file->size)];
    }
    return !is_due(&self->reads);
}

static void close_file(void *user, void *handle) {
    (void)handle;
    ((world *)user)->open_count--;
}

static void list_folder(void *user, const char *folder, plinth_visit_fn *visit, void *context) {
    (void)user;
    for (size_t i = 0; (!*folder || strcmp(folder, ".") == 0) && i < file_count; i++) {
        visit(context, files[i].name);
    }
}

static bool report(void *user, float fraction) {
    assert_true(fraction >= 0 && fraction <= 1);
    return !is_due(&((world *)user)->reports);
}

static plinth_status load_once(const char *name, plinth_options options, world *self) {
    options.threads = 1;
    options.allocate = allocate;
    options.release = release;
    options.open = open_file;
    options.read = read_file;
    options.close = close_file;
    options.list = list_folder;
    options.progress = report;
    options.allocator_user = options.files_user = options.progress_user = self;
    plinth_error error;
    bool is_image = strncmp(name, "blocks", 6) == 0 || strncmp(name, "paint.", 6) == 0;
    const plinth_image *image = is_image ? plinth_load_image(name, &options, &error) : NULL;
    const plinth_scene *scene = is_image ? NULL : plinth_load_file(name, &options, &error);
    assert_int_equal(scene || image, error.status == PLINTH_OK);
    if (scene) {
        assert_guarantees(scene);
    } else if (image) {
        assert_sound_image(image);
    } else {
        assert_sound_error(&error);
    }
    plinth_scene_free(scene);
    plinth_image_free(image);
    assert_int_equal(self->live_bytes, 0);
    assert_int_equal(self->open_count, 0);
    return error.status;
}

static const plinth_attribute packed[] = {
    {PLINTH_POSITION, PLINTH_FLOAT16, 4, 0, 0, 0}, {PLINTH_NORMAL, PLINTH_SNORM8, 4, 8, 0, 0},
    {PLINTH_UV, PLINTH_FLOAT32, 2, 0, 1, 0},       {PLINTH_JOINTS, PLINTH_UINT8, 4, 8, 1, 0},
    {PLINTH_WEIGHTS, PLINTH_UNORM8, 4, 12, 1, 0},  {PLINTH_CUSTOM, PLINTH_UINT8, 2, 16, 1, 0}};
static const char *const custom_names[] = {"_ID"};

/* Between them, they run every step. */
static const plinth_options variants[] = {
    {.normals = PLINTH_NORMALS_MISSING},
    {.normals = PLINTH_NORMALS_SMOOTH,
     .weld = true,
     .weld_distance = 0.01F,
     .tangents = PLINTH_TANGENTS_ALL,
     .merge = true,
     .custom_attributes = true,
     .absolute_indices = true,
     .morphs = PLINTH_MORPHS_SPARSE,
     .adjacency = true,
     .images = PLINTH_IMAGES_DECOMPRESS,
     .mipmaps = true,
     .fallback_texture = "paint.png"},
    {.normals = PLINTH_NORMALS_FLAT,
     .layout = packed,
     .custom_names = custom_names,
     .source_indices = true,
     .keep_all = true,
     .device_formats = PLINTH_FORMAT_BIT(PLINTH_PIXELS_BC7),
     .layout_count = COUNT_OF(packed),
     .indices = PLINTH_INDICES_NONE,
     .up = PLINTH_AXIS_Z,
     .fit = true,
     .left_handed = true,
     .clockwise = true,
     .bottom_left_uvs = true},
#ifdef PL_HAS_MESHOPTIMIZER
    {.optimize = true,
     .simplify = 0.5F,
     .lod_count = 2,
     .indices = PLINTH_INDICES_16,
     .meshlets = true},
#endif
};

static const char *const models[] = {
#ifdef PL_HAS_EXPAT
    "tiles.3mf",         "features.dae",
#endif
    "shed.zip",          "shed.obj.gz",
#ifdef PL_HAS_TIFF
    "paint.tif",
#endif
#ifdef PL_HAS_TINYEXR
    "paint.exr",
#endif
    "tiles.fbx",         "tent.off",        "faces.off",     "paint.psd",   "paint.hdr",
    "paint.gif",         "shed.obj",        "rig.gltf",      "rig.glb",     "features.gltf",
    "rig.fbx",           "rig-text.fbx",    "features.fbx",  "tent.ply",    "tent-text.ply",
    "features.ply",      "quads.ply",       "triangles.ply", "tent.stl",    "tent-text.stl",
    "paint.png",         "blocks.dds",      "blocks.ktx",    "blocks.ktx2", "blocks-etc1s.ktx2",
    "blocks-uastc.ktx2", "everything.gltf", "packed.glb",    "stage.usda",  "stage.usdc",
    "tile.usdz",         "levels.gltf"};

/* Each of these also serves as its own clips. */
static const char *const animated_models[] = {"rig.gltf", "rig-text.fbx", "everything.gltf"};

/* Fails each call that the counter at `member` counts. `statuses` has a bit for each fair result.
 */
static void fail_one_load(const char *name, plinth_options options, size_t member,
                          unsigned statuses) {
    world whole = {0};
    assert_int_equal(load_once(name, options, &whole), PLINTH_OK);
    size_t calls = ((counter *)((char *)&whole + member))->calls;
    assert_true(calls > 0);
    for (size_t call = 1; call <= calls; call++) {
        world faulty = {0};
        ((counter *)((char *)&faulty + member))->faulty_call = call;
        plinth_status status = load_once(name, options, &faulty);
        if (!(statuses >> status & 1)) {
            fail_msg("%s gave status %d for a fault in call %zu", name, (int)status, call);
        }
    }
}

static void fail_in_turn(size_t member, unsigned statuses) {
    for (size_t i = 0; i < COUNT_OF(models) * COUNT_OF(variants); i++) {
        fail_one_load(models[i / COUNT_OF(variants)], variants[i % COUNT_OF(variants)], member,
                      statuses);
    }
    for (size_t i = 0; i < COUNT_OF(animated_models); i++) {
        const char *const clips[] = {animated_models[i], animated_models[i]};
        plinth_options options = variants[i % COUNT_OF(variants)];
        options.clips = clips;
        options.clip_count = COUNT_OF(clips);
        options.list_named_files = true;
        fail_one_load(animated_models[i], options, member, statuses);
    }
}

static void every_allocation_may_fail(void **state) {
    (void)state;
    fail_in_turn(offsetof(world, allocations), 1 << PLINTH_ERROR_OUT_OF_MEMORY);
}

static void keeping_the_file_order_may_run_out_of_memory(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        const stored_file *file = file_named(models[i]);
        world self = {0};
        const plinth_options options = {.allocate = allocate,
                                        .release = release,
                                        .allocator_user = &self,
                                        .threads = 1,
                                        .up = PLINTH_AXIS_Z};
        for (size_t call = 1; self.allocations.calls + 1 >= call; call++) {
            self.allocations = (counter){.faulty_call = call};
            plinth_error error;
            const plinth_scene *scene = pl_load_bytes(file->bytes, file->size, &options,
                                                      sizeof options, PL_FOR_FILE_ORDER, &error);
            assert_int_equal(error.status == PLINTH_ERROR_OUT_OF_MEMORY,
                             self.allocations.calls >= call);
            if (scene) {
                assert_file_order(scene);
            }
            plinth_scene_free(scene);
            assert_int_equal(self.live_bytes, 0);
        }
    }
}

static void binding_may_run_out_of_memory(void **state) {
    (void)state;
    world self = {0};
    const plinth_options options = {
        .allocate = allocate, .release = release, .allocator_user = &self};
    const plinth_scene *scene =
        load_skeleton((test_export){.has_mesh = true, .armature = ""}, &options);
    const plinth_scene *source = load_skeleton(
        (test_export){.has_clip = true, .moves_armature = true, .is_z_up = true}, NULL);
    size_t scene_bytes = self.live_bytes, call = 0;
    for (bool is_bound = false; !is_bound;) {
        self.allocations = (counter){.faulty_call = ++call};
        plinth_error error;
        const plinth_clip *clip = plinth_bind_clip(scene, source, source->animations[0], &error);
        is_bound = self.allocations.calls < call;
        assert_int_equal(clip != NULL, is_bound);
        assert_int_equal(error.status, is_bound ? PLINTH_OK : PLINTH_ERROR_OUT_OF_MEMORY);
        plinth_clip_free(clip);
        assert_int_equal(self.live_bytes, scene_bytes);
    }
    assert_true(call > 20);
    plinth_scene_free(scene);
    plinth_scene_free(source);
}

/* A model can do without its textures and libraries. */
static void every_open_may_fail(void **state) {
    (void)state;
    fail_in_turn(offsetof(world, opens), 1 << PLINTH_ERROR_FILE | 1 << PLINTH_OK);
}

static void every_read_may_fail(void **state) {
    (void)state;
    fail_in_turn(offsetof(world, reads), 1 << PLINTH_ERROR_FILE);
}

static void every_report_may_cancel(void **state) {
    (void)state;
    fail_in_turn(offsetof(world, reports), 1 << PLINTH_ERROR_CANCELLED);
}

static size_t count_refused_cuts(const char *name, const stored_file *file) {
    size_t count = 0;
    for (size_t size = 0; size < file->size; size++) {
        world cut = {.cut_file = file, .cut_size = size};
        count += load_once(name, variants[size % COUNT_OF(variants)], &cut) != PLINTH_OK;
    }
    return count;
}

/* Text may end between any two statements, STL between facets, and images after a first level. */
static size_t least_refusals(const stored_file *file) {
    bool is_image = strstr(file->name, "paint.") || strstr(file->name, "blocks");
    size_t fair_ends = is_image ? 20 : strstr(file->name, ".stl") ? 3 : 0;
    return memchr(file->bytes, 0, file->size) ? file->size - fair_ends : 1;
}

static void every_file_may_be_cut_at_any_length(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        const stored_file *file = file_named(models[i]);
        assert_in_range(count_refused_cuts(models[i], file), least_refusals(file), file->size);
    }
    assert_int_equal(count_refused_cuts("rig.gltf", file_named("rig.bin")),
                     file_named("rig.bin")->size);
    assert_int_equal(count_refused_cuts("shed.obj", file_named("shed.mtl")), 0);
    assert_int_equal(count_refused_cuts("shed.obj", file_named("paint.png")), 0);
}

static void files_may_change_while_they_are_read(void **state) {
    (void)state;
    size_t refusals = 0;
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        world whole = {0};
        load_once(models[i], variants[0], &whole);
        for (size_t round = 0; round < 400; round++) {
            world changing = {.changes.faulty_call = 1 + round % whole.reads.calls,
                              .change_seed = round};
            plinth_options options = variants[round / whole.reads.calls % COUNT_OF(variants)];
            refusals += load_once(models[i], options, &changing) != PLINTH_OK;
        }
    }
    assert_true(refusals > 1000);
}

/* The size of the word, string or bracketed value that starts here; 0 if none does. */
static size_t value_size(const char *text, size_t at) {
    static const char breaks[] = " \r\n,:[]{}\"*/";
    if (text[at] == '{' || text[at] == '[') {
        size_t size = 1;
        for (int depth = 1; depth > 0 && text[at + size]; size++) {
            depth +=
                (strchr("{[", text[at + size]) != NULL) - (strchr("}]", text[at + size]) != NULL);
        }
        return size;
    }
    if (at > 0 && !strchr(breaks, text[at - 1])) {
        return 0;
    }
    const char *closing = text[at] == '"' ? strchr(text + at + 1, '"') : NULL;
    return closing ? (size_t)(closing - text) - at + 1 : strcspn(text + at, breaks);
}

static size_t count_refused_words(const char *name, stored_file *file, const char *clip) {
    static const char *const words[] = {"-1",   "0",    "1",     "2",  "7",
                                        "3e38", "1e39", "\"x\"", "[]", "{}"};
    const stored_file whole = *file;
    size_t count = 0;
    for (size_t at = 0; at < whole.size; at++) {
        size_t size = value_size(whole.bytes, at);
        bool is_key = whole.bytes[at + size] == ':';
        for (size_t i = 0; size > 0 && i < (is_key ? 1 : COUNT_OF(words)); i++) {
            const char *word = !is_key ? words[i] : whole.bytes[at] == '"' ? "\"x\"" : "x";
            file->size = (size_t)snprintf(file->bytes, sizeof file->bytes, "%.*s%s%s", (int)at,
                                          whole.bytes, word, whole.bytes + at + size);
            world plain = {0};
            plinth_options options = variants[(at + i) % COUNT_OF(variants)];
            options.clips = &clip;
            options.clip_count = clip != NULL;
            count += load_once(name, options, &plain) != PLINTH_OK;
        }
    }
    *file = whole;
    return count;
}

static void any_value_may_be_wrong(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        stored_file *file = file_named(models[i]);
        assert_true(memchr(file->bytes, 0, file->size) ||
                    count_refused_words(models[i], file, NULL) > 20);
    }
    const char *const rigs[] = {"rig.glb", "rig.gltf", "rig.fbx", "rig-text.fbx"};
    for (size_t i = 0; i < COUNT_OF(rigs); i++) {
        assert_true(count_refused_words(rigs[i], file_named(rigs[i | 1]), rigs[i ^ 1]) > 20);
    }
    assert_int_equal(count_refused_words("shed.obj", file_named("shed.mtl"), NULL), 0);
}

static int read_models(void **state) {
    (void)state;
    DIR *folder = opendir(MODELS_FOLDER);
    for (struct dirent *entry;
         folder && file_count < COUNT_OF(files) && (entry = readdir(folder));) {
        char path[1024];
        snprintf(path, sizeof path, "%s/%s", MODELS_FOLDER, entry->d_name);
        FILE *stream = entry->d_name[0] != '.' ? fopen(path, "rb") : NULL;
        if (stream) {
            stored_file *file = &files[file_count++];
            snprintf(file->name, sizeof file->name, "%s", entry->d_name);
            file->size = fread(file->bytes, 1, sizeof file->bytes, stream);
            fclose(stream);
        }
    }
    return folder ? closedir(folder) : -1;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_allocation_may_fail),
        cmocka_unit_test(keeping_the_file_order_may_run_out_of_memory),
        cmocka_unit_test(binding_may_run_out_of_memory),
        cmocka_unit_test(every_open_may_fail),
        cmocka_unit_test(every_read_may_fail),
        cmocka_unit_test(every_report_may_cancel),
        cmocka_unit_test(every_file_may_be_cut_at_any_length),
        cmocka_unit_test(any_value_may_be_wrong),
        cmocka_unit_test(files_may_change_while_they_are_read),
    };
    return cmocka_run_group_tests(tests, read_models, NULL);
}
