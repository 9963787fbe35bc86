/* Masks, additive layers, single tracks and root motion. */
#include "base/math/matrix.h"
#include "support/skeletons.h"

#include <stdio.h>
#include <stdlib.h>

static const test_export runner = {.has_mesh = true,
                                   .has_clip = true,
                                   .turns_armature = true,
                                   .armature_scale = 0.01F,
                                   .axes = AXES_SWAPPED};

static void assert_floats_near(const float *got, const float *wanted, size_t count, float within) {
    for (size_t i = 0; i < count; i++) {
        assert_float_equal(got[i], wanted[i], within);
    }
}

static plinth_pose *pose_at(const plinth_scene *scene, float seconds) {
    plinth_pose *pose = plinth_pose_create(scene);
    plinth_pose_sample(pose, scene->animations[0], seconds);
    return pose;
}

static void a_mask_lays_one_pose_over_part_of_another(void **state) {
    (void)state;
    const plinth_scene *scene = load_skeleton(runner, NULL);
    plinth_pose *pose = pose_at(scene, 0), *start = pose_at(scene, 0), *end = pose_at(scene, 1);
    plinth_pose *halfway = plinth_pose_create(scene);
    plinth_pose_blend(halfway, start, end, 0.5F);
    float mask[16] = {0};
    plinth_mask_branch(scene, plinth_find_node(scene, "Chest"), 1, mask);
    plinth_mask_branch(scene, plinth_find_node(scene, "LeftArm"), 0.5F, mask);
    plinth_mask_branch(scene, plinth_find_node(scene, "Absent"), 1, mask);
    plinth_pose_overlay(pose, end, 1, mask);
    const struct {
        const char *name;
        const plinth_pose *from;
    } rows[] = {{"Hips", start}, {"Spine", start},     {"LeftFoot", start}, {"Chest", end},
                {"Head", end},   {"LeftArm", halfway}, {"RightHand", end},  {"LeftHand", halfway}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const plinth_node *node = plinth_find_node(scene, rows[i].name);
        assert_floats_near(plinth_pose_transform(pose, node)->rotation,
                           plinth_pose_transform(rows[i].from, node)->rotation, 4, 1e-6F);
    }
    plinth_pose_overlay(start, end, 0.5F, NULL);
    assert_memory_equal(plinth_pose_joint_matrices(start, scene->skins[0]),
                        plinth_pose_joint_matrices(halfway, scene->skins[0]), 12 * 64);
    plinth_pose *const all[] = {pose, start, end, halfway};
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        plinth_pose_free(all[i]);
    }
    plinth_scene_free(scene);
}

static void an_additive_layer_adds_its_difference(void **state) {
    (void)state;
    const plinth_scene *scene = load_gltf(
        "'nodes':[{'mesh':0,'translation':[1,0,0]}],'meshes':[{'weights':[0.25],'primitives':["
        "{'attributes':{'POSITION':0},'targets':[{'POSITION':0}]}]}]",
        (const gltf_floats[]){GLTF_TRIANGLE, {0}}, NULL);
    const plinth_node *node = scene->nodes[0];
    plinth_pose *pose = plinth_pose_create(scene), *layer = plinth_pose_create(scene);
    const float half = sqrtf(0.5F);
    const plinth_transform base = {{0, 5, 0}, {half, 0, 0, half}, {3, 1, 1}, {1, 1, 1}};
    plinth_pose_set_transform(pose, node, &base);
    plinth_pose_set_transform(
        layer, node,
        &(plinth_transform){{2, 0, 0}, {0, 0, sinf(0.5F), cosf(0.5F)}, {2, 1, 1}, {1, 1, 1}});
    plinth_pose_set_morph_weight(layer, node, 0, 0.5F);

    plinth_pose_add(pose, layer, layer, 1, NULL);
    plinth_pose_add(pose, layer, NULL, 1, (float[]){0});
    plinth_pose_add(pose, layer, NULL, NAN, NULL);
    assert_floats_near((const float *)plinth_pose_transform(pose, node), (const float *)&base, 13,
                       1e-6F);

    plinth_pose_add(pose, layer, NULL, 4, (float[]){0.5F});
    const plinth_transform *sum = plinth_pose_transform(pose, node);
    assert_vector(sum->translation, 1e-6F, 2, 5, 0);
    assert_vector(sum->rotation, 1e-6F, half * cosf(1), -half * sinf(1), half * sinf(1),
                  half * cosf(1));
    assert_vector(sum->scale, 1e-6F, 9, 1, 1);
    assert_vector(plinth_pose_morph_weights(pose, node), 1e-6F, 0.75F);
    assert_vector(plinth_pose_node_to_world(pose, node) + 12, 1e-6F, 2, 5, 0);
    plinth_pose_free(pose);
    plinth_pose_free(layer);
    plinth_scene_free(scene);
}

static void one_track_is_sampled_as_a_pose_would(void **state) {
    (void)state;
    const plinth_scene *scene = load_skeleton(runner, NULL);
    const plinth_node *head = plinth_find_node(scene, "Head");
    plinth_pose *pose = pose_at(scene, 0.3F);
    float turn[4];
    plinth_track_sample(plinth_find_track(scene->animations[0], head, PLINTH_PROPERTY_ROTATION),
                        0.3F, turn);
    assert_memory_equal(turn, plinth_pose_transform(pose, head)->rotation, sizeof turn);
    assert_null(plinth_find_track(scene->animations[0], head, PLINTH_PROPERTY_SCALE));
    plinth_pose_free(pose);
    plinth_scene_free(scene);
}

static void root_motion_goes_on_across_loops(void **state) {
    (void)state;
    const plinth_scene *scene = load_skeleton(runner, NULL);
    const plinth_animation *run = scene->animations[0];
    const plinth_node *root = plinth_find_root(run);
    assert_string_equal(root->name, "Hips");
    const double cases[][3] = {
        {0, 1, 2},         {0.25, 0.5, 0.5}, {0.9, 1.1, 0.4},        {0.5, 3.75, 6.5},
        {0.1, -0.1, -0.4}, {2, 2, 0},        {1e7 - 0.25, 1e7, 0.5}, {0, NAN, 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        float moved[16];
        plinth_root_motion(run, root, 0, cases[i][0], cases[i][1], moved);
        assert_vector(moved, 1e-5F, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, (float)cases[i][2],
                      1);
    }
    plinth_scene_free(scene);
}

static void the_root_is_what_carries_the_body(void **state) {
    (void)state;
#define MOVES(node, sampler)                                                                       \
    "{'sampler':" #sampler ",'target':{'node':" #node ",'path':'translation'}}"
    const plinth_scene *scene = load_gltf(
        "'nodes':[{'name':'FootTarget'},{'name':'Sway','children':[2]},{'name':'Hips','children':["
        "3,4]},"
        "{'name':'Spine'},{'name':'Leg'}],'animations':[{'samplers':[{'input':0,'output':1},"
        "{'input':0,'output':2}],'channels':[" MOVES(0, 0) "," MOVES(1, 1) "," MOVES(
            2, 0) "," MOVES(3, 0) "," MOVES(4, 1) "]}]",
        (const gltf_floats[]){GLTF_FLOATS("SCALAR", 0, 1, 2),
                              GLTF_FLOATS("VEC3", 0, 0, 0, 0, 0, 1, 0, 0, 2),
                              GLTF_FLOATS("VEC3", 0, 0, 0, 1, 0, 0, 0, 0, 0),
                              {0}},
        NULL);
    assert_string_equal(plinth_find_root(scene->animations[0])->name, "Hips");
    plinth_scene_free(scene);
}

static void a_public_run_goes_two_metres_in_a_loop(void **state) {
    (void)state;
    const char *folder = getenv("PLINTH_CLIPS");
    if (!folder) {
        skip();
    }
    char character[1024], run[1024];
    snprintf(character, sizeof character, "%s/character.fbx", folder);
    snprintf(run, sizeof run, "%s/run.fbx", folder);
    const plinth_scene *scene = plinth_load_file(
        character, &(plinth_options){.clips = (const char *[]){run}, .clip_count = 1}, NULL);
    const plinth_animation *clip = scene->animations[0];
    float moved[16];
    plinth_root_motion(clip, plinth_find_root(clip), 0, 0.1, 0.1 + 3 * clip->duration, moved);
    assert_float_equal(hypotf(moved[12], moved[14]), 6, 0.01F);
    plinth_scene_free(scene);
}

/* Each loop climbs 1 and turns a quarter, so four of them are a spiral stair's full turn. */
static void height_and_turning_count_when_asked_for(void **state) {
    (void)state;
    const float half = sqrtf(0.5F);
    const plinth_scene *scene = load_gltf(
        "'nodes':[{}],'animations':[{'samplers':[{'input':0,'output':1},{'input':0,'output':2}],"
        "'channels':[{'sampler':0,'target':{'node':0,'path':'translation'}},"
        "{'sampler':1,'target':{'node':0,'path':'rotation'}}]}]",
        (const gltf_floats[]){GLTF_FLOATS("SCALAR", 0, 2),
                              GLTF_FLOATS("VEC3", 1, 0, 0, 2, 1, 3),
                              GLTF_FLOATS("VEC4", 0, 0, 0, 1, 0, half, 0, half),
                              {0}},
        NULL);
    float moved[16];
    plinth_root_motion(scene->animations[0], scene->nodes[0], 0, 0.5, 8.5, moved);
    assert_vector(moved + 12, 1e-5F, 4, 0, 12);
    plinth_root_motion(scene->animations[0], scene->nodes[0], PLINTH_ROOT_HEIGHT | PLINTH_ROOT_TURN,
                       0.5, 8.5, moved);
    assert_vector(moved, 1e-5F, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 4, 0, 1);
    plinth_scene_free(scene);
}

static void a_pose_in_place_and_its_motion_make_up_the_clip(void **state) {
    (void)state;
    for (uint32_t i = 0; i < 8; i++) {
        test_export how = runner;
        how.armature_scale = i & 4 ? -2 : how.armature_scale;
        const plinth_scene *scene = load_skeleton(how, NULL);
        const plinth_animation *run = scene->animations[0];
        const plinth_node *root = plinth_find_root(run),
                          *hand = plinth_find_node(scene, "LeftHand");
        plinth_pose *pose = pose_at(scene, 0.7F), *in_place = pose_at(scene, 0.7F);
        plinth_pose_remove_root_motion(in_place, run, root, i % 4, 0.7F);
        assert_vector(plinth_pose_node_to_world(in_place, root) + 12, 1e-5F, 0, 1, 0);
        float moved[16], together[16];
        plinth_root_motion(run, root, i % 4, 0, 0.7F, moved);
        pl_multiply_matrices(moved, plinth_pose_node_to_world(in_place, hand), together);
        assert_floats_near(together, plinth_pose_node_to_world(pose, hand), 16, 1e-5F);
        plinth_pose_free(pose);
        plinth_pose_free(in_place);
        plinth_scene_free(scene);
    }
}

static void *count_allocation(void *count, size_t size) {
    ++*(size_t *)count;
    return malloc(size);
}

static void release(void *count, void *memory, size_t size) {
    (void)count, (void)size;
    free(memory);
}

static void nothing_allocates_in_a_frame(void **state) {
    (void)state;
    size_t count = 0;
    const plinth_options options = {
        .allocate = count_allocation, .release = release, .allocator_user = &count};
    const plinth_scene *scene = load_skeleton(runner, &options);
    size_t before = count;
    const plinth_clip *clip = plinth_bind_clip(scene, scene, scene->animations[0], NULL);
    assert_true(count > before);
    plinth_pose *pose = plinth_pose_create(scene), *layer = pose_at(scene, 1);
    before = count;
    float mask[16] = {0}, values[16];
    const plinth_node *root = plinth_find_root(clip->animation);
    plinth_mask_branch(scene, root, 1, mask);
    plinth_pose_sample(pose, clip->animation, 0.5F);
    plinth_pose_remove_root_motion(pose, clip->animation, root, PLINTH_ROOT_TURN, 0.5F);
    plinth_pose_overlay(pose, layer, 0.5F, mask);
    plinth_pose_add(pose, layer, NULL, 0.5F, mask);
    plinth_root_motion(clip->animation, root, PLINTH_ROOT_TURN, 0.5, 7, values);
    plinth_track_sample(clip->animation->tracks[0], 0.5F, values);
    assert_int_equal(count, before);
    plinth_pose_free(pose);
    plinth_pose_free(layer);
    plinth_clip_free(clip);
    plinth_scene_free(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mask_lays_one_pose_over_part_of_another),
        cmocka_unit_test(an_additive_layer_adds_its_difference),
        cmocka_unit_test(one_track_is_sampled_as_a_pose_would),
        cmocka_unit_test(root_motion_goes_on_across_loops),
        cmocka_unit_test(the_root_is_what_carries_the_body),
        cmocka_unit_test(a_public_run_goes_two_metres_in_a_loop),
        cmocka_unit_test(height_and_turning_count_when_asked_for),
        cmocka_unit_test(a_pose_in_place_and_its_motion_make_up_the_clip),
        cmocka_unit_test(nothing_allocates_in_a_frame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
