/* Checks the layout that the options ask for. */
#ifndef PL_MESH_LAYOUT_VALIDATE_H
#define PL_MESH_LAYOUT_VALIDATE_H

#include "base/load.h"

#define PL_MOST_ATTRIBUTES 64
#define PL_LARGEST_STRIDE 2048 /* what OpenGL, Vulkan, Direct3D and WebGPU all take */

/* Fails the load, naming the attribute at fault, unless the layout is sound or absent. */
bool pl_validate_layout(pl_load *load);

typedef struct pl_attribute_name {
    char text[64];
} pl_attribute_name;

/* For messages: such as "options.layout[2] (uv 1)". Its semantic must be valid. */
pl_attribute_name pl_name_attribute(const plinth_options *options, size_t index);

#endif
