#include "base/math/vector.h"
#include "mesh/join.h"
#include "support/scenes.h"
#include "support/text.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

/* ---- Joining a source's positions ---------------------------------------------------------- */

/* Points, one for each corner and without indices, whose colours are their own numbers. */
typedef struct cloud {
    pl_load load;
    pl_source source;
    float *original;
} cloud;

static void make_cloud(cloud *points, uint64_t seed, uint32_t count, uint32_t steps, float step,
                       uint32_t threads) {
    *points = (cloud){0};
    pl_load *load = &points->load;
    pl_load_begin(load, &(plinth_options){.threads = threads}, "test");
    assert_true(PL_APPEND(load, &points->source.parts, (pl_source_part){0}));
    assert_true(pl_add_run(load, &points->source, (pl_run){.face_count = count, .face_size = 1}));
    float *positions = pl_allocate(load, count, 3 * sizeof(float));
    float *colors = pl_allocate_zeroed(load, count, 4 * sizeof(float));
    points->original = pl_allocate(load, count, 3 * sizeof(float));
    for (size_t i = 0; i < (size_t)count * 3; i++) {
        float size = (float)random_below(&seed, steps) * step;
        points->original[i] = positions[i] = random_below(&seed, 2) ? size : -size;
    }
    for (size_t i = 0; i < count; i++) {
        colors[i * 4] = (float)i;
    }
    points->source.channels[PL_POSITIONS] = (pl_channel){.values = positions, .count = count};
    points->source.channels[PL_COLORS] = (pl_channel){.values = colors, .count = count};
}

static pl_vector joined(const cloud *points, uint32_t corner) {
    const pl_channel *positions = &points->source.channels[PL_POSITIONS];
    assert_true(positions->indices[corner] < positions->count);
    return pl_vector_at(positions->values, positions->indices[corner]);
}

static bool are_within(pl_vector a, pl_vector b, double distance) {
    return pl_dot(pl_minus(a, b), pl_minus(a, b)) <= distance * distance;
}

static void assert_corners_kept(const cloud *points, float distance) {
    const pl_channel *colors = &points->source.channels[PL_COLORS];
    const uint32_t *indices =
        colors->indices ? colors->indices : points->source.channels[PL_POSITIONS].indices;
    for (uint32_t i = 0; i < points->source.corner_count; i++) {
        assert_true(are_within(joined(points, i), pl_vector_at(points->original, i), distance));
        assert_true(colors->values[(size_t)indices[i] * 4] == (float)i);
    }
}

static void no_point_moves_too_far_and_none_stay_too_close(void **state) {
    (void)state;
    const float steps[] = {1e-44F, 1e-20F, 0.1F, 1, 1e37F};
    for (uint64_t seed = 0; seed < 20; seed++) {
        float step = steps[seed % COUNT_OF(steps)];
        const float distances[] = {0, 1e-45F, step, 2.5F * step, 9 * step, FLT_MAX};
        for (size_t i = 0; i < COUNT_OF(distances); i++) {
            cloud points;
            make_cloud(&points, seed, 300, 2 + (uint32_t)seed, step, 1);
            assert_true(pl_join_positions(&points.load, &points.source, distances[i]));
            assert_corners_kept(&points, distances[i]);
            const uint32_t *indices = points.source.channels[PL_POSITIONS].indices;
            for (uint32_t a = 0; a < 300; a++) {
                for (uint32_t b = 0; b < a; b++) {
                    assert_true(indices[a] == indices[b] ||
                                !are_within(joined(&points, a), joined(&points, b), distances[i]));
                }
            }
            pl_load_end(&points.load);
        }
    }
}

static void any_thread_count_numbers_positions_by_first_use(void **state) {
    (void)state;
    const uint32_t threads[] = {1, 2, 7};
    const uint32_t count = 470000;
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        cloud points;
        make_cloud(&points, 5, count, 16, 1, threads[i]);
        assert_true(pl_join_positions(&points.load, &points.source, 0));
        assert_corners_kept(&points, 0);
        const pl_channel *positions = &points.source.channels[PL_POSITIONS];
        assert_int_equal(positions->count, 31 * 31 * 31);
        for (uint32_t corner = 0, next = 0; corner < count; corner++) {
            assert_true(positions->indices[corner] <= next);
            next += positions->indices[corner] == next;
        }
        pl_load_end(&points.load);
    }
}

/* ---- Through the options ------------------------------------------------------------------- */

/* A roof whose two halves each list the ridge, with wrong normals and a uv seam. */
static const char roof[] =
    "v 0 0 0\nv 4 0 1\nv 4 1 1\nv 0 1 0\nv 4 0 1\nv 8 0 0\nv 8 1 0\nv 4 1 1\n"
    "vt 0 0\nvt 1 1\nvn 1 0 0\ns off\n"
    "f 1/1/1 2/1/1 3/1/1 4/1/1\nf 5/2/1 6/2/1 7/2/1 8/2/1\n";

static void smooth_normals_cross_repeated_positions(void **state) {
    (void)state;
    const plinth_scene *scene =
        load_text(roof, &(plinth_options){.normals = PLINTH_NORMALS_SMOOTH});
    const plinth_draw *draw = scene->draws[0];
    for (size_t i = 0; i < draw->index_count; i++) {
        float lean = (corner_value(draw, i, PLINTH_POSITION)[0] - 4) / 4 / sqrtf(17);
        assert_vector(corner_value(draw, i, PLINTH_NORMAL), 1e-5, lean, 0, sqrtf(1 - lean * lean));
        assert_vector(corner_value(draw, i, PLINTH_UV), 0, i < 6 ? 0 : 1);
    }
    plinth_scene_free(scene);
}

static void flat_normals_follow_faces_and_lines_keep_theirs(void **state) {
    (void)state;
    const plinth_scene *scene = load_text("v 0 0 0\nv 4 0 1\nv 4 1 1\nv 8 0 0\nvn 1 0 0\ns 1\n"
                                          "f 1//1 2//1 3//1\nf 2//1 4//1 3//1\nl 1//1 4//1\n",
                                          &(plinth_options){.normals = PLINTH_NORMALS_FLAT});
    for (size_t i = 0; i < 6; i++) {
        assert_vector(corner_value(scene->draws[0], i, PLINTH_NORMAL), 1e-5,
                      (i < 3 ? -1 : 1) / sqrtf(17), 0, 4 / sqrtf(17));
    }
    assert_vector(corner_value(scene->draws[1], 0, PLINTH_NORMAL), 0, 1, 0, 0);
    plinth_scene_free(scene);
}

static void welding_drops_what_collapses_but_no_part(void **state) {
    (void)state;
    const char *text = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0.01 1 0\nf 1 2 3\nf 2 4 3\nl 1 3 4\n";
    const float distances[] = {0.1F, 100};
    for (size_t i = 0; i < COUNT_OF(distances); i++) {
        const plinth_scene *scene =
            load_text(text, &(plinth_options){.weld = true, .weld_distance = distances[i]});
        assert_int_equal(scene->draws[0]->index_count, 3);
        assert_int_equal(scene->draws[1]->index_count, 2);
        plinth_scene_free(scene);
    }
}

static void welding_bends_no_mesh_towards_another(void **state) {
    (void)state;
    const plinth_scene *scene =
        load_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 .5\nv 1 0 .5\nv 0 1 .5\n"
                  "o a\nf 1 2 3\no b\nf 4 5 6\n",
                  &(plinth_options){.weld = true, .weld_distance = 0.6F});
    assert_vector(corner_value(scene->draws[1], 0, PLINTH_POSITION), 0, 0, 0, 0.5F);
    plinth_scene_free(scene);
}

static void a_layout_welds_what_only_dropped_attributes_parted(void **state) {
    (void)state;
    const plinth_attribute layout[] = {{PLINTH_POSITION, PLINTH_FLOAT32, 3, 0, 0, 0},
                                       {PLINTH_TANGENT, PLINTH_FLOAT32, 4, 12, 0, 0},
                                       {PLINTH_UV, PLINTH_FLOAT32, 2, 28, 0, 0}};
    const char *flat =
        "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\n"
        "vt 5 0\nvt 6 1\nvt 5 1\nf 1/1 2/2 3/3\nf 4/4 5/5 6/6\n";
    for (uint32_t count = 1; count <= COUNT_OF(layout); count++) {
        plinth_options options = {.layout = layout, .layout_count = count};
        plinth_error error;
        const plinth_scene *scene = plinth_load_memory(flat, strlen(flat), &options, &error);
        assert_non_null(scene);
        assert_int_equal(scene->draws[0]->vertex_count, count < 3 ? 4 : 6);
        plinth_scene_free(scene);
    }
}

static void a_welded_soup_is_the_same_for_any_thread_count(void **state) {
    (void)state;
    enum {
        SIDE = 190
    };
    test_text text = {0};
    uint64_t seed = 3;
    for (int cell = 0; cell < SIDE * SIDE; cell++) {
        for (int corner = 0; corner < 4; corner++) {
            int x = cell % SIDE + (corner == 1 || corner == 2);
            int y = cell / SIDE + corner / 2;
            text_add(&text, "v %d %d %.3f\n", x, y,
                     x * y % 3 * 0.1 + random_between(&seed, 0, 0.01));
        }
        text_add(&text, "f -4 -3 -2 -1\n");
    }
    plinth_options options = {.weld = true, .weld_distance = 0.02F, .threads = 1};
    const plinth_scene *alone = load_text(text.bytes, &options);
    assert_int_equal(alone->draws[0]->vertex_count, (SIDE + 1) * (SIDE + 1));
    for (options.threads = 2; options.threads <= 7; options.threads += 5) {
        const plinth_scene *scene = load_text(text.bytes, &options);
        assert_same_scene(alone, scene);
        plinth_scene_free(scene);
    }
    plinth_scene_free(alone);
    free(text.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_point_moves_too_far_and_none_stay_too_close),
        cmocka_unit_test(any_thread_count_numbers_positions_by_first_use),
        cmocka_unit_test(smooth_normals_cross_repeated_positions),
        cmocka_unit_test(flat_normals_follow_faces_and_lines_keep_theirs),
        cmocka_unit_test(welding_drops_what_collapses_but_no_part),
        cmocka_unit_test(welding_bends_no_mesh_towards_another),
        cmocka_unit_test(a_layout_welds_what_only_dropped_attributes_parted),
        cmocka_unit_test(a_welded_soup_is_the_same_for_any_thread_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
