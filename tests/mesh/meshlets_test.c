/* Meshlets, through the loader. Loading a scene here checks them: see support/meshlets.h. */
#include "support/meshlets.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>

/* A bumpy ball of about unit radius, in bands of different materials, with a line. */
static char *ball_text(uint32_t side, uint32_t bands, double scale, double offset) {
    test_text text = {0};
    for (uint32_t row = 0; row <= side; row++) {
        for (uint32_t column = 0; column < side; column++) {
            double down = PL_PI * row / side, round = 2 * PL_PI * column / side;
            double radius = scale * (1 + 0.02 * sin(6 * down) * sin(5 * round));
            text_add(&text, "v %.9g %.9g %.9g\n", offset + radius * sin(down) * cos(round),
                     radius * sin(down) * sin(round), radius * cos(down));
        }
    }
    for (uint32_t i = 0; i < side * side; i++) {
        uint32_t next = i - i % side + (i + 1) % side;
        if (i % side == 0) {
            text_add(&text, "usemtl m%u\n", i / side * bands / side);
        }
        text_add(&text, "f %u %u %u %u\n", i + 1, i + side + 1, next + side + 1, next + 1);
    }
    text_add(&text, "l 1 %u\n", side * side);
    return text.bytes;
}

#ifdef PL_HAS_MESHOPTIMIZER

static const plinth_scene *load_meshlets(const char *text, plinth_options options) {
    options.meshlets = true;
    const plinth_scene *scene = load_text(text, &options);
    uint32_t vertices = options.max_meshlet_vertices, triangles = options.max_meshlet_triangles;
    for (size_t i = 0; i < scene->draw_count; i++) {
        const plinth_part *part = scene->draws[i]->part;
        assert_int_equal(part->meshlets != NULL, part->topology == PLINTH_TRIANGLES);
        for (size_t k = 0; part->meshlets && k < part->meshlet_count; k++) {
            assert_in_range(part->meshlets[k].vertex_count, 1, vertices ? vertices : 64);
            assert_in_range(part->meshlets[k].triangle_count, 1, triangles ? triangles : 124);
        }
    }
    return scene;
}

static bool is_culled(const plinth_meshlet *meshlet, pl_vector eye) {
    pl_vector view = pl_minus(pl_vector_at(meshlet->cone_apex, 0), eye);
    return pl_dot(view, pl_vector_at(meshlet->cone_axis, 0)) / pl_length(view) >
           meshlet->cone_cutoff;
}

/* From random eyes round the ball. Returns the share of the meshlets that are culled. */
static double cull_ball(const plinth_scene *scene, uint64_t *seed) {
    double culled = 0, tried = 0;
    for (size_t i = 0; i < 20 * scene->draw_count; i++) {
        const plinth_draw *draw = scene->draws[i % scene->draw_count];
        pl_vector eye = {random_between(seed, -1, 1), random_between(seed, -1, 1),
                         random_between(seed, -1, 1)};
        eye = pl_scaled(eye, 10 / pl_length(eye));
        tried += (double)draw->part->meshlet_count;
        for (size_t k = 0; k < draw->part->meshlet_count; k++) {
            const plinth_meshlet *meshlet = &draw->part->meshlets[k];
            if (!is_culled(meshlet, eye)) {
                continue;
            }
            culled++;
            /* The ball's outside is its front, whatever the winding. */
            pl_vector center = pl_vector_at(meshlet->center, 0);
            assert_true(pl_dot(center, pl_vector_at(meshlet->cone_axis, 0)) > 0);
            for (size_t triangle = 0; triangle < meshlet->triangle_count; triangle++) {
                uint32_t vertices[3];
                get_meshlet_triangle(draw->part, meshlet, triangle, vertices);
                pl_vector corner = vector_at_vertex(draw, vertices[0], PLINTH_POSITION);
                assert_true(pl_dot(pl_minus(eye, corner), facing_of(scene, draw, vertices)) <= 0);
            }
        }
    }
    return culled / tried;
}

static void cones_cull_back_faces_in_every_convention(void **state) {
    (void)state;
    char *text = ball_text(64, 1, 1, 0);
    uint64_t seed = 1;
    for (int i = 0; i < 4; i++) {
        const plinth_scene *scene =
            load_meshlets(text, (plinth_options){.left_handed = i & 1, .clockwise = i & 2});
        assert_true(cull_ball(scene, &seed) > 0.25);
        const plinth_part *part = scene->draws[0]->part;
        assert_true(part->meshlet_triangle_count > 75 * part->meshlet_count);
        plinth_scene_free(scene);
    }
    free(text);
}

static void meshlets_hold_under_any_options(void **state) {
    (void)state;
    static const plinth_component_type types[] = {PLINTH_FLOAT16, PLINTH_SNORM8, PLINTH_SNORM16,
                                                  PLINTH_SNORM_10_10_10_2};
    char *text = ball_text(24, 3, 0.9, 0);
    for (uint64_t round = 0, seed = 2; round < 200; round++) {
        uint64_t bits = random_bits(&seed);
        const plinth_attribute layout = {PLINTH_POSITION, types[bits >> 20 & 3], 4, 0, 0, 0};
        plinth_options options = {
            .indices = (plinth_indices)random_below(&seed, 3),
            .normals = (plinth_normals)random_below(&seed, 4),
            .up = (plinth_axis)random_below(&seed, 4),
            .max_meshlet_vertices = (uint16_t)(3 + random_below(&seed, bits & 1 ? 253 : 4)),
            .max_meshlet_triangles = (uint16_t)(1 + random_below(&seed, bits & 2 ? 512 : 9)),
            .left_handed = bits >> 2 & 1,
            .clockwise = bits >> 3 & 1,
            .merge = bits >> 4 & 1,
            .optimize = bits >> 5 & 1,
            .weld = bits >> 6 & 1,
            .fit = bits >> 7 & 1,
            .source_indices = bits >> 8 & 1,
            .simplify = bits >> 9 & 1 ? 0.5F : 0,
            .layout = bits >> 10 & 1 ? &layout : NULL,
            .layout_count = bits >> 10 & 1};
        options.absolute_indices = bits >> 11 & 1 && options.indices != PLINTH_INDICES_NONE;
        options.lod_count = bits >> 12 & 1 && options.indices != PLINTH_INDICES_NONE;
        plinth_scene_free(load_meshlets(text, options));
    }
    free(text);
}

static void large_parts_are_split_first_and_alike_on_any_threads(void **state) {
    (void)state;
    char *text = ball_text(380, 2, 1, 0);
    plinth_options options = {.indices = PLINTH_INDICES_16, .absolute_indices = true, .threads = 1};
    const plinth_scene *alone = load_meshlets(text, options);
    options.threads = 4;
    const plinth_scene *together = load_meshlets(text, options);
    assert_int_equal(alone->draw_count, 5);
    assert_same_scene(alone, together);
    const plinth_part *part = alone->draws[0]->part;
    assert_true(part->meshlet_triangle_count > 75 * part->meshlet_count);
    plinth_scene_free(alone);
    plinth_scene_free(together);
    free(text);
}

static void bounds_are_tight_at_any_size_and_place(void **state) {
    (void)state;
    static const double cases[][2] = {{1e-30, 0}, {1e30, 0}, {1, 5000}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *text = ball_text(64, 1, cases[i][0], cases[i][1]);
        const plinth_scene *scene = load_meshlets(text, (plinth_options){0});
        const plinth_part *part = scene->draws[0]->part;
        double radii = 0, cones = 0;
        for (size_t k = 0; k < part->meshlet_count; k++) {
            radii += part->meshlets[k].radius / cases[i][0];
            cones += part->meshlets[k].cone_cutoff < 1;
        }
        assert_true(radii < 0.5 * (double)part->meshlet_count);
        assert_true(cones > 0.8 * (double)part->meshlet_count);
        plinth_scene_free(scene);
        free(text);
    }
}

static void random_faces_are_all_kept(void **state) {
    (void)state;
    static const char *const values[] = {"0", "0", "1", "-1", "0.5", "1e-40", "3e38", "-3e38"};
    for (uint64_t round = 0, seed = 3; round < 200; round++) {
        test_text text = {0};
        uint32_t count = 1 + random_below(&seed, 40), kinds = 1 + random_below(&seed, 8);
        for (uint32_t i = 0; i < 3 * count; i++) {
            text_add(&text, i % 3 ? " %s" : "\nv %s", values[random_below(&seed, kinds)]);
        }
        for (uint32_t i = 0, corners = 3 + 3 * random_below(&seed, 300); i < corners; i++) {
            text_add(&text, i % 3 ? " %u" : "\nf %u", 1 + random_below(&seed, count));
        }
        text_add(&text, "\n");
        plinth_options options = {.normals = PLINTH_NORMALS_KEEP,
                                  .max_meshlet_triangles = (uint16_t)random_below(&seed, 6)};
        plinth_scene_free(load_meshlets(text.bytes, options));
        free(text.bytes);
    }
}

static void a_large_fan_still_fills_its_meshlets(void **state) {
    (void)state;
    enum {
        COUNT = 20001
    };
    test_text text = {0};
    text_add(&text, "v 0 0 0\nv 1 0 0\n");
    for (int i = 1; i <= COUNT; i++) {
        text_add(&text, "v %f %f 0\nf 1 -2 -1\n", cos(6.0 * i / COUNT), sin(6.0 * i / COUNT));
    }
    const plinth_scene *scene = load_meshlets(text.bytes, (plinth_options){0});
    assert_true(scene->draws[0]->part->meshlet_count < COUNT / 50);
    plinth_scene_free(scene);
    free(text.bytes);
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    char *text = ball_text(16, 2, 1, 0);
    assert_any_allocation_may_fail(text, (plinth_options){.meshlets = true});
    assert_any_allocation_may_fail(
        text, (plinth_options){.meshlets = true, .indices = PLINTH_INDICES_NONE});
    free(text);
}

#else

static void a_build_without_meshoptimizer_says_so(void **state) {
    (void)state;
    char *text = ball_text(4, 1, 1, 0);
    plinth_error error = load_bad_text(text, &(plinth_options){.meshlets = true});
    assert_non_null(strstr(error.cause, "making meshlets needs meshoptimizer"));
    free(text);
}

#endif

static void there_are_none_unless_asked_for(void **state) {
    (void)state;
    char *text = ball_text(4, 1, 1, 0);
    const plinth_scene *scene = load_text(text, &(plinth_options){.clockwise = true});
    const plinth_part *part = scene->draws[0]->part;
    assert_true(!part->meshlets && !part->meshlet_vertices && !part->meshlet_triangles);
    plinth_scene_free(scene);
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
#ifdef PL_HAS_MESHOPTIMIZER
        cmocka_unit_test(cones_cull_back_faces_in_every_convention),
        cmocka_unit_test(meshlets_hold_under_any_options),
        cmocka_unit_test(large_parts_are_split_first_and_alike_on_any_threads),
        cmocka_unit_test(bounds_are_tight_at_any_size_and_place),
        cmocka_unit_test(random_faces_are_all_kept),
        cmocka_unit_test(a_large_fan_still_fills_its_meshlets),
        cmocka_unit_test(any_allocation_may_fail),
#else
        cmocka_unit_test(a_build_without_meshoptimizer_says_so),
#endif
        cmocka_unit_test(there_are_none_unless_asked_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
