/* Arrays that change with time, where each item moves something of its own: a joint, an instance or
 * a blend shape. All their samples are read once. */
#ifndef PL_FORMATS_USD_SCHEMAS_MOTION_SERIES_H
#define PL_FORMATS_USD_SCHEMAS_MOTION_SERIES_H

#include "formats/usd/schemas/conversion.h"

/* Zero has no items. */
typedef struct pl_usd_series {
    pl_usd_attribute attribute;
    pl_usd_array *samples; /* one, if the attribute has none */
    bool is_held;          /* it jumps from sample to sample */
} pl_usd_series;

bool pl_usd_read_series(pl_usd *usd, const pl_usd_attribute *attribute, pl_usd_element element,
                        uint32_t width, pl_usd_series *series);

/* Of a series of floats. If the item isn't there or isn't finite, it writes nothing and returns
 * false. */
bool pl_usd_series_at(const pl_usd_series *series, double time, uint32_t item, float *out);

/* Translations, rotations and scales. */
typedef struct pl_usd_poses {
    pl_usd_series parts[3];
    pl_usd_attribute attributes[3];
} pl_usd_poses;

bool pl_usd_read_poses(pl_usd *usd, const pl_usd_prim *prim, const char *const names[3],
                       pl_usd_poses *poses);

/* Changes those pieces of `pose` that are stated. */
void pl_usd_pose_at(const pl_usd_poses *poses, double time, uint32_t item, plinth_transform *pose);

/* Has one item move the node, at rest and in the animation. `poses` must last. */
bool pl_usd_follow_poses(pl_usd *usd, plinth_node *node, const pl_usd_poses *poses, uint32_t item);

#endif
