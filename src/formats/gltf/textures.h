/* From a material's reference to a texture: its image, sampler and transform. */
#ifndef PL_FORMATS_GLTF_TEXTURES_H
#define PL_FORMATS_GLTF_TEXTURES_H

#include "formats/gltf/gltf.h"

typedef struct pl_gltf_textures {
    pl_gltf *gltf;
    const plinth_image **images; /* for each of the file's, once it is used */
    const plinth_image **images_of_views;
} pl_gltf_textures;

bool pl_gltf_begin_textures(pl_gltf *gltf, pl_gltf_textures *textures);

/* Fills in `texture` from the member `key` of `owner`. Its image stays NULL if there is no such
 * member, or if that leads nowhere, which is a warning. */
bool pl_gltf_read_texture(pl_gltf_textures *textures, pl_json owner, const char *key,
                          plinth_texture *texture);

#endif
