/* Seeded OBJ files, large enough for many chunks and slices, in every style of writing. Each must
 * give the corners that were written, welded, and the same bytes on every path. */
#include "support/scenes.h"
#include "support/spellings.h"

#include <stdlib.h>

#define MATERIAL_COUNT 3

typedef struct style {
    uint32_t vertex_count, face_count;
    uint32_t spelling; /* SPELLING_COUNT mixes them */
    uint32_t material_count;
    uint32_t largest_face;
    bool uvs, normals, colors, negative;
    bool untidy; /* comments, continued lines, odd blanks and s lines */
    const char *newline;
} style;

typedef struct corner {
    uint32_t position, uv, normal;
} corner;

typedef struct written {
    style style;
    uint64_t seed;
    test_text text;
    float (*positions)[3];
    /* For each material, in order. Only files of triangles are checked against them. */
    corner *corners[MATERIAL_COUNT];
    size_t corner_counts[MATERIAL_COUNT];
} written;

static bool now_and_then(written *file) {
    return file->style.untidy && random_below(&file->seed, 60) == 0;
}

static void add_gap(written *file) {
    if (now_and_then(file)) {
        text_add(&file->text, " \\%s", file->style.newline);
    }
    text_add(&file->text, now_and_then(file) ? " \t " : " ");
}

static void end_line(written *file) {
    const char *tail = now_and_then(file) ? " # f 1 2 3 \\" : now_and_then(file) ? " " : "";
    text_add(&file->text, "%s%s", tail, file->style.newline);
    if (now_and_then(file)) {
        text_add(&file->text, "s %u%s", random_below(&file->seed, 3), file->style.newline);
    }
}

/* Uvs and normals repeat their values under other indices, which must weld all the same. */
#define DISTINCT_UVS 64
static const float axes[][3] = {{1, 0, 0}, {0, -1, 0}, {0, 0, 1}};

static void write_vertices(written *file) {
    const style *how = &file->style;
    for (uint32_t i = 0; i < how->vertex_count; i++) {
        text_add(&file->text, "v");
        for (int axis = 0; axis < 3; axis++) {
            uint32_t mixed = random_below(&file->seed, SPELLING_COUNT);
            add_gap(file);
            file->positions[i][axis] = add_random_float(
                &file->text, &file->seed, how->spelling < SPELLING_COUNT ? how->spelling : mixed);
        }
        if (how->colors) {
            text_add(&file->text, " %u 0 255", i % 256);
        }
        end_line(file);
        if (how->normals) {
            const float *axis = axes[i % 3];
            text_add(&file->text, "vn %.4f %.4f %.4f", axis[0], axis[1], axis[2]);
            end_line(file);
        }
    }
    for (uint32_t i = 0; how->uvs && i < how->vertex_count; i++) {
        text_add(&file->text, "vt %.6f 0.25", (double)(i % DISTINCT_UVS) / DISTINCT_UVS);
        end_line(file);
    }
}

static int spell_index(const written *file, uint32_t index) {
    return (int)index + (file->style.negative ? -(int)file->style.vertex_count : 1);
}

/* Walks through the positions in order, so that all are used, with jumps to any of them. */
static corner write_corner(written *file, size_t face) {
    const style *how = &file->style;
    uint64_t *seed = &file->seed;
    size_t near = face * how->vertex_count / how->face_count + random_below(seed, 2);
    uint32_t position = (uint32_t)(random_below(seed, 30) ? near : random_bits(seed) >> 33);
    position %= how->vertex_count;
    corner picked = {position, (position + random_below(seed, 3) * 32) % how->vertex_count,
                     (position + random_below(seed, 5) / 3) % how->vertex_count};
    add_gap(file);
    text_add(&file->text, "%d", spell_index(file, picked.position));
    if (how->uvs) {
        text_add(&file->text, "/%d", spell_index(file, picked.uv));
    }
    if (how->normals) {
        text_add(&file->text, how->uvs ? "/%d" : "//%d", spell_index(file, picked.normal));
    }
    return picked;
}

static void write_faces(written *file) {
    const style *how = &file->style;
    uint32_t material = 0;
    uint32_t size = 3;
    for (size_t face = 0; face < how->face_count; face++) {
        if (face % 997 == 0) {
            material = (uint32_t)(face / 997 % how->material_count);
            text_add(&file->text, "usemtl %u%s", material, how->newline);
        }
        size = random_below(&file->seed, 8) ? size
                                            : 3 + random_below(&file->seed, how->largest_face - 2);
        text_add(&file->text, "f");
        for (uint32_t i = 0; i < size; i++) {
            file->corners[material][file->corner_counts[material]++] = write_corner(file, face);
        }
        end_line(file);
    }
}

static uint64_t identity_of(const written *file, corner at) {
    return (uint64_t)at.position << 16 | (file->style.uvs ? at.uv % DISTINCT_UVS : 0) << 8 |
           (file->style.normals ? at.normal % 3 : 0);
}

static int compare_identities(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

static size_t count_distinct(const written *file, size_t material) {
    size_t count = file->corner_counts[material];
    uint64_t *identities = calloc(count + 1, sizeof *identities);
    for (size_t i = 0; i < count; i++) {
        identities[i] = identity_of(file, file->corners[material][i]);
    }
    qsort(identities, count, sizeof *identities, compare_identities);
    size_t distinct = 0;
    for (size_t i = 0; i < count; i++) {
        distinct += i == 0 || identities[i] != identities[i - 1];
    }
    free(identities);
    return distinct;
}

static void assert_corners_as_written(const written *file, const plinth_draw *draw,
                                      size_t material) {
    assert_int_equal(draw->index_count, file->corner_counts[material]);
    for (size_t i = 0; i < draw->index_count; i++) {
        corner wanted = file->corners[material][i];
        assert_memory_equal(corner_value(draw, i, PLINTH_POSITION),
                            file->positions[wanted.position], 12);
        if (file->style.uvs) {
            float u = (float)(wanted.uv % DISTINCT_UVS) / DISTINCT_UVS;
            assert_vector(corner_value(draw, i, PLINTH_UV), 0, u, 0.75F);
        }
        if (file->style.normals) {
            assert_memory_equal(corner_value(draw, i, PLINTH_NORMAL), axes[wanted.normal % 3], 12);
        }
    }
}

static void assert_as_written(const written *file) {
    const plinth_scene *scene =
        load_text(file->text.bytes, &(plinth_options){.normals = PLINTH_NORMALS_KEEP});
    assert_int_equal(scene->draw_count, file->style.material_count);
    for (size_t material = 0; material < scene->draw_count; material++) {
        assert_int_equal(scene->draws[material]->vertex_count, count_distinct(file, material));
        if (file->style.largest_face == 3) {
            assert_corners_as_written(file, scene->draws[material], material);
        }
    }
    plinth_scene_free(scene);
}

static void assert_same_on_every_path(const test_text *text, plinth_normals normals) {
    static const plinth_simd widths[] = {PLINTH_SIMD_NONE, PLINTH_SIMD_AVX2, PLINTH_SIMD_BEST};
    static const uint32_t thread_counts[] = {1, 2, 7};
    plinth_options options = {.threads = 1, .simd = PLINTH_SIMD_NONE, .normals = normals};
    const plinth_scene *first = load_text(text->bytes, &options);
    for (size_t path = 1; path < 9; path++) {
        options.simd = widths[path % 3];
        options.threads = thread_counts[path / 3];
        const plinth_scene *scene = plinth_load_memory(text->bytes, text->size, &options, NULL);
        assert_non_null(scene);
        assert_same_scene(first, scene);
        plinth_scene_free(scene);
    }
    plinth_scene_free(first);
}

static void check_style(void **state) {
    written file = {.style = *(const style *)*state};
    const style *how = &file.style;
    file.seed = how->vertex_count;
    file.positions = calloc(how->vertex_count, sizeof *file.positions);
    for (size_t i = 0; i < MATERIAL_COUNT; i++) {
        file.corners[i] = calloc((size_t)how->face_count * how->largest_face, sizeof(corner));
    }
    write_vertices(&file);
    write_faces(&file);
    assert_as_written(&file);
    assert_same_on_every_path(&file.text, PLINTH_NORMALS_KEEP);
    if (!how->normals && how->untidy) {
        assert_same_on_every_path(&file.text, PLINTH_NORMALS_MISSING);
    }
    for (size_t i = 0; i < MATERIAL_COUNT; i++) {
        free(file.corners[i]);
    }
    free(file.positions);
    free(file.text.bytes);
}

#define STYLE(title, ...)                                                                          \
    {                                                                                              \
        .name = (title), .test_func = check_style, .initial_state = &(style) {                     \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    }

int main(void) {
    const struct CMUnitTest tests[] = {
        STYLE("a scan", 9000, 80000, 0, 1, 3, .newline = "\n"),
        STYLE("a coloured scan of polygons", 6000, 50000, 3, 1, 5, .colors = true, .newline = "\n"),
        STYLE("one mesh in seven slices", 30000, 155000, 1, 1, 3, .uvs = true, .normals = true,
              .newline = "\n"),
        STYLE("negative indices with CR LF", 12000, 50000, 2, 3, 3, .uvs = true, .negative = true,
              .newline = "\r\n"),
        STYLE("every spelling, untidy", 15000, 20000, SPELLING_COUNT, 2, 3, .uvs = true,
              .normals = true, .colors = true, .untidy = true, .newline = "\r\n"),
        STYLE("untidy polygons", 20000, 30000, 4, 2, 7, .uvs = true, .untidy = true,
              .newline = "\n"),
        STYLE("CR alone", 7000, 20000, 5, 3, 3, .normals = true, .untidy = true, .newline = "\r"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
