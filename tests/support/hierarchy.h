/* Builds seeded scenes of nested, mirrored and repeated meshes, with no file format. */
#ifndef TESTS_SUPPORT_HIERARCHY_H
#define TESTS_SUPPORT_HIERARCHY_H

#include "base/load.h"
#include "support/testing.h"

/* Two meshes of two materials each, under eight nodes. It lasts until pl_load_end(load). */
plinth_scene build_hierarchy(pl_load *load, uint64_t seed, const plinth_options *options);

/* The same meshes with a morph target and joints, under nodes that have skins, instances, cameras,
 * lights and an animation of every property in every interpolation. */
plinth_scene build_rig(pl_load *load, uint64_t seed, const plinth_options *options);

/* One corner as it is drawn, in world space. */
typedef struct drawn_corner {
    float position[3], normal[3], bitangent[3], uv[2];
} drawn_corner;

/* Corners count in the order in which they face the front, also for a mirrored draw. */
drawn_corner corner_as_drawn(const plinth_draw *draw, size_t i);

#endif
