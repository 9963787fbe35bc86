/* A primitive as its JSON describes it, and the two routes from there to a source. */
#ifndef PL_FORMATS_GLTF_GEOMETRY_PRIMITIVE_H
#define PL_FORMATS_GLTF_GEOMETRY_PRIMITIVE_H

#include "formats/gltf/geometry/items.h"
#include "scene/builder.h"

/* With glTF's own numbers. */
typedef enum pl_gltf_mode {
    PL_GLTF_POINTS,
    PL_GLTF_LINES,
    PL_GLTF_LINE_LOOP,
    PL_GLTF_LINE_STRIP,
    PL_GLTF_TRIANGLES,
    PL_GLTF_TRIANGLE_STRIP,
    PL_GLTF_TRIANGLE_FAN
} pl_gltf_mode;

typedef struct pl_gltf_attribute {
    const pl_gltf_accessor *accessor; /* NULL if the primitive lacks it */
    uint32_t draco_id;                /* PL_NONE if it is not compressed */
} pl_gltf_attribute;

/* What one morph target adds to one attribute. */
typedef struct pl_gltf_deltas {
    const pl_gltf_accessor *accessor;
    uint32_t target;
    pl_channel_id channel;
} pl_gltf_deltas;

/* A coarser list of triangles over a primitive's vertices. */
typedef struct pl_gltf_level {
    const pl_gltf_accessor *indices;
    uint32_t index_count; /* of whole triangles */
    float error;          /* or PL_UNKNOWN_ERROR */
} pl_gltf_level;

typedef struct pl_gltf_primitive {
    size_t mesh_index, index; /* for messages */
    plinth_mesh *mesh;
    const plinth_material *material;
    const pl_part_details *details; /* may be NULL */
    pl_gltf_mode mode;
    const pl_gltf_accessor *indices; /* may be NULL */
    pl_gltf_view *draco;             /* may be NULL */
    /* By channel up to PL_JOINTS, then the joints and the weights of each set, and then those of
     * `customs` that are wanted. All have as many items as the positions, or more. */
    pl_gltf_attribute *attributes;
    uint32_t joint_set_count;
    uint32_t target_count;
    pl_customs customs;
    pl_gltf_deltas *deltas; /* in the order of their targets */
    size_t deltas_count;
    pl_gltf_level *levels;
    uint32_t level_count;

    const struct pl_gltf_primitive *repeats; /* an earlier one whose geometry it shares, or NULL */
    size_t place_in_builder;
    pl_source *source;
    plinth_part placed; /* its ranges and bounds, if that source is interleaved */
    struct {
        size_t values[PL_JOINTS], deltas, customs, influences, levels;
    } repairs;
} pl_gltf_primitive;

typedef PL_ARRAY(pl_gltf_primitive) pl_gltf_primitives;

#define PL_GLTF_PRIMITIVE "meshes[%zu].primitives[%zu]"
#define PL_GLTF_PRIMITIVE_ARGS(primitive) (primitive)->mesh_index, (primitive)->index

static inline size_t pl_gltf_first_custom(const pl_gltf_primitive *primitive) {
    return PL_JOINTS + 2 * (size_t)primitive->joint_set_count;
}

static inline size_t pl_gltf_attribute_count(const pl_gltf_primitive *primitive) {
    return pl_gltf_first_custom(primitive) + primitive->customs.count;
}

static inline uint32_t pl_gltf_vertex_count(const pl_gltf_primitive *primitive) {
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): one without positions is skipped */
    return primitive->attributes[PL_POSITIONS].accessor->items.count;
}

/* How many vertices it lists, through indices or not. */
static inline uint32_t pl_gltf_listed_count(const pl_gltf_primitive *primitive) {
    return primitive->indices ? primitive->indices->items.count : pl_gltf_vertex_count(primitive);
}

static inline plinth_topology pl_gltf_topology(pl_gltf_mode mode) {
    return mode == PL_GLTF_POINTS     ? PLINTH_POINTS
           : mode < PL_GLTF_TRIANGLES ? PLINTH_LINES
                                      : PLINTH_TRIANGLES;
}

static inline uint32_t pl_gltf_face_size(pl_gltf_mode mode) {
    return mode == PL_GLTF_POINTS ? 1 : mode < PL_GLTF_TRIANGLES ? 2 : 3;
}

static inline bool pl_gltf_is_list(pl_gltf_mode mode) {
    return mode == PL_GLTF_POINTS || mode == PL_GLTF_LINES || mode == PL_GLTF_TRIANGLES;
}

/* The corners of all its whole points, lines or triangles. */
static inline uint64_t pl_gltf_corner_count(const pl_gltf_primitive *primitive) {
    uint64_t listed = pl_gltf_listed_count(primitive);
    uint32_t size = pl_gltf_face_size(primitive->mode);
    if (listed < size || pl_gltf_is_list(primitive->mode)) {
        return listed - listed % size;
    }
    return size * (primitive->mode == PL_GLTF_LINE_LOOP ? listed : listed - size + 1);
}

/* The indices of all its levels. In an interleaved source they follow its own. */
static inline uint64_t pl_gltf_level_index_count(const pl_gltf_primitive *primitive) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < primitive->level_count; i++) {
        count += primitive->levels[i].index_count;
    }
    return count;
}

/* Sets `repeats`. The primitives that have it get no source. */
bool pl_gltf_find_repeats(pl_builder *builder, pl_gltf_primitives *primitives);

/* Gives an interleaved source to each primitive that is ready to draw as it stands. */
bool pl_gltf_stream(pl_builder *builder, pl_gltf_loader *loader, pl_gltf_primitives *primitives);

/* Gives each of the others a source of its own. */
bool pl_gltf_gather(pl_builder *builder, pl_gltf_loader *loader, pl_gltf_primitives *primitives);

#endif
