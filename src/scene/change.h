/* Applies one change of space to everything in a scene. The vertices change, and all matrices and
 * keys change to match, so no transform is added. */
#ifndef PL_SCENE_CHANGE_H
#define PL_SCENE_CHANGE_H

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

/* The shortest turn that makes this axis +Y. */
pl_space_change pl_turn_upright(plinth_axis up);

/* Changes all but the geometries, and says in `of_meshes` what must be done to each of those. */
bool pl_change_scene(pl_builder *builder, pl_space_change by, pl_space_change *of_meshes);

/* For a reader whose file has other axes or units than plinth's, once it has added everything.
 * Faces keep facing the way they did, and lights keep their numbers but for `range`. */
bool pl_leave_file_space(pl_builder *builder, pl_space_change by);

bool pl_change_geometry(pl_load *load, const pl_space_change *by, pl_geometry *geometry);

/* Those of file_order.h take the same changes as the geometries. */
bool pl_change_position_lists(const pl_builder *builder, const pl_space_change *by);

#endif
