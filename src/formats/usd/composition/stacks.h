/* A layer stack is a layer with its sublayers, and theirs, strongest first. */
#ifndef PL_FORMATS_USD_COMPOSITION_STACKS_H
#define PL_FORMATS_USD_COMPOSITION_STACKS_H

#include "formats/usd/composition/assets.h"

/* Sets the document's `stack`, unless it has one: each layer's root spec, with the timing that
 * leads to this layer's time codes. */
bool pl_usd_stack_layers(pl_usd_stage *stage, pl_usd_document *top);

/* The timing of a sublayer or a reference, which one layer states about another. */
pl_usd_timing pl_usd_timing_between(const pl_usd_spec *naming, const pl_usd_document *named,
                                    const pl_usd_item *item);

#endif
