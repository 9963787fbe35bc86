/* The JSON of a primitive's attributes and morph targets. */
#ifndef PL_FORMATS_GLTF_GEOMETRY_ATTRIBUTES_H
#define PL_FORMATS_GLTF_GEOMETRY_ATTRIBUTES_H

#include "formats/gltf/geometry/tables.h"

/* The accessor that a member names, or NULL if it is absent. */
bool pl_gltf_read_accessor(pl_gltf *gltf, pl_json object, const char *key,
                           const pl_gltf_accessor **accessor);

/* These take the primitive's JSON. The first also reads which attributes Draco holds. */
bool pl_gltf_read_attributes(pl_gltf *gltf, pl_json json, pl_json attributes,
                             const pl_gltf_accessor *positions, pl_gltf_primitive *primitive);
bool pl_gltf_read_targets(pl_gltf *gltf, pl_json json, pl_gltf_primitive *primitive);

#endif
