#include "input.h"

#include "support/records.h"
#include "support/scenes.h"

#include <stdlib.h>
#include <string.h>

/* NOLINTNEXTLINE(readability-non-const-parameter): libFuzzer's signature */
int LLVMFuzzerInitialize(int *count, char ***arguments) {
    (void)count, (void)arguments;
    return setenv("CMOCKA_TEST_ABORT", "1", 1);
}

static void *open_file(void *user, const char *path, uint64_t *size) {
    fuzz_input *input = user;
    fuzz_file *file = strcmp(path, input->options.path) == 0 ? &input->file : &input->companion;
    *size = file->size;
    input->open_count += file->bytes != NULL;
    return file->bytes ? file : NULL;
}

static bool read_file(void *user, void *handle, uint64_t offset, void *buffer, size_t size) {
    (void)user;
    const fuzz_file *file = handle;
    assert_true(offset <= file->size && size <= file->size - offset);
    memcpy(buffer, file->bytes + offset, size);
    return true;
}

static void close_file(void *user, void *handle) {
    (void)handle;
    ((fuzz_input *)user)->open_count--;
}

static uint32_t take(uint64_t *bits, uint32_t choices) {
    uint32_t choice = (uint32_t)(*bits % choices);
    *bits /= choices;
    return choice;
}

static void choose_layout(plinth_options *options, uint64_t *bits) {
    static const plinth_attribute packed[] = {{PLINTH_POSITION, PLINTH_FLOAT32, 3, 0, 0, 0},
                                              {PLINTH_NORMAL, PLINTH_SNORM_10_10_10_2, 4, 12, 0, 0},
                                              {PLINTH_UV, PLINTH_FLOAT16, 2, 0, 1, 0},
                                              {PLINTH_TANGENT, PLINTH_SNORM8, 4, 4, 1, 0},
                                              {PLINTH_COLOR, PLINTH_UNORM16, 4, 8, 1, 0},
                                              {PLINTH_JOINTS, PLINTH_UINT8, 4, 0, 2, 0},
                                              {PLINTH_WEIGHTS, PLINTH_UNORM8, 4, 4, 2, 0},
                                              {PLINTH_CUSTOM, PLINTH_UINT16, 2, 8, 2, 0}};
    static const char *const custom_names[] = {"_ID"};
    static const uint32_t counts[] = {0, 0, 1, 2, 3, 5, 7, 8};
    options->custom_names = custom_names;
    options->layout_count = counts[take(bits, COUNT_OF(counts))];
    options->layout = options->layout_count ? packed : NULL;
    options->indices = (plinth_indices)take(bits, 3);
}

static void choose_geometry(plinth_options *options, uint64_t *bits) {
    static const float creases[] = {0, -1, 5, 180}, distances[] = {0, 1e-3F, 1, 1e30F};
    options->normals = (plinth_normals)take(bits, 4);
    options->crease_angle = creases[take(bits, 4)];
    options->tangents = (plinth_tangents)take(bits, 3);
    options->weld = take(bits, 2);
    options->weld_distance = distances[take(bits, 4)];
    options->merge = take(bits, 2);
    options->optimize = take(bits, 2);
    options->simplify = take(bits, 4) == 3 ? 0.5F : 0;
    bool has_indices = options->indices != PLINTH_INDICES_NONE;
    options->lod_count = take(bits, 4) == 3 && has_indices ? 2 : 0;
    options->adjacency = take(bits, 2) && has_indices;
}

static void choose_space(plinth_options *options, uint64_t *bits) {
    static const float scales[] = {0, 0.01F, 1e30F, 1e-30F};
    options->up = (plinth_axis)take(bits, 4);
    options->scale = scales[take(bits, 4)];
    options->fit = take(bits, 2);
    options->flip_v = take(bits, 2);
    options->left_handed = take(bits, 2);
    options->clockwise = take(bits, 2);
}

static void choose_vertex_data(plinth_options *options, uint64_t *bits) {
    options->max_influences = take(bits, 17);
    options->morphs = (plinth_morphs)take(bits, 3);
    options->custom_attributes = take(bits, 2);
    options->source_indices = take(bits, 2);
    options->absolute_indices = take(bits, 2) && options->indices != PLINTH_INDICES_NONE;
    options->keep_all = take(bits, 2);
}

/* Few bits are left, so the limits go together. */
static void choose_meshlets(plinth_options *options, uint64_t *bits) {
    static const uint16_t vertices[] = {0, 0, 3, 255}, triangles[] = {0, 0, 1, 7};
    uint32_t choice = take(bits, COUNT_OF(vertices));
    options->meshlets = choice > 0;
    options->max_meshlet_vertices = vertices[choice];
    options->max_meshlet_triangles = triangles[choice];
}

static void choose_options(fuzz_input *input, uint64_t bits) {
    plinth_options *options = &input->options;
    options->images = (plinth_images)take(&bits, 4);
    options->mipmaps = take(&bits, 2);
    options->bottom_left_uvs = take(&bits, 2);
    input->is_in_memory = take(&bits, 2);
    options->simd = (plinth_simd)take(&bits, 3);
    options->scene = take(&bits, 8) == 7 ? "1" : NULL;
    options->inflate_limit = take(&bits, 8) == 7 ? 600 : 1 << 20;
    choose_layout(options, &bits);
    choose_geometry(options, &bits);
    choose_space(options, &bits);
    choose_vertex_data(options, &bits);
    options->device_formats = take(&bits, 2) ? PLINTH_FORMAT_BIT(PLINTH_PIXELS_BC7) : 0;
    choose_meshlets(options, &bits);
}

bool read_input(fuzz_input *input, const char *path, const uint8_t *bytes, size_t size) {
    uint64_t bits;
    if (size < sizeof bits) {
        return false;
    }
    size -= sizeof bits;
    memcpy(&bits, bytes + size, sizeof bits);
    /* The limits are low, to keep each run quick. */
    *input = (fuzz_input){.file = {bytes, size},
                          .options = {.path = path,
                                      .threads = 1,
                                      .open = open_file,
                                      .read = read_file,
                                      .close = close_file,
                                      .files_user = input,
                                      .memory_limit = 8 << 20,
                                      .pixel_limit = 1 << 16,
                                      .instance_limit = 256}};
    const uint8_t *mark = memmem(bytes, size, COMPANION_MARK, strlen(COMPANION_MARK));
    if (mark) {
        input->file.size = (size_t)(mark - bytes);
        mark += strlen(COMPANION_MARK);
        input->companion = (fuzz_file){mark, (size_t)(bytes + size - mark)};
    }
    choose_options(input, bits);
    return true;
}

/* A copy of just the file's size, so that reading past its end is caught. */
static const plinth_scene *load_copy(const fuzz_input *input, plinth_error *error) {
    void *copy = memcpy(malloc(input->file.size), input->file.bytes, input->file.size);
    const plinth_scene *scene = plinth_load_memory(copy, input->file.size, &input->options, error);
    free(copy);
    return scene;
}

const plinth_scene *load_input(fuzz_input *input, plinth_error *error) {
    const plinth_scene *scene = input->is_in_memory
                                    ? load_copy(input, error)
                                    : plinth_load_file(input->options.path, &input->options, error);
    assert_int_equal(input->open_count, 0);
    if (scene) {
        assert_int_equal(error->status, PLINTH_OK);
        assert_guarantees(scene);
    } else {
        assert_sound_error(error);
    }
    return scene;
}
