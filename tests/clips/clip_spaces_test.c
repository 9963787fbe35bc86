/* A clip that one exporter wrote must move a character as its own exporter's would have. */
#include "support/skeletons.h"

#include <math.h>

static const test_export habits[] = {
    {.axes = AXES_OF_THE_WORLD},
    {.prefix = "mixamorig:", .armature = ""},
    {.prefix = "a:b:", .turns_armature = true, .armature_scale = 100},
    {.prefix = "Armature|", .turns_armature = true, .armature_scale = 0.01F, .axes = AXES_SWAPPED},
    {.prefix = "Rig_", .armature = "Rig", .turns_armature = true, .armature_scale = 0.37F},
    {.prefix = "mixamorig1", .units = 100, .axes = AXES_SWAPPED},
    {.units = 100, .is_z_up = true},
    {.armature = "", .is_z_up = true, .units = 1.7F}};

typedef struct outcome {
    float error; /* in metres */
    bool guessed_axes, guessed_up;
} outcome;

static outcome bind_and_compare(test_export character, const plinth_options *character_options,
                                test_export clip, const plinth_options *clip_options) {
    character.has_mesh = clip.has_clip = true;
    const plinth_scene *scene = load_skeleton(character, character_options);
    const plinth_scene *source = load_skeleton(clip, clip_options);
    character.has_clip = true;
    character.lies_down = clip.lies_down;
    character.interpolation = clip.interpolation;
    const plinth_scene *truth = load_skeleton(character, character_options);

    const plinth_clip *bound = plinth_bind_clip(scene, source, source->animations[0], NULL);
    plinth_scene_free(source);
    assert_non_null(bound);
    assert_int_equal(bound->unmatched_count, 0);
    assert_true(plinth_animation_fits(scene, bound->animation));
    const plinth_scene warned = {.warnings = bound->warnings,
                                 .warning_count = bound->warning_count};
    outcome result = {furthest_apart(scene, bound->animation, truth, truth->animations[0]) /
                          fmaxf(character.units, 1),
                      find_warning(&warned, "guessed-axes"), find_warning(&warned, "guessed-up")};
    plinth_scene_free(scene);
    plinth_scene_free(truth);
    plinth_clip_free(bound);
    return result;
}

static void any_exporters_clip_suits_any_others_character(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(habits) * COUNT_OF(habits) * 4; i++) {
        size_t first = i / 4 / COUNT_OF(habits), second = i / 4 % COUNT_OF(habits);
        test_export clip = habits[second];
        clip.rests_as_it_starts = i & 1;
        clip.has_mesh = i & 2;
        outcome got = bind_and_compare(habits[first], NULL, clip, NULL);
        if (got.error > 1e-4F || got.guessed_axes ||
            got.guessed_up != (habits[first].is_z_up != clip.is_z_up)) {
            fail_msg("habit %zu on %zu, case %zu, is off by %g", second, first, i % 4, got.error);
        }
    }
}

static void the_two_may_be_loaded_with_any_options(void **state) {
    (void)state;
    const plinth_options options[] = {
        {.scale = 1},          {.scale = 3, .left_handed = true},
        {.up = PLINTH_AXIS_Z}, {.up = PLINTH_AXIS_X, .left_handed = true, .scale = 0.1F},
        {.fit = true},         {.fit = true, .up = PLINTH_AXIS_Z, .left_handed = true}};
    for (size_t i = 0; i < COUNT_OF(options) * COUNT_OF(options) * 4; i++) {
        size_t first = i / 4 / COUNT_OF(options), second = i / 4 % COUNT_OF(options);
        test_export clip = habits[i % 4];
        clip.rests_as_it_starts = true;
        clip.has_mesh = i & 1;
        outcome got = bind_and_compare(habits[2], &options[first], clip, &options[second]);
        if (got.error > 2e-4F || got.guessed_axes || got.guessed_up) {
            fail_msg("options %zu on %zu, habit %zu, are off by %g", second, first, i % 4,
                     got.error);
        }
    }
}

static void the_option_up_may_set_one_file_right(void **state) {
    (void)state;
    const plinth_options upright = {.up = PLINTH_AXIS_Z};
    const test_export fallen = {.is_z_up = true, .rests_as_it_starts = true};
    outcome got = bind_and_compare(habits[0], NULL, fallen, &upright);
    assert_true(got.error < 1e-4F && !got.guessed_up);
    got = bind_and_compare(habits[6], &upright, habits[3], NULL);
    assert_true(got.error < 1e-4F && !got.guessed_up);
}

static void a_character_that_lies_down_is_not_stood_up(void **state) {
    (void)state;
    for (size_t i = 0; i < 6; i++) {
        test_export clip = habits[i];
        clip.lies_down = clip.rests_as_it_starts = true;
        outcome got = bind_and_compare(habits[0], NULL, clip, NULL);
        assert_true(got.error < 1e-4F && !got.guessed_up);
    }
}

static void joints_may_each_have_their_own_axes(void **state) {
    (void)state;
    const test_export own = {.axes = AXES_OF_THEIR_OWN, .armature_scale = 100};
    outcome got = bind_and_compare(own, NULL, habits[3], NULL);
    assert_true(got.error < 1e-4F && !got.guessed_axes);

    test_export posed = own;
    posed.rests_as_it_starts = posed.has_mesh = true;
    got = bind_and_compare(habits[1], NULL, posed, &(plinth_options){.left_handed = true});
    assert_true(got.error < 1e-4F && !got.guessed_axes);

    /* With no bind pose, nothing tells a hand's axes from its first pose. */
    posed.has_mesh = false;
    assert_true(bind_and_compare(habits[1], NULL, posed, NULL).guessed_axes);
}

static void splines_and_steps_keep_their_shapes(void **state) {
    (void)state;
    const plinth_options mirrored = {.left_handed = true, .scale = 5};
    for (size_t i = 0; i < 2; i++) {
        test_export clip = habits[3];
        clip.interpolation = i ? "CUBICSPLINE" : "STEP";
        assert_true(bind_and_compare(habits[1], NULL, clip, &mirrored).error < 1e-4F);
    }
}

static void an_armatures_travel_is_kept_with_or_without_its_partner(void **state) {
    (void)state;
    for (size_t i = 0; i < 5; i++) {
        test_export clip = habits[2];
        clip.moves_armature = true;
        assert_true(bind_and_compare(habits[i], NULL, clip, NULL).error < 2e-3F);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_exporters_clip_suits_any_others_character),
        cmocka_unit_test(the_two_may_be_loaded_with_any_options),
        cmocka_unit_test(the_option_up_may_set_one_file_right),
        cmocka_unit_test(a_character_that_lies_down_is_not_stood_up),
        cmocka_unit_test(joints_may_each_have_their_own_axes),
        cmocka_unit_test(splines_and_steps_keep_their_shapes),
        cmocka_unit_test(an_armatures_travel_is_kept_with_or_without_its_partner),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
