/* Joins an OBJ's usemtl names to the definitions in the MTL files that its mtllib lines name. */
#ifndef PL_FORMATS_OBJ_LIBRARIES_H
#define PL_FORMATS_OBJ_LIBRARIES_H

#include "formats/mtl/index.h"
#include "scene/materials.h"

/* An mtllib or usemtl line, at the first place where it occurs. */
typedef struct pl_obj_mention {
    pl_span name;
    uint64_t line;
    plinth_material *material; /* for usemtl */
} pl_obj_mention;

typedef struct pl_obj_mentions {
    PL_ARRAY(pl_obj_mention) list;
    pl_table by_name;
} pl_obj_mentions;

/* Zero, with `materials` set, is ready to use. Names are copied; lines are the OBJ's. */
typedef struct pl_obj_libraries {
    pl_materials *materials;
    pl_obj_mentions named, used;
    pl_mtl_index index;
    bool has_missing_library;
} pl_obj_libraries;

/* Notes an mtllib line. `names` is all of the line after the keyword, trimmed. */
bool pl_obj_name_library(pl_obj_libraries *libraries, pl_span names, uint64_t line);

/* The material for faces under `usemtl name`, the same one each time. `name` is all of the line
 * after the keyword, trimmed, and empty for faces with no usemtl. NULL if the load failed. */
plinth_material *pl_obj_use_material(pl_obj_libraries *libraries, pl_span name, uint64_t line);

/* Once the whole OBJ is read: reads the libraries and fills in the materials. */
bool pl_obj_read_libraries(pl_obj_libraries *libraries);

#endif
