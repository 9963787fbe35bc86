/* The inputs of shaders and texture nodes. Programs spell one input "Maya|baseColor" or
 * "3dsMax|Parameters|base_color", so groups, underscores and letter case don't count. */
#ifndef PL_FORMATS_FBX_SCENE_MATERIALS_NAMES_H
#define PL_FORMATS_FBX_SCENE_MATERIALS_NAMES_H

#include "formats/fbx/graph/graph.h"

bool pl_fbx_names_input(pl_span property, const char *input);

/* What follows the groups. */
pl_span pl_fbx_input_name(pl_span property);

/* Only properties within a group are inputs. A NULL name finds none. */
pl_fbx_property pl_fbx_find_input(const pl_fbx_object *object, const char *input);
double pl_fbx_input_number(const pl_fbx_object *object, const char *input, double fallback);

/* The texture, plain or layered, that drives an input or any other property; NULL if none. */
const pl_fbx_object *pl_fbx_input_texture(const pl_fbx_object *object, const char *input);

static inline bool pl_fbx_is_texture(const pl_fbx_object *object) {
    return pl_fbx_is(object, "Texture", NULL) || pl_fbx_is(object, "LayeredTexture", NULL);
}

#endif
