/* A <camera> or <light>, as one node places it. */
#ifndef PL_FORMATS_COLLADA_CAMERAS_AND_LIGHTS_H
#define PL_FORMATS_COLLADA_CAMERAS_AND_LIGHTS_H

#include "formats/collada/document.h"

bool pl_dae_add_camera_or_light(pl_dae *dae, pl_xml_element *element, plinth_node *node);

/* These read the values as they are now, in the file's unit. */
void pl_dae_read_camera(pl_dae *dae, const pl_xml_element *element, plinth_camera *camera);
void pl_dae_read_light(pl_dae *dae, const pl_xml_element *element, plinth_light *light);

#endif
