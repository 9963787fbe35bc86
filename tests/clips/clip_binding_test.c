/* What binding matches, holds, leaves alone and reports; and the option that does it in a load. */
#include "support/folder.h"
#include "support/skeletons.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// clang-format off
#define CHANNEL(node, path) "{'sampler':0,'target':{'node':" #node ",'path':'" path "'}}"
#define CLIP(name, channels) \
    "{'name':'" name "','samplers':[{'input':1,'output':2}],'channels':[" channels "]}"
#define SLIDE(node) CHANNEL(node, "translation")
#define TIMES GLTF_FLOATS("SCALAR", 0, 1)
#define MORPHING(names, weights) "{'primitives':[{'attributes':{'POSITION':0},'targets':" \
    "[{'POSITION':0},{'POSITION':0}]}],'weights':[" weights "],'extras':{'targetNames':[" names "]}}"
// clang-format on

static const gltf_floats sliding[] = {
    GLTF_TRIANGLE, TIMES, GLTF_FLOATS("VEC3", 0, 0, 0, 4, 0, 0), {0}};

typedef struct binding {
    const plinth_scene *scene, *source;
    const plinth_clip *clip;
    plinth_pose *pose; /* at the clip's end */
} binding;

static binding bind_first(const plinth_scene *scene, const plinth_scene *source) {
    plinth_error error;
    binding made = {scene, source, plinth_bind_clip(scene, source, source->animations[0], &error),
                    plinth_pose_create(scene)};
    if (!made.clip) {
        fail_msg("%s", error.message);
        abort();
    }
    plinth_pose_sample(made.pose, made.clip->animation, made.clip->animation->duration);
    return made;
}

static binding bind_texts(const char *character, const char *clip, const gltf_floats *data) {
    return bind_first(load_gltf(character, data, NULL), load_gltf(clip, data, NULL));
}

static void unbind(binding made) {
    plinth_pose_free(made.pose);
    plinth_clip_free(made.clip);
    plinth_scene_free(made.scene);
    plinth_scene_free(made.source);
}

/* A digit for each node in the file's order: how far along x it lies from its parent. */
static void assert_slid(binding made, const char *wanted) {
    char got[16] = "";
    for (size_t i = 0; i < made.scene->node_count; i++) {
        const plinth_node *node = made.scene->nodes[i];
        got[node->file_index] =
            (char)('0' + plinth_pose_transform(made.pose, node)->translation[0]);
    }
    assert_string_equal(got, wanted);
}

static void assert_reported(binding made, const char *code, const char *words) {
    assert_int_equal(made.clip->warning_count, 1);
    assert_string_equal(made.clip->warnings[0]->code, code);
    assert_non_null(strstr(made.clip->warnings[0]->message, words));
}

static void exact_names_win_over_looser_ones(void **state) {
    (void)state;
    binding made = bind_texts(
        "'nodes':[{'name':'b:Arm'},{'name':'a:Arm'},{'name':'leg'},{'name':'x|Leg'},"
        "{'name':'toe_l'},{'name':''}]",
        "'nodes':[{'name':'a:Arm'},{'name':'q:r:Leg'},{'name':'node-Toe.L'},{'name':''}],"
        "'animations':[" CLIP("", SLIDE(0) "," SLIDE(1) "," SLIDE(2) "," SLIDE(3)) "]",
        sliding);
    assert_slid(made, "040440");
    assert_int_equal(made.clip->matched_count, 3);
    assert_int_equal(made.clip->unmatched_count, 1);
    unbind(made);
}

static void namesakes_are_told_apart_by_ancestry(void **state) {
    (void)state;
    binding made = bind_texts(
        "'nodes':[{'name':'Left','children':[1]},{'name':'Bone','children':[2]},{'name':'Bone'},"
        "{'name':'Right','children':[4]},{'name':'Twist','children':[5]},"
        "{'name':'Bone','children':[6]},{'name':'Bone'},{'name':'Bone'}]",
        "'nodes':[{'name':'r:Right','children':[1]},{'name':'r:Bone','children':[2]},"
        "{'name':'r:Bone'},{'name':'r:Left','children':[4]},{'name':'r:Bone','children':[5]},"
        "{'name':'r:Bone'}],'animations':[" CLIP("", SLIDE(2) "," SLIDE(4)) "]",
        sliding);
    assert_slid(made, "04000040");
    assert_int_equal(made.clip->warning_count, 0);
    unbind(made);
}

static void what_has_no_partner_or_several_is_reported(void **state) {
    (void)state;
    const char *clip = "'nodes':[{'name':'Hips'},{'name':'Tail\\n'}],"
                       "'animations':[" CLIP("", SLIDE(0) "," SLIDE(1)) "]";
    binding made = bind_texts("'nodes':[{'name':'Hips'}]", clip, sliding);
    assert_reported(made, "unmatched-node", "'Tail\\x0a'");
    assert_string_equal(made.clip->unmatched[0], "Tail\n");
    unbind(made);

    made = bind_texts("'nodes':[{'name':'a:Hips'},{'name':'b:Hips'},{'name':'Tail\\n'}]", clip,
                      sliding);
    assert_slid(made, "004");
    assert_reported(made, "ambiguous-node", "'Hips'");

    plinth_error error;
    const plinth_scene *other = load_gltf("'nodes':[{'name':'Door'}]", NULL, NULL);
    assert_null(plinth_bind_clip(other, made.source, made.source->animations[0], &error));
    assert_int_equal(error.status, PLINTH_ERROR_EMPTY);
    assert_cause(error, "'Door'");
    assert_null(plinth_bind_clip(made.scene, other, made.source->animations[0], &error));
    assert_int_equal(error.status, PLINTH_ERROR_ARGUMENT);
    assert_null(plinth_bind_clip(NULL, NULL, NULL, NULL));
    plinth_scene_free(other);
    unbind(made);
}

static void nodes_with_no_keys_stay_as_the_character_rests(void **state) {
    (void)state;
    binding made = bind_texts(
        "'nodes':[{'name':'A','translation':[1,0,0],'children':[1,2]},{'name':'B'},"
        "{'name':'C','translation':[2,0,0],'scale':[3,3,3]}]",
        "'nodes':[{'name':'A','translation':[7,0,0],'children':[1,2]},{'name':'B','scale':[5,5,5]},"
        "{'name':'C','translation':[9,0,0]}],'animations':[" CLIP("", SLIDE(1)) "]",
        sliding);
    assert_slid(made, "142");
    assert_int_equal(made.clip->animation->track_count, 1);
    unbind(made);
}

static void a_node_with_another_parent_goes_to_the_same_place(void **state) {
    (void)state;
    binding made = bind_texts("'nodes':[{'name':'Hand','children':[1]},{'name':'Sword'}]",
                              "'nodes':[{'name':'Hand'},{'name':'Sword'}],'animations':[" CLIP(
                                  "", SLIDE(0) "," SLIDE(1)) "]",
                              sliding);
    assert_slid(made, "40");
    unbind(made);
}

static void an_armature_that_was_placed_takes_its_clips_along(void **state) {
    (void)state;
    binding made = bind_texts(
        "'nodes':[{'name':'Rig','rotation':[0,1,0,0],'translation':[9,0,0],'children':[1]},"
        "{'name':'Hips'}]",
        "'nodes':[{'name':'Rig','children':[1]},{'name':'Hips'}],'animations':[" CLIP("",
                                                                                      SLIDE(1)) "]",
        sliding);
    assert_vector(plinth_pose_node_to_world(made.pose, made.scene->nodes[1]) + 12, 1e-6F, 5, 0, 0);
    unbind(made);
}

static void a_props_quarter_turn_is_a_pose_unless_its_units_differ_too(void **state) {
    (void)state;
    const float half = sqrtf(0.5F);
    const gltf_floats held[] = {
        GLTF_TRIANGLE, TIMES, GLTF_FLOATS("VEC4", -half, 0, 0, half, -half, 0, 0, half), {0}};
    for (int scale = 1; scale <= 100; scale *= 100) {
        char clip[256];
        snprintf(clip, sizeof clip,
                 "'nodes':[{'name':'Lid','rotation':[-0.70710678,0,0,0.70710678],"
                 "'scale':[%d,%d,%d]}],'animations':[" CLIP("", CHANNEL(0, "rotation")) "]",
                 scale, scale, scale);
        binding made = bind_texts("'nodes':[{'name':'Lid'}]", clip, held);
        assert_vector(plinth_pose_transform(made.pose, made.scene->nodes[0])->rotation, 1e-6F,
                      scale == 1 ? -half : 0, 0, 0, scale == 1 ? half : 1);
        unbind(made);
    }
}

static void morph_weights_go_by_their_targets_names(void **state) {
    (void)state;
    const gltf_floats data[] = {GLTF_TRIANGLE, TIMES, GLTF_FLOATS("SCALAR", 0, 0, 0.25F, 1), {0}};
    binding made = bind_texts(
        "'nodes':[{'name':'Face','mesh':0},{'name':'Teeth','mesh':1}],"
        "'meshes':[" MORPHING("'blink','smile'", "0.5,0") "," MORPHING("'smile','bite'", "0,0") "]",
        "'nodes':[{'name':'Head','mesh':0}],'meshes':[" MORPHING(
            "'shapes1.smile','frown'", "0,0") "],'animations':[" CLIP("",
                                                                      CHANNEL(0, "weights")) "]",
        data);
    assert_vector(plinth_pose_morph_weights(made.pose, made.scene->nodes[0]), 0, 0.5F, 0.25F);
    assert_vector(plinth_pose_morph_weights(made.pose, made.scene->nodes[1]), 0, 0.25F, 0);
    assert_reported(made, "unmatched-morph", "'frown'");
    unbind(made);

    made = bind_texts("'nodes':[{'name':'Face','mesh':0}],'meshes':[" MORPHING("", "0,0") "]",
                      "'nodes':[{'name':'Face','mesh':0}],'meshes':[" MORPHING(
                          "", "0,0") "],'animations':[" CLIP("", CHANNEL(0, "weights")) "]",
                      data);
    assert_vector(plinth_pose_morph_weights(made.pose, made.scene->nodes[0]), 0, 0.25F, 1);
    unbind(made);
}

#define USD_SKELETON(content)                                                                      \
    "#usda 1.0\n(metersPerUnit = 1)\ndef SkelRoot 'Root' {\ndef Skeleton 'Rig' {\n"                \
    "uniform token[] joints = ['Hips', 'Hips/Arm']\nrel skel:animationSource = </Root/Pose>\n}\n"  \
    "def SkelAnimation 'Pose' {\nuniform token[] joints = ['Hips/Arm']\n"                          \
    "quatf[] rotations = [(1, 0, 0, 0)]\nhalf3[] scales = [(1, 1, 1)]\n" content "\n}\n}\n"

static void each_format_keeps_a_held_pose(void **state) {
    (void)state;
    static const char *const clips[] = {
        "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\nGlobalSettings: {\n"
        "Properties70: {\nP: \"UnitScaleFactor\", \"double\", \"\", \"\",100\n}\n}\nObjects: {\n"
        "Model: 1, \"Model::Arm\", \"LimbNode\" {\nProperties70: {\n"
        "P: \"Lcl Translation\", \"\", \"\", \"A\",3,0,0\nP: \"Lcl Scaling\", \"\", \"\", "
        "\"A\",7,7,7\n"
        "}\n}\nAnimationStack: 2, \"AnimStack::Take 001\", \"\" {\n}\n"
        "AnimationLayer: 3, \"AnimLayer::\", \"\" {\n}\nAnimationCurveNode: 4, \"::T\", \"\" {\n}\n"
        "AnimationCurve: 5, \"::\", \"\" {\nKeyTime: *2 {\na: 0,46186158000\n}\n"
        "KeyValueFloat: *2 {\na: 3,3\n}\n}\n}\nConnections: {\nC: \"OO\",1,0\nC: \"OO\",3,2\n"
        "C: \"OO\",4,3\nC: \"OP\",4,1,\"Lcl Translation\"\nC: \"OP\",5,4,\"d|X\"\n}\n",
        USD_SKELETON("float3[] translations = [(3, 0, 0)]"),
        USD_SKELETON("float3[] translations.timeSamples = {0: [(3, 0, 0)], 9: [(3, 0, 0)]}"),
#ifdef PL_HAS_EXPAT
        "<COLLADA version='1.4.1'><library_animations><animation><source id='t'>"
        "<float_array id='a' count='2'>0 1</float_array><technique_common><accessor source='#a' "
        "count='2'><param name='TIME'/></accessor></technique_common></source><source id='v'>"
        "<float_array id='b' count='2'>3 3</float_array><technique_common><accessor source='#b' "
        "count='2'><param name='X'/></accessor></technique_common></source><sampler id='s'>"
        "<input semantic='INPUT' source='#t'/><input semantic='OUTPUT' source='#v'/></sampler>"
        "<channel source='#s' target='Arm/t.X'/></animation></library_animations>"
        "<library_visual_scenes><visual_scene><node id='Arm'><translate sid='t'>3 0 0</translate>"
        "</node></visual_scene></library_visual_scenes></COLLADA>",
#endif
    };
    for (size_t i = 0; i < 2 * COUNT_OF(clips); i++) {
        bool keeps_all = i % 2;
        binding made = bind_first(
            load_gltf("'nodes':[{'name':'Hips','children':[1]},{'name':'Arm'}]", NULL, NULL),
            load_text(clips[i / 2], &(plinth_options){.keep_all = keeps_all}));
        assert_int_equal(made.source->animations[0]->track_count > 0, keeps_all);
        assert_slid(made, "03");
        assert_vector(plinth_pose_transform(made.pose, made.scene->nodes[1])->scale, 0, 1, 1, 1);
        assert_true(made.clip->animation->duration == made.source->animations[0]->duration);
        unbind(made);
    }
}

static void another_scenes_clip_moves_nothing(void **state) {
    (void)state;
    const plinth_scene *source = load_skeleton((test_export){.has_clip = true}, NULL);
    const plinth_scene *scenes[] = {load_gltf("'nodes':[{'name':'Hips'}]", NULL, NULL),
                                    load_skeleton((test_export){.has_mesh = true}, NULL)};
    const plinth_animation *foreign = source->animations[0];
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        plinth_pose *pose = plinth_pose_create(scenes[i]);
        assert_false(plinth_animation_fits(scenes[i], foreign));
        plinth_pose_sample(pose, foreign, 0.5F);
        plinth_pose_remove_root_motion(pose, foreign, plinth_find_root(foreign), 0, 0.5F);
        for (size_t k = 0; k < scenes[i]->node_count; k++) {
            const plinth_node *node = scenes[i]->nodes[k];
            assert_memory_equal(plinth_pose_node_to_world(pose, node), node->node_to_world, 64);
        }
        plinth_pose_free(pose);
        plinth_scene_free(scenes[i]);
    }
    plinth_scene_free(source);
}

static void a_long_chain_of_namesakes_binds(void **state) {
    (void)state;
    enum {
        COUNT = 40000
    };
    test_text text = {0};
    text_add(&text, "'nodes':[");
    for (int i = 1; i < COUNT; i++) {
        text_add(&text, "{'name':'Link','children':[%d]},", i);
    }
    text_add(&text, "{'name':'Link'}],'animations':[" CLIP("", SLIDE(30000)) "]");
    binding made = bind_texts(text.bytes, text.bytes, sliding);
    assert_ptr_equal(made.clip->animation->tracks[0]->node, made.scene->nodes[30000]);
    free(text.bytes);
    unbind(made);
}

/* ---- The option ---------------------------------------------------------------------------- */

static const char *write_text(test_folder *folder, const char *name, test_text text) {
    const char *path = folder_write(folder, name, text.bytes);
    free(text.bytes);
    return path;
}

static void clip_files_go_through_every_option(void **state) {
    const test_export habit = {.rests_as_it_starts = true,
                               .has_clip = true,
                               .prefix = "mixamorig:",
                               .turns_armature = true,
                               .armature_scale = 0.01F};
    const char *path = write_text(*state, "run.gltf", skeleton_text(habit));
    for (int is_z_up = 0; is_z_up < 2; is_z_up++) {
        plinth_options options = {
            .up = PLINTH_AXIS_Z, .fit = true, .left_handed = true, .merge = true};
        test_export character = {.has_mesh = true, .has_clip = true, .is_z_up = is_z_up};
        const plinth_scene *truth = load_skeleton(character, &options);
        options.clips = &path;
        options.clip_count = 1;
        const plinth_scene *scene = load_skeleton(character, &options);
        assert_int_equal(scene->animation_count, 2);
        assert_int_equal(scene->warning_count, truth->warning_count);
        assert_string_equal(scene->files[0], path);
        assert_true(furthest_apart(scene, scene->animations[1], truth, truth->animations[0]) <
                    1e-4F);
        plinth_scene_free(scene);
        plinth_scene_free(truth);
    }
}

static void clips_get_names_that_say_something_once_each(void **state) {
    static const char *const names[][2] = {{"mixamo.com", "run"},
                                           {"Take 001", "run_3"},
                                           {"Armature|mixamo.com|Layer0", "run_4"},
                                           {"", "run_5"},
                                           {"Scene", "run_6"},
                                           {"Box|BoxAction.001", "run_7"},
                                           {"Box|Jump", "Box|Jump"},
                                           {"Wave", "Wave"},
                                           {"Wave", "Wave_2"},
                                           {"Reaction", "Reaction"}};
    test_text clips = {0};
    text_add(&clips, "'nodes':[{'name':'Box'},{'name':'Other'}],'animations':[");
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        text_add(&clips, CLIP("%s", SLIDE(0)) ",", names[i][0]);
    }
    text_add(&clips, CLIP("Stray", SLIDE(1)) "]");
    const char *path = write_text(*state, "moves/run.gltf", gltf_text(clips.bytes, sliding));
    free(clips.bytes);
    const plinth_scene *scene = load_gltf(
        "'nodes':[{'name':'Box','mesh':0}]," GLTF_MESH "'animations':[" CLIP("run_2", SLIDE(0)) "]",
        sliding, &(plinth_options){.clips = &path, .clip_count = 1});
    assert_int_equal(scene->animation_count, 1 + COUNT_OF(names));
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_string_equal(scene->animations[1 + i]->name, names[i][1]);
    }
    assert_string_equal(find_warning(scene, "unmatched-clip")->file, path);
    plinth_scene_free(scene);
}

static void a_clip_file_that_gives_nothing_is_an_error(void **state) {
    const char *paths[] = {
        folder_path(*state, "absent.fbx"),
        write_text(*state, "still.gltf", skeleton_text((test_export){0})),
        write_text(*state, "other.gltf", skeleton_text((test_export){.has_clip = true})), NULL};
    const plinth_status statuses[] = {PLINTH_ERROR_FILE, PLINTH_ERROR_EMPTY, PLINTH_ERROR_EMPTY,
                                      PLINTH_ERROR_ARGUMENT};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        plinth_error error = load_bad_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n",
                                           &(plinth_options){.clips = &paths[i], .clip_count = 1});
        assert_int_equal(error.status, statuses[i]);
        assert_true(!paths[i] || strcmp(error.file, paths[i]) == 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exact_names_win_over_looser_ones),
        cmocka_unit_test(namesakes_are_told_apart_by_ancestry),
        cmocka_unit_test(what_has_no_partner_or_several_is_reported),
        cmocka_unit_test(nodes_with_no_keys_stay_as_the_character_rests),
        cmocka_unit_test(a_node_with_another_parent_goes_to_the_same_place),
        cmocka_unit_test(an_armature_that_was_placed_takes_its_clips_along),
        cmocka_unit_test(a_props_quarter_turn_is_a_pose_unless_its_units_differ_too),
        cmocka_unit_test(morph_weights_go_by_their_targets_names),
        cmocka_unit_test(each_format_keeps_a_held_pose),
        cmocka_unit_test(another_scenes_clip_moves_nothing),
        cmocka_unit_test(a_long_chain_of_namesakes_binds),
        FOLDER_TEST(clip_files_go_through_every_option),
        FOLDER_TEST(clips_get_names_that_say_something_once_each),
        FOLDER_TEST(a_clip_file_that_gives_nothing_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
