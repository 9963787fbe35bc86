/* Which UDIM tiles a source's faces lie in, and cutting those that lie in several. */
#ifndef PL_MESH_TILES_CUT_H
#define PL_MESH_TILES_CUT_H

#include "mesh/source.h"

/* From a source's uvs to where a texture is sampled. */
typedef struct pl_uv_mapping {
    pl_channel_id channel; /* PL_CHANNEL_COUNT for a uv set that no source can have */
    float matrix[9];
} pl_uv_mapping;

pl_uv_mapping pl_mapping_of(const plinth_options *options, const plinth_texture *texture);
bool pl_are_same_mappings(const pl_uv_mapping *a, const pl_uv_mapping *b);

/* Whether it takes the first uv set just as it is. */
bool pl_is_plain_mapping(const pl_uv_mapping *mapping);

/* Whether the whole of the first uv set lies in the unit square. */
bool pl_is_in_first_tile(const pl_source *source);

typedef struct pl_face_tiles {
    uint32_t tile; /* of its middle, as tile_names.h counts, or PL_NONE */
    uint32_t face_count;
    bool straddles, touches_border;
} pl_face_tiles;

/* Of the run's face `index`, and of any after it that plainly lie in the same tile. A corner that
 * overshoots a border by a few texels is taken to lie on it. */
pl_face_tiles pl_tiles_of_faces(const pl_source *source, const pl_uv_mapping *mapping,
                                const pl_run *run, uint32_t index);

/* Replaces each polygon that straddles tiles with its piece in each. `mappings` has one for each of
 * the source's parts, or NULL to leave it alone. */
bool pl_cut_along_tiles(pl_load *load, pl_source *source, const pl_uv_mapping *const *mappings);

#endif
