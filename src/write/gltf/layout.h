/* Which vertex layouts glTF can describe, and how. */
#ifndef PL_WRITE_GLTF_LAYOUT_H
#define PL_WRITE_GLTF_LAYOUT_H

#include "write/gltf/writer.h"

/* Fails the write, naming the attribute at fault, unless glTF can hold all the scene's buffers. */
bool pl_check_gltf_layouts(pl_writer *writer);

/* True if only KHR_mesh_quantization allows the attribute's type. */
bool pl_needs_quantization(const plinth_attribute *attribute);

/* How many components an accessor exposes. Any more are padding to glTF. */
uint32_t pl_gltf_component_count(const plinth_attribute *attribute);

typedef struct pl_gltf_attribute_name {
    char text[32];
} pl_gltf_attribute_name;

/* Such as "TEXCOORD_1". Colour sets close up, since glTF allows no gaps. */
pl_gltf_attribute_name pl_name_gltf_attribute(const plinth_buffers *buffers,
                                              plinth_semantic semantic, uint32_t set);

#endif
