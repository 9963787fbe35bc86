/* What a node states, apart from its place in the hierarchy. */
#ifndef PL_FORMATS_GLTF_NODES_H
#define PL_FORMATS_GLTF_NODES_H

#include "formats/gltf/gltf.h"

/* A node with its name, transform, visibility and extras. NULL if the load failed. */
plinth_node *pl_gltf_add_node(pl_gltf *gltf, pl_json stated, plinth_node *parent);

/* Gives it one of the file's meshes, with its instances and morph weights. */
bool pl_gltf_place_mesh(pl_gltf *gltf, pl_json stated, uint32_t mesh, plinth_node *node);

/* Gives it its camera and light, if it has them. */
bool pl_gltf_place_cameras_and_lights(pl_gltf *gltf, pl_json stated, plinth_node *node);

/* All its joints must have been made. NULL if the load failed. */
const plinth_skin *pl_gltf_add_skin(pl_gltf *gltf, pl_json stated);

#endif
