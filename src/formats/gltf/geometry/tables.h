/* The buffers, views and accessors that the JSON describes, each checked when it is first named. */
#ifndef PL_FORMATS_GLTF_GEOMETRY_TABLES_H
#define PL_FORMATS_GLTF_GEOMETRY_TABLES_H

#include "base/table.h"
#include "formats/gltf/geometry/primitive.h"
#include "formats/gltf/gltf.h"

typedef struct pl_gltf_made_mesh {
    plinth_mesh *mesh;
    bool is_known;
} pl_gltf_made_mesh;

typedef enum pl_gltf_stage {
    PL_GLTF_NO_MESH_YET,
    /* Several threads are at work, so nothing may change but the item in hand. See ahead.c. */
    PL_GLTF_TRYING_VIEWS,
    PL_GLTF_TRYING_ACCESSORS,
    PL_GLTF_READING
} pl_gltf_stage;

typedef struct pl_gltf_geometry {
    /* One for each in the file. */
    pl_gltf_buffer *buffers;
    pl_gltf_view *views;
    pl_gltf_accessor *accessors;
    pl_gltf_made_mesh *meshes;

    pl_gltf_loader loader;
    pl_gltf_primitives primitives;
    /* Each name and width of a custom attribute has one record, which the table finds. */
    PL_ARRAY(const plinth_custom_attribute *) customs;
    pl_table custom_numbers;
    pl_table custom_slots; /* by name, within the address of a primitive's list of them */
    uint64_t corner_count;
    uint32_t open_file_count;
    pl_gltf_stage stage;
} pl_gltf_geometry;

/* Reads as many views and accessors as it can, if there are many. The one that is named is needed
 * now, and opens the buffer that the others are likely to share. */
bool pl_gltf_read_ahead(pl_gltf *gltf, size_t named_accessor);

/* These return NULL if the load failed. */
pl_gltf_view *pl_gltf_view_at(pl_gltf *gltf, size_t index);
const pl_gltf_accessor *pl_gltf_accessor_at(pl_gltf *gltf, size_t index);

/* The components in one item, without checking the rest; 0 if its type is unknown. */
uint32_t pl_gltf_width_of(const pl_gltf *gltf, size_t accessor);

/* An accessor with no view may state any count, so check it before it decides a size. */
bool pl_gltf_check_count(pl_gltf *gltf, const pl_gltf_accessor *accessor);

#endif
