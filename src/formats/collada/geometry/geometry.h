/* A <geometry>, and reading its mesh as a pl_source. */
#ifndef PL_FORMATS_COLLADA_GEOMETRY_GEOMETRY_H
#define PL_FORMATS_COLLADA_GEOMETRY_GEOMETRY_H

#include "formats/collada/accessors.h"
#include "scene/origin.h"

#define PL_DAE_MOST_UV_SETS 8

/* The numbers that a primitive's `set` attributes give its uv sets, in the order of plinth's. */
typedef struct pl_dae_uv_sets {
    uint32_t numbers[PL_DAE_MOST_UV_SETS];
    uint32_t count;
} pl_dae_uv_sets;

/* The faces that make one part. Each instance binds a material of its own to their symbol. */
typedef struct pl_dae_face_set {
    pl_span symbol;
    plinth_topology topology;
    pl_dae_uv_sets uv_sets;
} pl_dae_face_set;

typedef struct pl_dae_geometry {
    pl_xml_element *element, *mesh, *vertices;
    const pl_dae_accessor *positions; /* or NULL */
    bool is_double_sided;
    pl_xml_element *loose_morph; /* one that has this as its base, and that nothing uses */

    /* For origin.c, which may have `shift` taken from each position. */
    pl_box box;
    bool is_measured, is_deformed, is_far;
    pl_vector shift;

    /* Set by reading it. */
    bool is_read;
    const pl_dae_face_set *face_sets;
    size_t face_set_count;
    pl_source *unused; /* for meshes.c: what was read, until a mesh takes it */
} pl_dae_geometry;

/* Made once for each element. NULL if that is, or if the load failed. */
pl_dae_geometry *pl_dae_geometry_of(pl_dae *dae, pl_xml_element *element);

/* Fills a zeroed source, but for its parts: a run's `part` is the number of its face set. Positions
 * are the file's, and every channel has indices of its own. Of a morph target only the positions
 * and normals are read, and the normals are left as they are stated. */
bool pl_dae_read_geometry(pl_dae *dae, pl_dae_geometry *geometry, bool is_target,
                          pl_source *source);

#endif
