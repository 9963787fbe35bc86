/* From a material's reference to a texture: its image, sampler and transform. */
#ifndef PL_FORMATS_GLTF_TEXTURES_H
#define PL_FORMATS_GLTF_TEXTURES_H

#include "formats/gltf/gltf.h"

bool pl_gltf_begin_textures(pl_gltf *gltf);

/* Fills in `texture` from a reference, which may be absent. Its image stays NULL if so, or if the
 * reference leads nowhere, which is a warning. */
bool pl_gltf_read_texture(pl_gltf *gltf, pl_json reference, plinth_texture *texture);

#endif
