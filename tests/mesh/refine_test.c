#include "mesh/refine/adjacency.h"
#include "mesh/refine/lods.h"
#include "mesh/refine/split.h"
#include "support/pictures.h"
#include "support/scenes.h"
#include "support/text.h"

#include <math.h>
#include <stdlib.h>

#define FULL_TURN 6.283185307179586

/* ---- Through the loader: a torus, whose radii are 2 and 1 ---------------------------------- */

typedef struct torus {
    uint32_t side;  /* in quads */
    uint32_t chart; /* the side of each uv chart, in quads */
    uint32_t bands; /* of different materials */
} torus;

static void add_quad(test_text *text, torus shape, uint32_t x, uint32_t y) {
    static const uint32_t steps[4][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    for (size_t i = 0; i < 4; i++) {
        uint32_t u = x + steps[i][0] + x / shape.chart;
        uint32_t v = y + steps[i][1] + y / shape.chart;
        text_add(text, "vt %u %u\n", u, v);
    }
    text_add(text, "usemtl m%u\nf", x * shape.bands / shape.side);
    for (int i = 0; i < 4; i++) {
        uint32_t row = (y + steps[i][1]) % shape.side;
        text_add(text, " %u/%d", row * shape.side + (x + steps[i][0]) % shape.side + 1, i - 4);
    }
    text_add(text, "\n");
}

/* Its quads come in a random order. */
static const plinth_scene *load_torus(torus shape, plinth_options options) {
    test_text text = {0};
    uint32_t count = shape.side * shape.side;
    uint32_t *order = calloc(count, sizeof *order);
    uint64_t seed = count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = i / shape.side;
        double around = FULL_TURN * (i % shape.side) / shape.side;
        double tube = FULL_TURN * row / shape.side;
        text_add(&text, "v %f %f %f\n", (2 + cos(tube)) * cos(around),
                 (2 + cos(tube)) * sin(around), sin(tube));
        uint32_t other = random_below(&seed, i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    for (uint32_t i = 0; i < count; i++) {
        add_quad(&text, shape, order[i] % shape.side, order[i] / shape.side);
    }
    const plinth_scene *scene = load_text(text.bytes, &options);
    free(text.bytes);
    free(order);
    return scene;
}

static uint64_t hash_floats(const float *values, size_t count) {
    uint64_t hash = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t seed = hash + (uint64_t)(int64_t)(values[i] * 1e6);
        hash = random_bits(&seed);
    }
    return hash;
}

typedef struct survey {
    size_t triangles, misses;
    uint64_t surface;    /* the same for the same triangles in any order */
    uint64_t open_edges; /* zero if each edge has its opposite */
    double volume, area;
    double facing_area; /* the area, as seen along the normals */
} survey;

static void survey_triangle(const plinth_draw *draw, size_t first, survey *found) {
    const float *p[3];
    for (size_t i = 0; i < 3; i++) {
        p[i] = corner_value(draw, first + i, PLINTH_POSITION);
    }
    double facing = 0;
    double area = 0;
    for (size_t i = 0; i < 3; i++) {
        size_t j = (i + 1) % 3;
        size_t k = (i + 2) % 3;
        uint64_t from = hash_floats(p[i], 3);
        uint64_t to = hash_floats(p[j], 3);
        found->open_edges += from * (to >> 7) - to * (from >> 7);
        found->surface += hash_floats(p[i], 8) * (hash_floats(p[j], 8) >> 7);
        double cross =
            (p[1][j] - p[0][j]) * (p[2][k] - p[0][k]) - (p[1][k] - p[0][k]) * (p[2][j] - p[0][j]);
        found->volume += p[0][i] * cross / 6;
        facing += cross * corner_value(draw, first, PLINTH_NORMAL)[i];
        area += cross * cross;
    }
    found->area += sqrt(area) / 2;
    found->facing_area += facing / 2;
    found->triangles++;
}

static survey survey_torus(torus shape, plinth_options options) {
    const plinth_scene *scene = load_torus(shape, options);
    survey found = {0};
    for (size_t i = 0; i < scene->draw_count; i++) {
        const plinth_draw *draw = scene->draws[i];
        size_t *loaded_at = calloc(draw->vertex_count, sizeof *loaded_at);
        for (size_t corner = 0; corner < draw->index_count; corner++) {
            size_t *at = &loaded_at[index_at(draw, corner)];
            *at = *at == 0 || found.misses - *at >= 16 ? ++found.misses : *at;
            if (corner % 3 == 0) {
                survey_triangle(draw, corner, &found);
            }
        }
        free(loaded_at);
    }
    assert_null(find_warning(scene, "simplify-short"));
    plinth_scene_free(scene);
    return found;
}

static void optimizing_keeps_the_surface_and_saves_misses(void **state) {
    (void)state;
    need_feature("meshoptimizer");
    torus shape = {48, 48, 2};
    survey plain = survey_torus(shape, (plinth_options){0});
    survey optimized = survey_torus(shape, (plinth_options){.optimize = true});
    assert_int_equal(optimized.surface, plain.surface);
    assert_true(plain.misses > plain.triangles * 3 / 2);
    assert_true(optimized.misses < plain.triangles * 3 / 4);
}

static void simplifying_nears_the_ratio_without_cracks(void **state) {
    (void)state;
    need_feature("meshoptimizer");
    static const torus shapes[] = {{48, 48, 1}, {48, 6, 1}, {48, 1, 1}, {48, 48, 4}};
    uint64_t seed = 1;
    for (size_t i = 0; i < 2 * COUNT_OF(shapes); i++) {
        plinth_options options = {.simplify = (float)random_between(&seed, 0.1, 0.6),
                                  .crease_angle = i % 2 ? -1 : 0};
        survey found = survey_torus(shapes[i / 2], options);
        double share = (double)found.triangles / (2 * 48 * 48);
        assert_true(fabs(share / options.simplify - 1) < 0.1);
        assert_int_equal(found.open_edges, 0);
        assert_true(fabs(found.volume / (FULL_TURN * FULL_TURN) - 1) < 0.1);
        assert_true(found.facing_area > 0.97 * found.area);
    }
}

static void simplifying_leaves_something_and_warns(void **state) {
    (void)state;
    need_feature("meshoptimizer");
    const plinth_scene *scene =
        load_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n"
                  "l 1 2 3 4\no flat\nf 1 2 3\n",
                  &(plinth_options){.simplify = 0.001F, .optimize = true, .lod_count = 3});
    assert_int_equal(scene->draw_count, 3);
    for (size_t i = 0; i < scene->draw_count; i++) {
        const plinth_draw *draw = scene->draws[i];
        assert_true(draw->topology == PLINTH_LINES ? draw->index_count == 6
                                                   : draw->index_count > 0);
    }
    assert_non_null(find_warning(scene, "simplify-short"));
    plinth_scene_free(scene);
}

static void a_build_without_meshoptimizer_names_it(void **state) {
    (void)state;
    const char text[] = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
    plinth_error error;
    plinth_scene_free(
        plinth_load_memory(text, strlen(text), &(plinth_options){.optimize = true}, &error));
    assert_int_equal(!strstr(error.message, "meshoptimizer"),
                     !!strstr(plinth_features(), "meshoptimizer"));
}

/* ---- Single steps, on a bumpy square of positions ------------------------------------------ */

static pl_geometry make_square(pl_load *load, uint32_t side, plinth_topology topology) {
    pl_geometry square = {.topology = topology,
                          .channels = PL_CHANNEL_BIT(PL_POSITIONS),
                          .width = 3,
                          .vertex_count = side * side};
    square.vertices = pl_allocate(load, square.vertex_count, 3 * sizeof(float));
    square.indices = pl_allocate(load, square.vertex_count, 6 * sizeof(uint32_t));
    uint64_t seed = side;
    for (uint32_t i = 0; i < square.vertex_count; i++) {
        uint32_t row = i / side;
        float position[] = {(float)(i % side), (float)row, (float)random_between(&seed, 0, 0.1)};
        memcpy(square.vertices + (size_t)3 * i, position, sizeof position);
        if (i % side + 1 < side && row + 1 < side) {
            uint32_t quad[] = {i, i + 1, i + side, i + side, i + 1, i + side + 1};
            uint32_t *other =
                square.indices + (size_t)6 * random_below(&seed, square.index_count / 6 + 1);
            memmove(square.indices + square.index_count, other, sizeof quad);
            memcpy(other, quad, sizeof quad);
            square.index_count += 6;
        }
    }
    return square;
}

static uint64_t hash_primitives(const pl_geometry *geometry) {
    uint32_t corners = 3 - geometry->topology;
    uint64_t sum = 0;
    uint64_t hash = 0;
    for (uint32_t i = 0; i < geometry->index_count; i++) {
        assert_true(geometry->indices[i] < geometry->vertex_count);
        hash = (i % corners ? hash : 0) ^
               hash_floats(geometry->vertices + (size_t)3 * geometry->indices[i], 3) >> i % corners;
        sum += hash;
    }
    return sum;
}

static void splitting_keeps_each_primitive_and_repeats_few_vertices(void **state) {
    (void)state;
    for (int topology = PLINTH_TRIANGLES; topology <= PLINTH_POINTS; topology++) {
        pl_load load;
        pl_load_begin(&load, &(plinth_options){.threads = 1}, "test");
        pl_geometry square = make_square(&load, 370, (plinth_topology)topology);
        uint64_t hash = hash_primitives(&square);
        assert_true(pl_split_geometry(&load, &square));
        size_t vertices = 0;
        for (const pl_geometry *submesh = &square; submesh; submesh = submesh->next_submesh) {
            assert_in_range(submesh->vertex_count, 1, 65535);
            vertices += submesh->vertex_count;
            hash -= hash_primitives(submesh);
        }
        assert_int_equal(hash, 0);
        assert_in_range(vertices, 370 * 370, 370 * 370 * 102 / 100);
        pl_load_end(&load);
    }
}

static uint64_t hash_border(const uint32_t *indices, uint32_t count) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t from = indices[i];
        uint64_t to = indices[i - i % 3 + (i + 1) % 3];
        uint64_t forward = from << 32 | to;
        uint64_t backward = to << 32 | from;
        sum += random_bits(&forward) - random_bits(&backward);
    }
    return sum;
}

static void levels_halve_and_keep_a_fixed_border(void **state) {
    (void)state;
    need_feature("meshoptimizer");
    pl_load load;
    pl_load_begin(&load, &(plinth_options){.threads = 1, .lod_count = UINT32_MAX}, "test");
    pl_geometry square = make_square(&load, 60, PLINTH_TRIANGLES);
    assert_true(pl_make_lods(&load, &square, PL_BORDERS_FIXED));
    assert_in_range(square.lod_count, 4, 6);
    pl_lod last = {square.indices, square.index_count, 0};
    assert_true(square.lods[0].error < 0.1);
    for (uint32_t i = 0; i < square.lod_count; last = square.lods[i++]) {
        pl_lod lod = square.lods[i];
        assert_in_range(lod.index_count, last.index_count * 4 / 10,
                        last.index_count * (i < 4 ? 55 : 80) / 100);
        assert_true(lod.error > last.error);
        assert_int_equal(hash_border(lod.indices, lod.index_count),
                         hash_border(last.indices, last.index_count));
    }
    load.options.memory_limit = load.memory_used + 300000;
    square.lod_count = 0;
    assert_false(pl_make_lods(&load, &square, PL_BORDERS_FIXED));
    assert_int_equal(load.error.status, PLINTH_ERROR_LIMIT);
    pl_load_end(&load);
}

/* Of vertices 0 to 17, those that are equal modulo 6 have the same position. */
static uint32_t search_neighbour(const uint32_t *indices, uint32_t count, uint32_t corner) {
    uint32_t base = corner - corner % 3;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t from = indices[i] % 6;
        uint32_t to = indices[i - i % 3 + (i + 1) % 3] % 6;
        uint32_t far = indices[i - i % 3 + (i + 2) % 3];
        if (to == indices[corner] % 6 && from == indices[base + (corner + 1) % 3] % 6 &&
            from != to && far % 6 != from && far % 6 != to) {
            return far;
        }
    }
    return indices[base + (corner + 2) % 3];
}

static void adjacency_agrees_with_a_search(void **state) {
    (void)state;
    float vertices[18][3] = {0};
    for (size_t i = 0; i < 18; i++) {
        vertices[i][0] = (float)(i % 6);
        vertices[i][1] = i < 6 ? 0.0F : -0.0F;
    }
    for (uint64_t round = 0; round < 200; round++) {
        uint64_t seed = round;
        uint32_t indices[60];
        uint32_t count = 3 + 3 * random_below(&seed, 20);
        for (uint32_t i = 0; i < count; i++) {
            indices[i] = random_below(&seed, 18);
        }
        pl_load load;
        pl_load_begin(&load, &(plinth_options){.threads = 1}, "test");
        pl_geometry soup = {.channels = PL_CHANNEL_BIT(PL_POSITIONS),
                            .width = 3,
                            .vertices = (float *)vertices,
                            .indices = indices,
                            .vertex_count = 18,
                            .index_count = count};
        assert_true(pl_find_adjacency(&load, &soup));
        for (size_t i = 0; i < count; i++) {
            assert_int_equal(soup.adjacency[2 * i], indices[i]);
            assert_int_equal(soup.adjacency[2 * i + 1],
                             search_neighbour(indices, count, (uint32_t)i));
        }
        pl_load_end(&load);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(optimizing_keeps_the_surface_and_saves_misses),
        cmocka_unit_test(simplifying_nears_the_ratio_without_cracks),
        cmocka_unit_test(simplifying_leaves_something_and_warns),
        cmocka_unit_test(a_build_without_meshoptimizer_names_it),
        cmocka_unit_test(splitting_keeps_each_primitive_and_repeats_few_vertices),
        cmocka_unit_test(levels_halve_and_keep_a_fixed_border),
        cmocka_unit_test(adjacency_agrees_with_a_search),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
