/* The accessors of morph targets. */
#ifndef PL_WRITE_GLTF_MORPHS_H
#define PL_WRITE_GLTF_MORPHS_H

#include "write/cook/cook.h"
#include "write/gltf/writer.h"

/* `deltas` may be NULL, for none. */
uint32_t pl_add_plain_deltas(pl_writer *writer, const plinth_part *part,
                             const plinth_attribute *attribute, const plinth_deltas *deltas);

/* `attribute` is the column that they change. */
uint32_t pl_add_cooked_deltas(pl_writer *writer, plinth_semantic semantic,
                              const pl_column *attribute, const pl_cooked_deltas *deltas);

#endif
