/* Sampling, blending and reading poses. */
#include "scene/owner.h"
#include "scene/pose/keys.h"
#include "support/hierarchy.h"
#include "support/scenes.h"

#include <math.h>
#include <stdlib.h>

static float sampled(plinth_interpolation interpolation, const float *values, float seconds) {
    const plinth_track track = {.property = PLINTH_PROPERTY_MORPH_WEIGHTS,
                                .interpolation = interpolation,
                                .times = (float[]){1, 3, 4},
                                .key_count = 3,
                                .values = values,
                                .width = 1};
    float value = NAN;
    pl_sample_track(&track, seconds, &value);
    return value;
}

static void keys_are_stepped_mixed_or_splined(void **state) {
    (void)state;
    const float values[] = {10, 20, 0};
    /* The value and slopes of t^3, which a cubic spline follows exactly. */
    const float cube[] = {3, 1, 3, 27, 27, 27, 48, 64, 48};
    const float cases[][4] = {{-5, 10, 10, 1}, {NAN, 10, 10, 1},        {1.5F, 10, 12.5F, 3.375F},
                              {3, 20, 20, 27}, {3.5F, 20, 10, 42.875F}, {INFINITY, 0, 0, 64}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_true(sampled(PLINTH_INTERPOLATION_STEP, values, cases[i][0]) == cases[i][1]);
        assert_true(sampled(PLINTH_INTERPOLATION_LINEAR, values, cases[i][0]) == cases[i][2]);
        assert_true(sampled(PLINTH_INTERPOLATION_CUBIC, cube, cases[i][0]) == cases[i][3]);
    }
}

static void rotations_take_the_shorter_arc_evenly(void **state) {
    (void)state;
    const float angle = 1.2F;
    float between[4];
    pl_slerp((float[]){0, 0, 0, 1}, (float[]){0, -sinf(angle), 0, -cosf(angle)}, 0.25F, between);
    assert_vector(between, 1e-6F, 0, sinf(angle / 4), 0, cosf(angle / 4));
}

static void place_corner(const plinth_pose *pose, const plinth_draw *draw, size_t i, float out[3]) {
    const float *stored = corner_value(draw, i, PLINTH_POSITION);
    const float *delta = draw->part->morphs[0]->positions + (size_t)3 * index_at(draw, i);
    float weight = plinth_pose_morph_weights(pose, draw->node)[0];
    float rigid[16];
    plinth_pose_mesh_to_world(pose, draw, rigid);
    const float *joints = plinth_pose_joint_matrices(pose, draw->node->skin);
    memset(out, 0, 3 * sizeof(float));
    for (size_t k = 0; k < 4; k++) {
        size_t joint = (size_t)decoded_corner(draw, i, PLINTH_JOINTS, 0).at[k];
        const float *m = joints ? joints + 16 * joint : rigid;
        for (size_t row = 0; row < 3; row++) {
            float placed = m[12 + row];
            for (size_t axis = 0; axis < 3; axis++) {
                placed += m[4 * axis + row] * (stored[axis] + weight * delta[axis]);
            }
            out[row] += corner_value(draw, i, PLINTH_WEIGHTS)[k] * placed;
        }
    }
}

/* Z up and left-handed together swap y and z. */
static void a_change_of_space_carries_through_to_every_pose(void **state) {
    (void)state;
    const plinth_options options = {.up = PLINTH_AXIS_Z, .scale = 2, .left_handed = true};
    for (uint64_t seed = 0; seed < 30; seed++) {
        pl_load loads[2];
        const pl_owned_scene plain = {.scene = build_rig(&loads[0], seed, &(plinth_options){0})};
        const pl_owned_scene changed = {.scene = build_rig(&loads[1], seed, &options)};
        plinth_pose *poses[] = {plinth_pose_create(&plain.scene),
                                plinth_pose_create(&changed.scene)};
        plinth_pose_sample(poses[0], plain.scene.animations[0], (float)seed / 13);
        plinth_pose_sample(poses[1], changed.scene.animations[0], (float)seed / 13);
        for (size_t i = 0; i < 3 * plain.scene.draw_count; i++) {
            float was[3];
            float is[3];
            place_corner(poses[0], plain.scene.draws[i / 3], i % 3, was);
            place_corner(poses[1], changed.scene.draws[i / 3], i % 3, is);
            assert_vector(is, 1e-4F, 2 * was[0], 2 * was[2], 2 * was[1]);
        }
        for (size_t i = 0; i < 2; i++) {
            plinth_pose_free(poses[i]);
            pl_load_end(&loads[i]);
        }
    }
}

static void *count_allocation(void *count, size_t size) {
    ++*(int *)count;
    return malloc(size);
}

static void count_release(void *count, void *memory, size_t size) {
    (void)size;
    --*(int *)count;
    free(memory);
}

static void poses_blend_and_move_without_allocating(void **state) {
    (void)state;
    pl_load load;
    int held = 0;
    const pl_owned_scene owned = {.scene = build_rig(&load, 3, &(plinth_options){0}),
                                  .allocate = count_allocation,
                                  .memory = {.release = count_release, .allocator_user = &held}};
    const plinth_node *root = owned.scene.nodes[0];
    plinth_pose *pose = plinth_pose_create(&owned.scene);
    plinth_pose *other = plinth_pose_create(&owned.scene);
    for (size_t i = 0; i < owned.scene.node_count; i++) {
        const plinth_node *node = owned.scene.nodes[i];
        assert_memory_equal(plinth_pose_node_to_world(pose, node), node->node_to_world, 64);
    }
    plinth_pose_set_transform(pose, root,
                              &(plinth_transform){{4, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}, {1, 1, 1}});
    plinth_pose_set_transform(other, root,
                              &(plinth_transform){{0, 8, 0}, {0, 0, 5, 0}, {3, 1, 1}, {1, 1, 1}});
    plinth_pose_set_morph_weight(other, root, 0, 0.5F);
    plinth_pose_blend(pose, pose, other, 0.5F);
    assert_vector(plinth_pose_node_to_world(pose, root), 1e-6F, 0, 2, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0,
                  2, 4, 0, 1);
    assert_vector(plinth_pose_morph_weights(pose, root), 0, 0.25F);
    assert_int_equal(held, 2);
    plinth_pose_free(pose);
    plinth_pose_free(other);
    assert_int_equal(held, 0);
    pl_load_end(&load);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_are_stepped_mixed_or_splined),
        cmocka_unit_test(rotations_take_the_shorter_arc_evenly),
        cmocka_unit_test(a_change_of_space_carries_through_to_every_pose),
        cmocka_unit_test(poses_blend_and_move_without_allocating),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
