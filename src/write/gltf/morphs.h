/* A primitive's morph targets. */
#ifndef PL_WRITE_GLTF_MORPHS_H
#define PL_WRITE_GLTF_MORPHS_H

#include "write/gltf/writer.h"

/* Writes `targets`, if the part has any. */
void pl_write_morph_targets(pl_writer *writer, const plinth_part *part);

#endif
