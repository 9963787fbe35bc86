/* The words for kinds of camera and light, which are also glTF's, and for added nodes. */
#ifndef PL_SCENE_TYPE_NAMES_H
#define PL_SCENE_TYPE_NAMES_H

#include <plinth/plinth.h>

static inline const char *pl_projection_name(plinth_projection projection) {
    return projection == PLINTH_ORTHOGRAPHIC ? "orthographic" : "perspective";
}

static inline const char *pl_light_type_name(plinth_light_type type) {
    static const char *const names[] = {[PLINTH_LIGHT_POINT] = "point",
                                        [PLINTH_LIGHT_SPOT] = "spot",
                                        [PLINTH_LIGHT_DIRECTIONAL] = "directional",
                                        [PLINTH_LIGHT_AMBIENT] = "ambient"};
    return names[type];
}

/* Two of the nodes that the glTF writer adds, which binding a clip sees through. The first is above
 * a node and has its translation and outer scale. The second is below one and has its mesh. */
#define PL_OUTER_SCALE_NODE "outer scale"
#define PL_MESH_NODE "mesh"

#endif
