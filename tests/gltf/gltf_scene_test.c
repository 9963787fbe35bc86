/* Scenes, nodes and what they hold, and animations. */
#include "support/gltf_text.h"

#include <stdlib.h>

static void test_a_scene_is_picked_by_name_or_number(void **state) {
    (void)state;
    static const char members[] =
        "'scene':1,'scenes':[{'name':'2','nodes':[0]},{'nodes':[2]},{'name':'none'}],"
        "'nodes':[{'name':'a'},{'name':'child','translation':[1,0,0]},"
        "{'name':'b','children':[1],'matrix':[2,0,0,0,0,2,0,0,0,0,2,0,0,5,0,1]}]";
    const plinth_scene *scene = load_gltf(members, NULL, NULL);
    assert_true(scene->scene_count == 3 && scene->scene_index == 1 && scene->node_count == 2);
    assert_string_equal(scene->scene_names[2], "none");
    assert_vector(plinth_find_node(scene, "child")->node_to_world + 12, 0, 2, 5, 0);
    plinth_scene_free(scene);
    for (int i = 0; i < 2; i++) {
        scene = load_gltf(members, NULL, &(plinth_options){.scene = i ? "2" : "0"});
        assert_string_equal(scene->nodes[0]->name, "a");
        plinth_scene_free(scene);
    }
    test_text text = gltf_text(members, NULL);
    assert_cause(load_bad_text(text.bytes, &(plinth_options){.scene = "3"}), "2 'none'");
    free(text.bytes);
}

static void a_scene_may_be_empty(void **state) {
    (void)state;
    const char *members[] = {"'scene':0", "'scenes':[{}]",
                             "'nodes':[{}],'scenes':[{},{'nodes':[0]}]"};
    for (size_t i = 0; i < COUNT_OF(members); i++) {
        const plinth_scene *scene = load_gltf(members[i], NULL, NULL);
        assert_int_equal(scene->node_count, 0);
        assert_int_equal(strstr(find_warning(scene, "empty-scene")->message, "--scene") != NULL,
                         i == 2);
        plinth_scene_free(scene);
    }
}

static void test_nodes_must_form_trees(void **state) {
    (void)state;
    assert_gltf_refused("'nodes':[{},{'children':[0,1]}]", NULL, "nodes[1] is its own ancestor");
    assert_gltf_refused("'nodes':[{'children':[1]},{'children':[0]}],'scenes':[{'nodes':[0]}]",
                        NULL, "cycle");
    assert_gltf_refused("'nodes':[{'children':[2]},{'children':[2]},{}]", NULL,
                        "nodes[2] is a child of both nodes[0] and nodes[1]");
}

static void test_a_deep_hierarchy_loads(void **state) {
    (void)state;
    enum {
        DEPTH = 100000
    };
    test_text members = {0};
    text_add(&members, "'nodes':[{}");
    for (int i = 0; i < DEPTH; i++) {
        text_add(&members, ",{'children':[%d],'translation':[1,0,0]}", i);
    }
    text_add(&members, "]");
    const plinth_scene *scene = load_gltf(members.bytes, NULL, NULL);
    assert_vector(scene->nodes[DEPTH]->node_to_world + 12, 0, DEPTH, 0, 0);
    plinth_scene_free(scene);
    free(members.bytes);
}

static void test_cameras_and_lights(void **state) {
    (void)state;
    const plinth_scene *scene = load_gltf(
        "'nodes':[{'name':'eye','camera':0,'rotation':[0,1,0,0]},{'camera':1,"
        "'extensions':{'KHR_lights_punctual':{'light':0}}}],"
        "'cameras':[{'type':'perspective','perspective':{'yfov':0.5,'znear':2}},{'name':'plan',"
        "'type':'orthographic','orthographic':{'xmag':6,'ymag':2,'znear':0,'zfar':9}}],"
        "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'spot','color':[1,0,0],"
        "'intensity':7,'range':-1,'spot':{'innerConeAngle':1,'outerConeAngle':1.5}}]}}",
        NULL, NULL);
    const plinth_camera *eye = scene->cameras[0], *plan = scene->cameras[1];
    const plinth_light *light = scene->lights[0];
    assert_string_equal(eye->name, "eye");
    assert_true(eye->fov == 0.5F && eye->near_plane == 2 && eye->far_plane == 0);
    assert_vector(eye->direction, 0, 0, 0, 1);
    assert_true(plan->height == 4 && plan->aspect == 3 && plan->far_plane == 9 && plan->fov == 0);
    assert_true(light->type == PLINTH_LIGHT_SPOT && light->intensity == 7 && light->range == 0);
    assert_true(light->inner_cone == 1 && light->outer_cone == 1.5F);
    assert_non_null(find_warning(scene, "bad-camera-or-light"));
    plinth_scene_free(scene);
}

#define INSTANCES                                                                                  \
    GLTF_MESH "'nodes':[{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':"                        \
              "{'attributes':{'TRANSLATION':1,'SCALE':2}}}}]"

static void test_instances(void **state) {
    (void)state;
    gltf_floats data[] = {GLTF_TRIANGLE,
                          GLTF_FLOATS("VEC3", 0, 0, -1, 10, 0, 0),
                          GLTF_FLOATS("VEC3", 1, 1, 1, 2, 3, 4),
                          {0}};
    const plinth_scene *scene = load_gltf(INSTANCES, data, NULL);
    assert_true(scene->nodes[0]->instance_count == 2 && scene->draw_count == 2);
    assert_vector(scene->bounds.min, 0, 0, 0, -1);
    assert_vector(scene->bounds.max, 0, 12, 3, 0);
    plinth_scene_free(scene);
    data[2].count = 3;
    assert_gltf_refused(INSTANCES, data, "SCALE has 1 instances, and the others 2");
}

static const char rig[] =
    "'scenes':[{'nodes':[0]}],'meshes':[{'weights':[0.25,0.5],'primitives':[{'attributes':"
    "{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2},'targets':[{'POSITION':0},{'POSITION':0}]}]}],"
    "'nodes':[{'mesh':0,'skin':0},{'name':'joint'},{'children':[1],'mesh':0,'scale':[2,2,2]},{}],"
    "'skins':[{'joints':[1],'inverseBindMatrices':3}],"
    "'animations':[{'name':'go','samplers':[{'input':4,'output':0,'interpolation':'STEP'},"
    "{'input':5,'output':2,'interpolation':'CUBICSPLINE'},{'input':5,'output':6}],'channels':["
    "{'sampler':0,'target':{'node':1,'path':'translation'}},"
    "{'sampler':0,'target':{'node':1,'path':'translation'}},"
    "{'sampler':0,'target':{'node':3,'path':'scale'}},"
    "{'sampler':1,'target':{'node':1,'path':'rotation'}},"
    "{'sampler':2,'target':{'node':0,'path':'weights'}}]}]";

static const gltf_floats rig_data[] = {
    GLTF_TRIANGLE,
    GLTF_FLOATS("VEC4", 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0),
    GLTF_FLOATS("VEC4", 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0),
    GLTF_FLOATS("MAT4", 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 7, 8, 9, 1),
    GLTF_FLOATS("SCALAR", 2, 1, 1),
    GLTF_FLOATS("SCALAR", 3),
    GLTF_FLOATS("SCALAR", 0.75F, 1),
    {0}};

static void test_joints_outside_the_scene_come_bare(void **state) {
    (void)state;
    const plinth_scene *scene = load_gltf(rig, rig_data, NULL);
    const plinth_skin *skin = scene->nodes[0]->skin;
    assert_true(scene->node_count == 3 && scene->draw_count == 1);
    assert_non_null(skin);
    assert_string_equal(skin->joints[0]->name, "joint");
    assert_true(skin->joints[0]->node_to_world[0] == 2);
    assert_vector(skin->mesh_to_joint + 12, 0, 7, 8, 9);
    assert_vector(scene->nodes[0]->morph_weights, 0, 0.25F, 0.5F);
    plinth_scene_free(scene);
}

static void test_animations_are_read_and_repaired(void **state) {
    (void)state;
    const plinth_scene *scene = load_gltf(rig, rig_data, NULL);
    const plinth_animation *animation = scene->animations[0];
    const plinth_track *const *tracks = animation->tracks;
    assert_true(animation->track_count == 3 && animation->duration == 3);
    assert_int_equal(tracks[0]->interpolation, PLINTH_INTERPOLATION_STEP);
    assert_vector(tracks[0]->times, 1e-6F, 1, 1, 2);
    assert_true(tracks[0]->times[1] > tracks[0]->times[0]);
    assert_vector(tracks[0]->values, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0);
    assert_true(tracks[1]->interpolation == PLINTH_INTERPOLATION_CUBIC && tracks[1]->width == 4);
    assert_vector(tracks[2]->values, 0, 0.75F, 1);
    assert_non_null(find_warning(scene, "unsorted-keys"));
    assert_int_equal(find_warning(scene, "skipped-channel")->count, 1);
    plinth_scene_free(scene);
}

static void test_far_roots_move_to_the_origin(void **state) {
    (void)state;
    const gltf_floats data[] = {GLTF_TRIANGLE, {0}};
    const plinth_scene *scene =
        load_gltf(GLTF_MESH "'nodes':[{'mesh':0,'translation':[5000000.0625,0,0]},"
                            "{'mesh':0,'matrix':[1,0,0,0,0,1,0,0,0,0,1,0,5000000.1875,0,0,1]}]",
                  data, NULL);
    assert_float_equal((float)(scene->origin[0] - 5000000), 0.125F, 1e-6F);
    assert_vector(scene->bounds.min, 1e-6F, -0.0625F, 0, 0);
    plinth_scene_free(scene);
    scene = load_gltf(GLTF_MESH "'nodes':[{'mesh':0,'translation':[50,0,0]}]", data, NULL);
    assert_true(scene->origin[0] == 0);
    plinth_scene_free(scene);
}

static void *allocate_some(void *user, size_t size) {
    return (*(int *)user)-- > 0 ? test_malloc(size) : NULL;
}

static void release(void *user, void *memory, size_t size) {
    (void)user, (void)size;
    test_free(memory);
}

static void test_any_allocation_may_fail(void **state) {
    (void)state;
    test_text text = gltf_text(rig, rig_data);
    const plinth_scene *scene = NULL;
    for (int allowed = 0; !scene; allowed++) {
        int left = allowed;
        plinth_error error;
        plinth_options options = {
            .threads = 1, .allocate = allocate_some, .release = release, .allocator_user = &left};
        scene = plinth_load_memory(text.bytes, text.size, &options, &error);
        assert_int_equal(error.status, scene ? PLINTH_OK : PLINTH_ERROR_OUT_OF_MEMORY);
        plinth_scene_free(scene);
    }
    free(text.bytes);
}

static void test_damaged_files_fail_or_keep_the_guarantees(void **state) {
    (void)state;
    static const char bytes[] = "0123456789-.,:[]{}\"e";
    test_text text = gltf_text(rig, rig_data);
    uint64_t seed = 5;
    for (int round = 0; round < 5000; round++) {
        char *at = text.bytes + random_below(&seed, (uint32_t)text.size);
        char kept = *at;
        *at = bytes[random_below(&seed, sizeof bytes)];
        const plinth_scene *scene = plinth_load_memory(text.bytes, text.size, NULL, NULL);
        if (scene) {
            assert_guarantees(scene);
        }
        plinth_scene_free(scene);
        *at = kept;
    }
    free(text.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scene_may_be_empty),
        cmocka_unit_test(test_a_scene_is_picked_by_name_or_number),
        cmocka_unit_test(test_nodes_must_form_trees),
        cmocka_unit_test(test_a_deep_hierarchy_loads),
        cmocka_unit_test(test_cameras_and_lights),
        cmocka_unit_test(test_instances),
        cmocka_unit_test(test_joints_outside_the_scene_come_bare),
        cmocka_unit_test(test_animations_are_read_and_repaired),
        cmocka_unit_test(test_far_roots_move_to_the_origin),
        cmocka_unit_test(test_any_allocation_may_fail),
        cmocka_unit_test(test_damaged_files_fail_or_keep_the_guarantees),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
