/* What the parts of the PLY reader share. */
#ifndef PL_FORMATS_PLY_MODEL_H
#define PL_FORMATS_PLY_MODEL_H

#include "formats/ply/record.h"
#include "formats/reader.h"

typedef PL_ARRAY(float) pl_ply_floats;

/* The faces that have one texture, or none. */
typedef struct pl_ply_surface {
    plinth_material *material;
    uint32_t parts[3]; /* for each topology, plus one */
} pl_ply_surface;

typedef struct pl_ply_model {
    pl_builder *builder;
    pl_load *load;
    pl_source *source;
    plinth_mesh *mesh;
    pl_stream stream;
    pl_ply_header header;
    pl_ply_record record;
    uint64_t vertex_offset, vertex_line; /* of the stream, before the vertices */
    pl_ply_surface *surfaces;            /* for each texture, and then for none */
    PL_ARRAY(uint32_t) indices;
    pl_ply_floats corner_uvs, corner_colors; /* empty, or up to some corner */
    bool has_transparency;
    float **custom_values; /* for each property of the vertices, or NULL; NULL if none is wanted */
} pl_ply_model;

/* Lists the vertices' other properties as custom attributes, with room for the values that are
 * wanted, and warns of the properties that are dropped. */
bool pl_ply_plan_customs(pl_ply_model *model);

/* Once those values are read: makes them finite. */
bool pl_ply_finish_customs(pl_ply_model *model);

/* Fills the source's channels with values as written. With an origin, it reads only the positions,
 * relative to that. */
bool pl_ply_read_vertices(pl_ply_model *model, const double *origin);

/* Reads faces, strips or edges. */
bool pl_ply_read_faces(pl_ply_model *model, const pl_ply_element *element);

/* Adds a run for indices that were just appended. `texture` need not be one that the file has. */
bool pl_ply_add_run(pl_ply_model *model, plinth_topology topology, double texture, pl_run run);

/* Brings colours as an element has them to the range from 0 to 1. */
void pl_ply_scale_colors(pl_ply_model *model, const pl_ply_element *element, float *colors,
                         size_t count);

/* Puts normals, uvs and colours into plinth's conventions, once the source has its corners. */
bool pl_ply_finish_attributes(pl_ply_model *model);

#endif
