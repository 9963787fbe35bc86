/* OFF: its headers, colours and binary form, and that bulk scans agree with the line reader. */
#include "support/scenes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CORNERS "0 0 0\n2 0 0\n0 3 0\n"

static const plinth_options named = {.name = "a.off"};

static void reads_every_header(void **state) {
    (void)state;
    static const char *const files[] = {
        "OFF\n3 1 0\n" CORNERS "3 0 1 2\n",
        "OFF 3 1 3\n" CORNERS "3 0 1 2",
        "OFF3 1 0\n" CORNERS "3 0 1 2\n",
        "3 1 0\n" CORNERS "3 0 1 2\n",
        "OFF\n3 1\n" CORNERS "3 0 1 2\n",
        "OFF\n3\n1\n0\n" CORNERS "3\n0 1\n2\n",
        "\xEF\xBB\xBF# a\r\n\r\nOFF# b\r\n3 1 0#c\r\n0 0 0 # d\r\n#e\r\n2 0 0#f\r\n0 3 0\r\n3 0 1 "
        "2 #",
        "OFF\r3 1 0\r0 0 0\r2,0 0 0\r0 3e0 0\r3 0 1 2\r",
        "OFF 3 1 0 0 0 0 2 0 0 0 3 0 3 0 1 2",
        "OFF\n3 1 0\n0 0\n0\n2 0 0\n0 3 0\n3 0 1 2\n",
        "4OFF\n3 1 0\n0 0 0 1\n4 0 0 2\n0 1.5 0 0.5\n3 0 1 2\n",
        "nOFF\n2\n3 1 0\n0 0\n2 0\n0 3\n3 0 1 2\n",
        "4nOFF 2\n3 1 0\n0 0 1\n4 0 2\n0 3 1\n3 0 1 2\n",
        "COFF\n3 1 0\n" CORNERS "3 0 1 2\n",
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const plinth_scene *scene = load_text(files[i], files[i][0] == '3' ? &named : NULL);
        assert_string_equal(scene->format, "off");
        assert_int_equal(scene->warning_count, 0);
        assert_int_equal(scene->draws[0]->index_count, 3);
        assert_vector(scene->bounds.max, 0, 2, 3, 0);
        assert_null(corner_value(scene->draws[0], 0, PLINTH_COLOR));
        plinth_scene_free(scene);
    }
}

static void a_vertex_has_a_normal_a_color_and_a_uv(void **state) {
    (void)state;
    const plinth_scene *scene = load_text("STCNOFF 3 1 0\n0 0 0 0 2 0 255 0 0 0.25 0.75\n"
                                          "1 0 0 0 1 0 0 255 0 51 1 0\n0 1 0 0 1 0 0 0 0 255 0 0\n"
                                          "3 0 1 2 0 0 255\n",
                                          NULL);
    const plinth_draw *draw = scene->draws[0];
    assert_vector(corner_value(draw, 0, PLINTH_NORMAL), 0, 0, 1, 0);
    assert_vector(corner_value(draw, 0, PLINTH_UV), 0, 0.25F, 0.25F);
    assert_vector(corner_value(draw, 0, PLINTH_COLOR), 1e-5, 1, 0, 0, 1);
    assert_vector(corner_value(draw, 1, PLINTH_COLOR), 1e-5, 0, 1, 0, 0.2F);
    assert_int_equal(draw->material->alpha_mode, PLINTH_ALPHA_BLEND);
    plinth_scene_free(scene);
}

static void meshlab_writes_the_color_before_the_normal(void **state) {
    (void)state;
    const plinth_scene *scene =
        load_text("NCOFF 3 1 0\n0 0 0 255 0 0 255 0 0 1\n1 0 0 0 0 0 255 0 -0.5 0\n"
                  "0 1 0 0 0 1 0 255 0 255\n3 0 1 2\n",
                  NULL);
    const plinth_draw *draw = scene->draws[0];
    assert_vector(corner_value(draw, 0, PLINTH_COLOR), 1e-5, 1, 0, 0, 1);
    assert_vector(corner_value(draw, 0, PLINTH_NORMAL), 0, 0, 0, 1);
    assert_vector(corner_value(draw, 1, PLINTH_NORMAL), 0, 0, -1, 0);
    assert_vector(corner_value(draw, 2, PLINTH_COLOR), 1e-5, 0, 1, 0, 1);
    plinth_scene_free(scene);
}

static void the_values_tell_a_colors_range(void **state) {
    (void)state;
    static const struct {
        const char *first, *second, *warning;
        float wanted[4]; /* for the first */
    } kinds[] = {
        {"255 128 0", "", NULL, {1, 0.2158F, 0, 1}},
        {"1 0.5 0 0.5", "", NULL, {1, 0.214F, 0, 0.5F}},
        {"1 0 0", "0 1 0", NULL, {1, 0, 0, 1}},
        {"1 1 1", "0 255 0 128", NULL, {0, 0, 0, 1}},
        {"1.0 1.0 0.0 1.0", "0 255 0 128", NULL, {1, 1, 0, 1}},
        {"255.0 0.0 0.0 0", "", NULL, {1, 0, 0, 1}},
        {"", "255 0 0", NULL, {1, 1, 1, 1}},
        {"0", "0", NULL, {1, 1, 1, 1}},
        {"1", "2", "color-map", {0.787F, 0.033F, 0.033F, 1}},
        {"255 0 0 255 7", "", "extra-values", {1, 0, 0, 1}},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        char text[200];
        snprintf(text, sizeof text, "OFF 3 2 0\n" CORNERS "3 0 1 2 %s\n3 2 1 0 %s\n",
                 kinds[i].first, kinds[i].second);
        const plinth_scene *scene = load_text(text, NULL);
        for (size_t c = 0; c < 4; c++) {
            assert_float_equal(corner_value(scene->draws[0], 2, PLINTH_COLOR)[c],
                               kinds[i].wanted[c], 1e-3);
        }
        assert_string_equal(scene->warning_count ? scene->warnings[0]->code : "",
                            kinds[i].warning ? kinds[i].warning : "");
        plinth_scene_free(scene);
    }
}

static void colors_under_a_plain_keyword_must_be_bytes(void **state) {
    (void)state;
    const plinth_scene *scene = load_text("OFF 2 0 0\n0 0 0 255 0 0\n1 0 0 0 9 0\n", NULL);
    assert_int_equal(scene->draws[0]->topology, PLINTH_POINTS);
    assert_vector(corner_value(scene->draws[0], 0, PLINTH_COLOR), 1e-5, 1, 0, 0, 1);
    plinth_scene_free(scene);
    scene = load_text("OFF 2 0 0\n0 0 0 0 0 1\n1 0 0 0 1 0\n", NULL);
    assert_null(corner_value(scene->draws[0], 0, PLINTH_COLOR));
    assert_non_null(strstr(find_warning(scene, "extra-values")->message, "NOFF"));
    plinth_scene_free(scene);
}

static void faces_have_any_size(void **state) {
    (void)state;
    const plinth_scene *scene = load_text(
        "OFF 5 4 0\n0 0 0\n2 0 0\n2 2 0\n1 1 0\n0 2 0\n5 0 1 2 3 4\n0\n2 0 2\n1 3\n0 1\n", NULL);
    static const uint32_t counts[] = {9, 2, 1};
    assert_int_equal(scene->draw_count, 3);
    for (size_t i = 0; i < 3; i++) {
        assert_int_equal(scene->draws[i]->topology, i);
        assert_int_equal(scene->draws[i]->index_count, counts[i]);
    }
    assert_int_equal(find_warning(scene, "short-element")->line, 8);
    assert_int_equal(find_warning(scene, "trailing-data")->line, 11);
    plinth_scene_free(scene);
}

static void far_models_keep_their_detail(void **state) {
    (void)state;
    const plinth_scene *scene =
        load_text("OFF 3 1 0\n5000000.01 0 0\n5000001.02 0 0\n5000000.01 1 0\n3 0 1 2\n", NULL);
    assert_float_equal((scene->bounds.max[0] - scene->bounds.min[0]), 1.01, 1e-5);
    assert_float_equal((scene->origin[0] + scene->bounds.min[0] - 5000000), 0.01, 1e-5);
    plinth_scene_free(scene);
}

static void reads_binary_in_either_order(void **state) {
    (void)state;
    enum {
        ONE = 0x3F800000
    };
    static const uint32_t words[] = {3,   1, 0, 0, 0, 0, ONE, 0, 0,   0,
                                     ONE, 0, 3, 0, 1, 2, 3,   0, ONE, 0};
    const plinth_scene *text = load_text("OFF 3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2 0 255 0\n", NULL);
    for (size_t swap = 0; swap <= 3; swap += 3) {
        char bytes[11 + sizeof words] = "OFF BINARY\n";
        for (size_t i = 0; i < sizeof words; i++) {
            bytes[11 + i] = ((const char *)words)[i ^ swap];
        }
        const plinth_scene *scene = plinth_load_memory(bytes, sizeof bytes, NULL, NULL);
        assert_non_null(scene);
        assert_same_scene(scene, text);
        plinth_scene_free(scene);
        for (size_t size = 11; size < sizeof bytes; size++) {
            scene = plinth_load_memory(bytes, size, NULL, NULL);
            assert_int_equal(scene != NULL, size == sizeof bytes - 16); /* as OpenMesh writes it */
            plinth_scene_free(scene);
        }
        memset(bytes + sizeof bytes - 32, 0, 32);
        assert_null(plinth_load_memory(bytes, sizeof bytes, NULL, NULL));
    }
    plinth_scene_free(text);
}

static void names_each_fault(void **state) {
    (void)state;
    static const struct {
        const char *text, *words;
        uint64_t line;
    } faults[] = {
        {"OFF\n", "ends in its header", 2},
        {"OFF\nhello\n", "not 'hello'", 2},
        {"OFF\n0 0 0\n", "no vertices", 0},
        {"OFF\n353535235358 6 0\n" CORNERS, "counts are wrong", 2},
        {"OFF\n3 2 0\n" CORNERS "3 0 1 2\n", "ends in face 1 of 2", 7},
        {"OFF\n3 1 0\n" CORNERS "3 0 1", "unfinished", 6},
        {"OFF\n3 1 0\n" CORNERS "3 1 2 3\n", "index 3, which is out of range", 6},
        {"OFF\n2 1 0\n0 0 0\n1 0 0\n0.5 1 0\n3 0 1 2\n", "count of vertices may be wrong", 5},
        {"OFF\n3 1 0\n0 0\n1 0 0\n0 1 0\n3 0 1 2\n", "vertex 0 has fewer values", 3},
        {"OFF\n3 1 0\n0 0 0\n1 nan 0\n0 1 0\n3 0 1 2\n", "vertex 1 has a coordinate", 0},
    };
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        plinth_error error = load_bad_text(faults[i].text, NULL);
        if (!strstr(error.cause, faults[i].words) || error.line != faults[i].line) {
            fail_msg("%s", error.message);
        }
    }
}

/* A comment at the end of a line keeps it from the scans. */
static char *make_large_file(const char *ending, uint32_t comment_odds, bool has_fault) {
    enum {
        COUNT = 3000
    };
    uint64_t seed = 7, odds = 1;
    char *text = malloc((size_t)COUNT * 200), *at = text;
    at += sprintf(at, "NOFF\n%d %d 0\n", COUNT, COUNT);
    for (uint32_t i = 0; i < 2 * COUNT; i++) {
        uint32_t size = i < COUNT ? 6 : i / 40 % 3 + 2;
        at += i < COUNT ? 0 : sprintf(at, "%u", size);
        for (uint32_t k = 0; k < size; k++) {
            at += i < COUNT ? sprintf(at, " %g", random_between(&seed, -9, 9))
                            : sprintf(at, " %u",
                                      has_fault && i == 5000 ? COUNT : random_below(&seed, COUNT));
        }
        at += sprintf(at, "%s%s%s",
                      i < COUNT || i / 100 % 2 ? ""
                      : i == 5800              ? " 0.5 0 1"
                                               : " 9 80 200",
                      random_below(&odds, comment_odds) == 0 ? " # c" : "", ending);
    }
    return text;
}

static void scans_agree_with_the_line_reader(void **state) {
    (void)state;
    char *text = make_large_file("\n", 1, false);
    const plinth_scene *wanted = load_text(text, NULL);
    free(text);
    for (size_t i = 0; i < 12; i++) {
        const plinth_options options = {.simd = (plinth_simd)(i % 3)};
        const char *ending = i % 2 ? "\r\n" : " \n\n";
        text = make_large_file(ending, i < 6 ? 900 : UINT32_MAX, false);
        const plinth_scene *scene = load_text(text, &options);
        assert_same_scene(scene, wanted);
        plinth_scene_free(scene);
        free(text);
        text = make_large_file(ending, UINT32_MAX, true);
        assert_int_equal(load_bad_text(text, &options).line, i % 2 ? 5003 : 10003);
        free(text);
    }
    plinth_scene_free(wanted);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_every_header),
        cmocka_unit_test(a_vertex_has_a_normal_a_color_and_a_uv),
        cmocka_unit_test(meshlab_writes_the_color_before_the_normal),
        cmocka_unit_test(the_values_tell_a_colors_range),
        cmocka_unit_test(colors_under_a_plain_keyword_must_be_bytes),
        cmocka_unit_test(faces_have_any_size),
        cmocka_unit_test(far_models_keep_their_detail),
        cmocka_unit_test(reads_binary_in_either_order),
        cmocka_unit_test(names_each_fault),
        cmocka_unit_test(scans_agree_with_the_line_reader),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
