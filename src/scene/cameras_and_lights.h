/* Cameras and lights. */
#ifndef PL_SCENE_CAMERAS_AND_LIGHTS_H
#define PL_SCENE_CAMERAS_AND_LIGHTS_H

#include "scene/builder.h"

/* These give a node its one camera or light, for the reader to fill in, but for what is in world
 * space. A camera starts as a perspective one, and a light as a white point with inverse-square
 * attenuation. Both face -z, with +y up. NULL if the load failed. */
plinth_camera *pl_add_camera(pl_builder *builder, plinth_node *node, pl_span name);
plinth_light *pl_add_light(pl_builder *builder, plinth_node *node, pl_span name);

/* These set the members that are in world space. */
void pl_place_camera(plinth_camera *camera, const float node_to_world[16]);
void pl_place_light(plinth_light *light, const float node_to_world[16]);

/* Once the nodes are placed. */
bool pl_publish_cameras_and_lights(pl_builder *builder, plinth_scene *scene);

#endif
