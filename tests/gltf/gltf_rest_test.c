/* A scene as it is drawn at rest: skinned, morphed, without its hidden nodes, and far from zero. */
#include "support/gltf_text.h"

#include "support/pictures.h"

#include <math.h>

/* The armature shrinks it to a hundredth, and the bind matrix undoes that. */
#define SCALED_RIG(joint)                                                                          \
    "'nodes':[{'scale':[0.01,0.01,0.01],'children':[1,2]},{'mesh':0,'skin':0},{" joint "}],"       \
    "'skins':[{'joints':[2],'inverseBindMatrices':3}],'meshes':[{'primitives':[{'attributes':"     \
    "{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2}}]}]"

static const gltf_floats rig_data[] = {
    GLTF_FLOATS("VEC3", 0, 0, 0, 2, 0, 0, 0, 1, 0),
    GLTF_FLOATS("VEC4", [11] = 0),
    GLTF_FLOATS("VEC4", [0] = 1, [4] = 1, [8] = 1, [11] = 0),
    GLTF_FLOATS("MAT4", [0] = 100, [5] = 100, [10] = 100, [15] = 1),
    {0}};

static void a_skinned_mesh_is_where_its_joints_put_it(void **state) {
    (void)state;
    const plinth_scene *scene = load_gltf(SCALED_RIG("'translation':[300,0,0]"), rig_data, NULL);
    assert_vector(scene->bounds.min, 1e-5F, 3, 0, 0);
    assert_vector(scene->draws[0]->bounds.max, 1e-5F, 5, 1, 0);
    assert_vector(scene->draws[0]->mesh_to_world, 1e-5F, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 3);
    plinth_scene_free(scene);
    scene = load_gltf(SCALED_RIG("'translation':[300,0,0]"), rig_data,
                      &(plinth_options){.fit = true, .left_handed = true});
    assert_vector(scene->bounds.min, 1e-5F, -0.5F, -0.25F, 0);
    assert_vector(scene->bounds.max, 1e-5F, 0.5F, 0.25F, 0);
    plinth_scene_free(scene);
}

/* A square of two triangles with no normals. The target lifts one corner, and so folds it. */
#define FOLDING(weight)                                                                            \
    "'nodes':[{'mesh':0}],'meshes':[{'weights':[" #weight "],'primitives':[{'mode':5,"             \
    "'attributes':{'POSITION':0},'targets':[{'POSITION':1}]}]}]"

static const gltf_floats folding_data[] = {
    GLTF_FLOATS("VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0), GLTF_FLOATS("VEC3", [11] = 1), {0}};

static void resting_morph_weights_count(void **state) {
    (void)state;
    const plinth_scene *scene = load_gltf(FOLDING(4), folding_data, NULL);
    assert_vector(scene->bounds.max, 0, 1, 1, 4);
    plinth_scene_free(scene);
    scene = load_gltf(FOLDING(4), folding_data, &(plinth_options){.fit = true});
    assert_vector(scene->bounds.max, 1e-6F, 0.125F, 0.125F, 0.5F);
    plinth_scene_free(scene);
}

static void assert_morphed_normal(const plinth_draw *draw, size_t corner, const float wanted[3]) {
    const float *normal = corner_value(draw, corner, PLINTH_NORMAL);
    const float *delta = draw->part->morphs[0]->normals + 3 * (size_t)index_at(draw, corner);
    for (size_t axis = 0; axis < 3; axis++) {
        assert_float_equal(normal[axis] + delta[axis], wanted[axis], 1e-5F);
    }
}

static void flat_normals_follow_a_morph(void **state) {
    (void)state;
    const plinth_options variants[] = {
        {0}, {.clockwise = true}, {.left_handed = true}, {.indices = PLINTH_INDICES_NONE}};
    const float third = sqrtf(1.0F / 3);
    for (size_t i = 0; i < COUNT_OF(variants); i++) {
        const plinth_scene *scene = load_gltf(FOLDING(0), folding_data, &variants[i]);
        float z = variants[i].left_handed ? -1 : 1;
        for (size_t corner = 0; corner < 3; corner++) {
            assert_morphed_normal(scene->draws[0], corner, (const float[]){0, 0, z});
            assert_morphed_normal(scene->draws[0], 3 + corner,
                                  (const float[]){-third, -third, z * third});
        }
        plinth_scene_free(scene);
    }
}

static void smooth_normals_follow_it_too(void **state) {
    (void)state;
    const plinth_scene *scene =
        load_gltf(FOLDING(0), folding_data, &(plinth_options){.normals = PLINTH_NORMALS_SMOOTH});
    assert_int_equal(scene->draws[0]->vertex_count, 4);
    const float sixth = sqrtf(1.0F / 6);
    assert_morphed_normal(scene->draws[0], 1, (const float[]){-sixth, -sixth, 2 * sixth});
    plinth_scene_free(scene);
}

static void a_hidden_node_has_a_mesh_and_no_draws(void **state) {
    (void)state;
    const plinth_scene *scene =
        load_gltf(GLTF_MESH "'nodes':[{'mesh':0},{'children':[2],'extensions':{"
                            "'KHR_node_visibility':{'visible':false}}},{'mesh':0,'scale':[9,9,9]}]",
                  (const gltf_floats[]){GLTF_TRIANGLE, {0}}, NULL);
    const plinth_node *child = scene->nodes[2];
    assert_true(child->parent->hidden && !child->hidden && !child->visible && child->mesh);
    assert_int_equal(child->draw_count, 0);
    assert_int_equal(scene->draw_count, 1);
    assert_vector(scene->bounds.max, 0, 1, 1, 0);
    plinth_scene_free(scene);
}

static void a_tiles_centre_is_its_origin(void **state) {
    (void)state;
    const plinth_scene *scene =
        load_gltf(GLTF_MESH "'nodes':[{'mesh':0}],'extensionsRequired':['CESIUM_RTC'],"
                            "'extensions':{'CESIUM_RTC':{'center':[6378137.25,2,3]}}",
                  (const gltf_floats[]){GLTF_TRIANGLE, {0}}, NULL);
    assert_true(scene->origin[0] == 6378137.25 && scene->origin[1] == 3 && scene->origin[2] == -2);
    assert_vector(scene->bounds.max, 0, 1, 1, 0);
    plinth_scene_free(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_skinned_mesh_is_where_its_joints_put_it),
        cmocka_unit_test(resting_morph_weights_count),
        cmocka_unit_test(flat_normals_follow_a_morph),
        cmocka_unit_test(smooth_normals_follow_it_too),
        cmocka_unit_test(a_hidden_node_has_a_mesh_and_no_draws),
        cmocka_unit_test(a_tiles_centre_is_its_origin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
