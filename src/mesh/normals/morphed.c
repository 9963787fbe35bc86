/* A normal turns as the sum of its fan's triangles' normals does. Only the triangles that a target
 * moves are measured again, and only the fans that those touch are summed. */
#include "mesh/normals/morphed.h"

#include "base/limits.h"
#include "mesh/morphs.h"
#include "mesh/refine/twins.h"

#include <math.h>

#define LEAST_TURN 1e-6F /* less is rounding, as when a target only shifts a face */

bool pl_unweld_morphing_facets(pl_load *load, pl_geometry *geometry) {
    return !pl_has_made_normals(geometry) || geometry->source->made_normals != PL_MADE_FLAT ||
           geometry->vertex_count == geometry->index_count || pl_unweld(load, geometry);
}

static size_t words_for(size_t bit_count) {
    return bit_count / 64 + 1;
}

/* Returns whether it was clear. */
static bool set_bit(uint64_t *bits, size_t at) {
    bool was_clear = !(bits[at / 64] >> at % 64 & 1);
    bits[at / 64] |= (uint64_t)1 << at % 64;
    return was_clear;
}

static uint32_t leader_of(const pl_normal_turner *turner, uint32_t vertex) {
    return turner->leaders ? turner->leaders[vertex] : vertex;
}

static pl_vector measure_triangle(const pl_normal_turner *turner, size_t triangle) {
    const pl_geometry *geometry = turner->geometry;
    pl_vector points[3];
    for (size_t i = 0; i < 3; i++) {
        uint32_t vertex = geometry->indices[3 * triangle + i];
        points[i] = pl_plus(pl_vector_at(geometry->vertices + (size_t)vertex * geometry->width, 0),
                            pl_vector_at(turner->deltas, vertex));
    }
    return pl_cross(pl_minus(points[1], points[0]), pl_minus(points[2], points[0]));
}

static bool begin_turning(pl_load *load, pl_normal_turner *turner) {
    const pl_geometry *geometry = turner->geometry;
    size_t vertex_count = geometry->vertex_count, triangle_count = geometry->index_count / 3;
    /* Vertices that only a uv seam keeps apart must turn together. */
    const uint32_t of_a_fan = PL_CHANNEL_BIT(PL_ORIGINS) | PL_CHANNEL_BIT(PL_NORMALS);
    bool is_smooth = geometry->source->made_normals == PL_MADE_SMOOTH;
    turner->leaders = is_smooth ? pl_find_twins(load, geometry, of_a_fan) : NULL;
    turner->first_corners =
        pl_allocate(load, 2 * vertex_count + geometry->index_count, sizeof(uint32_t));
    turner->resting = pl_allocate(load, triangle_count, 2 * sizeof(pl_vector));
    turner->moved_triangles = pl_allocate_zeroed(
        load, words_for(triangle_count) + words_for(vertex_count), sizeof(uint64_t));
    turner->deltas = pl_allocate_zeroed(load, vertex_count, 3 * sizeof(float));
    if (pl_failed(load)) {
        return false;
    }
    turner->turned = turner->first_corners + vertex_count;
    turner->next_corners = turner->turned + vertex_count;
    turner->morphed = turner->resting + triangle_count;
    turner->reached_vertices = turner->moved_triangles + words_for(triangle_count);
    memset(turner->first_corners, 0xFF, vertex_count * sizeof(uint32_t));
    for (uint32_t corner = geometry->index_count; corner-- > 0;) {
        uint32_t *first = &turner->first_corners[leader_of(turner, geometry->indices[corner])];
        turner->next_corners[corner] = *first;
        *first = corner;
    }
    for (size_t i = 0; i < triangle_count; i++) {
        turner->resting[i] = measure_triangle(turner, i);
    }
    return true;
}

static void reach_fan(const pl_normal_turner *turner, uint32_t leader) {
    uint32_t first = set_bit(turner->reached_vertices, leader) && turner->leaders
                         ? turner->first_corners[leader]
                         : PL_NONE;
    for (uint32_t corner = first; corner != PL_NONE; corner = turner->next_corners[corner]) {
        set_bit(turner->reached_vertices, turner->geometry->indices[corner]);
    }
}

/* Measures the triangles around a vertex that moves, and marks their fans. */
static void move_triangles(const pl_normal_turner *turner, uint32_t vertex) {
    for (uint32_t corner = turner->first_corners[vertex]; corner != PL_NONE;
         corner = turner->next_corners[corner]) {
        size_t triangle = corner / 3;
        if (set_bit(turner->moved_triangles, triangle)) {
            turner->morphed[triangle] = measure_triangle(turner, triangle);
            for (size_t i = 0; i < 3; i++) {
                reach_fan(turner, leader_of(turner, turner->geometry->indices[3 * triangle + i]));
            }
        }
    }
}

/* The triangles may be wound either way by now, so the vertex's normal tells which side is out. */
static pl_vector turn_between(pl_vector resting, pl_vector morphed, pl_vector normal) {
    double before = sqrt(pl_dot(resting, resting));
    double after = sqrt(pl_dot(morphed, morphed));
    double side = pl_dot(resting, normal) < 0 ? -1 : 1;
    return before > 0 && after > 0
               ? pl_minus(pl_scaled(morphed, side / after), pl_scaled(resting, side / before))
               : (pl_vector){0, 0, 0};
}

/* Sets the leader's delta, and returns how many triangles its fan has. */
static uint32_t turn_fan(const pl_normal_turner *turner, uint32_t leader, const float *normal) {
    pl_vector resting = {0, 0, 0}, morphed = {0, 0, 0};
    uint32_t count = 0;
    for (uint32_t corner = turner->first_corners[leader]; corner != PL_NONE;
         corner = turner->next_corners[corner], count++) {
        size_t triangle = corner / 3;
        bool has_moved = turner->moved_triangles[triangle / 64] >> triangle % 64 & 1;
        resting = pl_plus(resting, turner->resting[triangle]);
        morphed = pl_plus(morphed, (has_moved ? turner->morphed : turner->resting)[triangle]);
    }
    pl_vector turn = turn_between(resting, morphed, pl_vector_at(normal, 0));
    turn = pl_dot(turn, turn) > LEAST_TURN * LEAST_TURN ? turn : (pl_vector){0, 0, 0};
    const float delta[3] = {(float)turn.x, (float)turn.y, (float)turn.z};
    memcpy(turner->deltas + 3 * (size_t)leader, delta, sizeof delta);
    return count;
}

/* Every vertex that moves is reached, so no position's delta is left. Returns the effort. */
static uint64_t turn_reached_vertices(pl_normal_turner *turner) {
    const pl_geometry *geometry = turner->geometry;
    const float *normals = pl_values_of(geometry, PL_NORMALS);
    uint64_t steps = 0;
    for (size_t word = 0; word < words_for(geometry->vertex_count); word++) {
        for (uint64_t left = turner->reached_vertices[word]; left; left &= left - 1) {
            uint32_t vertex = (uint32_t)(64 * word + pl_lowest_bit(left));
            uint32_t leader = leader_of(turner, vertex);
            float *delta = turner->deltas + 3 * (size_t)vertex;
            if (leader == vertex) {
                steps += turn_fan(turner, leader, normals + (size_t)vertex * geometry->width);
            } else {
                memcpy(delta, turner->deltas + 3 * (size_t)leader, 3 * sizeof(float));
            }
            turner->turned[turner->turned_count] = vertex;
            turner->turned_count += pl_delta_moves(delta, 3);
        }
    }
    return steps;
}

uint32_t pl_turn_normals(pl_load *load, pl_normal_turner *turner, const plinth_deltas *positions) {
    const pl_geometry *geometry = turner->geometry;
    if (!turner->deltas && !begin_turning(load, turner)) {
        return 0;
    }
    for (; turner->turned_count > 0; turner->turned_count--) {
        memset(turner->deltas + 3 * (size_t)turner->turned[turner->turned_count - 1], 0,
               3 * sizeof(float));
    }
    for (size_t i = 0; i < positions->count; i++) {
        size_t vertex = positions->vertices ? positions->vertices[i] : i;
        memcpy(turner->deltas + 3 * vertex, positions->values + 3 * i, 3 * sizeof(float));
    }
    for (uint32_t i = 0; i < positions->count; i++) {
        if (pl_delta_moves(positions->values + 3 * (size_t)i, 3)) {
            move_triangles(turner, positions->vertices ? positions->vertices[i] : i);
        }
    }
    uint64_t steps = turn_reached_vertices(turner);
    size_t words = words_for(geometry->index_count / 3) + words_for(geometry->vertex_count);
    memset(turner->moved_triangles, 0, words * sizeof(uint64_t));
    return pl_count_effort(load, steps + words / 4) ? turner->turned_count : 0;
}

void pl_release_turner(pl_load *load, pl_normal_turner *turner) {
    pl_release(load, turner->leaders);
    pl_release(load, turner->first_corners);
    pl_release(load, turner->resting);
    pl_release(load, turner->moved_triangles);
    pl_release(load, turner->deltas);
}
