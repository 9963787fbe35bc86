/* UsdSkel's skeletons, whose joints are entries in arrays and become nodes, and what animates them.
 */
#ifndef PL_FORMATS_USD_SCHEMAS_MOTION_SKELETONS_H
#define PL_FORMATS_USD_SCHEMAS_MOTION_SKELETONS_H

#include "formats/usd/schemas/motion/series.h"

/* A list of names that can be searched. */
typedef struct pl_usd_order {
    pl_usd_items names;
    pl_table places;
} pl_usd_order;

/* The first place of a name, or PL_NONE. */
uint32_t pl_usd_place_in(const pl_usd_order *order, const pl_usd_token *name);

/* A SkelAnimation prim. */
typedef struct pl_usd_clip {
    pl_usd_order joints, blend_shapes;
    pl_usd_poses poses;
    pl_usd_series weights;
} pl_usd_clip;

typedef struct pl_usd_skeleton {
    pl_usd_prim *prim;
    pl_usd_order joints;     /* paths, such as "Hips/Spine" */
    pl_usd_array binds;      /* each joint's place in the world when the meshes were bound */
    const pl_usd_clip *clip; /* or NULL */
    /* Of its newest copy; NULL until the walk has come to it. */
    plinth_node *node;
    plinth_node **joint_nodes;
} pl_usd_skeleton;

/* The skeleton that deforms a prim, or NULL. */
pl_usd_skeleton *pl_usd_bound_skeleton(pl_usd *usd, pl_usd_prim *prim);

/* Adds the joints of a Skeleton prim below its node. */
bool pl_usd_add_joints(pl_usd *usd, pl_usd_prim *prim, plinth_node *node);

#endif
