#include "support/hierarchy.h"

#include "mesh/vector.h"
#include "scene/builder.h"
#include "scene/transform.h"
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

static void add_meshes(pl_builder *builder, uint64_t *seed, plinth_mesh *meshes[2]) {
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
}

/* Its diagonal outweighs the rest, so that it is far from singular. */
static void fill_matrix(float matrix[16], uint64_t *seed) {
    for (size_t i = 0; i < 16; i++) {
        double diagonal = i % 5 != 0 ? 0 : random_below(seed, 2) ? 1 : -1;
        matrix[i] = i % 4 == 3 ? 0 : (float)(diagonal + random_between(seed, -0.25, 0.25));
    }
}

plinth_scene build_hierarchy(pl_load *load, uint64_t seed, const plinth_options *options) {
    pl_load_begin(load, options, "hierarchy");
    pl_builder builder = {.load = load, .materials = {.load = load}};
    plinth_mesh *meshes[2];
    add_meshes(&builder, &seed, meshes);
    for (uint32_t i = 0; i < NODES; i++) {
        uint32_t parent = random_below(&seed, i + 1);
        plinth_node *node = pl_add_node(&builder, pl_span_of("node"),
                                        parent < i ? builder.nodes.items[parent] : NULL);
        node->mesh = meshes[i % 2];
        float matrix[16];
        fill_matrix(matrix, &seed);
        pl_set_node_matrix(node, matrix);
    }
    plinth_scene scene = {0};
    assert_true(pl_build_scene(&builder, &scene));
    assert_guarantees(&scene);
    return scene;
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
