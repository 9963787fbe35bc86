/* EXT_meshopt_compression, through meshoptimizer. */
#ifndef PL_FORMATS_GLTF_GEOMETRY_MESHOPT_H
#define PL_FORMATS_GLTF_GEOMETRY_MESHOPT_H

#include "base/span.h"

typedef enum pl_meshopt_mode {
    PL_MESHOPT_NONE,
    PL_MESHOPT_ATTRIBUTES,
    PL_MESHOPT_TRIANGLES,
    PL_MESHOPT_INDICES,
    PL_MESHOPT_UNKNOWN_MODE
} pl_meshopt_mode;

typedef enum pl_meshopt_filter {
    PL_MESHOPT_UNFILTERED,
    PL_MESHOPT_OCTAHEDRAL,
    PL_MESHOPT_QUATERNION,
    PL_MESHOPT_EXPONENTIAL,
    PL_MESHOPT_UNKNOWN_FILTER
} pl_meshopt_filter;

typedef struct pl_meshopt {
    pl_meshopt_mode mode;
    pl_meshopt_filter filter;
    uint64_t count, stride;
} pl_meshopt;

/* What is wrong with these settings for `stored_size` compressed bytes, or NULL. */
const char *pl_meshopt_fault(const pl_meshopt *meshopt, uint64_t stored_size);

/* Writes count * stride bytes, for settings without fault. False if the bytes are damaged, or if
 * plinth was built without meshoptimizer. */
bool pl_decode_meshopt(const pl_meshopt *meshopt, pl_span stored, void *out);

#endif
