/* UDIM tiles. Where a material's textures are sets of tiles, each of its parts becomes a part for
 * each tile, with a material that has that tile's images. The uvs stay as they are, and the
 * textures' transforms bring each tile to the unit square. */
#ifndef PL_SCENE_TILES_TILES_H
#define PL_SCENE_TILES_TILES_H

#include "scene/builder.h"

/* Once the reader has finished, and before the mesh steps. */
bool pl_split_tiles(pl_builder *builder);

#endif
