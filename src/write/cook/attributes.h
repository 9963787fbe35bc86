/* A part's vertex attributes, as columns. */
#ifndef PL_WRITE_COOK_ATTRIBUTES_H
#define PL_WRITE_COOK_ATTRIBUTES_H

#include "write/cook/cook.h"

/* Sets `kept`, `keeps_customs`, `keeps_order` and `uv_error` by the source's materials, and warns
 * of the rest. */
void pl_choose_attributes(const pl_cooking *cooking, pl_cooked_part *part);

/* Makes `attributes`, in the source's order of vertices. It clears the bits in `kept` of those that
 * turn out to say nothing: colours that are all white, and joints that have no weight. */
bool pl_quantize_attributes(const pl_cooking *cooking, pl_cooked_part *part);

static inline size_t pl_column_count(const plinth_part *part) {
    return part->buffers->attribute_count + part->custom_attribute_count;
}

static inline size_t pl_count_attributes(uint64_t bits) {
    return pl_count_bits((uint32_t)bits) + pl_count_bits((uint32_t)(bits >> 32));
}

#endif
