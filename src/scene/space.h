/* Works out the changes of space that the options ask for. */
#ifndef PL_SCENE_SPACE_H
#define PL_SCENE_SPACE_H

#include "scene/change.h"

bool pl_changes_space(const plinth_options *options);

/* These change all but the geometries, and say what must be done to each geometry: the first for
 * up, scale and fit, and the second for left_handed. */
bool pl_place_scene(pl_builder *builder, const pl_geometries *geometries, pl_space_change *change);
bool pl_mirror_scene(pl_builder *builder, pl_space_change *change);

#endif
