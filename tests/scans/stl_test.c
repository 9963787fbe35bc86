#include "support/scenes.h"
#include "support/text.h"

#include <math.h>
#include <stdlib.h>

#define CUBE_SIZE (84 + 12 * 50)
#define LOOP "outer loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\n"
#define FACET "facet normal 0 0 1\n" LOOP "endfacet\n"

typedef struct binary_file {
    char bytes[CUBE_SIZE + 100];
} binary_file;

/* Corner i of the cube has i's bits for coordinates. */
static float coordinate(size_t facet, size_t at) {
    static const char corners[] = "021123456576014154263673042246135375";
    return (float)((corners[3 * facet + at / 3] - '0') >> at % 3 & 1);
}

static binary_file make_cube(const char *title, uint32_t count, uint16_t spare) {
    binary_file file = {{0}};
    memcpy(file.bytes, title, strlen(title) + 1);
    memcpy(file.bytes + 80, &count, sizeof count);
    for (size_t facet = 0; facet < 12; facet++) {
        float numbers[12] = {0};
        for (size_t at = 0; at < 9; at++) {
            numbers[3 + at] = coordinate(facet, at);
        }
        memcpy(file.bytes + 84 + 50 * facet, numbers, sizeof numbers);
        memcpy(file.bytes + 84 + 50 * facet + 48, &spare, sizeof spare);
    }
    return file;
}

static const plinth_scene *load_binary(binary_file file, size_t size) {
    const plinth_scene *scene = plinth_load_memory(file.bytes, size, NULL, NULL);
    assert_non_null(scene);
    assert_guarantees(scene);
    assert_int_equal(draw_corner_count(scene->draws[0]), 36);
    return scene;
}

static void text_and_binary_weld_alike(void **state) {
    (void)state;
    test_text text = {0};
    text_add(&text, "\xEF\xBB\xBF SOLID");
    for (size_t facet = 0; facet < 12; facet++) {
        text_add(&text, " Facet\tNormal -1.#IND nan 0\r\nOUTER LOOP");
        for (size_t at = 0; at < 9; at++) {
            text_add(&text, "%s %+E", at % 3 ? "" : "\rVERTEX", coordinate(facet, at));
        }
        text_add(&text, " end loop end facet");
    }
    text_add(&text, " ENDSOLID");
    const plinth_scene *binary = load_binary(make_cube("solid cube", 12, 0), CUBE_SIZE);
    const plinth_scene *creased = load_text(text.bytes, NULL);
    const plinth_scene *bare =
        load_text(text.bytes, &(plinth_options){.normals = PLINTH_NORMALS_KEEP});
    assert_same_scene(binary, creased);
    assert_int_equal(creased->meshes[0]->parts[0]->vertex_count, 24);
    assert_int_equal(bare->meshes[0]->parts[0]->vertex_count, 8);
    plinth_scene_free(binary);
    plinth_scene_free(creased);
    plinth_scene_free(bare);
    free(text.bytes);
}

static void solids_are_named_nodes(void **state) {
    (void)state;
    const plinth_scene *scene = load_text(
        "solid left arm \n" FACET "endsolid vertex\nsolid none\nendsolid\nsolid b\n" FACET, NULL);
    assert_int_equal(scene->node_count, 3);
    assert_string_equal(scene->nodes[0]->name, "left arm");
    assert_null(scene->nodes[1]->mesh);
    assert_int_equal(scene->draw_count, 2);
    assert_non_null(find_warning(scene, "missing-end"));
    plinth_scene_free(scene);
}

static void the_size_settles_the_count(void **state) {
    (void)state;
    static const struct {
        uint32_t count, extra;
        const char *code;
    } cases[] = {{0, 0, "wrong-count"},
                 {5, 0, "wrong-count"},
                 {UINT32_MAX, 0, "wrong-count"},
                 {12, 7, "trailing-data"},
                 {12, 100, "trailing-data"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const plinth_scene *scene =
            load_binary(make_cube("solid a", cases[i].count, 0), CUBE_SIZE + cases[i].extra);
        assert_non_null(find_warning(scene, cases[i].code));
        plinth_scene_free(scene);
    }
}

static void colors_count_only_where_they_are_meant(void **state) {
    (void)state;
    static const struct {
        const char *title;
        uint16_t spare;
        int lit; /* which of red, green and blue, if any */
    } cases[] = {{"", 0x801F, 2},  {"COLOR=~~~~", 0x001F, 0}, {"", 0x001F, -1},
                 {"", 0x2020, -1}, {"COLOR=~~~~", 0, -1},     {"", 0xFFFF, -1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const plinth_scene *scene =
            load_binary(make_cube(cases[i].title, 12, cases[i].spare), CUBE_SIZE);
        const float *color = corner_value(scene->draws[0], 0, PLINTH_COLOR);
        assert_int_equal(color != NULL, cases[i].lit >= 0);
        if (color) {
            assert_vector(color, 1e-6, cases[i].lit == 0, 0, cases[i].lit == 2, 1);
        }
        plinth_scene_free(scene);
    }
}

static void faults_name_their_facet_and_place(void **state) {
    (void)state;
    plinth_error error = load_bad_text("solid\n" FACET "facet normal 0 0 1\nvertex 1 2", NULL);
    assert_non_null(strstr(error.cause, "ends in facet 1"));
    assert_int_equal(error.line, 10);
    assert_int_equal(load_bad_text("solid\nfacet\nvertex 1 nan 2\n", NULL).line, 3);
    assert_int_equal(load_bad_text("solid a\nendsolid a\n", NULL).status, PLINTH_ERROR_EMPTY);
    binary_file file = make_cube("solid a", 12, 0);
    assert_null(plinth_load_memory(file.bytes, CUBE_SIZE - 9, NULL, &error));
    assert_int_equal(error.offset, CUBE_SIZE - 50);
    memcpy(file.bytes + 84 + 50 + 12, &(float){INFINITY}, sizeof(float));
    assert_null(plinth_load_memory(file.bytes, CUBE_SIZE, NULL, &error));
    assert_int_equal(error.offset, 84 + 50);
}

static void a_far_model_keeps_its_digits(void **state) {
    (void)state;
    const plinth_scene *scene =
        load_text("solid\nfacet\nvertex 5000000.01 0 0\nvertex 5000000.02 0 "
                  "0\nvertex 5000001 1 0\nendfacet\nendsolid",
                  NULL);
    double x = scene->origin[0] + corner_value(scene->draws[0], 1, PLINTH_POSITION)[0];
    assert_float_equal((x - 5000000), 0.02, 1e-6);
    plinth_scene_free(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_and_binary_weld_alike),
        cmocka_unit_test(solids_are_named_nodes),
        cmocka_unit_test(the_size_settles_the_count),
        cmocka_unit_test(colors_count_only_where_they_are_meant),
        cmocka_unit_test(faults_name_their_facet_and_place),
        cmocka_unit_test(a_far_model_keeps_its_digits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
