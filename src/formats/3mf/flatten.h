/* Blends layers of colours and images, as 3MF's multiproperties do. */
#ifndef PL_FORMATS_3MF_FLATTEN_H
#define PL_FORMATS_3MF_FLATTEN_H

#include "formats/3mf/package.h"

#define PL_3MF_MOST_LAYERS 8

typedef struct pl_3mf_layer {
    bool multiplies; /* otherwise it covers what is below, by its alpha */
    float color[4];  /* linear; white for a texture */
    pl_xml_element *texture;
    uint32_t uv;
} pl_3mf_layer;

/* Puts `color` over `result`, in linear light. */
void pl_3mf_blend(const float color[4], bool multiplies, float result[3]);

/* Sets `image` to a new one with all the layers, whose textures have the same uvs. It stays NULL
 * where the top texture alone looks the same, or, with a warning, where one can't be decoded. */
bool pl_3mf_flatten(pl_3mf_package *package, const pl_3mf_layer *layers, size_t count,
                    const plinth_image **image);

#endif
