/* Pairs the nodes of two scenes by their names. */
#ifndef PL_SCENE_CLIPS_NAMES_H
#define PL_SCENE_CLIPS_NAMES_H

#include "base/span.h"

/* Parents come first. */
typedef struct pl_named_nodes {
    const plinth_node *const *nodes;
    size_t count;
    /* These have an item for each node, once the names are matched. */
    uint32_t *partners;  /* the other scene's node, or PL_NONE */
    uint32_t *anchors;   /* the nearest ancestor that has a partner, or PL_NONE */
    bool *has_namesakes; /* it has no partner, as several could be that */
} pl_named_nodes;

/* The arrays are the load's scratch memory. */
bool pl_match_names(pl_load *load, pl_named_nodes *source, pl_named_nodes *target);

/* "Hips" for "mixamorig:Hips", "Armature|Hips" or "a:b:Hips". */
pl_span pl_without_namespace(pl_span name);

#endif
