/* KHR_draco_mesh_compression: turns a compressed primitive into one with ordinary accessors. */
#ifndef PL_FORMATS_GLTF_GEOMETRY_DRACO_H
#define PL_FORMATS_GLTF_GEOMETRY_DRACO_H

#include "formats/gltf/geometry/primitive.h"

/* What those accessors are made of. Zero holds nothing. */
typedef struct pl_gltf_unpacked {
    struct pl_gltf_array *arrays; /* one for each attribute, and one for the indices */
    size_t count;
    const char *fault; /* what is wrong with the data, or NULL */
} pl_gltf_unpacked;

/* The primitive's view must be loaded. Its accessors last until they are released. False if the
 * load failed, if the data has a fault, or if plinth was built without Draco. */
bool pl_gltf_unpack_draco(pl_load *load, pl_gltf_primitive *primitive, pl_gltf_unpacked *unpacked);

void pl_gltf_release_unpacked(pl_load *load, pl_gltf_unpacked *unpacked);

#endif
