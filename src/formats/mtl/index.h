/* Reads MTL files and cuts them into definitions by name. A definition is left as text until it is
 * known which material it fills, and whether any face uses that. */
#ifndef PL_FORMATS_MTL_INDEX_H
#define PL_FORMATS_MTL_INDEX_H

#include "formats/mtl/mtl.h"

typedef struct pl_mtl_definition {
    pl_span name;
    pl_mtl_source source;
    uint64_t fingerprint;            /* of its words, to tell a repeat from a conflict */
    const plinth_material *material; /* the first that it was applied to */
} pl_mtl_definition;

/* Zero is an empty index. */
typedef struct pl_mtl_index {
    PL_ARRAY(pl_mtl_definition) definitions;
    pl_table by_name;
    pl_table by_loose_name; /* filled in only once a name has no exact match */
    size_t loosely_indexed;
    pl_table files_read;
    PL_ARRAY(char *) texts;
    bool has_unreadable_library;
} pl_mtl_index;

/* Adds a file's definitions, unless it was added before. The first definition of a name stands. */
bool pl_mtl_index_add(pl_materials *materials, pl_mtl_index *index, const pl_found *found);

/* The definition with exactly this name or, failing that, with other letter case, quotes or
 * trailing comment. NULL if there is none, or the load failed. */
pl_mtl_definition *pl_mtl_index_find(pl_load *load, pl_mtl_index *index, pl_span name);

/* A material's name without its quotes and trailing comment. */
pl_span pl_mtl_bare_name(pl_span name);

/* Frees the files' text and the larger tables, and leaves the index empty. */
void pl_mtl_index_release(pl_load *load, pl_mtl_index *index);

#endif
