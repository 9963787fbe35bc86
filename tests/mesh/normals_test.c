#include "base/math/vector.h"
#include "mesh/normals/normals.h"
#include "support/testing.h"

#include <math.h>
#include <stdlib.h>

#define FULL_TURN 6.283185307179586

enum {
    LIT_PART,
    UNLIT_PART, /* triangles that don't ask for normals */
    LINE_PART,
    PART_COUNT
};

typedef struct test_mesh {
    pl_load load;
    pl_source source;
    plinth_part parts[PART_COUNT];
    PL_ARRAY(float) positions;
    PL_ARRAY(uint32_t) indices;
    uint32_t part, group; /* of the next face */
} test_mesh;

static const pl_vector up_z = {0, 0, 1};
static const pl_vector down_z = {0, 0, -1};

static void begin_with(test_mesh *mesh, plinth_options options) {
    *mesh = (test_mesh){.parts[LINE_PART].topology = PLINTH_LINES};
    pl_load_begin(&mesh->load, &options, "test");
    for (size_t i = 0; i < PART_COUNT; i++) {
        pl_source_part part = {.result = &mesh->parts[i],
                               .channels = i == LIT_PART ? 1U << PL_NORMALS : 0};
        assert_true(PL_APPEND(&mesh->load, &mesh->source.parts, part));
    }
}

static void begin(test_mesh *mesh, float crease_angle) {
    begin_with(mesh, (plinth_options){.crease_angle = crease_angle, .threads = 1});
}

static void add_position(test_mesh *mesh, double x, double y, double z) {
    const double position[3] = {x, y, z};
    for (size_t axis = 0; axis < 3; axis++) {
        assert_true(PL_APPEND(&mesh->load, &mesh->positions, (float)position[axis]));
    }
}

static void add_face(test_mesh *mesh, const uint32_t *indices, uint32_t size) {
    pl_run run = {
        .face_count = 1, .face_size = size, .part = mesh->part, .smoothing_group = mesh->group};
    assert_true(pl_add_run(&mesh->load, &mesh->source, run));
    for (uint32_t i = 0; i < size; i++) {
        assert_true(PL_APPEND(&mesh->load, &mesh->indices, indices[i]));
    }
}

#define FACE(mesh, ...)                                                                            \
    add_face(mesh, (const uint32_t[]){__VA_ARGS__},                                                \
             sizeof((const uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t))

static const pl_channel *normals_of(const test_mesh *mesh) {
    return &mesh->source.channels[PL_NORMALS];
}

static bool try_to_make_normals(test_mesh *mesh) {
    mesh->source.channels[PL_POSITIONS] =
        (pl_channel){.values = mesh->positions.items,
                     .indices = mesh->indices.items,
                     .count = (uint32_t)(mesh->positions.count / 3)};
    return pl_make_normals(&mesh->load, &mesh->source);
}

static void make_normals(test_mesh *mesh) {
    assert_true(try_to_make_normals(mesh));
    for (uint32_t i = 0; i < normals_of(mesh)->count; i++) {
        pl_vector normal = pl_vector_at(normals_of(mesh)->values, i);
        assert_true(fabs(pl_dot(normal, normal) - 1) < 1e-6);
        assert_false((normal.x == 0 && signbit(normal.x)) || (normal.y == 0 && signbit(normal.y)) ||
                     (normal.z == 0 && signbit(normal.z)));
    }
}

static const uint32_t *normal_indices_of(const test_mesh *mesh) {
    return normals_of(mesh)->indices ? normals_of(mesh)->indices : mesh->indices.items;
}

static pl_vector normal_at(const test_mesh *mesh, size_t corner) {
    const pl_channel *normals = normals_of(mesh);
    uint32_t index = normal_indices_of(mesh)[corner];
    assert_in_range(index, 0, normals->count - 1);
    return pl_vector_at(normals->values, index);
}

static pl_vector position_at(const test_mesh *mesh, size_t corner) {
    return pl_vector_at(mesh->source.channels[PL_POSITIONS].values, mesh->indices.items[corner]);
}

static pl_vector unit(pl_vector a) {
    return pl_scaled(a, 1 / sqrt(pl_dot(a, a)));
}

static void assert_normal_near(const test_mesh *mesh, size_t corner, pl_vector direction,
                               double tolerance) {
    pl_vector normal = normal_at(mesh, corner);
    pl_vector error = pl_minus(normal, unit(direction));
    if (!(sqrt(pl_dot(error, error)) <= tolerance)) {
        fail_msg("corner %zu has the normal (%g, %g, %g)", corner, normal.x, normal.y, normal.z);
    }
}

static void assert_normal(const test_mesh *mesh, size_t corner, pl_vector direction) {
    assert_normal_near(mesh, corner, direction, 1e-5);
}

static const pl_vector cube_normals[6] = {{-1, 0, 0}, {1, 0, 0},  {0, -1, 0},
                                          {0, 1, 0},  {0, 0, -1}, {0, 0, 1}};

/* Side i is in smoothing group groups[i], if there are any. */
static void add_cube(test_mesh *mesh, double size, bool as_triangles, const uint32_t *groups) {
    static const uint32_t sides[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                         {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    for (unsigned i = 0; i < 8; i++) {
        add_position(mesh, i & 1 ? size : -size, i & 2 ? size : -size, i & 4 ? size : -size);
    }
    mesh->source.has_smoothing_groups = groups != NULL;
    for (size_t i = 0; i < 6; i++) {
        mesh->group = groups ? groups[i] : 0;
        if (as_triangles) {
            FACE(mesh, sides[i][0], sides[i][1], sides[i][2]);
            FACE(mesh, sides[i][0], sides[i][2], sides[i][3]);
        } else {
            add_face(mesh, sides[i], 4);
        }
    }
}

static void a_cube_is_sharp_or_round_however_it_is_cut_or_scaled(void **state) {
    (void)state;
    static const float angles[] = {-1, 0, 89, 90, 180, 1000};
    static const double sizes[] = {1, 1e-30, 3e38};
    for (size_t variant = 0; variant < COUNT_OF(angles) * COUNT_OF(sizes) * 2; variant++) {
        float angle = angles[variant / 2 / COUNT_OF(sizes)];
        test_mesh mesh;
        begin(&mesh, angle);
        add_cube(&mesh, sizes[variant / 2 % COUNT_OF(sizes)], variant % 2, NULL);
        make_normals(&mesh);
        for (size_t corner = 0; corner < mesh.indices.count; corner++) {
            if (angle < 90) {
                assert_normal_near(&mesh, corner, cube_normals[corner * 6 / mesh.indices.count], 0);
            } else {
                assert_normal(&mesh, corner, position_at(&mesh, corner));
            }
        }
        assert_int_equal(normals_of(&mesh)->indices == NULL, angle >= 0);
        assert_int_equal(mesh.source.channels[PL_POSITIONS].count,
                         angle < 0 || angle >= 90 ? 8 : 24);
        pl_load_end(&mesh.load);
    }
}

static void smoothing_groups_override_the_angle(void **state) {
    (void)state;
    test_mesh mesh;
    begin(&mesh, -1);
    add_cube(&mesh, 1, false, (const uint32_t[]){5, 5, 5, 5, 0, 9});
    make_normals(&mesh);
    for (size_t corner = 0; corner < 24; corner++) {
        pl_vector outward = position_at(&mesh, corner);
        outward.z = 0;
        assert_normal(&mesh, corner, corner < 16 ? outward : cube_normals[corner / 4]);
    }
    pl_load_end(&mesh.load);
}

static void edges_at_just_the_crease_angle_are_all_smooth(void **state) {
    (void)state;
    for (uint32_t round = 0; round < 20; round++) {
        test_mesh mesh;
        begin(&mesh, round % 2 ? 60 : 59.5F);
        for (uint32_t i = 0; i < 12; i++) {
            double angle = round + FULL_TURN * (i % 6) / 6;
            add_position(&mesh, rint(cos(angle) * 1e4), rint(sin(angle) * 1e4), i < 6 ? 0 : 1e4);
        }
        for (uint32_t i = 0; i < 6; i++) {
            FACE(&mesh, i, (i + 1) % 6, (i + 1) % 6 + 6, i + 6);
        }
        FACE(&mesh, 6, 7, 8, 9, 10, 11);
        make_normals(&mesh);
        for (size_t corner = 0; corner < 24; corner++) {
            size_t first = corner - corner % 4;
            pl_vector middle = pl_plus(position_at(&mesh, first), position_at(&mesh, first + 1));
            pl_vector outward = round % 2 ? position_at(&mesh, corner) : middle;
            assert_normal_near(&mesh, corner, (pl_vector){outward.x, outward.y, 0}, 1e-3);
        }
        assert_normal_near(&mesh, 24, up_z, 0);
        pl_load_end(&mesh.load);
    }
}

static void a_reflex_corner_weighs_its_whole_angle(void **state) {
    (void)state;
    static const double floor_plan[6][2] = {{0, 0}, {0, 1}, {-1, 1}, {-1, -1}, {1, -1}, {1, 0}};
    for (int repeats = 0; repeats < 2; repeats++) {
        test_mesh mesh;
        begin(&mesh, 180);
        for (size_t i = 0; i < 6; i++) {
            add_position(&mesh, floor_plan[i][0], floor_plan[i][1], 0);
        }
        add_position(&mesh, 0, 0, -1);
        if (repeats) {
            FACE(&mesh, 0, 0, 1, 2, 3, 4, 5, 0);
        } else {
            FACE(&mesh, 0, 1, 2, 3, 4, 5);
        }
        FACE(&mesh, 0, 6, 1);
        make_normals(&mesh);
        assert_normal(&mesh, 0, (pl_vector){1, 0, 3});
        pl_load_end(&mesh.load);
    }
}

static void the_files_normals_are_kept_and_only_gaps_filled(void **state) {
    (void)state;
    test_mesh mesh;
    begin(&mesh, 0);
    add_cube(&mesh, 1, false, NULL);
    mesh.part = LINE_PART;
    FACE(&mesh, 0, 7);
    pl_channel *normals = &mesh.source.channels[PL_NORMALS];
    *normals = (pl_channel){.values = pl_allocate(&mesh.load, 3, sizeof(float)),
                            .indices = pl_allocate(&mesh.load, 26, sizeof(uint32_t)),
                            .count = 1,
                            .has_gaps = true};
    memcpy(normals->values, (const float[]){0.6F, 0.8F, 0}, 3 * sizeof(float));
    for (size_t corner = 0; corner < 26; corner++) {
        normals->indices[corner] = corner % 3 == 0 ? 0 : PL_NONE;
    }
    make_normals(&mesh);
    for (size_t corner = 0; corner < 24; corner++) {
        assert_normal(&mesh, corner,
                      corner % 3 == 0 ? (pl_vector){3, 4, 0} : cube_normals[corner / 4]);
    }
    assert_int_equal(normals->indices[24], 0);
    assert_int_equal(normals->indices[25], PL_NONE);
    assert_true(normals->has_gaps);
    pl_load_end(&mesh.load);
}

static void add_roof(test_mesh *mesh) {
    add_position(mesh, 0, 0, 1);
    add_position(mesh, 0, 1, 1);
    add_position(mesh, -4, 0, 0);
    add_position(mesh, 4, 0, 0);
    FACE(mesh, 0, 1, 2);
}

static void faces_smooth_into_other_parts_but_not_into_lines(void **state) {
    (void)state;
    test_mesh mesh;
    begin(&mesh, 180);
    add_roof(&mesh);
    mesh.part = UNLIT_PART;
    FACE(&mesh, 0, 3, 1);
    mesh.part = LINE_PART;
    FACE(&mesh, 0, 2, 3);
    make_normals(&mesh);
    assert_normal(&mesh, 0, up_z);
    assert_normal(&mesh, 2, (pl_vector){-1, 0, 4});
    pl_load_end(&mesh.load);
}

static void each_side_of_a_double_sided_sheet_is_smooth(void **state) {
    (void)state;
    for (int variant = 0; variant < 2; variant++) {
        test_mesh mesh;
        begin(&mesh, variant ? 180 : 60);
        add_roof(&mesh);
        FACE(&mesh, 0, 2, 1);
        FACE(&mesh, 0, 3, 1);
        FACE(&mesh, 0, 1, 3);
        make_normals(&mesh);
        for (size_t face = 0; face < 4; face++) {
            assert_normal(&mesh, face * 3, face % 2 ? down_z : up_z);
        }
        pl_load_end(&mesh.load);
    }
}

static void a_face_wound_the_other_way_keeps_its_own_normal(void **state) {
    (void)state;
    test_mesh mesh;
    begin(&mesh, 0);
    add_roof(&mesh);
    FACE(&mesh, 0, 1, 3);
    make_normals(&mesh);
    assert_normal(&mesh, 0, (pl_vector){-1, 0, 4});
    assert_normal(&mesh, 3, (pl_vector){-1, 0, -4});
    pl_load_end(&mesh.load);
}

static void fins_and_empty_faces_leave_a_smooth_edge_alone(void **state) {
    (void)state;
    test_mesh mesh;
    begin(&mesh, 0);
    add_roof(&mesh);
    add_position(&mesh, 0, 0, 5);
    add_position(&mesh, 0, 2, 1);
    FACE(&mesh, 0, 4, 1);
    FACE(&mesh, 0, 1, 5);
    FACE(&mesh, 0, 0, 0);
    FACE(&mesh, 0, 3, 1);
    make_normals(&mesh);
    assert_normal(&mesh, 0, up_z);
    assert_normal(&mesh, 3, (pl_vector){-1, 0, 0});
    assert_normal(&mesh, 9, up_z);
    assert_normal(&mesh, 12, up_z);
    pl_load_end(&mesh.load);
}

static void a_tip_shared_by_very_many_faces_gets_one_normal(void **state) {
    (void)state;
    const uint32_t count = 50000;
    test_mesh mesh;
    begin(&mesh, 0);
    for (uint32_t i = 0; i < count; i++) {
        add_position(&mesh, cos(FULL_TURN * i / count), sin(FULL_TURN * i / count), 0);
        FACE(&mesh, count, i, (i + 1) % count);
    }
    add_position(&mesh, 0, 0, 2);
    make_normals(&mesh);
    for (size_t face = 0; face < count; face++) {
        assert_normal_near(&mesh, face * 3, up_z, 1e-4);
    }
    pl_load_end(&mesh.load);
}

/* Rolling ground of triangles and quads, with rough patches. */
static void add_terrain(test_mesh *mesh, uint32_t side) {
    uint64_t seed = 1;
    for (uint32_t y = 0; y < side; y++) {
        for (uint32_t x = 0; x < side; x++) {
            double bump = random_below(&seed, 30) == 0 ? 2 : 0.1;
            add_position(mesh, x, y, sin(x * 0.3) + random_between(&seed, 0, bump));
        }
    }
    for (uint32_t y = 0; y + 1 < side; y++) {
        for (uint32_t at = y * side; at + 1 < (y + 1) * side; at++) {
            mesh->group = (at + y) / 37 % 3;
            if (y % 8 == 7) {
                FACE(mesh, at, at + 1, at + side + 1, at + side);
            } else {
                FACE(mesh, at, at + 1, at + side + 1);
                FACE(mesh, at, at + side + 1, at + side);
            }
        }
    }
}

static void smooth_normals_match_a_plain_weighted_sum(void **state) {
    (void)state;
    enum {
        SIDE = 8
    }; /* too small to have quads */
    test_mesh mesh;
    begin(&mesh, 180);
    add_terrain(&mesh, SIDE);
    make_normals(&mesh);
    pl_vector sums[SIDE * SIDE] = {{0, 0, 0}};
    for (size_t corner = 0; corner < mesh.indices.count; corner++) {
        size_t first = corner - corner % 3;
        pl_vector here = position_at(&mesh, corner);
        pl_vector ahead = unit(pl_minus(position_at(&mesh, first + (corner + 1) % 3), here));
        pl_vector back = unit(pl_minus(position_at(&mesh, first + (corner + 2) % 3), here));
        pl_vector *sum = &sums[mesh.indices.items[corner]];
        *sum = pl_plus(*sum, pl_scaled(unit(pl_cross(ahead, back)), acos(pl_dot(ahead, back))));
    }
    for (size_t corner = 0; corner < mesh.indices.count; corner++) {
        assert_normal(&mesh, corner, sums[mesh.indices.items[corner]]);
    }
    pl_load_end(&mesh.load);
}

static void a_crease_copies_all_that_goes_by_its_position(void **state) {
    (void)state;
    test_mesh mesh;
    begin(&mesh, 0);
    add_cube(&mesh, 1, false, NULL);
    pl_channel *uvs = &mesh.source.channels[PL_UVS];
    *uvs = (pl_channel){.values = pl_allocate(&mesh.load, 8, 2 * sizeof(float)), .count = 8};
    for (size_t i = 0; i < 8; i++) {
        memcpy(uvs->values + 2 * i, mesh.positions.items + 3 * i + 1, 2 * sizeof(float));
    }
    make_normals(&mesh);
    assert_int_equal(uvs->count, 24);
    for (size_t corner = 0; corner < 24; corner++) {
        const float *uv = uvs->values + 2 * (size_t)mesh.indices.items[corner];
        assert_true(uv[0] == position_at(&mesh, corner).y && uv[1] == position_at(&mesh, corner).z);
        assert_true(pl_dot(position_at(&mesh, corner), cube_normals[corner / 4]) == 1);
    }
    pl_load_end(&mesh.load);
}

/* Then every face reaches into every window, and more of them than a window keeps measures of. */
static void the_order_of_the_positions_changes_no_normal(void **state) {
    (void)state;
    enum {
        SIDE = 256,
        STRIDE = 40503 /* odd, so that it visits all */
    };
    for (int grouped = 0; grouped < 2; grouped++) {
        test_mesh meshes[2];
        for (size_t i = 0; i < 2; i++) {
            begin(&meshes[i], 0);
            add_terrain(&meshes[i], SIDE);
            meshes[i].source.has_smoothing_groups = grouped;
        }
        for (size_t i = 0; i < (size_t)SIDE * SIDE; i++) {
            memcpy(meshes[1].positions.items + 3 * (i * STRIDE % ((size_t)SIDE * SIDE)),
                   meshes[0].positions.items + 3 * i, 3 * sizeof(float));
        }
        for (size_t corner = 0; corner < meshes[0].indices.count; corner++) {
            meshes[1].indices.items[corner] =
                meshes[0].indices.items[corner] * STRIDE % (SIDE * SIDE);
        }
        make_normals(&meshes[0]);
        make_normals(&meshes[1]);
        for (size_t corner = 0; corner < meshes[0].indices.count; corner++) {
            pl_vector apart =
                pl_minus(normal_at(&meshes[0], corner), normal_at(&meshes[1], corner));
            assert_true(pl_dot(apart, apart) == 0);
        }
        pl_load_end(&meshes[0].load);
        pl_load_end(&meshes[1].load);
    }
}

static void any_thread_count_gives_the_same_bytes(void **state) {
    (void)state;
    static const uint32_t thread_counts[] = {1, 2, 7};
    for (int grouped = 0; grouped < 2; grouped++) {
        test_mesh meshes[COUNT_OF(thread_counts)];
        for (size_t i = 0; i < COUNT_OF(meshes); i++) {
            begin_with(&meshes[i], (plinth_options){.threads = thread_counts[i],
                                                    .simd = i == 1 ? PLINTH_SIMD_NONE : 0});
            add_terrain(&meshes[i], 280);
            meshes[i].source.has_smoothing_groups = grouped;
            make_normals(&meshes[i]);
            const pl_channel *expected = normals_of(&meshes[0]);
            const pl_channel *made = normals_of(&meshes[i]);
            assert_int_equal(made->count, expected->count);
            assert_memory_equal(made->values, expected->values, 3 * sizeof(float) * made->count);
            assert_memory_equal(normal_indices_of(&meshes[i]), normal_indices_of(&meshes[0]),
                                sizeof(uint32_t) * meshes[i].indices.count);
        }
        for (size_t i = 0; i < COUNT_OF(meshes); i++) {
            pl_load_end(&meshes[i].load);
        }
    }
}

static void every_memory_limit_is_met_or_reported(void **state) {
    (void)state;
    bool made = false;
    for (uint64_t room = 0; !made; room += 64) {
        test_mesh mesh;
        begin(&mesh, 0);
        add_cube(&mesh, 1, true, NULL);
        mesh.load.options.memory_limit = mesh.load.memory_used + room;
        made = try_to_make_normals(&mesh);
        assert_int_equal(mesh.load.error.status, made ? PLINTH_OK : PLINTH_ERROR_LIMIT);
        if (made) {
            assert_normal(&mesh, 35, up_z);
        }
        pl_load_end(&mesh.load);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cube_is_sharp_or_round_however_it_is_cut_or_scaled),
        cmocka_unit_test(smoothing_groups_override_the_angle),
        cmocka_unit_test(edges_at_just_the_crease_angle_are_all_smooth),
        cmocka_unit_test(a_reflex_corner_weighs_its_whole_angle),
        cmocka_unit_test(the_files_normals_are_kept_and_only_gaps_filled),
        cmocka_unit_test(faces_smooth_into_other_parts_but_not_into_lines),
        cmocka_unit_test(each_side_of_a_double_sided_sheet_is_smooth),
        cmocka_unit_test(a_face_wound_the_other_way_keeps_its_own_normal),
        cmocka_unit_test(fins_and_empty_faces_leave_a_smooth_edge_alone),
        cmocka_unit_test(a_tip_shared_by_very_many_faces_gets_one_normal),
        cmocka_unit_test(smooth_normals_match_a_plain_weighted_sum),
        cmocka_unit_test(a_crease_copies_all_that_goes_by_its_position),
        cmocka_unit_test(the_order_of_the_positions_changes_no_normal),
        cmocka_unit_test(any_thread_count_gives_the_same_bytes),
        cmocka_unit_test(every_memory_limit_is_met_or_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
