#include "support/scenes.h"

#include "support/meshlets.h"
#include "support/records.h"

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
    assert_sound_error(&error);
    return error;
}

typedef struct allocations {
    size_t count, refused, held;
} allocations;

static void *allocate_or_refuse(void *user, size_t size) {
    allocations *made = user;
    if (++made->count == made->refused) {
        return NULL;
    }
    made->held++;
    return malloc(size);
}

static void release_counted(void *user, void *block, size_t size) {
    (void)size;
    ((allocations *)user)->held--;
    free(block);
}

void assert_any_allocation_may_fail(const char *text, plinth_options options) {
    allocations made = {0};
    options.threads = 1;
    options.allocate = allocate_or_refuse;
    options.release = release_counted;
    options.allocator_user = &made;
    plinth_scene_free(load_text(text, &options));
    assert_true(made.count > 0);
    for (size_t refused = made.count; refused > 0; refused--) {
        made = (allocations){.refused = refused};
        assert_int_equal(load_bad_text(text, &options).status, PLINTH_ERROR_OUT_OF_MEMORY);
        assert_int_equal(made.held, 0);
    }
}

static const struct {
    uint32_t bits;
    bool is_float, is_signed;
} types[] = {
    [PLINTH_FLOAT32] = {32, true, true},
    [PLINTH_FLOAT16] = {16, true, true},
    [PLINTH_SNORM8] = {8, false, true},
    [PLINTH_UNORM8] = {8, false, false},
    [PLINTH_SNORM16] = {16, false, true},
    [PLINTH_UNORM16] = {16, false, false},
    [PLINTH_SNORM_10_10_10_2] = {10, false, true},
    [PLINTH_UNORM_10_10_10_2] = {10, false, false},
    [PLINTH_UINT8] = {8, false, false},
    [PLINTH_UINT16] = {16, false, false},
};

static uint32_t bits_in(const plinth_attribute *attribute, uint32_t component) {
    return types[attribute->type].bits == 10 && component == 3 ? 2 : types[attribute->type].bits;
}

uint32_t attribute_size(const plinth_attribute *attribute) {
    uint32_t bits = types[attribute->type].bits;
    return bits == 10 ? 4 : bits / 8 * attribute->component_count;
}

static double integer_for_one(const plinth_attribute *attribute, uint32_t component) {
    if (attribute->type == PLINTH_UINT8 || attribute->type == PLINTH_UINT16) {
        return 1;
    }
    return (1 << (bits_in(attribute, component) - types[attribute->type].is_signed)) - 1;
}

static bool is_biased(const plinth_attribute *attribute, uint32_t component) {
    return !types[attribute->type].is_signed &&
           (attribute->semantic == PLINTH_TANGENT ||
            (attribute->semantic == PLINTH_NORMAL && component < 3));
}

double rounding_error(const plinth_attribute *attribute, uint32_t component, float value) {
    if (types[attribute->type].is_float) {
        return attribute->type == PLINTH_FLOAT32
                   ? 0
                   : ldexp(1, ilogbf(fmaxf(fabsf(value), 0x1p-14F)) - 11);
    }
    double half_step =
        (is_biased(attribute, component) ? 1 : 0.5) / integer_for_one(attribute, component);
    return half_step + 0x1p-24; /* it is decoded to a float */
}

static float decode_half(uint32_t half) {
    int exponent = (int)(half >> 10 & 31);
    float fraction = (float)(half & 1023) / 1024;
    float size = exponent == 0 ? ldexpf(fraction, -14) : ldexpf(1 + fraction, exponent - 15);
    return (half >> 15 ? -1.0F : 1.0F) * (exponent == 31 ? INFINITY : size);
}

static float decode(const plinth_attribute *attribute, const char *bytes, uint32_t component) {
    if (attribute->type == PLINTH_FLOAT32) {
        return ((const float *)bytes)[component];
    }
    uint64_t all = 0;
    memcpy(&all, bytes, attribute_size(attribute));
    uint32_t bits = bits_in(attribute, component);
    uint32_t code = (uint32_t)(all >> component * types[attribute->type].bits) & ((1U << bits) - 1);
    if (attribute->type == PLINTH_FLOAT16) {
        return decode_half(code);
    }
    bool is_negative = types[attribute->type].is_signed && code >> (bits - 1);
    double value =
        ((double)code - (is_negative ? 1 << bits : 0)) / integer_for_one(attribute, component);
    return (float)(is_biased(attribute, component) ? 2 * value - 1 : value);
}

static const char *bytes_of(const plinth_draw *draw, size_t vertex,
                            const plinth_attribute *attribute) {
    const plinth_stream *stream = draw->buffers->streams[attribute->stream];
    return (const char *)stream->vertices + (draw->part->first_vertex + vertex) * stream->stride +
           attribute->offset;
}

static decoded_value decoded_vertex(const plinth_draw *draw, size_t vertex,
                                    const plinth_attribute *attribute) {
    decoded_value value = {{0}};
    for (uint32_t i = 0; i < attribute->component_count; i++) {
        value.at[i] = decode(attribute, bytes_of(draw, vertex, attribute), i);
    }
    return value;
}

/* Counted from the part's first vertex. */
static uint32_t stored_index(const plinth_draw *draw, size_t i) {
    const plinth_buffers *buffers = draw->buffers;
    uint32_t index = buffers->index_size == 2 ? ((const uint16_t *)buffers->indices)[i]
                                              : ((const uint32_t *)buffers->indices)[i];
    return draw->base_vertex + index - draw->part->first_vertex;
}

uint32_t index_at(const plinth_draw *draw, size_t i) {
    return draw->buffers->indices ? stored_index(draw, draw->first_index + i) : (uint32_t)i;
}

size_t draw_corner_count(const plinth_draw *draw) {
    return draw->buffers->indices ? draw->index_count : draw->vertex_count;
}

const float *corner_value(const plinth_draw *draw, size_t i, plinth_semantic semantic) {
    const plinth_attribute *attribute = plinth_find_attribute(draw->buffers, semantic, 0);
    assert_true(!attribute || attribute->type == PLINTH_FLOAT32);
    return attribute ? (const float *)bytes_of(draw, index_at(draw, i), attribute) : NULL;
}

decoded_value decoded_corner(const plinth_draw *draw, size_t i, plinth_semantic semantic,
                             uint32_t set) {
    const plinth_attribute *attribute = plinth_find_attribute(draw->buffers, semantic, set);
    assert_non_null(attribute);
    return decoded_vertex(draw, index_at(draw, i), attribute);
}

decoded_value decoded_attribute(const plinth_draw *draw, size_t vertex, plinth_semantic semantic) {
    const plinth_attribute *attribute = plinth_find_attribute(draw->buffers, semantic, 0);
    assert_non_null(attribute);
    return decoded_vertex(draw, vertex, attribute);
}

uint32_t lod_index_at(const plinth_draw *draw, size_t level, size_t i) {
    return stored_index(draw, draw->part->lods[level]->first_index + i);
}

const plinth_warning *find_warning(const plinth_scene *scene, const char *code) {
    for (size_t i = 0; i < scene->warning_count; i++) {
        if (strcmp(scene->warnings[i]->code, code) == 0) {
            return scene->warnings[i];
        }
    }
    return NULL;
}

static void assert_indices_in_range(const plinth_draw *draw, size_t first, size_t count) {
    assert_true(first + count <= draw->buffers->index_count);
    for (size_t i = first; i < first + count; i++) {
        assert_true(stored_index(draw, i) < draw->vertex_count);
    }
}

static void assert_sound_indices(const plinth_draw *draw) {
    const plinth_part *part = draw->part;
    assert_true((size_t)part->first_vertex + draw->vertex_count <= draw->buffers->vertex_count);
    assert_int_equal(draw_corner_count(draw) % (3 - draw->topology), 0);
    assert_true(draw->buffers->index_size != 2 || draw->vertex_count <= UINT16_MAX);
    assert_indices_in_range(draw, draw->first_index, draw->index_count);
    assert_indices_in_range(draw, part->first_adjacency_index, part->adjacency_index_count);
    for (size_t i = 0; i < part->lod_count; i++) {
        uint32_t count = part->lods[i]->index_count;
        assert_indices_in_range(draw, part->lods[i]->first_index, count);
        assert_in_range(count, 3, (i > 0 ? part->lods[i - 1]->index_count : part->index_count) - 3);
        assert_true(count % 3 == 0 && part->lods[i]->error >= 0 && isfinite(part->lods[i]->error));
    }
    char *used = calloc(draw->vertex_count, 1);
    for (size_t i = 0; i < draw_corner_count(draw); i++) {
        used[index_at(draw, i)] = 1;
    }
    assert_null(memchr(used, 0, draw->vertex_count));
    free(used);
}

static void assert_sound_attribute(const plinth_draw *draw, const plinth_attribute *attribute) {
    bool is_normal = attribute->semantic == PLINTH_NORMAL && attribute->component_count >= 3;
    double tolerance = 1e-5 + 4 * rounding_error(attribute, 0, 1);
    for (size_t vertex = 0; vertex < draw->vertex_count; vertex++) {
        decoded_value value = decoded_vertex(draw, vertex, attribute);
        const float *v = value.at;
        assert_true(isfinite(v[0]) && isfinite(v[1]) && isfinite(v[2]) && isfinite(v[3]));
        assert_true(!is_normal || fabsf(v[0] * v[0] + v[1] * v[1] + v[2] * v[2] - 1) < tolerance);
    }
}

static void assert_exact_bounds(const plinth_draw *draw) {
    const plinth_attribute *attribute = plinth_find_attribute(draw->buffers, PLINTH_POSITION, 0);
    plinth_bounds bounds = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (size_t vertex = 0; vertex < draw->vertex_count; vertex++) {
        decoded_value position = decoded_vertex(draw, vertex, attribute);
        for (int axis = 0; axis < 3; axis++) {
            bounds.min[axis] = fminf(bounds.min[axis], position.at[axis]);
            bounds.max[axis] = fmaxf(bounds.max[axis], position.at[axis]);
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        assert_true(bounds.min[axis] == draw->part->bounds.min[axis]);
        assert_true(bounds.max[axis] == draw->part->bounds.max[axis]);
    }
}

static void assert_joints_in_range(const plinth_draw *draw) {
    for (uint32_t set = 0; draw->node->skin && set < 4; set++) {
        const plinth_attribute *joints = plinth_find_attribute(draw->buffers, PLINTH_JOINTS, set);
        for (size_t vertex = 0; joints && vertex < draw->vertex_count; vertex++) {
            decoded_value value = decoded_vertex(draw, vertex, joints);
            for (size_t i = 0; i < 4; i++) {
                assert_true((size_t)value.at[i] < draw->node->skin->joint_count);
            }
        }
    }
}

static bool is_padding(const plinth_buffers *buffers, size_t stream, size_t byte) {
    for (size_t i = 0; i < buffers->attribute_count; i++) {
        const plinth_attribute *attribute = buffers->attributes[i];
        if (attribute->stream == stream && byte - attribute->offset < attribute_size(attribute)) {
            return false;
        }
    }
    return true;
}

static void assert_sound_buffers(const plinth_buffers *buffers) {
    assert_ptr_equal(buffers->vertices, buffers->streams[0]->vertices);
    assert_int_equal(buffers->vertex_stride, buffers->streams[0]->stride);
    assert_int_equal(!buffers->indices, !buffers->index_size);
    assert_int_equal(!buffers->indices, !buffers->index_count);
    for (size_t i = 0; i < buffers->stream_count; i++) {
        const plinth_stream *stream = buffers->streams[i];
        for (size_t byte = 0; byte < stream->stride; byte++) {
            for (size_t left = is_padding(buffers, i, byte) ? buffers->vertex_count : 0;
                 left-- > 0;) {
                assert_int_equal(((const char *)stream->vertices)[left * stream->stride + byte], 0);
            }
        }
    }
}

void assert_guarantees(const plinth_scene *scene) {
    assert_non_null(scene);
    assert_sound_records(scene);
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
        assert_sound_indices(draw);
        assert_exact_bounds(draw);
        assert_sound_meshlets(scene, draw);
        assert_joints_in_range(draw);
        for (size_t attribute = 0; attribute < draw->buffers->attribute_count; attribute++) {
            assert_sound_attribute(draw, draw->buffers->attributes[attribute]);
        }
    }
    for (size_t i = 0; i < scene->buffers_count; i++) {
        assert_sound_buffers(scene->buffers[i]);
    }
}

static void assert_same_buffers(const plinth_buffers *a, const plinth_buffers *b) {
    assert_int_equal(a->vertex_count, b->vertex_count);
    assert_int_equal(a->stream_count, b->stream_count);
    assert_int_equal(a->index_size, b->index_size);
    assert_int_equal(a->index_count, b->index_count);
    for (size_t i = 0; i < a->stream_count; i++) {
        const plinth_stream *own = a->streams[i], *other = b->streams[i];
        assert_int_equal(own->stride, other->stride);
        assert_same_bytes(own->vertices, other->vertices, a->vertex_count * own->stride);
    }
    if (a->indices) {
        assert_same_bytes(a->indices, b->indices, a->index_count * a->index_size);
    }
}

static void assert_same_draw(const plinth_draw *a, const plinth_draw *b) {
    assert_int_equal(a->buffers->index, b->buffers->index);
    assert_int_equal(a->node->index, b->node->index);
    assert_string_equal(a->node->name, b->node->name);
    assert_string_equal(a->material->name, b->material->name);
    assert_same_meshlets(a->part, b->part);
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
