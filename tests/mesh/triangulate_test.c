/* Faces are drawn in a plane, placed in space and cut; the triangles are judged in the plane. */
#include "base/math/vector.h"
#include "mesh/triangulate/triangulate.h"
#include "support/testing.h"

#include <math.h>
#include <stdlib.h>

#define MOST_CORNERS 50000
#define FULL_TURN 6.283185307179586
#define FIRST_VERTEX 7 /* tells vertex indices from position indices */

typedef struct point {
    double x, y;
} point;

typedef struct placement {
    pl_vector x_axis, y_axis, origin;
} placement;

static const placement flat = {{1, 0, 0}, {0, 1, 0}, {0, 0, 0}};
static const placement tilted = {{0.6, 0.64, -0.48}, {-0.8, 0.48, -0.36}, {0.1, 0.2, 0.3}};

/* These put small whole numbers in space without rounding. */
static const placement exact_placements[] = {
    {{1, 0, 0}, {0, 1, 0}, {0, 0, 0}},
    {{0, 1, 0}, {1, 0, 0}, {0, 0, 5}},
    {{0, 0, -1}, {0, 1, 0}, {3, 0, 0}},
    {{-1, 0, 0}, {0, 0, -1}, {0, 0, 0}},
    {{2, 1, 1}, {-1, 3, 2}, {0, 0, 0}},
    {{1, -2, 0}, {1, 1, 3}, {4e6, -4e6, 4e6}},
    {{0x1p-100, 0, 0}, {0, 0, 0x1p-100}, {0, 0, 0}},
    {{0, 0x1p120, 0}, {0, 0, 0x1p120}, {0, 0, 0}},
};

typedef struct test_face {
    uint64_t seed;
    uint32_t size;
    point points[MOST_CORNERS];
    float positions[MOST_CORNERS * 3 + 1];
    uint32_t triangles[MOST_CORNERS * 3];
} test_face;

static int make_face(void **state) {
    *state = calloc(1, sizeof(test_face));
    return *state == NULL;
}

static int free_face(void **state) {
    free(*state);
    return 0;
}

static void add(test_face *face, double x, double y) {
    assert_true(face->size < MOST_CORNERS);
    face->points[face->size++] = (point){(float)x, (float)y};
}

static void add_polar(test_face *face, double radius, double turns) {
    add(face, radius * cos(turns * FULL_TURN), radius * sin(turns * FULL_TURN));
}

/* Reads "x,y x,y ...", and starts the face at corner `first` of those. */
static void draw(test_face *face, const char *text, uint32_t first) {
    point points[64];
    uint32_t size = 0;
    for (char *end = NULL; *text; text = end, size++) {
        points[size].x = strtod(text, &end);
        points[size].y = strtod(end + 1, &end);
    }
    face->size = 0;
    for (uint32_t i = 0; i < size; i++) {
        add(face, points[(first + i) % size].x, points[(first + i) % size].y);
    }
}

static void place(test_face *face, placement where) {
    for (size_t i = 0; i < face->size; i++) {
        pl_vector position =
            pl_plus(where.origin, pl_plus(pl_scaled(where.x_axis, face->points[i].x),
                                          pl_scaled(where.y_axis, face->points[i].y)));
        face->positions[i * 3] = (float)position.x;
        face->positions[i * 3 + 1] = (float)position.y;
        face->positions[i * 3 + 2] = (float)position.z;
    }
}

/* Cuts the corners as faces of `face_size`, `per_call` at a time. */
static plinth_status cut_with(test_face *face, uint32_t face_size, uint32_t per_call,
                              plinth_options options) {
    uint32_t *indices = malloc(sizeof *indices * (face->size + FIRST_VERTEX));
    assert_non_null(indices);
    for (uint32_t i = 0; i < face->size + FIRST_VERTEX; i++) {
        indices[i] = i;
    }
    options.threads = 1;
    pl_load load;
    pl_load_begin(&load, &options, "test");
    pl_triangulator scratch = {0};
    for (size_t done = 0; done * face_size < face->size; done += per_call) {
        const uint32_t *first = indices + done * face_size;
        pl_polygons polygons = {face->positions, first, first + FIRST_VERTEX, per_call, face_size};
        bool cut = pl_triangulate(&load, &scratch, &polygons,
                                  face->triangles + done * (face_size - 2) * 3);
        assert_int_equal(cut, !pl_failed(&load));
    }
    pl_load_end(&load);
    free(indices);
    return load.error.status;
}

/* Checks what holds for any face at all: size - 2 triangles that use every corner. */
static void cut(test_face *face) {
    size_t index_count = (size_t)(face->size - 2) * 3;
    memset(face->triangles, 0, (index_count + 1) * sizeof *face->triangles);
    assert_int_equal(cut_with(face, face->size, 1, (plinth_options){0}), PLINTH_OK);
    assert_int_equal(face->triangles[index_count], 0);
    bool used[MOST_CORNERS];
    memset(used, false, face->size);
    for (size_t i = 0; i < index_count; i++) {
        face->triangles[i] -= FIRST_VERTEX;
        assert_in_range(face->triangles[i], 0, face->size - 1);
        used[face->triangles[i]] = true;
    }
    assert_null(memchr(used, false, face->size));
}

static double area_of(point a, point b, point c) {
    return ((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)) / 2;
}

static point corner_of(const test_face *face, size_t triangle, size_t corner) {
    return face->points[face->triangles[triangle * 3 + corner]];
}

static double triangle_area(const test_face *face, size_t i) {
    return area_of(corner_of(face, i, 0), corner_of(face, i, 1), corner_of(face, i, 2));
}

static double smallest_area(const test_face *face) {
    double smallest = INFINITY;
    for (size_t i = 0; i < face->size - 2; i++) {
        smallest = fmin(smallest, triangle_area(face, i));
    }
    return smallest;
}

/* The triangles' area over the face's. */
static double area_ratio(const test_face *face) {
    double whole = 0;
    double parts = 0;
    for (size_t i = 0; i < face->size - 2; i++) {
        whole += area_of(face->points[0], face->points[i + 1], face->points[i + 2]);
        parts += fabs(triangle_area(face, i));
    }
    return parts / whole;
}

static int winding_around(const point *points, size_t size, point probe) {
    int winding = 0;
    for (size_t i = 0; i < size; i++) {
        point a = points[i];
        point b = points[(i + 1) % size];
        if ((a.y > probe.y) != (b.y > probe.y) && (area_of(a, b, probe) > 0) == (b.y > a.y)) {
            winding += b.y > a.y ? 1 : -1;
        }
    }
    return winding;
}

static void assert_covered(test_face *face) {
    assert_true(smallest_area(face) >= 0);
    assert_true(fabs(area_ratio(face) - 1) < 1e-9);
    for (int probes = 0; probes < 8; probes++) {
        point probe = face->points[random_below(&face->seed, face->size)];
        probe.x += random_between(&face->seed, -1, 1);
        probe.y += random_between(&face->seed, -1, 1);
        int layers = 0;
        for (size_t i = 0; i < face->size - 2; i++) {
            point corners[3] = {corner_of(face, i, 0), corner_of(face, i, 1),
                                corner_of(face, i, 2)};
            layers += winding_around(corners, 3, probe);
        }
        assert_int_equal(layers, winding_around(face->points, face->size, probe));
    }
}

static void assert_cut_right(test_face *face, placement where) {
    place(face, where);
    cut(face);
    assert_covered(face);
}

static void assert_cut_right_every_way(test_face *face, const char *text, bool allow_empty) {
    draw(face, text, 0);
    for (uint32_t first = 0; first < face->size; first++) {
        draw(face, text, first);
        for (size_t i = 0; i < COUNT_OF(exact_placements); i++) {
            assert_cut_right(face, exact_placements[i]);
            assert_true(allow_empty || smallest_area(face) > 0);
        }
    }
}

static void proper_faces_get_no_empty_triangles(void **state) {
    static const char *const faces[] = {
        "0,0 1,0 0,1",
        "0,0 1,0 1,1 0,1",
        "0,0 2,1 4,0 2,5",                         /* a dart */
        "0,0 1,0 2,0 1,1",                         /* a triangle with a corner on one side */
        "0,0 2,0 3,2 1,3 -1,2",                    /* convex */
        "0,0 1,0 2,0 2,1 2,2 1,2 0,2 0,1",         /* convex, with corners in line */
        "0,0 1,0 2,0 3,0 4,0 2,1",                 /* the same, with one way to cut it */
        "0,0 3,0 3,3 2,3 2,1 1,1 1,3 0,3",         /* a U */
        "0,0 4,0 4,4 0,4 0,0 1,1 1,3 3,3 3,1 1,1", /* a keyhole */
        "0,0 7,0 7,3 0,3 0,0 1,1 1,2 2,2 4,2 5,2 5,1 4,1 4,2 2,2 2,1 1,1", /* two holes */
        "0,0 6,0 6,6 0,6 0,0 1,3 3,1", /* a hole that touches a corner */
    };
    for (size_t i = 0; i < COUNT_OF(faces); i++) {
        assert_cut_right_every_way(*state, faces[i], false);
    }
}

static void repeats_spikes_and_pinches_are_covered(void **state) {
    static const char *const faces[] = {
        "0,0 1,0 1,0 0,1",
        "0,0 0,0 0,0 2,0 2,2 1,1 1,1 0,2 0,0",
        "0,0 2,0 2,2 4,4 5,4 4,4 2,2 0,2",          /* a bent spike */
        "0,0 4,0 4,4 2,2 4,4 0,4",                  /* a slit */
        "0,0 1,0 1,1 2,1 2,2 1,2 1,1 0,1",          /* squares that touch */
        "0,0 1,0 1,1 3,1 4,1 4,2 3,2 3,1 1,1 0,1",  /* islands joined by a doubled edge */
        "0,0 6,0 6,4 2,4 1,2 5,3 5,1 1,1 1,4 0,4",  /* a hook that touches its own back */
        "0,0 4,0 4,3 2,0 0,3",                      /* a corner on another edge */
        "0,0 3,1 1,3 0,0 -1,3 -3,1 0,0 -1,-3 1,-3", /* three petals */
    };
    for (size_t i = 0; i < COUNT_OF(faces); i++) {
        assert_cut_right_every_way(*state, faces[i], true);
    }
}

/* The corners at the two ends of a bridge come twice, and may differ in uv. */
static void each_side_of_a_bridge_keeps_its_corners(void **state) {
    test_face *face = *state;
    draw(face, "0,0 4,0 4,4 0,4 0,0 1,1 1,3 3,3 3,1 1,1", 0);
    for (size_t i = 0; i < COUNT_OF(exact_placements); i++) {
        assert_cut_right(face, exact_placements[i]);
        uint32_t rim_edges = 0;
        for (size_t side = 0; side < (size_t)(face->size - 2) * 3; side++) {
            uint32_t to = face->triangles[side - side % 3 + (side + 1) % 3];
            rim_edges += to == (face->triangles[side] + 1) % face->size;
        }
        assert_int_equal(rim_edges, face->size);
    }
}

#define GRID 9

/* Pushes random edges outward by a cell. Where the face meets itself it gets slits, bridges, holes
 * and touching corners. */
static void grow_on_grid(test_face *face, uint32_t attempts) {
    bool taken[GRID][GRID] = {{false}};
    draw(face, "4,4 5,4 5,5 4,5", 0);
    taken[4][4] = true;
    for (; attempts > 0; attempts--) {
        uint32_t at = random_below(&face->seed, face->size);
        point a = face->points[at];
        point b = face->points[(at + 1) % face->size];
        point out = {b.y - a.y, a.x - b.x};
        int x = (int)floor((a.x + b.x + out.x) / 2);
        int y = (int)floor((a.y + b.y + out.y) / 2);
        if (x >= 0 && x < GRID && y >= 0 && y < GRID && !taken[x][y]) {
            taken[x][y] = true;
            point *gap = face->points + at + 1;
            memmove(gap + 2, gap, (face->size - at - 1) * sizeof *gap);
            gap[0] = (point){a.x + out.x, a.y + out.y};
            gap[1] = (point){b.x + out.x, b.y + out.y};
            face->size += 2;
        }
    }
}

/* Leaves the shape as it is, but with corners that touch the middle of other edges. */
static void drop_some_corners_in_line(test_face *face) {
    uint32_t kept = 1;
    for (uint32_t i = 1; i < face->size; i++) {
        point next = face->points[(i + 1) % face->size];
        if (area_of(face->points[kept - 1], face->points[i], next) != 0 ||
            random_below(&face->seed, 4) == 0) {
            face->points[kept++] = face->points[i];
        }
    }
    face->size = kept;
}

static void faces_that_touch_themselves_are_covered(void **state) {
    test_face *face = *state;
    for (size_t round = 0; round < 800; round++) {
        placement where = exact_placements[round % COUNT_OF(exact_placements)];
        grow_on_grid(face, random_below(&face->seed, 400));
        assert_cut_right(face, where);
        assert_true(smallest_area(face) > 0);
        drop_some_corners_in_line(face);
        assert_cut_right(face, where);
    }
}

static void touches_that_rounding_made_crossings_are_covered(void **state) {
    static const char *const faces[] = {
        "4,4 7,4 7,6 6,6 6,5 6,7 5,7 4,7",
        "4,4 4,3 6,3 6,4 5,4 7,4 7,5 7,5 7,7 6,7 6,6 4,6",
        "4,4 4,3 6,3 6,5 4,5 4,6 3,6 3,5 2,5 2,4 2,4 2,2 3,2 4,2",
    };
    for (size_t i = 0; i < COUNT_OF(faces); i++) {
        draw(*state, faces[i], 0);
        assert_cut_right(*state, tilted);
    }
}

static void rounded_rows_of_corners_give_no_slivers(void **state) {
    test_face *face = *state;
    for (uint32_t row = 1; row < 700; row += 1 + row / 4) {
        face->size = 0;
        for (uint32_t i = 0; i < row * 4; i++) {
            const point starts[5] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}};
            point from = starts[i / row];
            point to = starts[i / row + 1];
            double along = i % row;
            add(face, from.x * row + (to.x - from.x) * along,
                from.y * row + (to.y - from.y) * along);
        }
        assert_cut_right(face, tilted);
        assert_true(smallest_area(face) >= 0.5);
    }
}

static void warped_faces_are_cut_as_seen_along_their_normal(void **state) {
    test_face *face = *state;
    const pl_vector normal = pl_cross(tilted.x_axis, tilted.y_axis);
    for (uint32_t tips = 4; tips < 40; tips += 2) {
        face->size = 0;
        for (uint32_t i = 0; i < tips * 2; i++) {
            add_polar(face, i % 2 ? 1 : 4, i / (2.0 * tips));
        }
        place(face, tilted);
        for (size_t tip = 0; tip < tips; tip++) {
            pl_vector lift = pl_scaled(normal, tip % 2 ? 6 : -6);
            face->positions[tip * 6] += (float)lift.x;
            face->positions[tip * 6 + 1] += (float)lift.y;
            face->positions[tip * 6 + 2] += (float)lift.z;
        }
        cut(face);
        assert_covered(face);
    }
}

static void draw_star(test_face *face, uint32_t size, bool ragged) {
    face->size = 0;
    for (uint32_t i = 0; i < size; i++) {
        double radius = ragged ? random_between(&face->seed, 1, 100) : 1 + i % 2 * 99.0;
        add_polar(face, radius, (double)i / size);
    }
}

static void draw_spiral(test_face *face, uint32_t size, double turns) {
    face->size = 0;
    for (uint32_t i = 0; i < size; i++) {
        double along = turns * 2 * PL_MIN(i, size - 1 - i) / size;
        add_polar(face, 10 + along + (i < size / 2 ? 0.5 : 0), along);
    }
}

/* Each hole hangs from the bottom edge by a bridge. */
static void draw_row_of_holes(test_face *face, uint32_t holes) {
    static const point hole[] = {{1, 0}, {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}, {1, 0}};
    draw(face, "0,3 0,0", 0);
    for (uint32_t i = 0; i < holes; i++) {
        for (size_t corner = 0; corner < COUNT_OF(hole); corner++) {
            add(face, i * 2.0 + hole[corner].x, hole[corner].y);
        }
    }
    add(face, holes * 2.0 + 1, 0);
    add(face, holes * 2.0 + 1, 3);
}

static void large_faces_are_covered(void **state) {
    test_face *face = *state;
    draw_star(face, MOST_CORNERS, false);
    assert_cut_right(face, flat);
    draw_star(face, 10000, true);
    assert_cut_right(face, flat);
    draw_spiral(face, 10000, 40);
    assert_cut_right(face, flat);
    draw_row_of_holes(face, 1500);
    assert_cut_right(face, exact_placements[0]);
    assert_cut_right(face, exact_placements[1]);
}

static void a_small_crossing_does_only_local_harm(void **state) {
    test_face *face = *state;
    for (int round = 0; round < 20; round++) {
        draw_spiral(face, 1000, 5);
        uint32_t at = random_below(&face->seed, face->size - 1);
        point swapped = face->points[at];
        face->points[at] = face->points[at + 1];
        face->points[at + 1] = swapped;
        place(face, flat);
        cut(face);
        assert_true(fabs(area_ratio(face) - 1) < 0.01);
    }
}

static void any_corners_at_all_give_a_full_set_of_triangles(void **state) {
    test_face *face = *state;
    static const float scales[] = {1, 1e-30F, 1e-44F, 3e38F};
    for (uint32_t round = 0; round < 4000; round++) {
        face->size = 3 + random_below(&face->seed, round % 100 == 0 ? 2000 : 24);
        uint32_t steps = 1U << random_below(&face->seed, 8);
        uint32_t dimensions = random_below(&face->seed, 4);
        for (size_t i = 0; i < (size_t)face->size * 3; i++) {
            float value = (float)random_below(&face->seed, steps + 1) / (float)steps * 2 - 1;
            float scale = scales[round % 5 < 4 ? round % 5 : random_below(&face->seed, 4)];
            face->positions[i] = i % 3 < dimensions ? value * scale : 0;
        }
        cut(face);
    }
}

static void faces_are_cut_alike_in_calls_of_any_size(void **state) {
    test_face *face = *state;
    enum {
        FACES = 200
    };
    for (uint32_t size = 3; size <= 6; size++) {
        face->size = 0;
        for (uint32_t i = 0; i < FACES * size; i++) {
            add_polar(face, random_between(&face->seed, i % 3 ? 0.8 : -0.5, 1), (double)i / size);
        }
        place(face, tilted);
        uint32_t singly[FACES * 4 * 3];
        size_t bytes = sizeof *singly * FACES * (size - 2) * 3;
        assert_int_equal(cut_with(face, size, 1, (plinth_options){0}), PLINTH_OK);
        memcpy(singly, face->triangles, bytes);
        memset(face->triangles, 0, bytes);
        assert_int_equal(cut_with(face, size, FACES / 4, (plinth_options){0}), PLINTH_OK);
        assert_memory_equal(singly, face->triangles, bytes);
    }
}

static bool cancel(void *user, float fraction) {
    (void)user;
    (void)fraction;
    return false;
}

static void a_large_face_heeds_cancelling_and_the_memory_limit(void **state) {
    test_face *face = *state;
    draw_star(face, MOST_CORNERS, false);
    place(face, flat);
    assert_int_equal(cut_with(face, face->size, 1, (plinth_options){.progress = cancel}),
                     PLINTH_ERROR_CANCELLED);
    assert_int_equal(cut_with(face, face->size, 1, (plinth_options){.memory_limit = 1000}),
                     PLINTH_ERROR_LIMIT);
}

#define FACE_TEST(test) cmocka_unit_test_setup_teardown(test, make_face, free_face)

int main(void) {
    const struct CMUnitTest tests[] = {
        FACE_TEST(proper_faces_get_no_empty_triangles),
        FACE_TEST(repeats_spikes_and_pinches_are_covered),
        FACE_TEST(each_side_of_a_bridge_keeps_its_corners),
        FACE_TEST(faces_that_touch_themselves_are_covered),
        FACE_TEST(touches_that_rounding_made_crossings_are_covered),
        FACE_TEST(rounded_rows_of_corners_give_no_slivers),
        FACE_TEST(warped_faces_are_cut_as_seen_along_their_normal),
        FACE_TEST(large_faces_are_covered),
        FACE_TEST(a_small_crossing_does_only_local_harm),
        FACE_TEST(any_corners_at_all_give_a_full_set_of_triangles),
        FACE_TEST(faces_are_cut_alike_in_calls_of_any_size),
        FACE_TEST(a_large_face_heeds_cancelling_and_the_memory_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
