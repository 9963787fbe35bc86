/* The accessors of a part, which its primitive and those of its levels of detail refer to. */
#ifndef PL_WRITE_GLTF_PRIMITIVES_H
#define PL_WRITE_GLTF_PRIMITIVES_H

#include "write/gltf/writer.h"

typedef struct pl_primitive {
    /* For each of the buffers' attributes, and then each custom one. PL_NONE if it is left out. */
    uint32_t *attributes;
    uint32_t *indices; /* its own and those of each level of detail; NULL if it has none */
    uint64_t morphed;  /* a bit for each attribute that the morph targets name */
    uint32_t *deltas;  /* for each target, one for each of those bits */
} pl_primitive;

/* Adds the accessors of all the meshes' parts, and returns those in turn; NULL if the write failed.
 */
const pl_primitive *pl_add_primitives(pl_writer *writer);

#endif
