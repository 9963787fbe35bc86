/* Makes a file's values what plinth.h guarantees. */
#ifndef PL_FORMATS_GLTF_GEOMETRY_REPAIR_H
#define PL_FORMATS_GLTF_GEOMETRY_REPAIR_H

#include "base/cpu.h"
#include "mesh/channel.h"

bool pl_gltf_are_finite(pl_cpu cpu, const float *values, size_t count);

/* Scales normals and tangents to unit length and clamps colours. Returns how many values were
 * unusable: those are now zero, or their direction is. */
size_t pl_gltf_repair(pl_cpu cpu, pl_channel_id id, float *values, size_t count);

/* Gives each tangent that has no direction one that is at right angles to its normal. */
void pl_gltf_replace_tangents(float *tangents, const float *normals, size_t count);

#endif
