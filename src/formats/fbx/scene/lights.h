/* The artist's lights. */
#ifndef PL_FORMATS_FBX_SCENE_LIGHTS_H
#define PL_FORMATS_FBX_SCENE_LIGHTS_H

#include "formats/fbx/scene/conversion.h"

bool pl_fbx_add_lights(const pl_fbx *fbx);

/* The numbers that a take can change: colour, intensity, range and cone. */
void pl_fbx_read_beam(const pl_fbx_object *stated, plinth_light *light);

#endif
