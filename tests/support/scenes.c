#include "support/scenes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const plinth_scene *load_text(const char *text, const plinth_options *options) {
    plinth_error error;
    const plinth_scene *scene = plinth_load_memory(text, strlen(text), options, &error);
    assert_string_equal(error.message, "");
    assert_guarantees(scene);
    return scene;
}

plinth_error load_bad_text(const char *text, const plinth_options *options) {
    plinth_error error;
    assert_null(plinth_load_memory(text, strlen(text), options, &error));
    assert_int_not_equal(error.status, PLINTH_OK);
    return error;
}

uint32_t index_at(const plinth_draw *draw, size_t i) {
    return ((const uint32_t *)draw->buffers->indices)[draw->first_index + i];
}

static const float *vertex_value(const plinth_draw *draw, size_t vertex, plinth_semantic semantic) {
    const plinth_buffers *buffers = draw->buffers;
    const plinth_attribute *attribute = plinth_find_attribute(buffers, semantic, 0);
    size_t start = (draw->base_vertex + vertex) * buffers->vertex_stride;
    return attribute ? (const float *)buffers->vertices + (start + attribute->offset) / 4 : NULL;
}

const float *corner_value(const plinth_draw *draw, size_t i, plinth_semantic semantic) {
    return vertex_value(draw, index_at(draw, i), semantic);
}

const plinth_warning *find_warning(const plinth_scene *scene, const char *code) {
    for (size_t i = 0; i < scene->warning_count; i++) {
        if (strcmp(scene->warnings[i]->code, code) == 0) {
            return scene->warnings[i];
        }
    }
    return NULL;
}

static void assert_indices_use_every_vertex(const plinth_draw *draw) {
    assert_true((size_t)draw->first_index + draw->index_count <= draw->buffers->index_count);
    assert_true((size_t)draw->base_vertex + draw->vertex_count <= draw->buffers->vertex_count);
    assert_int_equal(draw->index_count % (3 - draw->topology), 0);
    char *used = calloc(draw->vertex_count, 1);
    for (size_t i = 0; i < draw->index_count; i++) {
        assert_true(index_at(draw, i) < draw->vertex_count);
        used[index_at(draw, i)] = 1;
    }
    assert_null(memchr(used, 0, draw->vertex_count));
    free(used);
}

static void assert_sound_vertices(const plinth_draw *draw) {
    plinth_bounds bounds = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (size_t vertex = 0; vertex < draw->vertex_count; vertex++) {
        const float *position = vertex_value(draw, vertex, PLINTH_POSITION);
        for (size_t i = 0; i < draw->buffers->vertex_stride / sizeof(float); i++) {
            assert_true(isfinite(position[i]));
        }
        for (int axis = 0; axis < 3; axis++) {
            bounds.min[axis] = fminf(bounds.min[axis], position[axis]);
            bounds.max[axis] = fmaxf(bounds.max[axis], position[axis]);
        }
        const float *n = vertex_value(draw, vertex, PLINTH_NORMAL);
        assert_true(!n || fabsf(n[0] * n[0] + n[1] * n[1] + n[2] * n[2] - 1) < 1e-5F);
    }
    for (int axis = 0; axis < 3; axis++) {
        assert_true(bounds.min[axis] == draw->part->bounds.min[axis]);
        assert_true(bounds.max[axis] == draw->part->bounds.max[axis]);
    }
}

void assert_guarantees(const plinth_scene *scene) {
    assert_non_null(scene);
    size_t node_draws = 0;
    for (size_t i = 0; i < scene->node_count; i++) {
        const plinth_node *node = scene->nodes[i];
        assert_int_equal(node->index, i);
        assert_true(!node->parent || node->parent->index < i);
        for (size_t child = 0; child < node->child_count; child++) {
            assert_ptr_equal(node->children[child]->parent, node);
        }
        for (size_t draw = 0; draw < node->draw_count; draw++) {
            assert_ptr_equal(node->draws[draw], scene->draws[node_draws++]);
        }
    }
    assert_int_equal(node_draws, scene->draw_count);
    for (size_t i = 0; i < scene->draw_count; i++) {
        const plinth_draw *draw = scene->draws[i];
        assert_ptr_equal(draw->material, scene->materials[draw->material->index]);
        assert_ptr_equal(draw->buffers, scene->buffers[draw->buffers->index]);
        assert_indices_use_every_vertex(draw);
        assert_sound_vertices(draw);
    }
}

/* Unlike assert_memory_equal, it doesn't print megabytes when they differ. */
#define assert_same_bytes(a, b, size) assert_true(memcmp(a, b, size) == 0)

static void assert_same_buffers(const plinth_buffers *a, const plinth_buffers *b) {
    assert_int_equal(a->vertex_count, b->vertex_count);
    assert_int_equal(a->vertex_stride, b->vertex_stride);
    assert_int_equal(a->index_count, b->index_count);
    assert_same_bytes(a->vertices, b->vertices, a->vertex_count * a->vertex_stride);
    assert_same_bytes(a->indices, b->indices, a->index_count * a->index_size);
}

static void assert_same_draw(const plinth_draw *a, const plinth_draw *b) {
    assert_int_equal(a->buffers->index, b->buffers->index);
    assert_int_equal(a->node->index, b->node->index);
    assert_string_equal(a->node->name, b->node->name);
    assert_string_equal(a->material->name, b->material->name);
    assert_memory_equal(&a->topology, &b->topology,
                        offsetof(plinth_draw, bounds) + sizeof a->bounds -
                            offsetof(plinth_draw, topology));
}

void assert_same_scene(const plinth_scene *a, const plinth_scene *b) {
    assert_int_equal(a->buffers_count, b->buffers_count);
    assert_int_equal(a->draw_count, b->draw_count);
    assert_int_equal(a->node_count, b->node_count);
    assert_int_equal(a->warning_count, b->warning_count);
    assert_memory_equal(a->origin, b->origin, sizeof a->origin);
    for (size_t i = 0; i < a->buffers_count; i++) {
        assert_same_buffers(a->buffers[i], b->buffers[i]);
    }
    for (size_t i = 0; i < a->draw_count; i++) {
        assert_same_draw(a->draws[i], b->draws[i]);
    }
    for (size_t i = 0; i < a->warning_count; i++) {
        assert_string_equal(a->warnings[i]->message, b->warnings[i]->message);
        assert_int_equal(a->warnings[i]->line, b->warnings[i]->line);
        assert_int_equal(a->warnings[i]->count, b->warnings[i]->count);
    }
}
