/* The `up`, `scale`, `fit` and `flip_v` options, for every format. */
#ifndef PL_SCENE_SPACE_H
#define PL_SCENE_SPACE_H

#include "scene/builder.h"

/* Changes the sources' values, the nodes' local matrices and the origin. The meshes must have their
 * parts. A turn or scale goes into the vertices, not into a root's matrix, so a model that needed
 * no matrices before needs none afterwards. */
bool pl_convert_space(pl_builder *builder);

#endif
