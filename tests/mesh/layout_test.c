/* Vertex layouts: what is stored, how it is rounded, and which layouts are refused. */
#include "mesh/layout/encode.h"
#include "support/scenes.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define POSITION                                                                                   \
    { PLINTH_POSITION, PLINTH_FLOAT32, 3, 0, 0, 0 }
#define LAYOUT(...)                                                                                \
    .layout = (const plinth_attribute[]){__VA_ARGS__},                                             \
    .layout_count = COUNT_OF(((const plinth_attribute[]){__VA_ARGS__}))

static const char triangle[] = "v 0 0 0\nv 3 0 0\nv 0 -2 0\nvt -1 0.5\nvt 2 0.5\nvt 1 0\n"
                               "vn 0 0 -1\nf 1/1/1 2/2/1 3/3/1\n";

/* A strip of triangles with every value from 0 to 1, then one with no uvs, then a line. */
static char *random_model(uint64_t *seed, int count) {
    char *text = malloc((size_t)count * 200 + 100), *end = text;
    for (int i = 0; i < count; i++) {
        double v[11];
        for (size_t j = 0; j < COUNT_OF(v); j++) {
            v[j] = random_between(seed, 0, 1);
        }
        end += sprintf(end, "v %f %f %f %f %f %f\nvt %f %f\nvn %f %f %f\n", v[0], v[1], v[2], v[3],
                       v[4], v[5], v[6], v[7], v[8] - 0.5, v[9] - 0.5, v[10] - 0.5);
        end += sprintf(end, "%s", i >= 2 ? "f -3/-3/-3 -2/-2/-2 -1/-1/-1\n" : "");
    }
    sprintf(end, "o plain\nf 1//1 2//2 3//3\no line\nl 1 2\n");
    return text;
}

static void choose_layout(uint64_t *seed, plinth_attribute layout[10], plinth_options *options) {
    uint32_t ends[PLINTH_MAX_STREAMS] = {0}, streams = 0, count = 0;
    for (uint32_t i = 0; i < 10; i++) {
        if (i > 0 && random_below(seed, 3) == 0) {
            continue;
        }
        plinth_attribute *next = &layout[count++];
        *next = (plinth_attribute){i % 5,
                                   random_below(seed, 8),
                                   1 + random_below(seed, 4),
                                   0,
                                   random_below(seed, PL_MIN(streams + 1, PLINTH_MAX_STREAMS)),
                                   i / 5 * 99};
        const pl_component_kind *kind = pl_component_kind_of(next->type);
        next->component_count = kind->packed ? 4 : next->component_count;
        next->offset =
            ((ends[next->stream] + kind->size - 1) / kind->size + random_below(seed, 2)) *
            kind->size;
        ends[next->stream] = next->offset + attribute_size(next);
        streams = PL_MAX(streams, next->stream + 1);
    }
    for (uint32_t i = 0; i < streams; i++) {
        options->strides[i] = random_below(seed, 2) * (ends[i] / 4 * 4 + 8);
    }
    options->layout = layout;
    options->layout_count = count;
}

static void assert_attribute_is_near(const plinth_draw *draw, const plinth_draw *floats,
                                     const plinth_attribute *attribute) {
    static const float fallbacks[][4] = {{0, 0, 0, 1}, {0, 0, 1}, {0}, {1, 1, 1, 1}, {1, 0, 0, 1}};
    const plinth_attribute *given =
        plinth_find_attribute(floats->buffers, attribute->semantic, attribute->set);
    for (size_t corner = 0; corner < floats->index_count; corner++) {
        decoded_value got = decoded_corner(draw, corner, attribute->semantic, attribute->set);
        for (uint32_t i = 0; i < attribute->component_count; i++) {
            float wanted = given && i < given->component_count
                               ? corner_value(floats, corner, attribute->semantic)[i]
                               : fallbacks[attribute->semantic][i];
            assert_true(fabs((double)got.at[i] - wanted) <= rounding_error(attribute, i, wanted));
        }
    }
}

static void assert_layouts_hold_the_model(uint64_t seed, int vertex_count, int rounds) {
    char *text = random_model(&seed, vertex_count);
    const plinth_scene *floats =
        load_text(text, &(plinth_options){.tangents = PLINTH_TANGENTS_ALL});
    for (int round = 0; round < rounds; round++) {
        plinth_attribute layout[10];
        plinth_options options = {.indices = (plinth_indices)(round % 3), .threads = 3};
        choose_layout(&seed, layout, &options);
        const plinth_scene *scene = load_text(text, &options);
        assert_int_equal(scene->buffers_count, 1);
        assert_int_equal(scene->buffers[0]->index_size, 4 - 2 * options.indices);
        assert_int_equal(scene->draw_count, floats->draw_count);
        assert_null(find_warning(scene, "clamped-attribute"));
        for (size_t draw = 0; draw < scene->draw_count; draw++) {
            assert_int_equal(draw_corner_count(scene->draws[draw]),
                             floats->draws[draw]->index_count);
            for (size_t i = 0; i < options.layout_count; i++) {
                assert_attribute_is_near(scene->draws[draw], floats->draws[draw], &layout[i]);
            }
        }
        options.simd = PLINTH_SIMD_NONE;
        options.threads = 1;
        const plinth_scene *scalar = load_text(text, &options);
        assert_same_scene(scene, scalar);
        plinth_scene_free(scalar);
        plinth_scene_free(scene);
    }
    plinth_scene_free(floats);
    free(text);
}

static void any_layout_holds_the_values_to_its_precision(void **state) {
    (void)state;
    assert_layouts_hold_the_model(1, 150, 150);
}

static void a_large_part_is_written_by_several_threads(void **state) {
    (void)state;
    /* Under 65,536 corners, so that 16-bit indices split nothing and the draws still pair up. */
    assert_layouts_hold_the_model(2, 21000, 3);
}

static void the_default_layout_can_go_without_indices(void **state) {
    (void)state;
    const plinth_scene *scene =
        load_text("v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3\nf 1 3 4\np 2\n",
                  &(plinth_options){.indices = PLINTH_INDICES_NONE});
    assert_int_equal(scene->buffers_count, 2);
    assert_int_equal(scene->draws[0]->index_count, 0);
    assert_int_equal(scene->draws[0]->vertex_count, 6);
    assert_vector(corner_value(scene->draws[0], 4, PLINTH_POSITION), 0, 1, 1, 0);
    plinth_scene_free(scene);
}

static void halves_round_to_nearest_even_and_saturate(void **state) {
    (void)state;
    for (plinth_simd simd = PLINTH_SIMD_BEST; simd <= PLINTH_SIMD_NONE; simd++) {
        pl_encoder encoder = pl_make_encoder(PLINTH_FLOAT16, 0, pl_pick_cpu(simd));
        pl_batch out;
        float value = 0;
        for (int half = 0; half < 0x7BFF; half++) {
            float step = ldexpf(1, PL_MAX(half >> 10, 1) - 25), tie = value + step / 2;
            const float values[] = {-value, nextafterf(tie, 0), tie, nextafterf(tie, INFINITY)};
            assert_int_equal(pl_encode(&encoder, values, 1, &out), 0);
            assert_int_equal(out.shorts[0], half | 0x8000);
            assert_int_equal(out.shorts[1], half);
            assert_int_equal(out.shorts[2], half + half % 2);
            assert_int_equal(out.shorts[3], half + 1);
            value += step;
        }
        assert_int_equal(pl_encode(&encoder, (float[]){65519, 65520, -1e30F, 1e-40F}, 1, &out), 2);
        assert_memory_equal(out.shorts, ((uint16_t[]){0x7BFF, 0x7BFF, 0xFBFF, 0}), 8);
    }
}

static void integers_are_rounded_only_once(void **state) {
    (void)state;
    for (plinth_simd simd = PLINTH_SIMD_BEST; simd <= PLINTH_SIMD_NONE; simd++) {
        pl_encoder encoder = pl_make_encoder(PLINTH_UNORM16, 0, pl_pick_cpu(simd));
        pl_batch out;
        for (int code = 0; code < UINT16_MAX; code++) {
            float near_tie = (float)((code + 0.5) / UINT16_MAX);
            assert_int_equal(pl_encode(&encoder, (float[]){near_tie, -1, 1e30F, 1}, 1, &out), 2);
            assert_true(fabs((double)near_tie * UINT16_MAX - out.shorts[0]) <= 0.5);
            assert_memory_equal(out.shorts + 1, ((uint16_t[]){0, UINT16_MAX, UINT16_MAX}), 6);
        }
    }
}

static void stores_these_bytes_and_counts_what_it_clamps(void **state) {
    (void)state;
    const plinth_options options = {LAYOUT({PLINTH_POSITION, PLINTH_FLOAT16, 3, 0, 0, 0},
                                           {PLINTH_UV, PLINTH_UNORM8, 2, 6, 0, 0},
                                           {PLINTH_NORMAL, PLINTH_UNORM8, 3, 8, 0, 0},
                                           {PLINTH_TANGENT, PLINTH_SNORM_10_10_10_2, 4, 12, 0, 9}),
                                    .tangents = PLINTH_TANGENTS_KEEP};
    const plinth_scene *scene = load_text(triangle, &options);
    const uint8_t second[] = {0, 0x42, 0, 0, 0, 0, 255, 128, 128, 128, 0, 0, 0xFF, 1, 0, 0x40};
    assert_int_equal(scene->buffers[0]->vertex_stride, sizeof second);
    assert_memory_equal((const char *)scene->buffers[0]->vertices + sizeof second, second,
                        sizeof second);
    const plinth_warning *warning = find_warning(scene, "clamped-attribute");
    assert_int_equal(warning->count, 2);
    assert_non_null(strstr(warning->message, "options.layout[1] (uv) is UNORM8"));
    plinth_scene_free(scene);
}

static void a_position_must_fit_its_type(void **state) {
    (void)state;
    plinth_options options = {LAYOUT({PLINTH_POSITION, PLINTH_SNORM16, 4, 0, 0, 0})};
    plinth_error error = load_bad_text(triangle, &options);
    assert_int_equal(error.status, PLINTH_ERROR_LIMIT);
    assert_non_null(strstr(error.cause, "a coordinate is -2; use options.fit"));
    options.fit = true;
    options.scale = 2;
    const plinth_scene *scene = load_text(triangle, &options);
    assert_true(scene->bounds.min[0] == -1 && scene->bounds.max[0] == 1);
    plinth_scene_free(scene);
}

static void refuses_unsound_layouts_by_name(void **state) {
    (void)state;
    const struct {
        const char *cause;
        plinth_options options;
    } cases[] = {
        {"[1] (uv) overlaps options.layout[0] (position)",
         {LAYOUT(POSITION, {PLINTH_UV, 0, 2, 8, 0, 0})}},
        {"[1] (position) repeats", {LAYOUT(POSITION, {PLINTH_POSITION, 0, 3, 0, 1, 0})}},
        {"[0] (position) ends at byte 12, past", {LAYOUT(POSITION), .strides = {8}}},
        {"(uv 2) is misaligned: its offset", {LAYOUT(POSITION, {PLINTH_UV, 0, 2, 14, 0, 2})}},
        {"misaligned: its stream's stride", {LAYOUT(POSITION), .strides = {14}}},
        {"largest stride", {LAYOUT(POSITION), .strides = {2052}}},
        {"largest stride", {LAYOUT(POSITION, {PLINTH_UV, 0, 2, UINT32_MAX - 3, 0, 0})}},
        {"no position", {LAYOUT({PLINTH_UV, 0, 2, 0, 0, 0})}},
        {"stream 1 is empty", {LAYOUT(POSITION, {PLINTH_UV, 0, 2, 0, 2, 0})}},
        {"stream 0 is empty", {.strides = {32}}},
        {"in stream 8", {LAYOUT(POSITION, {PLINTH_UV, 0, 2, 0, 8, 0})}},
        {"component_count of 0", {LAYOUT({PLINTH_POSITION, 0, 0, 0, 0, 0})}},
        {"component_count of 5", {LAYOUT({PLINTH_POSITION, 0, 5, 0, 0, 0})}},
        {"takes 4", {LAYOUT({PLINTH_POSITION, PLINTH_SNORM_10_10_10_2, 3, 0, 0, 0})}},
        {"plinth_component_type", {LAYOUT({PLINTH_POSITION, 99, 3, 0, 0, 0})}},
        {"[1] has a semantic", {LAYOUT(POSITION, {99, 0, 2, 12, 0, 0})}},
        {"given together", {.layout_count = 1}},
        {"at most 64", {.layout = (plinth_attribute[65]){POSITION}, .layout_count = 65}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        plinth_error error = load_bad_text(triangle, &cases[i].options);
        assert_int_equal(error.status, PLINTH_ERROR_ARGUMENT);
        if (!strstr(error.cause, cases[i].cause)) {
            fail_msg("\"%s\" lacks \"%s\"", error.cause, cases[i].cause);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_layout_holds_the_values_to_its_precision),
        cmocka_unit_test(a_large_part_is_written_by_several_threads),
        cmocka_unit_test(the_default_layout_can_go_without_indices),
        cmocka_unit_test(halves_round_to_nearest_even_and_saturate),
        cmocka_unit_test(integers_are_rounded_only_once),
        cmocka_unit_test(stores_these_bytes_and_counts_what_it_clamps),
        cmocka_unit_test(a_position_must_fit_its_type),
        cmocka_unit_test(refuses_unsound_layouts_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
