/* The merge option. */
#include "support/hierarchy.h"
#include "support/scenes.h"

#include <math.h>

static void assert_near(const float *a, const float *b, size_t count) {
    for (size_t i = 0; i < count; i++) {
        assert_true(fabsf(a[i] - b[i]) < 1e-4F);
    }
}

static void assert_merged_the_same(uint64_t seed, plinth_options options) {
    pl_load loads[2];
    plinth_scene apart = build_hierarchy(&loads[0], seed, &options);
    options.merge = true;
    plinth_scene merged = build_hierarchy(&loads[1], seed, &options);
    assert_int_equal(merged.draw_count, 2);
    assert_int_equal(merged.node_count, apart.node_count + 1);
    assert_vector(merged.draws[0]->mesh_to_world, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0);

    size_t next[2] = {0, 0};
    for (size_t i = 0; i < 3 * apart.draw_count; i++) {
        size_t material = apart.draws[i / 3]->material->index;
        drawn_corner wanted = corner_as_drawn(apart.draws[i / 3], i % 3);
        drawn_corner got = corner_as_drawn(merged.draws[material], next[material]++);
        assert_near(got.position, wanted.position, 3);
        assert_near(got.normal, wanted.normal, 3);
        assert_near(got.bitangent, wanted.bitangent, 3);
        assert_near(got.uv, wanted.uv, 2);
    }
    assert_int_equal(next[0], merged.draws[0]->index_count);
    pl_load_end(&loads[0]);
    pl_load_end(&loads[1]);
}

static void every_corner_is_drawn_as_before(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 40; seed++) {
        assert_merged_the_same(seed, (plinth_options){.fit = seed & 1,
                                                      .left_handed = seed & 2,
                                                      .up = seed & 4 ? PLINTH_AXIS_Z : 0});
    }
}

static void what_lacks_an_attribute_gets_its_fallback(void **state) {
    (void)state;
    const char *text = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0.5 0.25\n"
                       "o a\nf 1 2 3\nl 1 2\no b\nf 1/1 2/1 3/1\nl 2 3\n";
    const plinth_scene *scene = load_text(text, &(plinth_options){.merge = true});
    assert_int_equal(scene->draw_count, 2);
    assert_int_equal(scene->mesh_count, 1);
    assert_vector(corner_value(scene->draws[0], 0, PLINTH_UV), 0, 0, 0);
    assert_vector(corner_value(scene->draws[0], 3, PLINTH_UV), 0, 0.5F, 0.75F);
    assert_int_equal(scene->draws[1]->topology, PLINTH_LINES);
    assert_int_equal(scene->draws[1]->index_count, 4);
    plinth_scene_free(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_corner_is_drawn_as_before),
        cmocka_unit_test(what_lacks_an_attribute_gets_its_fallback),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
