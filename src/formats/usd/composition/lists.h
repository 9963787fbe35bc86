/* Builds a list from the edits of several specs, as USD does for arcs, targets and children. */
#ifndef PL_FORMATS_USD_COMPOSITION_LISTS_H
#define PL_FORMATS_USD_COMPOSITION_LISTS_H

#include "formats/usd/composition/stage.h"

typedef struct pl_usd_entry {
    pl_usd_item item;
    /* What its word stands for, where two spellings may mean the same. NULL: the word itself. */
    const void *meaning;
    pl_usd_opinion from; /* the strongest that put it in the list */
} pl_usd_entry;

/* In scratch records. */
typedef struct pl_usd_entries {
    const pl_usd_entry *items;
    size_t count;
} pl_usd_entries;

/* Brings an entry into the terms in which all specs' entries compare. False leaves it out. */
typedef bool pl_usd_translate_fn(pl_usd_stage *stage, pl_usd_entry *entry);

/* Applies the list ops in this field, weakest first. `translate` may be NULL. */
pl_usd_entries pl_usd_compose_list(pl_usd_stage *stage, pl_usd_opinions opinions, const char *field,
                                   pl_usd_translate_fn *translate);

/* The names of the prims that any of the specs has as children, in order. */
pl_usd_items pl_usd_compose_children(pl_usd_stage *stage, pl_usd_opinions opinions);

#endif
