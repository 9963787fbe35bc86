/* Skins and blend shapes. Each file is in metres, with one triangle whose corners are at the origin
 * and one along x and y from it. */
#include "support/scenes.h"
#include "support/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define TOLERANCE 1e-5F
#define TRIANGLE "Vertices: *9 {\na: 0,0,0,1,0,0,0,1,0\n}\nPolygonVertexIndex: *3 {\na: 0,1,-3\n}\n"
#define NORMALS                                                                                    \
    "LayerElementNormal: 0 {\nMappingInformationType: \"ByVertice\"\n"                             \
    "ReferenceInformationType: \"Direct\"\nNormals: *9 {\na: 0,0,1,0,0,1,0,0,1\n}\n}\n"            \
    "Layer: 0 {\nLayerElement: {\nType: \"LayerElementNormal\"\nTypedIndex: 0\n}\n}\n"
#define VECTOR(name, value) "P: \"" name "\", \"Vector3D\", \"\", \"\"," value "\n"
#define MOVED(offset) "*16 {\na: 1,0,0,0,0,1,0,0,0,0,1,0," offset ",1\n}\n"
#define UNMOVED "Transform: " MOVED("0,0,0")
#define ARRAY(name, count, values) name ": *" #count " {\na: " values "\n}\n"
#define ALL_POINTS ARRAY("Indexes", 3, "0,1,2") ARRAY("Weights", 3, "1,1,1")

enum {
    ROOT,
    GEOMETRY,
    DEFORMER
};

typedef struct rig {
    test_text objects, links;
    int next_id;
} rig;

static void connect_to(rig *file, int source, int destination) {
    text_add(&file->links, "C: \"OO\",%d,%d\n", source, destination);
}

static int add_object(rig *file, const char *kind, const char *name, const char *subclass,
                      const char *body, int destination) {
    text_add(&file->objects, "%s: %d, \"%s::%s\", \"%s\" {\n%s}\n", kind, file->next_id, kind, name,
             subclass, body);
    if (file->next_id != GEOMETRY) {
        connect_to(file, file->next_id, destination);
    }
    return file->next_id++;
}

static int add_model(rig *file, const char *subclass, const char *properties) {
    test_text body = {0};
    text_add(&body, "Properties70: {\n%s}\n", properties);
    int id = add_object(file, "Model", subclass, subclass, body.bytes, ROOT);
    free(body.bytes);
    return id;
}

static void add_instance(rig *file, const char *properties) {
    connect_to(file, GEOMETRY, add_model(file, "Mesh", properties));
}

static rig start_rig(const char *deformer, const char *body, const char *mesh_properties) {
    rig file = {.next_id = GEOMETRY};
    add_object(&file, "Geometry", "triangle", "Mesh", TRIANGLE NORMALS, ROOT);
    add_object(&file, "Deformer", "rig", deformer, body, GEOMETRY);
    add_instance(&file, mesh_properties);
    return file;
}

static void add_bone(rig *file, int skin, const char *properties, const char *cluster) {
    int id = add_object(file, "Deformer", "", "Cluster", cluster, skin);
    connect_to(file, add_model(file, "LimbNode", properties), id);
}

static int add_channel(rig *file, const char *name, double percent, const char *rest) {
    test_text body = {0};
    text_add(&body, "Properties70: {\nP: \"DeformPercent\", \"Number\", \"\", \"A\",%g\n}\n%s",
             percent, rest);
    int id = add_object(file, "Deformer", name, "BlendShapeChannel", body.bytes, DEFORMER);
    free(body.bytes);
    return id;
}

/* A line at a time, as text_add takes only so much. */
static void add_section(test_text *text, const char *name, const char *lines) {
    text_add(text, "%s: {\n", name);
    for (const char *end; (end = strchr(lines, '\n')); lines = end + 1) {
        text_add(text, "%.*s\n", (int)(end - lines), lines);
    }
    text_add(text, "}\n");
}

static const plinth_scene *load_rig_with(rig *file, const plinth_options *options) {
    test_text text = {0};
    text_add(&text, "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\n"
                    "GlobalSettings: {\nProperties70: {\n"
                    "P: \"UnitScaleFactor\", \"double\", \"Number\", \"\",100\n}\n}\n");
    add_section(&text, "Objects", file->objects.bytes);
    add_section(&text, "Connections", file->links.bytes);
    const plinth_scene *scene = load_text(text.bytes, options);
    free(text.bytes);
    free(file->objects.bytes);
    free(file->links.bytes);
    return scene;
}

static const plinth_scene *load_rig(rig *file) {
    return load_rig_with(file, NULL);
}

/* Where the skin puts a corner, at rest. */
static decoded_value skinned(const plinth_scene *scene, size_t draw_index, size_t corner) {
    const plinth_draw *draw = scene->draws[draw_index];
    assert_non_null(draw->node->skin);
    plinth_pose *pose = plinth_pose_create(scene);
    const float *matrices = plinth_pose_joint_matrices(pose, draw->node->skin);
    const float *point = corner_value(draw, corner, PLINTH_POSITION);
    const float *weights = corner_value(draw, corner, PLINTH_WEIGHTS);
    decoded_value joints = decoded_corner(draw, corner, PLINTH_JOINTS, 0);
    decoded_value sum = {0};
    for (size_t i = 0; i < 12; i++) {
        const float *row = matrices + 16 * (size_t)joints.at[i / 3] + i % 3;
        sum.at[i % 3] +=
            weights[i / 3] * (row[0] * point[0] + row[4] * point[1] + row[8] * point[2] + row[12]);
    }
    plinth_pose_free(pose);
    return sum;
}

static void a_skin_ignores_where_its_mesh_was_moved_after_binding(void **state) {
    (void)state;
    rig file = start_rig("Skin", "", VECTOR("Lcl Translation", "50,60,70"));
    add_bone(&file, DEFORMER, VECTOR("Lcl Translation", "0,0,5"),
             ALL_POINTS "Transform: " MOVED("2,0,-1") "TransformLink: " MOVED("0,0,1"));
    const plinth_scene *scene = load_rig(&file);
    assert_vector(skinned(scene, 0, 1).at, TOLERANCE, 3, 0, 4);
    assert_string_equal(scene->skins[0]->name, "rig");
    assert_int_equal(scene->skins[0]->joint_count, 1);
    assert_int_equal(scene->warning_count, 0);
    plinth_scene_free(scene);
}

static void instances_share_a_skin_unless_their_geometric_transforms_differ(void **state) {
    (void)state;
    rig file = start_rig("Skin", "", "");
    add_instance(&file, VECTOR("Lcl Translation", "9,9,9"));
    add_instance(&file, VECTOR("GeometricScaling", "3,3,3"));
    add_bone(&file, DEFORMER, "", ALL_POINTS "Transform: " MOVED("1,0,0"));
    const plinth_scene *scene = load_rig(&file);
    assert_int_equal(scene->skin_count, 2);
    assert_vector(skinned(scene, 0, 1).at, TOLERANCE, 2, 0, 0);
    assert_vector(skinned(scene, 1, 1).at, TOLERANCE, 2, 0, 0);
    assert_vector(skinned(scene, 2, 1).at, TOLERANCE, 4, 0, 0);
    plinth_scene_free(scene);
}

static void points_with_no_weight_follow_each_instance(void **state) {
    (void)state;
    rig file = start_rig("Skin", "", VECTOR("GeometricTranslation", "0,0,2"));
    add_instance(&file, VECTOR("Lcl Translation", "0,0,7"));
    add_bone(&file, DEFORMER, VECTOR("Lcl Translation", "5,0,0"),
             ARRAY("Indexes", 2, "0,1") ARRAY("Weights", 2, "0.25,0") UNMOVED);
    add_bone(&file, DEFORMER, "", UNMOVED);
    add_object(&file, "Deformer", "", "Cluster", ALL_POINTS UNMOVED, DEFORMER);
    const plinth_scene *scene = load_rig(&file);
    assert_vector(skinned(scene, 0, 0).at, TOLERANCE, 5, 0, 2);
    assert_vector(skinned(scene, 0, 1).at, TOLERANCE, 1, 0, 2);
    assert_vector(skinned(scene, 1, 2).at, TOLERANCE, 0, 1, 7);
    assert_non_null(find_warning(scene, "missing-node"));
    plinth_scene_free(scene);
}

static void a_skin_with_no_clusters_leaves_its_mesh_in_place(void **state) {
    (void)state;
    rig file = start_rig("Skin", "", VECTOR("Lcl Translation", "0,0,7"));
    const plinth_scene *scene = load_rig(&file);
    assert_vector(skinned(scene, 0, 1).at, TOLERANCE, 1, 0, 7);
    plinth_scene_free(scene);
}

static const plinth_scene *load_five_bones(uint32_t max_influences) {
    rig file = start_rig("Skin", "SkinningType: \"DualQuaternion\"\n", "");
    add_bone(&file, DEFORMER, VECTOR("Lcl Translation", "100,0,0"),
             ARRAY("Indexes", 1, "0") ARRAY("Weights", 1, "0.5") UNMOVED);
    add_bone(&file, DEFORMER, VECTOR("Lcl Translation", "0,0,8"), ALL_POINTS UNMOVED);
    int second = add_object(&file, "Deformer", "more", "Skin", "", GEOMETRY);
    for (int i = 0; i < 3; i++) {
        add_bone(&file, second, VECTOR("Lcl Translation", "0,4,0"), ALL_POINTS UNMOVED);
    }
    return load_rig_with(&file, &(plinth_options){.max_influences = max_influences});
}

static void a_fifth_bone_goes_into_a_second_set(void **state) {
    (void)state;
    const plinth_scene *scene = load_five_bones(0);
    assert_vector(decoded_corner(scene->draws[0], 0, PLINTH_WEIGHTS, 1).at, TOLERANCE, 1 / 9.0F, 0);
    float positions[3][3];
    assert_true(plinth_deform(scene->draws[0], NULL, PLINTH_POSITION, 0, 3, positions[0]));
    assert_vector(positions[0], 1e-4F, 50 / 4.5F, 12 / 4.5F, 8 / 4.5F);
    assert_null(find_warning(scene, "dropped-influences"));
    plinth_scene_free(scene);
}

static void several_skins_are_pooled_and_the_heaviest_four_are_kept(void **state) {
    (void)state;
    const plinth_scene *scene = load_five_bones(4);
    assert_vector(skinned(scene, 0, 0).at, TOLERANCE, 0, 3, 2);
    assert_int_equal(find_warning(scene, "dropped-influences")->count, 1);
    assert_non_null(find_warning(scene, "dual-quaternion-skin"));
    plinth_scene_free(scene);
}

static void a_cluster_with_bad_numbers_is_repaired(void **state) {
    (void)state;
    rig file = start_rig("Skin", "", VECTOR("Lcl Translation", "0,0,7"));
    add_bone(&file, DEFORMER, VECTOR("Lcl Translation", "10,0,0"),
             ARRAY("Indexes", 5, "1,-1,3,2,0") ARRAY("Weights", 4, "1,1,1,1e999")
                 ARRAY("TransformLink", 16, "0,2,0,0,-2,0,0,0,0,0,2,0,1,2,3,1"));
    const plinth_scene *scene = load_rig(&file);
    assert_vector(skinned(scene, 0, 1).at, TOLERANCE, 9, 0, 2);
    assert_vector(skinned(scene, 0, 2).at, TOLERANCE, 0, 1, 7);
    assert_int_equal(find_warning(scene, "bad-weight")->count, 4);
    assert_non_null(find_warning(scene, "bad-bind-matrix"));
    plinth_scene_free(scene);
}

static const float *delta_at(const plinth_scene *scene, const float *deltas, size_t corner) {
    assert_non_null(deltas);
    return deltas + 3 * (size_t)index_at(scene->draws[0], corner);
}

static void shapes_are_sparse_and_named_after_their_channels(void **state) {
    (void)state;
    rig file = start_rig("BlendShape", "", "");
    add_channel(&file, "unused", 10, "");
    add_object(&file, "Geometry", "copy", "Shape",
               ARRAY("Indexes", 4, "2,3,-1,0") ARRAY("Vertices", 12, "1,2,3,1,1,1,1,1,1,1e999,0,0")
                   ARRAY("Normals", 3, "0.5,0,0"),
               add_channel(&file, "rig.smile", 25, ARRAY("FullWeights", 1, "100")));
    add_object(&file, "Geometry", "", "Shape", "", add_channel(&file, "Key.001", -50, ""));
    const plinth_scene *scene = load_rig(&file);
    const plinth_draw *draw = scene->draws[0];
    assert_int_equal(draw->mesh->morph_count, 2);
    assert_string_equal(draw->mesh->morph_names[0], "smile");
    assert_string_equal(draw->mesh->morph_names[1], "Key.001");
    assert_vector(draw->node->morph_weights, TOLERANCE, 0.25F, -0.5F);
    assert_vector(delta_at(scene, draw->part->morphs[0]->positions, 0), 0, 0, 0, 0);
    assert_vector(delta_at(scene, draw->part->morphs[0]->positions, 2), TOLERANCE, 1, 2, 3);
    assert_vector(delta_at(scene, draw->part->morphs[0]->normals, 2), TOLERANCE, 0.5F, 0, 0);
    assert_null(draw->part->morphs[1]->positions);
    assert_int_equal(find_warning(scene, "bad-blend-shape")->count, 3);
    plinth_scene_free(scene);
}

static void in_betweens_are_sorted_and_blended_in_turn(void **state) {
    (void)state;
    const float cases[][4] = {{0, 0, 0, 0},          {10, 0, 0.5F, 0}, {20, 0, 1, 0},
                              {40, 0, 0.75F, 0.25F}, {100, 0, 0, 1},   {140, 0, -0.5F, 1.5F},
                              {-25, 0.5F, 0, 0},     {-100, 2, 0, 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        rig file = start_rig("BlendShape", "", "");
        int channel =
            add_channel(&file, "open", cases[i][0], ARRAY("FullWeights", 3, "100,-50,20"));
        add_object(&file, "Geometry", "full", "Shape", "", channel);
        add_object(&file, "Geometry", "shut", "Shape", "", channel);
        add_object(&file, "Geometry", "ajar", "Shape", "", channel);
        const plinth_scene *scene = load_rig(&file);
        assert_string_equal(scene->meshes[0]->morph_names[0], "shut");
        assert_string_equal(scene->meshes[0]->morph_names[1], "ajar");
        assert_string_equal(scene->meshes[0]->morph_names[2], "open");
        assert_vector(scene->draws[0]->node->morph_weights, TOLERANCE, cases[i][1], cases[i][2],
                      cases[i][3]);
        plinth_scene_free(scene);
    }
}

static void extreme_percents_give_finite_weights(void **state) {
    (void)state;
    const char *const stops[] = {ARRAY("FullWeights", 2, "0,0"), ARRAY("FullWeights", 2, "0,1e-40"),
                                 ARRAY("FullWeights", 2, "1e999,-3e38"), ""};
    for (size_t i = 0; i < 2 * COUNT_OF(stops); i++) {
        rig file = start_rig("BlendShape", "", "");
        int channel = add_channel(&file, "open", i % 2 ? 1e308 : -1e308, stops[i / 2]);
        add_object(&file, "Geometry", "", "Shape", "", channel);
        add_object(&file, "Geometry", "", "Shape", "", channel);
        const plinth_scene *scene = load_rig(&file);
        const float *weights = scene->draws[0]->node->morph_weights;
        assert_true(isfinite(weights[0]) && isfinite(weights[1]));
        plinth_scene_free(scene);
    }
}

static void a_full_weight_for_each_point_is_a_mask(void **state) {
    (void)state;
    rig file = start_rig("BlendShape", "", "");
    add_object(&file, "Geometry", "", "Shape",
               ARRAY("Indexes", 2, "0,1") ARRAY("Vertices", 6, "0,0,4,0,0,4"),
               add_channel(&file, "key", 100, ARRAY("FullWeights", 2, "25,100")));
    const plinth_scene *scene = load_rig(&file);
    const float *deltas = scene->draws[0]->part->morphs[0]->positions;
    assert_vector(scene->draws[0]->node->morph_weights, TOLERANCE, 1);
    assert_vector(delta_at(scene, deltas, 0), TOLERANCE, 0, 0, 1);
    assert_vector(delta_at(scene, deltas, 1), TOLERANCE, 0, 0, 4);
    plinth_scene_free(scene);
}

static void version_6_has_skins_and_shapes_too(void **state) {
    (void)state;
    const plinth_scene *scene = load_text(
        "; FBX 6.1.0 project file\nFBXHeaderExtension: {\nFBXVersion: 6100\n}\nObjects: {\n"
        "Model: \"Model::face\", \"Mesh\" {\n"
        "Properties60: {\nProperty: \"smile\", \"Number\", \"A+N\",40\n}\n"
        "Vertices: 0,0,0,100,0,0,0,100,0\nPolygonVertexIndex: 0,1,-3\n"
        "Shape: \"smile\" {\nIndexes: 1\nVertices: 0,0,200\n}\n}\n"
        "Model: \"Model::jaw\", \"Limb\" {\n}\n"
        "Deformer: \"Deformer::skin\", \"Skin\" {\n}\n"
        "Deformer: \"SubDeformer::jaw\", \"Cluster\" {\nIndexes: 1\nWeights: 1\n"
        "Transform: 1,0,0,0,0,1,0,0,0,0,1,0,0,300,0,1\n}\n}\nConnections: {\n"
        "Connect: \"OO\", \"Model::face\", \"Model::Scene\"\n"
        "Connect: \"OO\", \"Model::jaw\", \"Model::Scene\"\n"
        "Connect: \"OO\", \"Deformer::skin\", \"Model::face\"\n"
        "Connect: \"OO\", \"SubDeformer::jaw\", \"Deformer::skin\"\n"
        "Connect: \"OO\", \"Model::jaw\", \"SubDeformer::jaw\"\n}\n",
        NULL);
    const plinth_draw *draw = scene->draws[0];
    assert_vector(skinned(scene, 0, 1).at, TOLERANCE, 1, 3, 0);
    assert_string_equal(draw->mesh->morph_names[0], "smile");
    assert_vector(draw->node->morph_weights, TOLERANCE, 0.4F);
    const float *delta = delta_at(scene, draw->part->morphs[0]->positions, 1);
    assert_float_equal(delta[2] * draw->mesh_to_world[10], 2, TOLERANCE);
    plinth_scene_free(scene);
}

#define OLD_INSTANCE(name, vertices)                                                               \
    "Model: \"Model::" name "\", \"Mesh\" {\nVertices: " vertices "\nPolygonVertexIndex: 0,1,-3\n" \
    "NodeAttributeName: \"Geometry::shape\"\n}\n"

static void version_6_instances_share_the_skin_of_the_first(void **state) {
    (void)state;
    test_text text = {0};
    text_add(&text, "; FBX 6.1.0 project file\nObjects: {\n");
    text_add(&text, OLD_INSTANCE("first", "0,0,0,1,0,0,0,1,0"));
    text_add(&text, OLD_INSTANCE("twin", "0,0,0,1,0,0,0,1,0"));
    text_add(&text, OLD_INSTANCE("namesake", "0,0,0,1,0,0,0,1,0,1,1,1"));
    text_add(&text,
             "Model: \"Model::bone\", \"LimbNode\" {\n}\nDeformer: \"Deformer::s\", \"Skin\" {\n}\n"
             "Deformer: \"SubDeformer::c\", \"Cluster\" {\nIndexes: 0,1,2\nWeights: 1,1,1\n"
             "Transform: 1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1\n}\n}\nConnections: {\n"
             "Connect: \"OO\", \"Deformer::s\", \"Model::first\"\n"
             "Connect: \"OO\", \"SubDeformer::c\", \"Deformer::s\"\n"
             "Connect: \"OO\", \"Model::bone\", \"SubDeformer::c\"\n}\n");
    const plinth_scene *scene = load_text(text.bytes, NULL);
    free(text.bytes);
    assert_int_equal(scene->skin_count, 1);
    assert_ptr_equal(plinth_find_node(scene, "twin")->skin, scene->skins[0]);
    assert_null(plinth_find_node(scene, "namesake")->skin);
    plinth_scene_free(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_skin_ignores_where_its_mesh_was_moved_after_binding),
        cmocka_unit_test(instances_share_a_skin_unless_their_geometric_transforms_differ),
        cmocka_unit_test(points_with_no_weight_follow_each_instance),
        cmocka_unit_test(a_skin_with_no_clusters_leaves_its_mesh_in_place),
        cmocka_unit_test(a_fifth_bone_goes_into_a_second_set),
        cmocka_unit_test(several_skins_are_pooled_and_the_heaviest_four_are_kept),
        cmocka_unit_test(a_cluster_with_bad_numbers_is_repaired),
        cmocka_unit_test(shapes_are_sparse_and_named_after_their_channels),
        cmocka_unit_test(in_betweens_are_sorted_and_blended_in_turn),
        cmocka_unit_test(extreme_percents_give_finite_weights),
        cmocka_unit_test(a_full_weight_for_each_point_is_a_mask),
        cmocka_unit_test(version_6_has_skins_and_shapes_too),
        cmocka_unit_test(version_6_instances_share_the_skin_of_the_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
