/* The scene's materials and images while a reader fills them in. */
#ifndef PL_SCENE_MATERIALS_H
#define PL_SCENE_MATERIALS_H

#include "base/array.h"
#include "base/span.h"

/* Zero, with `load` set, is an empty set. */
typedef struct pl_materials {
    pl_load *load;
    PL_ARRAY(plinth_material *) list;
} pl_materials;

/* Adds a material with default values. NULL if the load failed. */
plinth_material *pl_add_material(pl_materials *materials, pl_span name);

/* Puts the materials and their images into the scene. */
bool pl_publish_materials(pl_materials *materials, plinth_scene *scene);

#endif
