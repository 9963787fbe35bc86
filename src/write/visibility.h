/* In glTF and USD a hidden node hides all below it, but in FBX a child may opt out. Above such a
 * child the nodes must stay visible, so what would hide them is passed on: to new children that
 * hold their meshes and lights, and to those children that do inherit. */
#ifndef PL_WRITE_VISIBILITY_H
#define PL_WRITE_VISIBILITY_H

#include "write/common.h"

/* What hides one of the document's nodes. Zero is nothing. */
typedef struct pl_hiding {
    bool is_hidden;                 /* at rest */
    const plinth_node *animated_by; /* whose visibility tracks it follows, or NULL */
} pl_hiding;

typedef struct pl_node_hiding {
    pl_hiding hiding;
    bool is_passed_on;
} pl_node_hiding;

/* For each of the scene's nodes. NULL if the write failed. */
const pl_node_hiding *pl_plan_hiding(pl_load *load, const plinth_scene *scene);

#endif
