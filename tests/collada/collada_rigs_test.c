/* Collada's skins, morphs and animations, judged by where they put vertices. */
#include "collada/dae_text.h"

// clang-format off
#define MOVED_BY(x, y, z) "1 0 0 " #x " 0 1 0 " #y " 0 0 1 " #z " 0 0 0 1 "
#define CONTROLLER(id, content) "<library_controllers><controller id='" id "'>" content "</controller></library_controllers>"
/* The first corner follows the first joint, the second both, and the third neither. */
#define SKIN(base, kind, names, bind_shape, inverses) CONTROLLER("skin", "<skin source='#" base "'>" \
    TAG("bind_shape_matrix", bind_shape) NAMES("j", kind, names) SOURCE("i", 16, inverses) SOURCE("w", 1, "1 3") \
    TAG("joints", INPUT("JOINT", "j", 0) INPUT("INV_BIND_MATRIX", "i", 0)) \
    TAG("vertex_weights", INPUT("JOINT", "j", 0) INPUT("WEIGHT", "w", 1) "<vcount>1 2 0</vcount><v>0 0 0 0 1 1</v>") \
    "</skin>")
#define PLAIN_SKIN(base, kind, names) SKIN(base, kind, names, MOVED_BY(0, 0, 0), MOVED_BY(0, 0, 0) MOVED_BY(0, 0, 0))
#define MORPH(method, targets, weights) CONTROLLER("morph", "<morph source='#g' method='" method "'>" \
    NAMES("t", "IDREF", targets) SOURCE("weights", 1, weights) \
    TAG("targets", INPUT("MORPH_TARGET", "t", 0) INPUT("MORPH_WEIGHT", "weights", 0)) "</morph>")
#define DEFORM(id, skeleton) "<instance_controller url='#" id "'>" skeleton "</instance_controller>"
#define JOINT(id, sid, z, content) \
    "<node id='" id "' sid='" sid "' name='my-" id "' type='JOINT'><translate sid='t'>0 0 " #z "</translate>" content "</node>"
#define RIG(prefix, z) JOINT(prefix "hip", "hip", z, JOINT(prefix "knee", "knee", 4, ""))

#define CURVE(id, target, times, width, values, sources, inputs) "<animation id='" id "'>" \
    SOURCE("in", 1, times) SOURCE("out", width, values) sources "<sampler id='s'>" INPUT("INPUT", "in", 0) \
    INPUT("OUTPUT", "out", 0) inputs "</sampler><channel source='#s' target='" target "'/></animation>"
#define LINEAR(id, target, times, width, values) CURVE(id, target, times, width, values, "", "")
#define KEYED(target, kind, values, width, ins, outs) CURVE("a", target, "0 2", 1, values, \
    NAMES("k", "Name", kind " " kind) SOURCE("i", width, ins) SOURCE("o", width, outs), \
    INPUT("INTERPOLATION", "k", 0) INPUT("IN_TANGENT", "i", 0) INPUT("OUT_TANGENT", "o", 0))
#define ANIMATIONS(list) TAG("library_animations", list)
// clang-format on

static plinth_pose *pose_at(const plinth_scene *scene, size_t animation, float seconds) {
    plinth_pose *pose = plinth_pose_create(scene);
    assert_true(animation < scene->animation_count);
    plinth_pose_sample(pose, scene->animations[animation], seconds);
    return pose;
}

static void joints_are_found_by_any_name(void **state) {
    (void)state;
    static const char *const rows[][3] = {
        {"Name", "hip knee", "<skeleton>#b-hip</skeleton>"},
        {"IDREF", "b-hip b-knee", ""},
        {"Name", "b-hip b-knee", ""},
        {"Name", "my-b-hip my-b-knee", "<skeleton>#lost</skeleton>"}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        test_text text = {0};
        // clang-format off
        text_add(&text, COLLADA(TRIANGLE("g") SKIN("g", "%s", "%s", MOVED_BY(10, 0, 0), MOVED_BY(0, 0, -1) MOVED_BY(0, 0, -1))
            SCENE(RIG("a-", 100) RIG("b-", 2) NODE("n", "<translate>0 7 0</translate>" DEFORM("skin", "%s")))),
            rows[i][0], rows[i][1], rows[i][0], rows[i][2]);
        // clang-format on
        const plinth_scene *scene = load_clean(text.bytes);
        assert_corner(scene->draws[0], NULL, 0, 10, 0, 1);
        assert_corner(scene->draws[0], NULL, 1, 11, 0, 4);
        assert_corner(scene->draws[0], NULL, 2, 10, 8, 0);
        plinth_scene_free(scene);
        free(text.bytes);
    }
    assert_warns(COLLADA(TRIANGLE("g") PLAIN_SKIN("g", "Name", "hip toe")
                             SCENE(RIG("", 0) NODE("n", DEFORM("skin", "")))),
                 "missing-node", "toe");
}

static void each_copy_of_a_rig_has_its_own_joints(void **state) {
    (void)state;
    // clang-format off
    const plinth_scene *scene = load_clean(COLLADA(TRIANGLE("g") PLAIN_SKIN("g", "Name", "hip knee")
        TAG("library_nodes", NODE("doll", DEFORM("skin", "<skeleton>#hip</skeleton>") RIG("", 0)))
        SCENE(NODE("a", "<instance_node url='#doll'/>") NODE("b", "<translate>5 0 0</translate><instance_node url='#doll'/>"))));
    // clang-format on
    assert_int_equal(scene->mesh_count, 1);
    assert_corner(scene->draws[0], NULL, 1, 1, 0, 3);
    assert_corner(scene->draws[1], NULL, 1, 6, 0, 3);
    plinth_scene_free(scene);
}

/* The armature halves its mesh, and was at x = 3 when it was bound. */
static void blender_binds_within_the_armature(void **state) {
    (void)state;
    static const struct {
        const char *tool, *animation;
        int armature_x;
        float corner_x;
    } rows[] = {{"Blender 3.4.1", "", 3, 3.5F},
                {"Blender 2.80.75", LINEAR("a", "armature/t.X", "0 1", 1, "3 9"), 9, 9.5F},
                {"Blender 2.79", "", 3, 1},
                {"Maya", "", 3, 1}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        test_text text = {0};
        // clang-format off
        text_add(&text, COLLADA(TOOL("%s") TRIANGLE("g") ANIMATIONS("%s")
            SKIN("g", "Name", "hip knee", MOVED_BY(0, 0, 0),
                 "2 0 0 -6 0 2 0 0 0 0 2 0 0 0 0 1  2 0 0 -6 0 2 0 0 0 0 2 -4 0 0 0 1")
            SCENE(NODE("armature", "<translate sid='t'>%d 0 0</translate><scale>.5 .5 .5</scale>"
                                   RIG("", 0) NODE("n", DEFORM("skin", ""))))),
            rows[i].tool, rows[i].animation, rows[i].armature_x);
        // clang-format on
        const plinth_scene *scene = load_clean(text.bytes);
        assert_corner(scene->draws[0], NULL, 1, rows[i].corner_x, 0, 0);
        plinth_scene_free(scene);
        free(text.bytes);
    }
}

#define TARGETS GEOMETRY("wide", "0 0 0 3 0 0 0 1 0", "") GEOMETRY("tall", "0 0 0 1 0 0 0 5 0", "")

static void morphs_of_both_methods_and_under_a_skin(void **state) {
    (void)state;
    // clang-format off
    static const struct {
        const char *text;
        float x, z; /* of the second corner */
    } rows[] = {
        {COLLADA(TRIANGLE("g") TARGETS MORPH("NORMALIZED", "wide tall", ".5 0") SCENE(NODE("n", DEFORM("morph", "")))), 2, 0},
        {COLLADA(TRIANGLE("g") TARGETS MORPH("RELATIVE", "wide tall", ".5 0") SCENE(NODE("n", DEFORM("morph", "")))), 2.5F, 0},
        {COLLADA(TRIANGLE("g") TARGETS MORPH("NORMALIZED", "wide tall", "1 0") SCENE(NODE("n", PLACE("g")))), 3, 0},
        {COLLADA(TRIANGLE("g") TARGETS MORPH("NORMALIZED", "wide tall", ".5 0") PLAIN_SKIN("morph", "Name", "hip knee")
                 SCENE(RIG("", 0) NODE("n", DEFORM("skin", "")))), 2, 3}};
    // clang-format on
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const plinth_scene *scene = load_clean(rows[i].text);
        assert_int_equal(scene->meshes[0]->morph_count, 2);
        assert_string_equal(scene->meshes[0]->morph_names[1], "tall shape");
        assert_corner(scene->draws[0], NULL, 1, rows[i].x, 0, rows[i].z);
        plinth_scene_free(scene);
    }
    assert_warns(COLLADA(TRIANGLE("g") GEOMETRY("small", "0 0 0", "")
                             MORPH("NORMALIZED", "small", "0") SCENE(NODE("n", PLACE("g")))),
                 "bad-morph", "small");
}

#define FOLDED(id, normals)                                                                        \
    GEOMETRY(id, "0 0 0 1 0 0 0 1 0 0 0 1",                                                        \
             SOURCE("n", 3, normals) TAG(                                                          \
                 "triangles", VERTEX INPUT("NORMAL", "n", 1) "<p>0 0 1 0 2 0 0 1 3 1 1 1</p>"))

static void each_side_of_a_hard_edge_morphs_its_own_normal(void **state) {
    (void)state;
    const plinth_scene *scene =
        load_text(COLLADA(FOLDED("g", "0 0 1 0 1 0") FOLDED("h", "0 0 1 1 0 0")
                              MORPH("NORMALIZED", "h", "1") SCENE(NODE("n", PLACE("g")))),
                  &(plinth_options){.source_indices = true});
    decoded_value first = posed_corner(scene->draws[0], NULL, 0, PLINTH_NORMAL);
    decoded_value second = posed_corner(scene->draws[0], NULL, 3, PLINTH_NORMAL);
    assert_vector(first.at, 1e-6F, 0, 0, 1);
    assert_vector(second.at, 1e-6F, 1, 0, 0);
    assert_int_equal(scene->draws[0]->part->source_indices[index_at(scene->draws[0], 5)], 1);
    plinth_scene_free(scene);
}

static void every_kind_of_key_and_target(void **state) {
    (void)state;
    // clang-format off
    static const struct {
        const char *curves;
        float seconds, x, y; /* where the corner at (1, 0, 0) then is */
    } rows[] = {
        {LINEAR("a", "n.1/t", "0 2", 3, "0 0 0 4 2 0"), 0.5F, 2, 0.5F},
        {LINEAR("a", "n.1/t.X", "0 2", 1, "0 4") LINEAR("b", "n.1/t(1)", "1 3", 1, "0 4"), 1.5F, 4, 1},
        {LINEAR("a", "n.1/r.ANGLE", "0 2", 1, "0 1440"), 1.125F, 0, 1},
        {LINEAR("a", "n.1/s.X", "0 2", 1, "1 3"), 1, 2, 0},
        {LINEAR("a", "n.1/m(3)(1)", "0 2", 1, "0 4"), 1, 1, 2},
        {LINEAR("a", "n.1/m", "0 2", 16, MOVED_BY(0, 0, 0) "0 -1 0 2 1 0 0 0 0 0 1 0 0 0 0 1"), 1, 1.7071F, 0.7071F},
        {LINEAR("a", "n.1/t.X", "0 1 1 2", 1, "0 0 5 5"), 0.99F, 1, 0},
        {KEYED("n.1/t.X", "STEP", "0 4", 1, "", ""), 1.99F, 1, 0},
        {KEYED("n.1/t.X", "STEP", "0 4", 1, "", ""), 2, 5, 0},
        {KEYED("n.1/t.X", "BEZIER", "0 4", 1, "", ""), 0.5F, 2, 0},
        {KEYED("n.1/t.X", "BEZIER", "0 4", 1, "0 4", "0 4"), 0.5F, 1.625F, 0},
        {KEYED("n.1/t.X", "BEZIER", "0 4", 2, "0 0 2 4", "2 0 2 4"), 1.75F, 3, 0},
        {KEYED("n.1/t.X", "HERMITE", "0 0", 1, "0 -4", "4 0"), 1, 2, 0},
        {KEYED("n.1/t.X", "HERMITE", "0 0", 2, "0 0 2 -4", "2 4 0 0"), 0.5F, 1.75F, 0}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        test_text text = {0};
        text_add(&text, COLLADA(TRIANGLE("g") ANIMATIONS("%s") SCENE(NODE("n.1",
            "<matrix sid='m'>" MOVED_BY(0, 0, 0) "</matrix><translate sid='t'>0 0 0</translate>"
            "<rotate sid='r'>0 0 1 0</rotate><scale sid='s'>1 1 1</scale>" PLACE("g")))), rows[i].curves);
        // clang-format on
        const plinth_scene *scene = load_clean(text.bytes);
        plinth_pose *pose = pose_at(scene, 0, rows[i].seconds);
        assert_int_equal(scene->animation_count, 1);
        assert_corner(scene->draws[0], pose, 1, rows[i].x, rows[i].y, 0);
        assert_corner(scene->draws[0], NULL, 1, 1, 0, 0);
        plinth_pose_free(pose);
        plinth_scene_free(scene);
        free(text.bytes);
    }
}

static void clips_are_stretches_of_one_timeline(void **state) {
    (void)state;
    // clang-format off
    const plinth_scene *scene = load_clean(COLLADA(TRIANGLE("g")
        ANIMATIONS("<animation id='both'>" LINEAR("a", "n/t.X", "0 10", 1, "0 10") LINEAR("b", "n/t.Y", "0 10", 1, "0 10")
                   "</animation>" LINEAR("c", "n/t.Z", "0 1", 1, "0 1"))
        TAG("library_animation_clips",
            "<animation_clip name='walk' start='2' end='5'><instance_animation url='#both'/></animation_clip>"
            "<animation_clip id='rise' start='4'><instance_animation url='#b'/></animation_clip>")
        SCENE(NODE("n", "<translate sid='t'>0 0 0</translate>" PLACE("g")))));
    // clang-format on
    static const struct {
        const char *name;
        float duration, at_one[3];
    } wanted[] = {{"walk", 3, {3, 3, 0}}, {"rise", 6, {0, 5, 0}}, {"c", 1, {0, 0, 1}}};
    assert_int_equal(scene->animation_count, COUNT_OF(wanted));
    for (size_t i = 0; i < COUNT_OF(wanted); i++) {
        const float *at = wanted[i].at_one;
        plinth_pose *pose = pose_at(scene, i, 1);
        assert_string_equal(scene->animations[i]->name, wanted[i].name);
        assert_float_equal(scene->animations[i]->duration, wanted[i].duration, 0);
        assert_corner(scene->draws[0], pose, 0, at[0], at[1], at[2]);
        plinth_pose_free(pose);
    }
    plinth_scene_free(scene);
}

static void weights_visibility_lights_and_materials_are_animated(void **state) {
    (void)state;
    // clang-format off
    const plinth_scene *scene = load_clean(COLLADA(TOOL("Blender 3.4.1") TRIANGLE("g") TARGETS
        MORPH("NORMALIZED", "wide tall", ".5 0")
        MATERIAL("paint", "", TAG("lambert", TAG("transparency", "<float sid='alpha'>1</float>")))
        "<library_lights><light id='l-light'><technique_common><point><color sid='color'>1 1 1</color></point>"
        "</technique_common></light></library_lights>"
        ANIMATIONS(LINEAR("a", "weights(1)", "0 2", 1, "0 1") KEYED("lamp/visibility", "STEP", "1 0", 1, "", "")
                   LINEAR("c", "lamp-l-light/color.G", "0 2", 1, "1 0") LINEAR("d", "paint-fx/alpha", "0 2", 1, "1 0"))
        SCENE(NODE("n", PAINT("g", "paint", "")) NODE("lamp", "<instance_light url='#l-light'/>")
              NODE("hidden", EXTRA(TAG("visibility", "0"))))));
    // clang-format on
    plinth_pose *pose = pose_at(scene, 0, 1);
    assert_vector(plinth_pose_morph_weights(pose, scene->nodes[0]), 1e-5F, 0.5F, 0.5F);
    assert_vector(plinth_pose_light(pose, scene->lights[0])->color, 1e-5F, 1, 0.5F, 1);
    assert_float_equal(plinth_pose_material(pose, scene->draws[0]->part)->opacity, 0.5F, 1e-5F);
    assert_true(plinth_pose_visible(pose, scene->nodes[1]) && scene->nodes[2]->hidden);
    plinth_pose_sample(pose, scene->animations[0], 2);
    assert_false(plinth_pose_visible(pose, scene->nodes[1]));
    assert_float_equal(plinth_pose_material(pose, scene->draws[0]->part)->opacity, 0, 0);
    plinth_pose_free(pose);
    plinth_scene_free(scene);
    assert_warns(COLLADA(ANIMATIONS(LINEAR("a", "n/wobble", "0", 1, "0")) SCENE(NODE("n", ""))),
                 "unsupported-animation", "n/wobble");
    assert_warns(
        COLLADA(ANIMATIONS(LINEAR("a", "n/t.X", "0", 1, "0")) SCENE(NODE("n", RIG("", 0)))),
        "unsupported-animation", "n/t.X");
    assert_warns(COLLADA(ANIMATIONS(LINEAR("a", "hip/t.X", "1 0", 1, "0 1")) SCENE(RIG("", 0))),
                 "bad-key", "order");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(joints_are_found_by_any_name),
        cmocka_unit_test(each_copy_of_a_rig_has_its_own_joints),
        cmocka_unit_test(blender_binds_within_the_armature),
        cmocka_unit_test(morphs_of_both_methods_and_under_a_skin),
        cmocka_unit_test(each_side_of_a_hard_edge_morphs_its_own_normal),
        cmocka_unit_test(every_kind_of_key_and_target),
        cmocka_unit_test(clips_are_stretches_of_one_timeline),
        cmocka_unit_test(weights_visibility_lights_and_materials_are_animated),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
