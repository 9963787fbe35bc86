#include "support/hierarchy.h"

#include "base/math/transform.h"
#include "base/math/vector.h"
#include "mesh/influences.h"
#include "mesh/morphs.h"
#include "scene/cameras_and_lights.h"
#include "scene/rigs.h"
#include "support/scenes.h"

#include <math.h>

enum {
    CORNERS = 12,
    NODES = 8
};

static void fill_channel(pl_load *load, pl_source *source, pl_channel_id id, uint64_t *seed) {
    pl_channel *channel = &source->channels[id];
    size_t width = pl_channel_width(id);
    channel->count = CORNERS;
    channel->values = pl_allocate(load, CORNERS * width, sizeof(float));
    for (size_t i = 0; i < CORNERS * width; i++) {
        channel->values[i] = (float)random_between(seed, -1, 1);
    }
}

/* Normals in the xy plane and tangents along z are unit vectors at right angles. */
static void fill_frames(pl_source *source, uint64_t *seed) {
    for (size_t i = 0; i < CORNERS; i++) {
        float angle = (float)random_between(seed, 0, 6);
        const float normal[] = {cosf(angle), sinf(angle), 0};
        const float tangent[] = {0, 0, 1, i % 2 ? 1 : -1};
        memcpy(source->channels[PL_NORMALS].values + 3 * i, normal, sizeof normal);
        memcpy(source->channels[PL_TANGENTS].values + 4 * i, tangent, sizeof tangent);
    }
}

static pl_source *add_meshes(pl_builder *builder, uint64_t *seed, plinth_mesh *meshes[2]) {
    pl_load *load = builder->load;
    pl_source *source = pl_add_source(builder);
    static const pl_channel_id channels[] = {PL_POSITIONS, PL_NORMALS, PL_UVS, PL_TANGENTS};
    for (size_t i = 0; i < COUNT_OF(channels); i++) {
        fill_channel(load, source, channels[i], seed);
    }
    fill_frames(source, seed);
    uint32_t *indices = pl_allocate(load, CORNERS, sizeof *indices);
    for (uint32_t i = 0; i < CORNERS; i++) {
        indices[i] = i;
    }
    source->channels[PL_POSITIONS].indices = indices;
    for (size_t i = 0; i < 2; i++) {
        meshes[i] = pl_add_mesh(builder, pl_span_of("mesh"));
        pl_add_material(&builder->materials, pl_span_of("material"));
    }
    for (size_t i = 0; i < 4; i++) {
        uint32_t part = pl_add_part(builder, source, meshes[i / 2],
                                    builder->materials.list.items[i % 2], PLINTH_TRIANGLES);
        pl_add_run(load, source, (pl_run){.face_count = 1, .face_size = 3, .part = part});
    }
    return source;
}

/* Its diagonal outweighs the rest, so that it is far from singular. */
static void fill_matrix(float matrix[16], uint64_t *seed) {
    for (size_t i = 0; i < 16; i++) {
        double diagonal = i % 5 != 0 ? 0 : random_below(seed, 2) ? 1 : -1;
        matrix[i] = i % 4 == 3 ? 0 : (float)(diagonal + random_between(seed, -0.25, 0.25));
    }
}

static void add_nodes(pl_builder *builder, uint64_t *seed, plinth_mesh *meshes[2]) {
    for (uint32_t i = 0; i < NODES; i++) {
        uint32_t parent = random_below(seed, i + 1);
        plinth_node *node = pl_add_node(builder, pl_span_of("node"),
                                        parent < i ? builder->nodes.items[parent] : NULL);
        node->mesh = meshes[i % 2];
        float matrix[16];
        fill_matrix(matrix, seed);
        pl_set_node_matrix(node, matrix);
    }
}

static plinth_scene finish(pl_builder *builder) {
    plinth_scene scene = {0};
    assert_true(pl_build_scene(builder, &scene));
    assert_guarantees(&scene);
    return scene;
}

plinth_scene build_hierarchy(pl_load *load, uint64_t seed, const plinth_options *options) {
    pl_load_begin(load, options, "hierarchy");
    pl_builder builder = {.load = load, .materials = {.load = load}};
    plinth_mesh *meshes[2];
    add_meshes(&builder, &seed, meshes);
    add_nodes(&builder, &seed, meshes);
    return finish(&builder);
}

static float *random_floats(pl_load *load, uint64_t *seed, size_t count, double low, double high) {
    float *values = pl_record(load, count, sizeof(float));
    for (size_t i = 0; i < count; i++) {
        values[i] = (float)random_between(seed, low, high);
    }
    return values;
}

static float *random_matrices(pl_load *load, uint64_t *seed, size_t count) {
    float *matrices = pl_record(load, count, 16 * sizeof(float));
    for (size_t i = 0; i < count; i++) {
        fill_matrix(matrices + 16 * i, seed);
        matrices[16 * i + 15] = 1;
    }
    return matrices;
}

static void add_deformers(pl_builder *builder, pl_source *source, uint64_t *seed) {
    pl_load *load = builder->load;
    pl_deltas deltas = {.values = random_floats(load, seed, (size_t)3 * CORNERS, -1, 1),
                        .count = CORNERS};
    pl_influences influences;
    assert_true(pl_add_deltas(load, source, deltas, NULL));
    assert_true(pl_begin_influences(load, source->channels, CORNERS, &influences));
    for (size_t i = 0; i < CORNERS; i++) {
        for (uint32_t count = 0; count < 3; count++) {
            pl_add_influence(&influences, i, random_below(seed, NODES),
                             (float)random_between(seed, 0.1, 1));
        }
        pl_finish_influences(&influences, i, 0);
    }

    pl_new_skin added;
    assert_true(pl_add_skin(builder, pl_span_of("skin"), NODES, &added));
    memcpy(added.mesh_to_joint, random_matrices(load, seed, NODES), sizeof(float[NODES][16]));
    for (size_t i = 0; i < NODES; i++) {
        added.joints[i] = builder->nodes.items[i];
    }
    builder->nodes.items[0]->skin = added.skin;
}

static void add_tracks(pl_builder *builder, plinth_node *node, uint64_t *seed) {
    static const float times[] = {0.25F, 1, 2};
    for (plinth_property property = 0; property <= PLINTH_PROPERTY_MORPH_WEIGHTS; property++) {
        plinth_track track = {.node = node,
                              .property = property,
                              .interpolation = (plinth_interpolation)random_below(seed, 3),
                              .times = times,
                              .key_count = COUNT_OF(times),
                              .values = random_floats(builder->load, seed, 36, 0.5, 1.25),
                              .width = property == PLINTH_PROPERTY_MORPH_WEIGHTS ? 1
                                       : property == PLINTH_PROPERTY_ROTATION    ? 4
                                                                                 : 3};
        assert_true(pl_add_track(builder, &track));
    }
}

plinth_scene build_rig(pl_load *load, uint64_t seed, const plinth_options *options) {
    pl_load_begin(load, options, "rig");
    pl_builder builder = {.load = load, .materials = {.load = load}};
    plinth_mesh *meshes[2];
    pl_source *source = add_meshes(&builder, &seed, meshes);
    static const char *const names[] = {"target"};
    meshes[0]->morph_count = meshes[1]->morph_count = 1;
    meshes[0]->morph_names = meshes[1]->morph_names = names;
    add_nodes(&builder, &seed, meshes);
    add_deformers(&builder, source, &seed);
    plinth_node **nodes = builder.nodes.items;
    nodes[1]->mesh_to_node = random_matrices(load, &seed, 2);
    nodes[1]->instance_count = 2;
    assert_non_null(pl_add_camera(&builder, nodes[5], pl_span_of("camera")));
    assert_non_null(pl_add_light(&builder, nodes[6], pl_span_of("light")));
    assert_non_null(pl_add_animation(&builder, pl_span_of("clip")));
    for (size_t i = 0; i < NODES; i += 2) {
        pl_set_node_transform(nodes[i], &nodes[i]->transform);
        add_tracks(&builder, nodes[i], &seed);
    }
    return finish(&builder);
}

static pl_vector transformed(const float matrix[16], pl_vector v) {
    return pl_plus(pl_scaled(pl_vector_at(matrix, 0), v.x),
                   pl_plus(pl_scaled(pl_vector_at(matrix + 4, 0), v.y),
                           pl_scaled(pl_vector_at(matrix + 8, 0), v.z)));
}

static void store(float out[3], pl_vector v, double factor) {
    out[0] = (float)(v.x * factor);
    out[1] = (float)(v.y * factor);
    out[2] = (float)(v.z * factor);
}

/* The normal is that of the plane through the transformed tangent and bitangent. */
drawn_corner corner_as_drawn(const plinth_draw *draw, size_t i) {
    const float *m = draw->mesh_to_world;
    double volume =
        pl_dot(pl_vector_at(m, 0), pl_cross(pl_vector_at(m + 4, 0), pl_vector_at(m + 8, 0)));
    i = volume > 0 || i % 3 == 0 ? i : i % 3 == 1 ? i + 1 : i - 1;
    const float *tangent = corner_value(draw, i, PLINTH_TANGENT);
    pl_vector along = pl_vector_at(tangent, 0);
    pl_vector across = pl_cross(pl_vector_at(corner_value(draw, i, PLINTH_NORMAL), 0), along);
    along = transformed(m, along);
    pl_vector normal = pl_scaled(pl_cross(along, transformed(m, across)), volume);
    pl_vector bitangent = pl_scaled(pl_cross(normal, along), tangent[3] * volume);
    pl_vector position = transformed(m, pl_vector_at(corner_value(draw, i, PLINTH_POSITION), 0));

    drawn_corner corner;
    store(corner.position, pl_plus(position, pl_vector_at(m + 12, 0)), 1);
    store(corner.normal, normal, 1 / sqrt(pl_dot(normal, normal)));
    store(corner.bitangent, bitangent, 1 / sqrt(pl_dot(bitangent, bitangent)));
    memcpy(corner.uv, corner_value(draw, i, PLINTH_UV), sizeof corner.uv);
    return corner;
}
