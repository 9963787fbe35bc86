/* Moves a scene into the space that the options ask for. The vertices change, and the nodes'
 * matrices change to match, so no transform is added. */
#ifndef PL_SCENE_SPACE_H
#define PL_SCENE_SPACE_H

#include "mesh/geometry.h"
#include "scene/builder.h"

/* A point is moved by -centre; then new axis i is sign[i] * scale times old axis from[i]. Zero
 * changes nothing. */
typedef struct pl_space_change {
    double centre[3];
    size_t from[3];
    float sign[3];
    double scale;
} pl_space_change;

bool pl_changes_space(const plinth_options *options);

/* These change the nodes and the origin, and say what must be done to each geometry: the first for
 * up, scale and fit, and the second for left_handed. */
bool pl_place_scene(pl_builder *builder, const pl_geometries *geometries, pl_space_change *change);
bool pl_mirror_scene(pl_builder *builder, pl_space_change *change);

bool pl_change_geometry(pl_load *load, const pl_space_change *change, pl_geometry *geometry);

#endif
