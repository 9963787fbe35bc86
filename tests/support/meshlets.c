/* Checks meshlets against the positions as a GPU would read them. */
#include "support/meshlets.h"

#include <string.h>

pl_vector vector_at_vertex(const plinth_draw *draw, size_t vertex, plinth_semantic semantic) {
    decoded_value value = decoded_attribute(draw, vertex, semantic);
    return pl_vector_at(value.at, 0);
}

pl_vector facing_of(const plinth_scene *scene, const plinth_draw *draw,
                    const uint32_t vertices[3]) {
    pl_vector first = vector_at_vertex(draw, vertices[0], PLINTH_POSITION);
    return pl_scaled(
        pl_cross(pl_minus(vector_at_vertex(draw, vertices[1], PLINTH_POSITION), first),
                 pl_minus(vector_at_vertex(draw, vertices[2], PLINTH_POSITION), first)),
        scene->left_handed == scene->clockwise ? 1 : -1);
}

void get_meshlet_triangle(const plinth_part *part, const plinth_meshlet *meshlet, size_t triangle,
                          uint32_t vertices[3]) {
    for (size_t corner = 0; corner < 3; corner++) {
        uint8_t place = part->meshlet_triangles[3 * (meshlet->first_triangle + triangle) + corner];
        assert_true(place < meshlet->vertex_count);
        vertices[corner] = part->base_vertex +
                           part->meshlet_vertices[meshlet->first_vertex + place] -
                           part->first_vertex;
        assert_true(vertices[corner] < part->vertex_count);
    }
}

/* With no indices any copy of a vertex will do, so then it goes by the position. */
static uint64_t hash_triangle(const plinth_draw *draw, const uint32_t vertices[3]) {
    uint64_t hash = 0;
    for (size_t corner = 0; corner < 3; corner++) {
        decoded_value position = decoded_attribute(draw, vertices[corner], PLINTH_POSITION);
        uint32_t words[4] = {[3] = draw->buffers->indices ? vertices[corner] : 0};
        memcpy(words, position.at, 3 * sizeof(float));
        for (size_t i = 0; i < 4; i++) {
            uint64_t seed = hash + words[i];
            hash = random_bits(&seed);
        }
    }
    return hash;
}

static void assert_within_bounds(const plinth_scene *scene, const plinth_draw *draw,
                                 const plinth_meshlet *meshlet, const uint32_t vertices[3]) {
    for (size_t i = 0; i < 3; i++) {
        pl_vector corner = vector_at_vertex(draw, vertices[i], PLINTH_POSITION);
        double distance = pl_length(pl_minus(corner, pl_vector_at(meshlet->center, 0)));
        assert_true(distance <= meshlet->radius || meshlet->radius == FLT_MAX);
    }
    pl_vector facing = facing_of(scene, draw, vertices), axis = pl_vector_at(meshlet->cone_axis, 0);
    if (pl_length(axis) == 0) {
        assert_true(meshlet->cone_cutoff == 1);
    } else if (pl_length(facing) > 0) {
        double cosine = pl_dot(facing, axis) / pl_length(facing) / pl_length(axis);
        pl_vector corner = vector_at_vertex(draw, vertices[0], PLINTH_POSITION);
        assert_float_equal(pl_length(axis), 1, 1e-6);
        assert_true(cosine > 0 && sqrt(fmax(1 - cosine * cosine, 0)) <= meshlet->cone_cutoff);
        assert_true(pl_dot(pl_minus(pl_vector_at(meshlet->cone_apex, 0), corner), facing) <= 0);
    }
}

void assert_sound_meshlets(const plinth_scene *scene, const plinth_draw *draw) {
    const plinth_part *part = draw->part;
    size_t vertex_count = 0, triangle_count = 0;
    uint64_t sum = 0;
    for (size_t i = 0; i < part->meshlet_count; i++) {
        const plinth_meshlet *meshlet = &part->meshlets[i];
        assert_int_equal(meshlet->first_vertex, vertex_count);
        assert_int_equal(meshlet->first_triangle, triangle_count);
        assert_true(meshlet->triangle_count > 0 && meshlet->reserved == 0);
        vertex_count += meshlet->vertex_count;
        triangle_count += meshlet->triangle_count;
        for (size_t triangle = 0; triangle < meshlet->triangle_count; triangle++) {
            uint32_t vertices[3];
            get_meshlet_triangle(part, meshlet, triangle, vertices);
            assert_within_bounds(scene, draw, meshlet, vertices);
            sum += hash_triangle(draw, vertices);
        }
    }
    assert_int_equal(part->meshlet_vertex_count, vertex_count);
    assert_int_equal(part->meshlet_triangle_count, triangle_count);
    for (size_t i = 0; part->meshlet_count > 0 && i < draw_corner_count(draw); i += 3) {
        const uint32_t vertices[3] = {index_at(draw, i), index_at(draw, i + 1),
                                      index_at(draw, i + 2)};
        sum -= hash_triangle(draw, vertices);
    }
    assert_int_equal(sum, 0);
}

void assert_same_meshlets(const plinth_part *a, const plinth_part *b) {
    assert_int_equal(a->meshlet_count, b->meshlet_count);
    if (a->meshlet_count > 0) {
        assert_same_bytes(a->meshlets, b->meshlets, a->meshlet_count * sizeof *a->meshlets);
        assert_same_bytes(a->meshlet_vertices, b->meshlet_vertices,
                          a->meshlet_vertex_count * sizeof *a->meshlet_vertices);
        assert_same_bytes(a->meshlet_triangles, b->meshlet_triangles,
                          3 * a->meshlet_triangle_count);
    }
}
