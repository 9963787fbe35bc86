/* Vertices with many joints: how many are kept, and what a caller's layout gets of them. */
#include "support/gltf_text.h"

#include <math.h>
#include <stdlib.h>

enum {
    VERTICES = 30,
    SETS = 5,
    JOINTS = 4 * SETS
};

/* By vertex and joint. Vertex i has i % JOINTS + 1 joints, unless `most` is less. */
typedef struct weighing {
    float weights[VERTICES][JOINTS];
} weighing;

/* Joint j lies at x = j, and vertex i at y = i. */
static const plinth_scene *load_rig(uint64_t seed, size_t most, const plinth_options *options,
                                    weighing *stated) {
    float positions[VERTICES][3] = {0}, joints[SETS][VERTICES][4], weights[SETS][VERTICES][4];
    for (size_t i = 0; i < VERTICES; i++) {
        positions[i][1] = (float)i;
        for (size_t k = 0; k < JOINTS; k++) {
            size_t joint = (7 * k + i) % JOINTS;
            bool is_used = k <= i % JOINTS && k < most;
            joints[k / 4][i][k % 4] = (float)joint;
            weights[k / 4][i][k % 4] = is_used ? (float)random_between(&seed, 0.001, 1) : 0;
            stated->weights[i][joint] = weights[k / 4][i][k % 4];
        }
    }
    gltf_floats data[2 + 2 * SETS] = {{"VEC3", positions[0], sizeof positions / sizeof(float)}};
    test_text text = {0};
    text_add(&text, "'meshes':[{'primitives':[{'mode':0,'attributes':{'POSITION':0");
    for (size_t set = 0; set < SETS; set++) {
        data[1 + 2 * set] = (gltf_floats){"VEC4", joints[set][0], (size_t)4 * VERTICES};
        data[2 + 2 * set] = (gltf_floats){"VEC4", weights[set][0], (size_t)4 * VERTICES};
        text_add(&text, ",'JOINTS_%zu':%zu,'WEIGHTS_%zu':%zu", set, 1 + 2 * set, set, 2 + 2 * set);
    }
    text_add(&text, "}}]}],'nodes':[");
    for (size_t joint = 0; joint < JOINTS; joint++) {
        text_add(&text, "{'translation':[%zu,0,0]},", joint);
    }
    text_add(&text, "{'name':'body','mesh':0,'skin':0}],'skins':[{'joints':[0");
    for (size_t joint = 1; joint < JOINTS; joint++) {
        text_add(&text, ",%zu", joint);
    }
    text_add(&text, "]}]");
    const plinth_scene *scene = load_gltf(text.bytes, data, options);
    free(text.bytes);
    return scene;
}

/* Leaves the heaviest, scaled to add up to 1. */
static void keep_heaviest(float weights[JOINTS], size_t count) {
    float kept[JOINTS], sum = 0;
    for (size_t i = 0; i < JOINTS; i++) {
        size_t heavier = 0;
        for (size_t k = 0; k < JOINTS; k++) {
            heavier += weights[k] > weights[i];
        }
        sum += kept[i] = heavier < count ? weights[i] : 0;
    }
    for (size_t i = 0; i < JOINTS; i++) {
        weights[i] = kept[i] / sum;
    }
}

/* Returns the sum of a vertex's weights, in units of 1 / `steps` unless that is 0. */
static long assert_weights(const plinth_draw *draw, size_t corner, const float wanted[JOINTS],
                           long steps) {
    float found[JOINTS] = {0}, last = 1;
    long sum = 0;
    for (uint32_t set = 0; plinth_find_attribute(draw->buffers, PLINTH_WEIGHTS, set); set++) {
        decoded_value joints = decoded_corner(draw, corner, PLINTH_JOINTS, set);
        decoded_value weights = decoded_corner(draw, corner, PLINTH_WEIGHTS, set);
        for (size_t i = 0; i < 4; i++) {
            assert_true(weights.at[i] <= last && (weights.at[i] > 0 || joints.at[i] == 0));
            last = weights.at[i];
            found[(size_t)joints.at[i]] += last;
            sum += lroundf(last * (float)steps);
        }
    }
    for (size_t i = 0; i < JOINTS; i++) {
        assert_float_equal(found[i], wanted[i], steps ? 1 / (float)steps : 1e-6F);
    }
    return sum;
}

static void as_many_are_kept_as_the_option_says(void **state) {
    (void)state;
    for (uint32_t option = 0; option <= 16; option++) {
        weighing stated;
        size_t most = option ? option : 8;
        const plinth_scene *scene =
            load_rig(option, JOINTS, &(plinth_options){.max_influences = option}, &stated);
        const plinth_draw *draw = scene->draws[0];
        assert_int_equal(draw->buffers->attribute_count, 1 + (most + 3) / 4 * 2);
        float placed[VERTICES][3], farthest = 0;
        assert_true(plinth_deform(draw, NULL, PLINTH_POSITION, 0, 3, placed[0]));
        for (size_t i = 0; i < VERTICES; i++) {
            keep_heaviest(stated.weights[i], most);
            assert_weights(draw, i, stated.weights[i], 0);
            float x = 0;
            for (size_t joint = 0; joint < JOINTS; joint++) {
                x += stated.weights[i][joint] * (float)joint;
            }
            assert_vector(placed[i], 1e-4F, x, (float)i, 0);
            farthest = fmaxf(farthest, x);
        }
        assert_float_equal(draw->bounds.max[0], farthest, 1e-4F);
        assert_non_null(find_warning(scene, "dropped-influences"));
        plinth_scene_free(scene);
    }
    assert_cause(load_bad_text("v 0 0 0", &(plinth_options){.max_influences = 17}), "than 16");
}

static void a_mesh_has_only_the_sets_that_it_needs(void **state) {
    (void)state;
    for (size_t most = 4; most <= 5; most++) {
        const plinth_scene *scene = load_rig(1, most, NULL, &(weighing){0});
        assert_int_equal(scene->buffers[0]->attribute_count, most == 4 ? 3 : 5);
        assert_int_equal(scene->warning_count, 0);
        plinth_scene_free(scene);
    }
}

static void a_layout_gets_the_heaviest_and_they_add_up_exactly(void **state) {
    (void)state;
    static const struct {
        plinth_component_type type;
        uint32_t room;
        long steps;
    } cases[] = {{PLINTH_FLOAT32, 4, 0},  {PLINTH_FLOAT32, 2, 0},     {PLINTH_UNORM8, 4, 255},
                 {PLINTH_UNORM8, 8, 255}, {PLINTH_UNORM16, 6, 65535}, {PLINTH_UNORM16, 12, 65535}};
    for (size_t at = 0; at < COUNT_OF(cases); at++) {
        plinth_attribute layout[7] = {{PLINTH_POSITION, PLINTH_FLOAT32, 3, 0, 0, 0}};
        plinth_options options = {.layout = layout,
                                  .layout_count = 1,
                                  .indices = at % 2 ? PLINTH_INDICES_NONE : PLINTH_INDICES_32};
        for (uint32_t set = 0; 4 * set < cases[at].room; set++) {
            uint32_t count = PL_MIN(cases[at].room - 4 * set, 4);
            layout[options.layout_count++] =
                (plinth_attribute){PLINTH_JOINTS, PLINTH_UINT8, count, 0, 1 + set, set};
            layout[options.layout_count++] =
                (plinth_attribute){PLINTH_WEIGHTS, cases[at].type, count, 4, 1 + set, set};
        }
        weighing stated;
        const plinth_scene *whole = load_rig(at, 8, NULL, &stated);
        const plinth_scene *scene = load_rig(at, 8, &options, &stated);
        for (size_t i = 0; i < VERTICES; i++) {
            keep_heaviest(stated.weights[i], cases[at].room);
            assert_int_equal(assert_weights(scene->draws[0], i, stated.weights[i], cases[at].steps),
                             cases[at].steps);
        }
        assert_memory_equal(&scene->bounds, &whole->bounds, sizeof scene->bounds);
        assert_int_equal(find_warning(scene, "dropped-influences") != NULL, cases[at].room < 8);
        plinth_scene_free(whole);
        plinth_scene_free(scene);
    }
}

static void a_layout_that_loses_a_skin_says_so(void **state) {
    (void)state;
    const plinth_attribute layout[] = {{PLINTH_POSITION, PLINTH_FLOAT32, 3, 0, 0, 0},
                                       {PLINTH_JOINTS, PLINTH_UINT8, 4, 12, 0, 0}};
    for (uint32_t count = 1; count <= 2; count++) {
        const plinth_scene *scene = load_rig(
            1, 4, &(plinth_options){.layout = layout, .layout_count = count}, &(weighing){0});
        assert_null(scene->draws[0]->node->skin);
        assert_non_null(strstr(find_warning(scene, "dropped-skin")->message, "'body'"));
        plinth_scene_free(scene);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(as_many_are_kept_as_the_option_says),
        cmocka_unit_test(a_mesh_has_only_the_sets_that_it_needs),
        cmocka_unit_test(a_layout_gets_the_heaviest_and_they_add_up_exactly),
        cmocka_unit_test(a_layout_that_loses_a_skin_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
