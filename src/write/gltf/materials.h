/* Which of the document's materials a primitive gets. */
#ifndef PL_WRITE_GLTF_MATERIALS_H
#define PL_WRITE_GLTF_MATERIALS_H

#include "write/gltf/writer.h"

/* glTF forbids a texture on a primitive that lacks its uv set or tangents. Such a one gets a copy
 * of its material without those maps, and these copies follow the scene's materials. */
uint32_t pl_material_index_for(pl_writer *writer, const plinth_material *material,
                               const plinth_buffers *buffers);

#endif
