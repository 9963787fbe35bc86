/* What a pose shows, and where its vertices then lie. A NULL pose leaves the scene at rest. */
#ifndef APP_INSPECT_POSED_H
#define APP_INSPECT_POSED_H

#include "inspect/corners.h"
#include "scene/positions.h"
#include "scene/shown.h"

/* False if memory ran out: the reader then works, but neither skins nor morphs. Close it either
 * way. */
bool open_posed(pl_positions *reader, const plinth_draw *draw, const plinth_pose *pose);
void close_posed(pl_positions *reader);

/* Of all the vertices that show, in world space; zero if there are none. */
plinth_bounds posed_bounds(const plinth_pose *pose);

/* A shallow copy of the pose's scene, whose lists have the draws that show and the pose's cameras,
 * lights and materials. Free it before the pose, with free(). NULL if memory ran out. */
plinth_scene *snapshot_scene(const plinth_pose *pose);

#endif
