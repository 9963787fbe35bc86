/* The names of UDIM tiles: images that each cover one unit square of uv space. */
#ifndef PL_FILES_FIND_TILE_NAMES_H
#define PL_FILES_FIND_TILE_NAMES_H

#include "base/path.h"

/* A tile is its column plus this many times its row, both from 0, with rows going up. */
#define PL_TILES_PER_SIDE 100U

/* Whether the name has a place for a tile's number, as "paint.<UDIM>.png" does. */
bool pl_is_tile_pattern(pl_span name);

/* The tile whose number the name has, as "paint.1002.png" and "paint_u1_v1.png" do, or PL_NONE. */
uint32_t pl_tile_in_name(pl_span name);

/* One tile's name, from a name of either kind. Empty if the numbering has no such tile. */
pl_span pl_name_tile(pl_span name, uint32_t tile, char buffer[PL_PATH_CAPACITY]);

#endif
