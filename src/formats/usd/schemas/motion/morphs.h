/* What becomes morph targets: UsdSkel's blend shapes with their in-betweens, and the samples of
 * points that are animated one by one. */
#ifndef PL_FORMATS_USD_SCHEMAS_MOTION_MORPHS_H
#define PL_FORMATS_USD_SCHEMAS_MOTION_MORPHS_H

#include "formats/usd/schemas/motion/skeletons.h"

typedef struct pl_usd_morphs pl_usd_morphs;

/* A prim's points, with only those samples that the stage's range of time needs. A shot often plays
 * a little of a long cache, and each sample costs as much as a mesh. */
pl_usd_attribute pl_usd_played_points(pl_usd *usd, const pl_usd_prim *prim);

/* Whether it may have any. */
bool pl_usd_may_morph(pl_usd *usd, const pl_usd_prim *prim, const pl_usd_attribute *points);

/* Gives a source that has its positions and normals their deltas. `normals` is their attribute.
 * NULL if the load failed. */
const pl_usd_morphs *pl_usd_read_morphs(pl_usd *usd, const pl_usd_prim *prim,
                                        const pl_usd_attribute *points,
                                        const pl_usd_attribute *normals, pl_source *source);

void pl_usd_name_morphs(const pl_usd_morphs *morphs, plinth_mesh *mesh);

/* Sets the node's weights, at rest and in the animation. `clip` may be NULL. */
bool pl_usd_weigh_morphs(pl_usd *usd, const pl_usd_morphs *morphs, const pl_usd_clip *clip,
                         plinth_node *node);

#endif
