/* References to textures. A texture, and its images and sampler, get their indices when they are
 * first referred to. */
#ifndef PL_WRITE_GLTF_TEXTURES_H
#define PL_WRITE_GLTF_TEXTURES_H

#include "write/gltf/writer.h"

/* Under the key of the map's slot. */
void pl_write_texture_reference(pl_writer *writer, const pl_map *map);

/* For material->extension_textures[which]. PL_NONE if there is none, or it can't be written. */
uint32_t pl_extension_texture_index(pl_writer *writer, const plinth_material *material,
                                    size_t which);

#endif
