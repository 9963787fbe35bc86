/* How a skeleton's joints move a prim's points. */
#ifndef PL_FORMATS_USD_SCHEMAS_MOTION_SKINS_H
#define PL_FORMATS_USD_SCHEMAS_MOTION_SKINS_H

#include "formats/usd/schemas/geometry/primvars.h"
#include "formats/usd/schemas/motion/skeletons.h"

/* Zero is a prim that no skeleton deforms. */
typedef struct pl_usd_skinning {
    pl_usd_skeleton *skeleton;
    pl_usd_primvar indices, weights;
    pl_usd_attribute order; /* the joints that `indices` count, if not the skeleton's own list */
    pl_usd_attribute bind;  /* the prim's place in the world when it was bound */
    uint32_t joint_count;   /* 0 if it has only blend shapes */
} pl_usd_skinning;

typedef struct pl_usd_skinned {
    plinth_node *node;
    pl_usd_skeleton *skeleton;
    pl_usd_attribute order, bind;
} pl_usd_skinned;

pl_usd_skinning pl_usd_find_skinning(pl_usd *usd, pl_usd_prim *prim);

/* Gives a source that has its positions their joints and weights, or else warns. */
bool pl_usd_read_influences(pl_usd *usd, const pl_usd_prim *prim, const pl_usd_skinning *skinning,
                            pl_source *source);

/* A skeleton may come later in the walk, so the node has to wait for its skin. */
bool pl_usd_await_skin(pl_usd *usd, const pl_usd_skinning *skinning, plinth_node *node);

/* Once the walk has left `root`: gives the waiting nodes from `first` on their skins, if their
 * skeletons lie within it. */
bool pl_usd_bind_skins(pl_usd *usd, const pl_usd_prim *root, size_t first);

#endif
