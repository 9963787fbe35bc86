/* What OBJ's statements mean. */
#include "formats/obj/chunk.h"
#include "support/scenes.h"
#include "support/text.h"

#include <math.h>
#include <stdlib.h>

#define TRIANGLE "v 0 0 0\nv 1 0 0\nv 0 1 0\n"

static const plinth_options keep = {.normals = PLINTH_NORMALS_KEEP};

static void assert_same_as(const char *clean, const char *other) {
    const plinth_scene *wanted = load_text(clean, NULL);
    const plinth_scene *got = load_text(other, NULL);
    assert_same_scene(wanted, got);
    plinth_scene_free(wanted);
    plinth_scene_free(got);
}

static void ways_of_typing_make_no_difference(void **state) {
    (void)state;
    const char *spellings[] = {
        "v 0 0 0\rv 1 0 0\rv 0 1 0\rf 1 2 3",
        "v 0 0 0\r\r\nv 1 0 0\r\r\nv 0 1 0\r\r\nf 1 2 3\r\r\n\x1A",
        "V 0 0 0\nV 1 0 0\nV 0 1 0\nF 1 2 3\n",
        "v 0.0, 0.0, 0.0\nv 1.0, 0.0, 0.0\nv 0.0, 1.0, 0.0\nf 1, 2, 3\n",
        "v 0 0 0 1\nv 1 0 0 1 1\nv 0 1 0\nf 1.000000e+00 +2 3.0\n",
        "v 0 0 0\n\xEF\xBB\xBFv 1 0 0\nv\\\n0 1\\ \n 0\nf 1 \\\n\\\n2 3\\",
        "# C:\\models\\\nv 0 0 0\nv 1 0 0 # \\\nv 0 1 0\nf -3/ -2// -1\n",
        "f 1 2 3\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 9 9 9\nvt 0 0\nvn 1 0 0\ng unused\n",
    };
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        assert_same_as(TRIANGLE "f 1 2 3\n", spellings[i]);
    }
}

static void spaces_may_follow_the_slashes_of_a_corner(void **state) {
    (void)state;
#define LISTS TRIANGLE "vt 0 0\nvt 1 0\nvn 0 0 1\nvn 0 1 1\n"
    const char *pairs[][2] = {
        {LISTS "f 1/2/1 2/1/2 3/2/1\n", LISTS "f  1/  2/  1  2/  1/  2  3/  2/  1\n"},
        {LISTS "f 1/2/1 2/1/2 3/2/1\n", LISTS "f 1/2/1 2/1/\\\n2 3/ 2/1\n"},
        {LISTS "f 1//2 2//1 3//2\n", LISTS "f 1// 2 2// 1 3// 2\n"},
        {LISTS "l 1/2 3/1\n", LISTS "l 1/ 2 3/ 1\n"},
        {LISTS "f 1 2 3\n", LISTS "f 1// 2// 3//\n"},
        {LISTS "f 1 2 3\n", LISTS "f 1/ 2/ 3\n"},
    };
#undef LISTS
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        assert_same_as(pairs[i][0], pairs[i][1]);
    }
}

static void groups_are_children_of_their_object(void **state) {
    (void)state;
    const plinth_scene *scene =
        load_text(TRIANGLE "g loose\nf 1 2 3\n"
                           "o car # red\ng front wheel\nf 1 2 3\n"
                           "g door #2\\\nf 1 2 3\ng front wheel\nf 3 2 1\n"
                           "g\nf 1 2 3\no empty\no van\ng front wheel\nf 1 2 3\n",
                  NULL);
    const struct {
        const char *name;
        int parent;
        uint32_t triangles;
    } nodes[] = {{"loose", -1, 1}, {"car", -1, 1}, {"front wheel", 1, 2}, {"door #2\\", 1, 1},
                 {"empty", -1, 0}, {"van", -1, 0}, {"front wheel", 5, 1}};
    assert_int_equal(scene->node_count, COUNT_OF(nodes));
    for (size_t i = 0; i < COUNT_OF(nodes); i++) {
        const plinth_node *node = scene->nodes[i];
        assert_string_equal(node->name, nodes[i].name);
        assert_ptr_equal(node->parent, nodes[i].parent < 0 ? NULL : scene->nodes[nodes[i].parent]);
        assert_int_equal(node->mesh ? node->draws[0]->index_count / 3 : 0, nodes[i].triangles);
    }
    assert_int_equal(scene->buffers_count, 1);
    plinth_scene_free(scene);
}

static void names_become_utf8(void **state) {
    (void)state;
    const plinth_scene *scene =
        load_text("o T\xFCr \xC3\xA4 \xED\xA0\x80\n" TRIANGLE "f 1 2 3\n", NULL);
    assert_string_equal(scene->nodes[0]->name, "T\uFFFDr \u00E4 \uFFFD\uFFFD\uFFFD");
    plinth_scene_free(scene);
}

static void each_layout_has_its_own_buffers(void **state) {
    (void)state;
    const plinth_scene *scene =
        load_text(TRIANGLE "vt 1 1\no a\nf 1 2 3\no b\nf 1/1 2/1 3\nl 1 2 3 1\n"
                           "o c\nf 3 2 1\np 2 2\n",
                  NULL);
    const size_t strides[] = {24, 32, 12, 24, 12};
    const uint32_t index_counts[] = {3, 3, 6, 3, 2};
    assert_int_equal(scene->buffers_count, 3);
    assert_int_equal(scene->draw_count, 5);
    for (size_t i = 0; i < 5; i++) {
        assert_int_equal(scene->draws[i]->buffers->vertex_stride, strides[i]);
        assert_int_equal(scene->draws[i]->index_count, index_counts[i]);
    }
    assert_vector(corner_value(scene->draws[1], 0, PLINTH_UV), 0, 1, 0);
    assert_vector(corner_value(scene->draws[1], 2, PLINTH_UV), 0, 0, 0);
    assert_vector(corner_value(scene->draws[2], 4, PLINTH_POSITION), 0, 0, 1, 0);
    assert_vector(corner_value(scene->draws[3], 0, PLINTH_NORMAL), 0, 0, 0, -1);
    assert_int_equal(scene->draws[4]->vertex_count, 1);
    plinth_scene_free(scene);
}

static void keeping_normals_makes_only_those_that_fill_a_part(void **state) {
    (void)state;
    const plinth_scene *scene =
        load_text(TRIANGLE "vn 1e-30 0 0\no bare\nf 1 2 3\no mixed\nf 1//1 2//1 3\n", &keep);
    assert_null(corner_value(scene->draws[0], 0, PLINTH_NORMAL));
    assert_vector(corner_value(scene->draws[1], 0, PLINTH_NORMAL), 0, 1, 0, 0);
    assert_vector(corner_value(scene->draws[1], 2, PLINTH_NORMAL), 0, 0, 0, 1);
    plinth_scene_free(scene);
}

static void colours_become_linear(void **state) {
    (void)state;
    test_text text = {0};
    for (int level = 0; level < 256; level++) {
        text_add(&text, "v %d 0 0 %d 0 255 51\n", level, level);
    }
    const plinth_scene *scene = load_text(text.bytes, NULL);
    for (size_t level = 0; level < 256; level++) {
        double srgb = (double)level / 255;
        double linear = srgb <= 0.04045 ? srgb / 12.92 : pow((srgb + 0.055) / 1.055, 2.4);
        const float *color = corner_value(scene->draws[0], level, PLINTH_COLOR);
        assert_vector(color, 1e-5F, (float)linear, 0, 1, 0.2F);
        assert_true(color[2] == 1);
    }
    plinth_scene_free(scene);
    free(text.bytes);
}

static void positions_without_a_colour_are_white(void **state) {
    (void)state;
    const plinth_scene *scene = load_text("v 0 0 0\nv 1 0 0 1.001 0.5 -1\nv 0 1 0\nv 1 1 0\n"
                                          "#MRGB 0000ff80\np 1 2 3 4\n",
                                          NULL);
    assert_vector(corner_value(scene->draws[0], 0, PLINTH_COLOR), 0, 1, 1, 1, 1);
    assert_vector(corner_value(scene->draws[0], 1, PLINTH_COLOR), 1e-4F, 1, 0.2140F, 0, 1);
    assert_vector(corner_value(scene->draws[0], 2, PLINTH_COLOR), 0, 1, 1, 1, 1);
    assert_vector(corner_value(scene->draws[0], 3, PLINTH_COLOR), 1e-4F, 0, 1, 0.2159F, 1);
    plinth_scene_free(scene);
}

static void a_point_cloud_keeps_its_normals_and_objects(void **state) {
    (void)state;
    const plinth_scene *scene =
        load_text("o a\nvn 0 2 0\nv 0 0 0\no b\nvn 0 0 1\nv 1 0 0\nvn 1 0 0\nv 2 0 0\n", NULL);
    assert_int_equal(scene->draw_count, 2);
    assert_int_equal(scene->draws[1]->topology, PLINTH_POINTS);
    assert_vector(corner_value(scene->draws[0], 0, PLINTH_NORMAL), 0, 0, 1, 0);
    assert_vector(corner_value(scene->draws[1], 1, PLINTH_NORMAL), 0, 1, 0, 0);
    plinth_scene_free(scene);
}

static void a_far_model_moves_to_an_origin(void **state) {
    (void)state;
    const plinth_scene *scene =
        load_text("v 0 0 0\nv 612345.001 7502223.001 31\nv 612345.102 7502223.001 31\n"
                  "v 612345.001 7502223.203 31\nf 2 3 4\n",
                  NULL);
    const float *last = corner_value(scene->draws[0], 2, PLINTH_POSITION);
    assert_true(fabs(scene->origin[0] + last[0] - 612345.001) < 1e-7);
    assert_true(fabs(scene->origin[1] + last[1] - 7502223.203) < 1e-7);
    plinth_scene_free(scene);

    /* Floats near 127 are 1/131,072 apart, and those near 128 twice that. */
    const char *texts[] = {"v 126 0 0\nv 127 0 0\n", "v 127.5 0 0\nv 128.5 0 0\n"};
    for (size_t i = 0; i < 2; i++) {
        scene = load_text(texts[i], NULL);
        assert_true(scene->origin[0] == 128.0 * (double)i);
        plinth_scene_free(scene);
    }
}

static void statements_may_straddle_chunks(void **state) {
    (void)state;
    const char *body =
        "v 0 0 0\r\n# a\\\r\nv 1 0 \\\r\n 0\r\n\r\nv 0 1 0\r\nf -3 \\ \r\n-2 -1\r\nbogus\r\n";
    char *text = malloc(PL_OBJ_CHUNK_SIZE + strlen(body) + 1);
    for (size_t shift = 0; shift <= strlen(body); shift++) {
        size_t start = PL_OBJ_CHUNK_SIZE - shift;
        memset(text, '#', start - 1);
        text[start - 1] = '\n';
        memcpy(text + start, body, strlen(body) + 1);
        const plinth_scene *scene = load_text(text, NULL);
        assert_int_equal(scene->draws[0]->index_count, 3);
        assert_vector(corner_value(scene->draws[0], 1, PLINTH_POSITION), 0, 1, 0, 0);
        assert_int_equal(scene->warning_count, 1);
        assert_int_equal(scene->warnings[0]->line, 10);
        plinth_scene_free(scene);
    }
    free(text);
}

static void a_statement_may_span_many_chunks(void **state) {
    (void)state;
    for (int continued = 0; continued < 2; continued++) {
        test_text text = {0};
        text_add(&text, TRIANGLE "l");
        for (int i = 0; i < 200000; i++) {
            text_add(&text, continued ? " %d\\\n" : " %d", 1 + i % 3);
        }
        text_add(&text, " 1\nf 1 2 3\n");
        const plinth_scene *scene = load_text(text.bytes, NULL);
        assert_int_equal(scene->draws[0]->index_count, 400000);
        assert_int_equal(scene->draws[1]->index_count, 3);
        plinth_scene_free(scene);
        free(text.bytes);
    }
}

static void one_position_may_have_many_vertices(void **state) {
    (void)state;
    enum {
        UVS = 30000
    };
    test_text text = {0};
    text_add(&text, TRIANGLE);
    for (int i = 0; i < UVS; i++) {
        text_add(&text, "vt %d 0\n", i);
    }
    for (int i = 0; i < 2 * UVS; i++) {
        text_add(&text, "f 1/%d 2/1 3/1\n", 1 + i % UVS);
    }
    const plinth_scene *scene = load_text(text.bytes, &keep);
    assert_int_equal(scene->draws[0]->vertex_count, UVS + 2);
    for (size_t i = 0; i < (size_t)2 * UVS; i++) {
        assert_true(corner_value(scene->draws[0], 3 * i, PLINTH_UV)[0] == (float)(i % UVS));
    }
    plinth_scene_free(scene);
    free(text.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ways_of_typing_make_no_difference),
        cmocka_unit_test(spaces_may_follow_the_slashes_of_a_corner),
        cmocka_unit_test(groups_are_children_of_their_object),
        cmocka_unit_test(names_become_utf8),
        cmocka_unit_test(each_layout_has_its_own_buffers),
        cmocka_unit_test(keeping_normals_makes_only_those_that_fill_a_part),
        cmocka_unit_test(colours_become_linear),
        cmocka_unit_test(positions_without_a_colour_are_white),
        cmocka_unit_test(a_point_cloud_keeps_its_normals_and_objects),
        cmocka_unit_test(a_far_model_moves_to_an_origin),
        cmocka_unit_test(statements_may_straddle_chunks),
        cmocka_unit_test(a_statement_may_span_many_chunks),
        cmocka_unit_test(one_position_may_have_many_vertices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
