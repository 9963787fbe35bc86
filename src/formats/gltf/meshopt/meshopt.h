/* Decodes the buffer views of KHR_meshopt_compression and of EXT_meshopt_compression, which is a
 * subset of it. Appendices A and B of the former describe the streams and the filters. */
#ifndef PL_FORMATS_GLTF_MESHOPT_MESHOPT_H
#define PL_FORMATS_GLTF_MESHOPT_MESHOPT_H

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
    PL_MESHOPT_COLOR,
    PL_MESHOPT_UNKNOWN_FILTER
} pl_meshopt_filter;

typedef struct pl_meshopt {
    pl_meshopt_mode mode;
    pl_meshopt_filter filter;
    uint64_t count, stride;
} pl_meshopt;

/* What is wrong with these settings, or NULL. */
const char *pl_meshopt_fault(const pl_meshopt *meshopt, uint64_t stored_size);

/* The settings must have no fault. Writes count * stride bytes. False if the data is damaged. */
bool pl_decode_meshopt(pl_cpu cpu, const pl_meshopt *meshopt, pl_span stored, void *out);

#endif
