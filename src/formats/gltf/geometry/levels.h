/* The levels of detail that are folded into a primitive. See formats/gltf/lods.h. */
#ifndef PL_FORMATS_GLTF_GEOMETRY_LEVELS_H
#define PL_FORMATS_GLTF_GEOMETRY_LEVELS_H

#include "formats/gltf/geometry/tables.h"

/* Sets the `levels` of a mesh's primitives, which are those from `first` on. */
bool pl_gltf_read_levels(pl_gltf *gltf, size_t mesh, size_t first);

/* Gives a gathered primitive's source its levels, but for those that use other vertices than its
 * `corners` do, which it counts in `repairs`. `first_corners` has a zero for each of the file's
 * vertices, and is left so. The levels' views must be loaded. */
bool pl_gltf_gather_levels(pl_load *load, pl_gltf_primitive *primitive, const uint32_t *corners,
                           uint32_t *first_corners);

/* Gives a streamed primitive's part its levels, once its run is added to the source. */
bool pl_gltf_place_levels(pl_load *load, const pl_gltf_primitive *primitive, plinth_part *part);

#endif
