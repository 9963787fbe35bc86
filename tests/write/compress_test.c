/* Compression keeps within its error bounds, for any values and keys. */
#include "support/gltf_text.h"

#include <plinth/write.h>

#ifdef PL_HAS_MESHOPTIMIZER

#include "base/math/numbers.h"
#include "base/math/transform.h"
#include "formats/gltf/meshopt/codecs.h"
#include "write/cook/columns.h"

#include <stdlib.h>
#include <string.h>

#define SAMPLE_COUNT 4000
#define KEY_COUNT 120

static void random_unit(uint64_t *seed, size_t width, float out[4]) {
    double values[4] = {0}, square = 0;
    /* Every other one is near the diagonal, where both filters are at their worst. */
    double least = random_below(seed, 2) ? 0.98 : 0;
    for (size_t i = 0; i < width; i++) {
        values[i] = random_between(seed, least, 1) * (random_below(seed, 2) ? 1 : -1);
        square += values[i] * values[i];
    }
    for (size_t i = 0; i < 4; i++) {
        out[i] = (float)(values[i] / sqrt(square));
    }
}

static double degrees_between(const float *first, const float *second, size_t width) {
    double lengths[2] = {0}, apart = 0, together = 0;
    for (size_t i = 0; i < width; i++) {
        lengths[0] += (double)first[i] * first[i];
        lengths[1] += (double)second[i] * second[i];
    }
    for (size_t i = 0; i < width; i++) {
        double a = first[i] / sqrt(lengths[0]), b = second[i] / sqrt(lengths[1]);
        apart += (a - b) * (a - b);
        together += (a + b) * (a + b);
    }
    return (width == 3 ? 2 * asin(sqrt(apart) / 2) : 4 * asin(sqrt(fmin(apart, together)) / 2)) /
           PL_RADIANS_PER_DEGREE;
}

static double worst_turn(pl_load *load, size_t width, double degrees) {
    static float values[SAMPLE_COUNT][4];
    uint64_t seed = 1;
    for (size_t i = 0; i < SAMPLE_COUNT; i++) {
        random_unit(&seed, width, values[i]);
    }
    double error = degrees * PL_RADIANS_PER_DEGREE, worst = 0;
    pl_column column = width == 3 ? pl_direction_column(load, values[0], SAMPLE_COUNT, 4, error)
                                  : pl_rotation_column(load, values[0], SAMPLE_COUNT, error);
    if (column.filter != PL_MESHOPT_UNFILTERED) {
        pl_meshopt_scalar_filters[column.filter](column.bytes, column.size, column.stride);
    }
    for (size_t i = 0; i < SAMPLE_COUNT; i++) {
        float decoded[4];
        for (size_t k = 0, at = 4 * i; k < 4; k++, at++) {
            decoded[k] = column.stride == 4   ? (float)((const int8_t *)column.bytes)[at]
                         : column.stride == 8 ? (float)((const int16_t *)column.bytes)[at]
                                              : ((const float *)column.bytes)[at];
        }
        worst = fmax(worst, degrees_between(values[i], decoded, width));
    }
    return worst;
}

static void directions_and_rotations_use_their_bounds_and_no_more(void **state) {
    (void)state;
    static const double bounds[] = {10, 3, 1.5, 1.35, 1, 0.3, 0.1, 0.075, 0.02, 0.01};
    pl_load load;
    pl_load_begin(&load, &(plinth_options){.memory_limit = PLINTH_NO_LIMIT}, "test");
    for (size_t width = 3; width <= 4; width++) {
        for (size_t i = 0; i < COUNT_OF(bounds); i++) {
            double worst = worst_turn(&load, width, bounds[i]);
            assert_true(worst <= bounds[i] && worst > bounds[i] / 4);
        }
        assert_true(worst_turn(&load, width, 0.0001) == 0);
    }
    pl_load_end(&load);
}

static void a_grid_holds_numbers_of_any_size(void **state) {
    (void)state;
    pl_load load;
    pl_load_begin(&load, &(plinth_options){.memory_limit = PLINTH_NO_LIMIT}, "test");
    uint64_t seed = 2;
    for (int round = 0; round < 2000; round++) {
        double size = pow(2, random_between(&seed, -140, 127));
        double error = size * pow(2, random_between(&seed, -30, 0));
        float values[12], decoded[12], most = -FLT_MAX;
        for (size_t i = 0; i < COUNT_OF(values); i++) {
            values[i] = (float)random_between(&seed, -size, size);
        }
        pl_column column = pl_grid_column(&load, values, 12, 1, pl_grid_exponent(error));
        assert_true(pl_decode_column(&load, &column, decoded));
        for (size_t i = 0; i < COUNT_OF(values); i++) {
            assert_true(fabs((double)decoded[i] - values[i]) <= error);
            most = fmaxf(most, decoded[i]);
        }
        assert_true(column.range.max[0] == most);
    }
    pl_load_end(&load);
}

/* ---- Keys ---------------------------------------------------------------------------------- */

static const plinth_scene *compressed(const plinth_scene *scene, plinth_write_options options) {
    options.compress = true;
    const plinth_written *glb = plinth_write_memory(scene, &options, NULL);
    assert_non_null(glb);
    const plinth_scene *again = plinth_load_memory(glb->bytes, glb->size, NULL, NULL);
    assert_non_null(again);
    assert_guarantees(again);
    plinth_write_free(glb);
    return again;
}

/* Stretches that hold, glide, swing or jitter. A spline's slopes follow its values. */
static void random_curve(uint64_t *seed, const float *times, size_t width, bool is_spline,
                         float *out) {
    float values[KEY_COUNT][4];
    double speed = 0, swing = 0, jitter = 0;
    for (size_t key = 0; key < KEY_COUNT; key++) {
        if (key == 0 || random_below(seed, 60) == 0) {
            speed = random_below(seed, 2) * random_between(seed, -0.02, 0.02);
            swing = random_below(seed, 2) * pow(10, random_between(seed, -4, -1));
            jitter = (random_below(seed, 4) == 0) * pow(10, random_between(seed, -6, -1));
        }
        for (size_t i = 0; i < 4; i++) {
            double change = speed + swing * sin(times[key] * (double)(i + 1)) +
                            random_between(seed, -jitter, jitter);
            values[key][i] = (float)(key == 0 ? 0.5 : values[key - 1][i] + change);
        }
        if (width == 4) {
            pl_normalize_quaternion(values[key]);
        }
    }
    for (size_t key = 0; key < KEY_COUNT; key++) {
        size_t before = key - (key > 0), after = key + (key + 1 < KEY_COUNT);
        for (size_t part = 0; part < (is_spline ? 3U : 1U); part++) {
            for (size_t i = 0; i < width; i++) {
                float slope =
                    (values[after][i] - values[before][i]) / (times[after] - times[before]);
                *out++ = is_spline && part != 1 ? slope : values[key][i];
            }
        }
    }
}

/* A triangle whose longest side is 1, with two morph targets, and a track for each property. */
static const plinth_scene *random_clip(uint64_t *seed, const char *interpolation) {
    static float times[KEY_COUNT], curves[4][3 * 4 * KEY_COUNT];
    static const size_t widths[] = {3, 4, 3, 2};
    static const char *const types[] = {"VEC3", "VEC4", "VEC3", "SCALAR"};
    static const char *const paths[] = {"translation", "rotation", "scale", "weights"};
    bool is_spline = interpolation[0] == 'C', is_even = random_below(seed, 2);
    for (size_t key = 1; key < KEY_COUNT; key++) {
        times[key] =
            times[key - 1] + (float)(is_even ? 1.0 / 60 : random_between(seed, 0.001, 0.1));
    }
    gltf_floats data[7] = {GLTF_TRIANGLE, {"SCALAR", times, KEY_COUNT}};
    test_text members = {0}, samplers = {0};
    text_add(&members, "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'targets':"
                       "[{'POSITION':0},{'POSITION':0}]}]}],'nodes':[{'mesh':0}],"
                       "'scenes':[{'nodes':[0]}],'animations':[{'channels':[");
    for (size_t i = 0; i < 4; i++) {
        random_curve(seed, times, widths[i], is_spline, curves[i]);
        data[2 + i] =
            (gltf_floats){types[i], curves[i], (is_spline ? 3 : 1) * widths[i] * KEY_COUNT};
        text_add(&members, "%s{'sampler':%zu,'target':{'node':0,'path':'%s'}}", i ? "," : "", i,
                 paths[i]);
        text_add(&samplers, "%s{'input':1,'output':%zu,'interpolation':'%s'}", i ? "," : "", 2 + i,
                 interpolation);
    }
    text_add(&members, "],'samplers':[%s]}]", samplers.bytes);
    const plinth_scene *scene = load_gltf(members.bytes, data, NULL);
    free(members.bytes);
    free(samplers.bytes);
    return scene;
}

static double largest_difference(const float *first, const float *second, size_t count) {
    double largest = 0;
    for (size_t i = 0; i < count; i++) {
        largest = fmax(largest, fabs((double)first[i] - second[i]));
    }
    return largest;
}

/* `share` is of the default bounds. */
static void assert_same_motion(const plinth_scene *first, const plinth_scene *second,
                               double share) {
    const plinth_animation *clip = first->animations[0];
    assert_true(clip->duration == second->animations[0]->duration);
    plinth_pose *a = plinth_pose_create(first), *b = plinth_pose_create(second);
    double largest_scale = 0, scale_error = 0;
    for (int step = 0; step <= 500; step++) {
        plinth_pose_sample(a, clip, clip->duration * (float)step / 500);
        plinth_pose_sample(b, second->animations[0], clip->duration * (float)step / 500);
        const plinth_transform *wanted = plinth_pose_transform(a, first->nodes[0]),
                               *got = plinth_pose_transform(b, second->nodes[0]);
        assert_true(largest_difference(wanted->translation, got->translation, 3) <=
                    1.01e-4 * share + 1e-6);
        assert_true(degrees_between(wanted->rotation, got->rotation, 4) <= 0.101 * share + 1e-4);
        assert_true(first->meshes[0]->morph_count == 0 ||
                    largest_difference(plinth_pose_morph_weights(a, first->nodes[0]),
                                       plinth_pose_morph_weights(b, second->nodes[0]),
                                       2) <= 0.00404 * share + 1e-6);
        largest_scale = fmax(largest_scale, largest_difference(wanted->scale, (float[3]){0}, 3));
        scale_error = fmax(scale_error, largest_difference(wanted->scale, got->scale, 3));
    }
    assert_true(scale_error <= 1.05e-4 * share * largest_scale + 1e-6);
    plinth_pose_free(a);
    plinth_pose_free(b);
}

static size_t count_keys(const plinth_animation *clip) {
    size_t count = 0;
    for (size_t i = 0; i < clip->track_count; i++) {
        count += clip->tracks[i]->key_count;
    }
    return count;
}

static void motion_stays_within_its_bounds_with_fewer_keys(void **state) {
    (void)state;
    static const char *const interpolations[] = {"LINEAR", "STEP", "CUBICSPLINE"};
    static const float shares[] = {1, 20, 0.05F, -1};
    uint64_t seed = 3;
    for (size_t kind = 0; kind < COUNT_OF(interpolations); kind++) {
        size_t before = 0, after = 0;
        for (size_t round = 0; round < 24; round++) {
            const plinth_scene *scene = random_clip(&seed, interpolations[kind]);
            float share = shares[round % COUNT_OF(shares)];
            const plinth_scene *again =
                compressed(scene, (plinth_write_options){.position_error = 0.0001F * share,
                                                         .rotation_error = 0.1F * share,
                                                         .weight_error = 0.004F * share});
            assert_same_motion(scene, again, fmax(share, 0));
            before += count_keys(scene->animations[0]);
            after += count_keys(again->animations[0]);
            plinth_scene_free(again);
            plinth_scene_free(scene);
        }
        assert_true(after < before * 9 / 10);
    }
}

/* Of a triangle's node, with keys at 0, 1 and 2 seconds. */
static const plinth_scene *load_three_keys(const char *path, gltf_floats values) {
    test_text members = {0};
    text_add(&members,
             GLTF_MESH "'nodes':[{'mesh':0}],'scenes':[{'nodes':[0]}],'animations':[{'channels':[{"
                       "'sampler':0,'target':{'node':0,'path':'%s'}}],'samplers':[{'input':1,"
                       "'output':2}]}]",
             path);
    const plinth_scene *scene = load_gltf(
        members.bytes, (gltf_floats[]){GLTF_TRIANGLE, GLTF_FLOATS("SCALAR", 0, 1, 2), values, {0}},
        NULL);
    free(members.bytes);
    return scene;
}

static void half_turns_go_the_same_way(void **state) {
    (void)state;
    const gltf_floats spins[] = {
        GLTF_FLOATS("VEC4", 0, 0, 0, 1, 0, 1, 0, 0, 0, 0, 0, -1),
        GLTF_FLOATS("VEC4", 0, 0, 0, 1, 0, -1, 0, 0.0001F, 0, -0.0002F, 0, -1),
        GLTF_FLOATS("VEC4", 0, 0, 0, 1, 0, -0.70710678F, 0, 0.70710678F, 0, -1, 0, 0)};
    for (size_t i = 0; i < COUNT_OF(spins); i++) {
        const plinth_scene *scene = load_three_keys("rotation", spins[i]);
        const plinth_scene *again = compressed(scene, (plinth_write_options){0});
        assert_same_motion(scene, again, 1);
        plinth_scene_free(again);
        plinth_scene_free(scene);
    }
}

static void a_thin_axis_keeps_its_scale(void **state) {
    (void)state;
    const plinth_scene *scene =
        load_three_keys("scale", (gltf_floats)GLTF_FLOATS("VEC3", 100, 0.003F, 1, 100, 0.004F, 1.2F,
                                                          100, 0.003F, 5000));
    const plinth_scene *again = compressed(scene, (plinth_write_options){0});
    float scale[3];
    plinth_track_sample(again->animations[0]->tracks[0], 1, scale);
    assert_vector(scale, 1e-6F, 100, 0.004F, 1.2F);
    plinth_scene_free(again);
    plinth_scene_free(scene);
}

static void a_clip_that_holds_still_keeps_its_length(void **state) {
    (void)state;
    const plinth_scene *scene =
        load_three_keys("translation", (gltf_floats)GLTF_FLOATS("VEC3", 0, 0, 0, 0, 0, 0, 0, 0, 0));
    const plinth_scene *again = compressed(scene, (plinth_write_options){0});
    assert_true(again->animations[0]->duration == 2);
    assert_int_equal(count_keys(again->animations[0]), 1);
    plinth_scene_free(again);
    plinth_scene_free(scene);
}

/* ---- Grids --------------------------------------------------------------------------------- */

/* The small mesh keeps its own precision, but for the corner that it has in common. */
static void meshes_on_different_grids_leave_no_crack(void **state) {
    (void)state;
    const plinth_scene *scene =
        load_text("o large\nv 0.1234 0.4321 0\nv 90 0 0\nv 0 90 0\nf 1 2 3\n"
                  "o small\nv 0.1 0.4 0\nv 0.11 0.39 0\nf 1 4 5\n",
                  NULL);
    const plinth_scene *again = compressed(scene, (plinth_write_options){0});
    const float *corner = corner_value(again->draws[0], 0, PLINTH_POSITION);
    assert_vector(corner, 90 * 0.0001F, 0.1234F, 0.4321F, 0);
    assert_true(corner[0] != 0.1234F);
    assert_memory_equal(corner_value(again->draws[1], 0, PLINTH_POSITION), corner,
                        sizeof(float[3]));
    assert_vector(corner_value(again->draws[1], 1, PLINTH_POSITION), 0.00002F, 0.1F, 0.4F, 0);
    plinth_scene_free(again);
    plinth_scene_free(scene);
}

static void any_indices_and_layout_give_the_same_parts(void **state) {
    (void)state;
    static const char text[] = "o a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 1\nf 1 2 3\nf 3 2 4\n"
                               "o b\nv 0 0 5\nf 1 2 5\nl 1 2 5\n";
    static const plinth_attribute streams[] = {{PLINTH_POSITION, PLINTH_FLOAT32, 3, 0, 0, 0},
                                               {PLINTH_NORMAL, PLINTH_FLOAT32, 3, 0, 1, 0}};
    const plinth_options choices[] = {{.layout = streams, .layout_count = 2},
                                      {.indices = PLINTH_INDICES_16, .absolute_indices = true},
                                      {.indices = PLINTH_INDICES_NONE}};
    const plinth_scene *plain = load_text(text, NULL);
    const plinth_scene *wanted = compressed(plain, (plinth_write_options){0});
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        const plinth_scene *scene = load_text(text, &choices[i]);
        const plinth_scene *got =
            compressed(scene, (plinth_write_options){.container = PLINTH_CONTAINER_GLTF});
        assert_int_equal(got->draw_count, wanted->draw_count);
        for (size_t k = 0; k < got->draw_count; k++) {
            assert_int_equal(got->draws[k]->index_count, wanted->draws[k]->index_count);
            assert_int_equal(got->draws[k]->vertex_count, wanted->draws[k]->vertex_count);
            assert_memory_equal(&got->draws[k]->bounds, &wanted->draws[k]->bounds,
                                sizeof(plinth_bounds));
        }
        plinth_scene_free(got);
        plinth_scene_free(scene);
    }
    plinth_scene_free(wanted);
    plinth_scene_free(plain);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(directions_and_rotations_use_their_bounds_and_no_more),
        cmocka_unit_test(a_grid_holds_numbers_of_any_size),
        cmocka_unit_test(motion_stays_within_its_bounds_with_fewer_keys),
        cmocka_unit_test(half_turns_go_the_same_way),
        cmocka_unit_test(a_thin_axis_keeps_its_scale),
        cmocka_unit_test(a_clip_that_holds_still_keeps_its_length),
        cmocka_unit_test(meshes_on_different_grids_leave_no_crack),
        cmocka_unit_test(any_indices_and_layout_give_the_same_parts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#else

static void a_build_without_meshoptimizer_says_so(void **state) {
    (void)state;
    const plinth_scene *scene = load_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", NULL);
    plinth_error error;
    assert_null(plinth_write_memory(scene, &(plinth_write_options){.compress = true}, &error));
    assert_cause(error, "needs meshoptimizer");
    plinth_scene_free(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_build_without_meshoptimizer_says_so)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#endif
