/* MTL's texture statements: a keyword, then a file name with options on either side. */
#ifndef PL_FORMATS_MTL_MAP_H
#define PL_FORMATS_MTL_MAP_H

#include "formats/mtl/words.h"
#include "scene/materials.h"

typedef struct pl_mtl_map {
    plinth_texture texture; /* without its image */
    pl_span file_name;      /* empty if the slot is */
    uint64_t line;
    bool states_channel;
    bool is_cube_face;
} pl_mtl_map;

typedef struct pl_mtl_maps {
    uint32_t stated; /* a bit for each slot; the others' maps are left unset, as they are large */
    pl_mtl_map in_slot[PL_SLOT_COUNT];
} pl_mtl_maps;

/* Reads a statement into the slots that it fills. False if `keyword` is not a map's. */
bool pl_mtl_read_map(pl_span keyword, pl_mtl_cursor *cursor, pl_mtl_maps *maps);

/* The file that any statement names if it is read as a map's. */
pl_span pl_mtl_named_file(pl_mtl_cursor cursor);

#endif
