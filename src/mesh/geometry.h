/* One part as indexed vertices: what welding leaves, and what the refining steps work on. A step
 * takes one geometry, on one thread, and leaves it as this file describes it. */
#ifndef PL_MESH_GEOMETRY_H
#define PL_MESH_GEOMETRY_H

#include "base/math/vector.h"
#include "mesh/source.h"

/* As plinth_part has them, and in the scene's memory. */
typedef struct pl_meshlets {
    const plinth_meshlet *items;
    uint32_t *vertices;
    const uint8_t *triangles;
    size_t count, vertex_count;
} pl_meshlets;

/* What a file says of a part besides its geometry and one material. It is in the scene's memory. */
typedef struct pl_part_details {
    const plinth_material *default_material;
    const plinth_material *const *variant_materials; /* or NULL */
    const char *extras, *extensions;
    bool implies_normals; /* see plinth_part */
} pl_part_details;

typedef struct pl_geometry {
    plinth_mesh *mesh;
    const plinth_material *material;
    const pl_part_details *details; /* or NULL */
    plinth_topology topology;
    const pl_source *source;           /* NULL if it was merged from several */
    const struct pl_origins *origins;  /* the load's */
    const struct pl_part_order *order; /* see scene/file_order.h */
    pl_customs customs;

    uint32_t channels;
    uint32_t made_channels; /* normals and tangents that are not the file's */
    uint32_t width;         /* the floats in one vertex */
    /* Interleaved in channel order, so the position is first. Every vertex is in use. Steps may
     * write to both arrays, and replace them through the functions below. */
    float *vertices;
    uint32_t *indices;
    uint32_t vertex_count, index_count; /* neither is 0 */
    bool owns_vertices, owns_indices;   /* they are blocks, not ranges of the welded buffers */

    /* The file's levels, until some are made. Their indices need not be blocks. A step that changes
     * the vertices takes them along, or else drops them. */
    pl_lod *lods;
    uint32_t lod_count;
    bool lost_lods;
    uint32_t *adjacency; /* NULL, or twice index_count */
    pl_meshlets meshlets;

    struct pl_geometry *next_submesh; /* if it has been split */
    plinth_part *part;                /* set by packing */
} pl_geometry;

typedef PL_ARRAY(pl_geometry *) pl_geometries;

/* The first vertex's value in a channel, with the others `width` floats apart; NULL if none. */
static inline float *pl_values_of(const pl_geometry *geometry, pl_channel_id id) {
    return geometry->channels & PL_CHANNEL_BIT(id)
               ? geometry->vertices + pl_channel_offset(geometry->channels, id)
               : NULL;
}

static inline pl_vector pl_position_of(const pl_geometry *geometry, uint32_t vertex) {
    return pl_vector_at(geometry->vertices + (size_t)vertex * geometry->width, 0);
}

/* Writes `count` vertices that have `channels`, each a copy of the vertex that `from` names, or of
 * the one with its own number if `from` is NULL. A new channel gets its fallback. */
void pl_copy_vertices(const pl_geometry *geometry, uint32_t channels, const uint32_t *from,
                      uint32_t count, float *out);

/* Replaces the vertices with such copies. The caller renumbers the indices. */
bool pl_rebuild_vertices(pl_load *load, pl_geometry *geometry, uint32_t channels,
                         const uint32_t *from, uint32_t count);

/* Replaces the indices with a block, which the geometry then owns. */
void pl_replace_indices(pl_load *load, pl_geometry *geometry, uint32_t *block, uint32_t count);

static inline void pl_drop_lods(pl_geometry *geometry) {
    geometry->lost_lods |= geometry->lod_count > 0;
    geometry->lod_count = 0;
}

/* Replaces each index in the levels with its item of `numbers`. A PL_NONE drops them. */
void pl_renumber_lods(pl_geometry *geometry, const uint32_t *numbers);

/* A new block with, for each vertex, the first corner that uses it. */
uint32_t *pl_find_first_corners(pl_load *load, const pl_geometry *geometry);

/* Renumbers the vertices in the order of their first use, and drops those that have none. */
bool pl_order_vertices_by_use(pl_load *load, pl_geometry *geometry);

/* Gives each corner a vertex of its own, in the corners' order. */
bool pl_unweld(pl_load *load, pl_geometry *geometry);

/* Frees the vertices and indices, if they are its own. */
void pl_release_geometry(pl_load *load, pl_geometry *geometry);

#endif
