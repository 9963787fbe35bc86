/* One Geometry object on its way to a pl_source. Planning finds its arrays without reading them, so
 * that the reading can be spread over threads. */
#ifndef PL_FORMATS_FBX_SCENE_GEOMETRY_GEOMETRY_H
#define PL_FORMATS_FBX_SCENE_GEOMETRY_GEOMETRY_H

#include "formats/fbx/graph/graph.h"
#include "mesh/source.h"

/* A record's numbers, which are read at their first use. */
typedef struct pl_fbx_numbers {
    const pl_fbx_record *record;
    size_t count;
    pl_fbx_element element;
    void *items;
} pl_fbx_numbers;

/* What a layer has one value, or one index, for. */
typedef enum pl_fbx_mapping {
    PL_FBX_UNMAPPED,
    PL_FBX_BY_CORNER,
    PL_FBX_BY_POSITION,
    PL_FBX_BY_POLYGON,
    PL_FBX_BY_EDGE,
    PL_FBX_ALL_SAME
} pl_fbx_mapping;

typedef struct pl_fbx_layer {
    pl_fbx_mapping mapping;
    pl_fbx_numbers values, indices;
    /* What had to be repaired, since tasks may not warn. */
    uint32_t bad_values, bad_indices;
} pl_fbx_layer;

typedef struct pl_fbx_channel_layer {
    pl_channel_id channel;
    pl_fbx_layer layer;
} pl_fbx_channel_layer;

/* The faces that have one of a model's materials and one topology. */
typedef struct pl_fbx_face_set {
    uint32_t slot;
    plinth_topology topology;
} pl_fbx_face_set;

typedef struct pl_fbx_geometry {
    const pl_fbx_document *document;
    const pl_fbx_object *object;
    uint32_t slot_count; /* the most materials that any of its models has */
    bool is_line;

    pl_fbx_numbers positions, corners, edges;
    pl_fbx_layer materials, smoothing;
    PL_ARRAY(pl_fbx_channel_layer) layers;

    pl_source source; /* with no parts: its runs name face sets */
    PL_ARRAY(pl_fbx_face_set) face_sets;
    bool lacks_last_end;
    bool has_tangents;
    uint32_t mapped_uv_sets; /* a bit for each that its materials need tangents for */
} pl_fbx_geometry;

/* NULL if the load failed. */
static inline void *pl_fbx_fetch(const pl_fbx_geometry *geometry, pl_fbx_numbers *numbers) {
    if (!numbers->items) {
        numbers->items = pl_fbx_read_array(geometry->document, numbers->record, numbers->element);
    }
    return numbers->items;
}

/* Needs `document`, `object` and `slot_count`. */
bool pl_fbx_plan_geometry(pl_fbx_geometry *geometry);

/* The records of a geometry's uv sets, in the order of the mesh's. Returns how many there are. */
#define PL_FBX_MOST_UV_SETS (1 + PL_MORE_COLORS - PL_MORE_UVS)
size_t pl_fbx_find_uv_sets(const pl_fbx_object *geometry,
                           const pl_fbx_record *sets[PL_FBX_MOST_UV_SETS]);

/* Fills in the sources and face sets of planned geometries, and warns of what it repaired. */
bool pl_fbx_read_geometries(pl_load *load, pl_fbx_geometry *geometries, size_t count);

/* The steps of that for one geometry, in order. A task may call them. */
bool pl_fbx_read_polygons(pl_fbx_geometry *geometry);
bool pl_fbx_read_layer(pl_fbx_geometry *geometry, pl_fbx_layer *layer, pl_channel_id id);
bool pl_fbx_smooth_normals(pl_fbx_geometry *geometry);

/* Adds the file's own tangents to the geometries that have been read, where any are wanted. */
bool pl_fbx_read_tangents(pl_load *load, pl_fbx_geometry *geometries, size_t count);

/* For that: the layers of tangents and of binormals that belong to a uv set, if it has both. */
bool pl_fbx_plan_tangents(const pl_fbx_geometry *geometry, uint32_t uv_set, pl_fbx_layer layers[2]);
/* And a layer's vectors as the file has them, with an index or PL_NONE for each corner. */
bool pl_fbx_read_vectors(pl_fbx_geometry *geometry, pl_fbx_layer *layer, pl_channel *vectors);
/* And indices for a channel that has a value for each corner, many of which repeat. */
bool pl_fbx_share_repeats(pl_load *load, pl_source *source, pl_channel_id id);

/* These judge and mend the first colour set of a geometry that has been read. */
bool pl_fbx_is_black(const pl_fbx_geometry *geometry);
bool pl_fbx_is_painted(const pl_fbx_geometry *geometry); /* in more than black and white */
bool pl_fbx_whiten(pl_fbx_geometry *geometry);

#endif
