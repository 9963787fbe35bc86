/* The lights of KHR_lights_punctual, made to look as near to the scene's as they can. */
#ifndef PL_WRITE_GLTF_LIGHTS_H
#define PL_WRITE_GLTF_LIGHTS_H

#include "write/gltf/metadata.h"

/* glTF has no ambient light. Directional ones from the corners of a tetrahedron stand in for it:
 * however a surface faces, it gets from 0.82 to 1.15 times the intensity of one. */
#define PL_LIGHTS_FOR_AMBIENT 4

typedef struct pl_light_plan {
    uint32_t index; /* in the document; PL_NONE for an ambient light that gives none */
    float color_factor, intensity_factor;
} pl_light_plan;

typedef struct pl_lights {
    uint32_t count;
    pl_light_plan plans[]; /* for each of the scene's */
} pl_lights;

/* Sets writer->lights. */
bool pl_plan_lights(pl_writer *writer);

void pl_write_lights(pl_object *root);

#endif
