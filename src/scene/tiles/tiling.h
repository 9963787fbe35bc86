/* What the steps of splitting into tiles share. */
#ifndef PL_SCENE_TILES_TILING_H
#define PL_SCENE_TILES_TILING_H

#include "files/find/tile_names.h"
#include "mesh/tiles/cut.h"
#include "scene/builder.h"

typedef struct pl_tile_set {
    pl_tile_name named;
    size_t tail_size;  /* of what follows the tile's number and stays, as "_1024.png" may */
    uint32_t own_tile; /* which the named image is; PL_NONE for a placeholder */
    bool is_tiled;     /* false for an ordinary image that has a number in its name */

    /* What the faces say about a numbered name */
    uint64_t face_count, border_count, stray_count;
    PL_ARRAY(uint32_t) used_tiles;
} pl_tile_set;

/* One way in which some material of a part reads a set. */
typedef struct pl_tile_use {
    pl_tile_set *set;
    pl_uv_mapping mapping;
} pl_tile_use;

/* The faces of a part that lie in the same tiles. */
typedef struct pl_tile_group {
    const uint32_t *tiles; /* for each of the part's mappings */
    uint32_t number;       /* in the order in which the groups were met */
    plinth_part *part;
} pl_tile_group;

/* One of the reader's parts. Other materials than its own may use its faces; see sharing.h. */
typedef struct pl_tiled_part {
    PL_ARRAY(pl_tile_use) uses;
    PL_ARRAY(pl_uv_mapping) mappings; /* the distinct ones of the sets that are tiled */
    PL_ARRAY(pl_tile_group) groups;   /* none if its source has no tiles */
    uint32_t *places_in_source;       /* of each group, by its number */
    size_t new_place;                 /* of its first group, in builder->parts */
} pl_tiled_part;

/* One of the reader's materials. */
typedef struct pl_tiled_material {
    plinth_material stated;
    PL_ARRAY(plinth_material *) copies; /* for each tile; the first is the reader's own record */
} pl_tiled_material;

typedef struct pl_tiling {
    pl_builder *builder;
    pl_load *load;
    pl_tile_set *sets;
    pl_tiled_part *parts;         /* for each of builder->parts */
    pl_tiled_material *materials; /* by index */
    pl_table by_address;          /* a set by its image, and a part by its record */
    pl_table used_tiles, groups, copies;
} pl_tiling;

static inline uint32_t pl_tiling_index_of(const pl_tiling *tiling, const void *record) {
    return pl_table_find(&tiling->by_address, (uintptr_t)record, pl_span_of(""));
}

/* NULL if the image's name is an ordinary one. */
static inline pl_tile_set *pl_tile_set_of(const pl_tiling *tiling, const plinth_image *image) {
    uint32_t index = pl_tiling_index_of(tiling, image);
    return index == PL_NONE ? NULL : &tiling->sets[index];
}

static inline pl_tiled_part *pl_tiled_part_of(const pl_tiling *tiling, const pl_source *source,
                                              uint32_t part) {
    return &tiling->parts[pl_tiling_index_of(tiling, source->parts.items[part].result)];
}

/* ---- sets.c */

/* Lists the sets and each part's uses, and settles which sets are tiled and each part's mappings.
 */
bool pl_survey_tile_sets(pl_tiling *tiling);

/* Empty if the set has no name for that tile. */
pl_span pl_name_tile_of(const pl_tile_set *set, uint32_t tile, char buffer[PL_PATH_CAPACITY]);

/* The search for one tile's file, with `wanted` set to it. `buffer` holds the name. NULL if the set
 * has no name for that tile, or if the load failed. */
const pl_found *pl_find_tile(const pl_tiling *tiling, const pl_tile_set *set, uint32_t tile,
                             pl_wanted *wanted, char buffer[PL_PATH_CAPACITY]);

/* Its place among the part's mappings, or their count if it is not there. */
size_t pl_find_mapping(const pl_tiled_part *part, const pl_uv_mapping *mapping);

/* ---- materials.c */

/* What stands in for one of the reader's materials in a group. NULL if the load failed. */
const plinth_material *pl_material_for_tiles(pl_tiling *tiling, const plinth_material *material,
                                             const pl_tiled_part *part, const pl_tile_group *group);

/* Gives the materials that no part uses their first tiles, and each copy its original's tracks. */
bool pl_finish_tile_materials(pl_tiling *tiling, size_t stated_count);

#endif
