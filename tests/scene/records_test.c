/* Transforms, instances, cameras, lights, morph targets and joints, with no file format. */
#include "base/math/transform.h"
#include "mesh/influences.h"
#include "support/hierarchy.h"
#include "support/scenes.h"

#include <math.h>

static void a_matrix_comes_back_from_its_pieces(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 2000; seed++) {
        uint64_t bits = seed;
        plinth_transform pieces = pl_identity_transform();
        for (size_t i = 0; i < 4; i++) {
            /* Zeros make half turns and flattened axes common. */
            pieces.rotation[i] = random_below(&bits, 2) ? (float)random_between(&bits, -1, 1) : 0;
            pieces.scale[i % 3] = random_below(&bits, 4) ? (float)random_between(&bits, -2, 2) : 0;
        }
        pl_normalize_quaternion(pieces.rotation);
        float matrix[16];
        float again[16];
        pl_compose(&pieces, matrix);
        pieces = pl_decompose(matrix);
        pl_compose(&pieces, again);
        for (size_t i = 0; i < 16; i++) {
            assert_true(fabsf(again[i] - matrix[i]) < 1e-5F);
        }
    }
}

static void the_outer_scale_comes_after_the_rotation(void **state) {
    (void)state;
    float matrix[16];
    pl_compose(
        &(plinth_transform){{7, 8, 9}, {0, 0, sqrtf(0.5F), sqrtf(0.5F)}, {2, 1, 1}, {1, 5, 1}},
        matrix);
    assert_vector(matrix, 1e-5F, 0, 10, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 7, 8, 9, 1);
}

static void the_four_heaviest_joints_are_kept(void **state) {
    (void)state;
    pl_load load;
    pl_channel channels[PL_CHANNEL_COUNT] = {0};
    pl_influences influences;
    pl_load_begin(&load, &(plinth_options){.max_influences = 4}, "joints");
    assert_true(pl_begin_influences(&load, channels, 1, &influences));
    static const float given[][2] = {{9, 2}, {3, 1}, {7, 4}, {3, 5}, {1, -1}, {2, 0}, {5, 7}};
    for (size_t i = 0; i < COUNT_OF(given); i++) {
        assert_false(pl_add_influence(&influences, 0, (uint32_t)given[i][0], given[i][1]));
    }
    assert_true(pl_add_influence(&influences, 0, 4, 1));
    assert_true(pl_add_influence(&influences, 0, 8, 3));
    assert_true(pl_finish_influences(&influences, 0, 0));
    assert_vector(channels[PL_JOINTS].values, 0, 5, 3, 7, 8);
    assert_vector(channels[PL_WEIGHTS].values, 1e-7F, 0.35F, 0.3F, 0.2F, 0.15F);
    pl_load_end(&load);
}

/* Z up and left-handed together swap y and z. */
static void cameras_and_lights_follow_a_change_of_space(void **state) {
    (void)state;
    pl_load loads[2];
    plinth_scene plain = build_rig(&loads[0], 1, &(plinth_options){0});
    plinth_scene changed = build_rig(
        &loads[1], 1, &(plinth_options){.up = PLINTH_AXIS_Z, .scale = 2, .left_handed = true});
    const plinth_camera *was = plain.cameras[0];
    const plinth_camera *is = changed.cameras[0];
    assert_vector(is->position, 1e-5F, 2 * was->position[0], 2 * was->position[2],
                  2 * was->position[1]);
    assert_vector(is->direction, 1e-5F, was->direction[0], was->direction[2], was->direction[1]);
    assert_vector(is->up, 1e-5F, was->up[0], was->up[2], was->up[1]);
    assert_true(is->near_plane == 2 * was->near_plane);
    const float *shone = plain.lights[0]->direction;
    assert_vector(changed.lights[0]->direction, 1e-5F, shone[0], shone[2], shone[1]);
    assert_true(changed.lights[0]->intensity == 4);
    assert_int_equal(changed.nodes[1]->draw_count, 4);
    assert_ptr_equal(plinth_find_node(&changed, "node"), changed.nodes[0]);
    assert_null(plinth_find_node(&changed, "Node"));
    pl_load_end(&loads[0]);
    pl_load_end(&loads[1]);
}

static void deltas_stay_with_their_vertices(void **state) {
    (void)state;
    pl_load loads[2];
    plinth_scene plain = build_rig(&loads[0], 2, &(plinth_options){0});
    plinth_scene turned = build_rig(
        &loads[1], 2,
        &(plinth_options){.indices = PLINTH_INDICES_NONE, .clockwise = true, .merge = true});
    assert_int_equal(turned.draw_count, plain.draw_count);
    for (size_t i = 0; i < 3 * plain.draw_count; i++) {
        const plinth_draw *draw = plain.draws[i / 3];
        const float *was = draw->part->morphs[0]->positions + (size_t)3 * index_at(draw, i % 3);
        const float *is = turned.draws[i / 3]->part->morphs[0]->positions + 3 * ((3 - i % 3) % 3);
        assert_memory_equal(is, was, 3 * sizeof(float));
        assert_null(draw->part->morphs[0]->normals);
        assert_int_equal(draw->buffers->vertex_stride, 12 + 12 + 8 + 16 + 8 + 16);
    }
    pl_load_end(&loads[0]);
    pl_load_end(&loads[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_matrix_comes_back_from_its_pieces),
        cmocka_unit_test(the_outer_scale_comes_after_the_rotation),
        cmocka_unit_test(the_four_heaviest_joints_are_kept),
        cmocka_unit_test(cameras_and_lights_follow_a_change_of_space),
        cmocka_unit_test(deltas_stay_with_their_vertices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
