#include "support/folder.h"
#include "support/scenes.h"
#include "support/text.h"

#include <stdlib.h>

#define TEXT "ply\nformat ascii 1.0\n"
#define XYZ "property float x\nproperty float y\nproperty float z\n"
#define CORNERS "property list uchar int vertex_indices\n"
#define RGB "property uchar red\nproperty uchar green\nproperty uchar blue\n"
#define SQUARE_HEADER TEXT "element vertex 4\n" XYZ
#define SQUARE "end_header\n0 0 0\n1 0 0\n1 1 0\n0 1 0\n"

typedef struct encoding {
    const char *format, *ending, *coordinate, *index;
    bool has_mixed_faces;
} encoding;

static void put(test_text *file, const encoding *how, const char *type, double value) {
    union {
        char bytes[8];
        float single;
        double wide;
        int32_t whole;
    } as = {.whole = (int32_t)value};
    size_t size = type[0] == 'd' ? 8 : type[0] == 's' ? 2 : type[0] == 'c' ? 1 : 4;
    if (how->format[0] == 'a') {
        text_add(file, "%.17g%s", value, how->ending);
        return;
    }
    if (type[0] == 'f') {
        as.single = (float)value;
    } else if (type[0] == 'd') {
        as.wide = value;
    }
    for (size_t i = 0; i < size; i++) {
        text_add(file, "%c", as.bytes[strstr(how->format, "big") ? size - 1 - i : i]);
    }
}

/* Random faces, then things to skip, then the vertices. The first byte of binary data is an LF. */
static test_text write_model(const encoding *how, uint32_t count) {
    test_text file = {0};
    const char *end = how->ending;
    text_add(&file, "\xEF\xBB\xBFply%sformat %s 1.0%selement face %u%sproperty char flags%s", end,
             how->format, end, count, end, end);
    text_add(&file, "property list char %s vertex_index%selement note 1%s", how->index, end, end);
    text_add(&file, "property list short float marks%selement vertex %u%s", end, count, end);
    for (const char *name = "zqxy"; *name; name++) {
        text_add(&file, "property %s %c%s", how->coordinate, *name, end);
    }
    text_add(&file, "end_header%s", end);
    uint64_t seed = 1;
    for (uint32_t face = 0; face < count; face++) {
        uint32_t size = how->has_mixed_faces && face == count - 2 ? 4 : 3;
        put(&file, how, "char", '\n');
        put(&file, how, "char", size);
        for (uint32_t i = 0; i < size; i++) {
            put(&file, how, how->index, (face + i) % count);
        }
    }
    put(&file, how, "short", 1);
    put(&file, how, "float", 7);
    for (uint32_t i = 0; i < 4 * count; i++) {
        put(&file, how, how->coordinate, (double)random_below(&seed, 2000) - 1000);
    }
    return file;
}

static const plinth_scene *load_model(encoding how, uint32_t count) {
    test_text file = write_model(&how, count);
    const plinth_scene *scene = plinth_load_memory(file.bytes, file.size, NULL, NULL);
    free(file.bytes);
    assert_non_null(scene);
    assert_guarantees(scene);
    assert_int_equal(draw_corner_count(scene->draws[0]), 3 * (count + how.has_mixed_faces));
    return scene;
}

static void every_encoding_gives_the_same_scene(void **state) {
    (void)state;
    const char *const formats[] = {"ascii", "binary_little_endian", "binary_big_endian"};
    const char *const endings[] = {"\n", "\r\n", "\r"};
    const char *const types[] = {"float", "double", "short"};
    for (int mixed = 0; mixed < 2; mixed++) {
        const plinth_scene *plain =
            load_model((encoding){"ascii", "\n", "int", "int", mixed}, 9500);
        for (size_t i = 0; i < 9; i++) {
            encoding how = {formats[i % 3], endings[i / 3], types[(i + i / 3) % 3],
                            i < 6 ? "int" : "short", mixed};
            const plinth_scene *scene = load_model(how, 9500);
            assert_same_scene(plain, scene);
            plinth_scene_free(scene);
        }
        plinth_scene_free(plain);
    }
}

static void cut_files_fail_and_damaged_ones_keep_the_guarantees(void **state) {
    (void)state;
    test_text file = write_model(&(encoding){"binary_little_endian", "\n", "float", "int", 0}, 6);
    uint64_t seed = 2;
    for (size_t size = 4; size < file.size; size++) {
        assert_null(plinth_load_memory(file.bytes, size, NULL, NULL));
        char kept = file.bytes[size];
        for (int round = 0; round < 8; round++) {
            file.bytes[size] = (char)random_bits(&seed);
            const plinth_scene *scene = plinth_load_memory(file.bytes, file.size, NULL, NULL);
            if (scene) {
                assert_guarantees(scene);
            }
            plinth_scene_free(scene);
        }
        file.bytes[size] = kept;
    }
    free(file.bytes);
}

static bool stop_once_begun(void *user, float fraction) {
    (void)user;
    return fraction == 0;
}

static void a_large_file_is_shared_by_threads_and_can_be_stopped(void **state) {
    (void)state;
    test_text file =
        write_model(&(encoding){"binary_little_endian", "\n", "double", "int", false}, 140000);
    plinth_options options = {.threads = 1, .normals = PLINTH_NORMALS_KEEP};
    const plinth_scene *alone = plinth_load_memory(file.bytes, file.size, &options, NULL);
    options.threads = 3;
    const plinth_scene *shared = plinth_load_memory(file.bytes, file.size, &options, NULL);
    assert_non_null(alone);
    assert_non_null(shared);
    assert_same_scene(alone, shared);
    plinth_error error;
    options.progress = stop_once_begun;
    assert_null(plinth_load_memory(file.bytes, file.size, &options, &error));
    assert_int_equal(error.status, PLINTH_ERROR_CANCELLED);
    plinth_scene_free(alone);
    plinth_scene_free(shared);
    free(file.bytes);
}

static void faults_name_their_element_and_line(void **state) {
    (void)state;
    static const struct {
        const char *text, *cause;
        uint64_t line;
    } faults[] = {
        {TEXT "element vertex 2000000000\n" XYZ SQUARE, "'vertex' counts 2000000000", 3},
        {SQUARE_HEADER "element face 1\n" CORNERS SQUARE "3 0 1 4", "face 0 has vertex index 4",
         14},
        {SQUARE_HEADER "element face 2\n" CORNERS SQUARE "3 0 1 2\n3 0 2", "ends in face 1", 15},
        {SQUARE_HEADER "end_header\n0 0 0\n1 0\n1 1 0\n0 1 0\n", "vertex 1 has fewer", 9},
        {SQUARE_HEADER "element face 1\n" CORNERS
                       "end_header\n0 0 0\n1 nan 0\n1 1 0\n0 1 0\n3 0 1 2",
         "vertex 1 has a coordinate", 11},
        {SQUARE_HEADER "property quad w\n" SQUARE, "unknown type", 7},
    };
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        plinth_error error = load_bad_text(faults[i].text, NULL);
        assert_non_null(strstr(error.cause, faults[i].cause));
        assert_int_equal(error.line, faults[i].line);
    }
}

static void colors_have_the_range_of_their_type_or_values(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"uchar", "255 0 128 51"}, {"ushort", "65535 0 32896 13107"}, {"float", "1 0 0.50196 0.2"},
        {"int", "255 0 128 51"},   {"float", "255 0 128 51"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_text file = {0};
        text_add(&file, TEXT "element vertex 2\n" XYZ);
        for (const char *name = "rgba"; *name; name++) {
            text_add(&file, "property %s %c\n", cases[i][0], *name);
        }
        text_add(&file, "end_header\nnan nan nan 0 0 0 0\n1 2 3 %s", cases[i][1]);
        const plinth_scene *scene = load_text(file.bytes, NULL);
        const plinth_draw *draw = scene->draws[0];
        assert_int_equal(draw_corner_count(draw), 1);
        assert_vector(corner_value(draw, 0, PLINTH_COLOR), 1e-3, 1, 0, 0.2159F, 0.2F);
        assert_int_equal(scene->materials[0]->alpha_mode, PLINTH_ALPHA_BLEND);
        assert_non_null(find_warning(scene, "bad-position"));
        plinth_scene_free(scene);
        free(file.bytes);
    }
}

static void faces_have_colors_uvs_and_textures(void **state) {
    folder_write(*state, "b c.png", "");
    const char *path = folder_write(
        *state, "model.ply",
        SQUARE_HEADER
        "comment TextureFile a.png\ncomment TextureFile b c.png\nelement face 2\n" RGB CORNERS
        "property list uchar float texcoord\nproperty int texnumber\n" SQUARE
        "255 0 0 3 0 1 2 6 0.5 0.25 1 0 1 1 1\n0 0 255 3 0 2 3 6 0 0 1 1 0 1 0\n");
    const plinth_scene *scene = plinth_load_file(path, NULL, NULL);
    assert_non_null(scene);
    assert_int_equal(scene->draw_count, 2);
    assert_vector(corner_value(scene->draws[0], 0, PLINTH_UV), 0, 0.5F, 0.75F);
    assert_vector(corner_value(scene->draws[0], 0, PLINTH_COLOR), 1e-6, 1, 0, 0, 1);
    assert_vector(corner_value(scene->draws[1], 0, PLINTH_COLOR), 1e-6, 0, 0, 1, 1);
    assert_true(scene->materials[0]->textures[0]->image->found);
    assert_int_equal(find_warning(scene, "missing-texture")->line, 7);
    plinth_scene_free(scene);
}

static void strips_keep_their_winding_beside_edges(void **state) {
    (void)state;
    const plinth_scene *scene = load_text(
        SQUARE_HEADER "element tristrips 1\nproperty list int int vertex_indices\nelement edge 1\n"
                      "property int vertex1\nproperty int vertex2\n" SQUARE
                      "9 0 1 3 2 2 -1 0 1 2\n0 2\n",
        NULL);
    assert_int_equal(draw_corner_count(scene->draws[0]), 9);
    for (size_t i = 0; i < 9; i++) {
        assert_vector(corner_value(scene->draws[0], i, PLINTH_NORMAL), 1e-6, 0, 0, 1);
    }
    assert_int_equal(draw_corner_count(scene->draws[1]), 2);
    plinth_scene_free(scene);
}

static void a_far_model_keeps_its_digits_and_normals_are_mended(void **state) {
    (void)state;
    const plinth_scene *scene = load_text(
        TEXT "element vertex 3\n" XYZ "property float nx\nproperty float ny\nproperty float nz\n"
             "element face 1\n" CORNERS "end_header\n5000000.01 0 0 0 3 4\n5000001 0 0 0 0 0\n"
             "5000001 1 0 0 0 1\n3 0 1 2",
        NULL);
    double x = scene->origin[0] + corner_value(scene->draws[0], 0, PLINTH_POSITION)[0];
    assert_float_equal((x - 5000000), 0.01, 1e-6);
    assert_vector(corner_value(scene->draws[0], 0, PLINTH_NORMAL), 1e-6, 0, 0.6F, 0.8F);
    assert_vector(corner_value(scene->draws[0], 1, PLINTH_NORMAL), 1e-6, 0, 0, 1);
    plinth_scene_free(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_encoding_gives_the_same_scene),
        cmocka_unit_test(cut_files_fail_and_damaged_ones_keep_the_guarantees),
        cmocka_unit_test(a_large_file_is_shared_by_threads_and_can_be_stopped),
        cmocka_unit_test(faults_name_their_element_and_line),
        cmocka_unit_test(colors_have_the_range_of_their_type_or_values),
        FOLDER_TEST(faces_have_colors_uvs_and_textures),
        cmocka_unit_test(strips_keep_their_winding_beside_edges),
        cmocka_unit_test(a_far_model_keeps_its_digits_and_normals_are_mended),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
