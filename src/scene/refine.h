/* Everything that the options can ask for once the parts are welded. A load that asks for none of
 * it keeps the welded buffers as they are. Any other takes each part through the steps in
 * refine.c, and packs it a second time. */
#ifndef PL_SCENE_REFINE_H
#define PL_SCENE_REFINE_H

#include "scene/builder.h"

bool pl_wants_refining(const pl_builder *builder);

/* Replaces the scene's buffers and the builder's parts. */
bool pl_refine(pl_builder *builder, plinth_scene *scene);

#endif
