/* Settles the skeletons. In plinth any node may be a joint, and each skin binds it in its own way.
 * In USD a joint is only a row of a Skeleton prim's arrays, has one bind pose, and can hold
 * nothing.
 *
 * So a skin's joints, and the nodes that connect them, become rows of a Skeleton below the node
 * that they hang from. Skins that hang from the same node share it. A joint with something rigid
 * below it is written as a prim too, which moves in the same way. */
#ifndef PL_WRITE_USD_SCHEMAS_RIGS_H
#define PL_WRITE_USD_SCHEMAS_RIGS_H

#include "base/math/affine.h"
#include "write/usd/schemas/stage.h"

/* How much of its node's transform a joint has. */
typedef enum pl_usdz_joint_role {
    PL_WHOLE_JOINT,
    PL_OUTER_JOINT, /* the translation and outer scale of one that moves, */
    PL_INNER_JOINT, /* and below that, its rotation and scale */
    PL_TWIN_JOINT   /* none: it is a child that holds another bind pose */
} pl_usdz_joint_role;

typedef struct pl_usdz_joint {
    const plinth_node *node;
    pl_usdz_joint_role role;
    uint32_t parent, next_twin; /* or PL_NONE */
    bool is_bound;
    pl_affine bind; /* from the joint's space to that in which meshes were bound */
} pl_usdz_joint;

/* A Skeleton and its SkelAnimation. That also has the weights of blend shapes, so a mesh with morph
 * targets and no skin gets a rig with no joints. */
typedef struct pl_usdz_rig {
    const plinth_node *anchor;      /* the node that it hangs from, or NULL */
    PL_ARRAY(pl_usdz_joint) joints; /* parents first */

    /* These are filled in as the meshes are written. */
    pl_usdc_indices bound_prims;
    PL_ARRAY(const plinth_node *) morphing_nodes;
    pl_usdc_indices shape_names; /* a token for each target of each of those */
    pl_table taken_shape_names;
} pl_usdz_rig;

typedef struct pl_usdz_skin {
    pl_usdz_rig *rig;
    uint32_t *joints;    /* the rig's, for each of its own; NULL if no mesh uses it */
    pl_affine mesh_bind; /* from its meshes' space to that in which they were bound */
} pl_usdz_skin;

/* Sets stage->rigs and stage->skins, and says which nodes are prims and which are joints. */
bool pl_usdz_plan_rigs(pl_usdz_stage *stage);

/* The rig that skins or morphs the node's mesh, or NULL. */
static inline pl_usdz_rig *pl_usdz_rig_of(const pl_usdz_stage *stage, const plinth_node *node) {
    return node->skin                    ? stage->skins[node->skin->index].rig
           : node->mesh->morph_count > 0 ? stage->nodes[node->index].rig_below
                                         : NULL;
}

#endif
