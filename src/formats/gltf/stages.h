/* The stages of reading a glTF file, in their order. */
#ifndef PL_FORMATS_GLTF_STAGES_H
#define PL_FORMATS_GLTF_STAGES_H

#include "formats/gltf/gltf.h"

/* Sets `root`, and finds the binary chunk. `block` gets the text if it had to be read. */
bool pl_gltf_open_container(pl_gltf *gltf, char **block);

/* Refuses a version or a required extension that can't be read. */
bool pl_gltf_check_requirements(pl_gltf *gltf);

/* What the file says about itself. */
bool pl_gltf_read_asset(pl_gltf *gltf);

/* Lists the unknown extensions that a writer can copy, and warns of the others. */
bool pl_gltf_review_extensions(pl_gltf *gltf);

bool pl_gltf_read_materials(pl_gltf *gltf);

/* Picks the scene and makes its nodes, with all that they hold. */
bool pl_gltf_read_scene(pl_gltf *gltf);

bool pl_gltf_read_animations(pl_gltf *gltf);

/* Moves a model that lies too far out for floats. */
bool pl_gltf_choose_origin(pl_gltf *gltf);

/* Notes whether the scene lacks anything, and with options.keep_all names it. */
bool pl_gltf_warn_of_unkept(pl_gltf *gltf);

#endif
