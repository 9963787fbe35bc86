/* A part's morph targets, as columns. */
#ifndef PL_WRITE_COOK_DELTAS_H
#define PL_WRITE_COOK_DELTAS_H

#include "write/cook/cook.h"

/* NULL if the target doesn't change the attribute. */
const plinth_deltas *pl_find_deltas(const plinth_morph *morph, const plinth_attribute *attribute);

/* Whether any target does. */
bool pl_is_morphed(const plinth_part *part, const plinth_attribute *attribute);

/* Of the buffers' attributes that have a bit in `kept`, those that any target changes. A target
 * may not be empty, so if there are none it is the position. */
uint64_t pl_find_morphed(const plinth_part *part, uint64_t kept);

/* Adds to a number for each vertex, so that two get the same only if all targets move them alike.
 */
void pl_hash_deltas(const pl_cooked_part *part, uint64_t *hashes);

/* Makes `deltas`, given the new number of each of the source's vertices. */
bool pl_quantize_deltas(const pl_cooking *cooking, pl_cooked_part *part, const uint32_t *numbers);

#endif
