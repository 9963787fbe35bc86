/* The shaders that read an image, and those that say where. */
#ifndef PL_FORMATS_USD_SCHEMAS_MATERIALS_MAPS_H
#define PL_FORMATS_USD_SCHEMAS_MATERIALS_MAPS_H

#include "formats/usd/schemas/materials/networks.h"

/* A texture, but for its uv set, which depends on the mesh. */
typedef struct pl_usd_map {
    plinth_texture texture;
    const pl_usd_token *uv_name; /* of a primvar, with its prefix; or NULL for texture.uv_set */
} pl_usd_map;

bool pl_usd_reads_image(const pl_usd_link *link);

/* Sets the image, if the shader names one, its colour space, wrapping and placement. */
bool pl_usd_read_map(pl_usd *usd, const pl_usd_link *link, pl_usd_map *map);

/* Whether a colour space, such as "srgb_texture", has about sRGB's curve. It may be NULL. */
bool pl_usd_is_gamma_encoded(const pl_usd_token *color_space);

/* The name of the primvar that a shader reads, or NULL if it is no such shader. */
const char *pl_usd_primvar_read_by(pl_usd *usd, const pl_usd_link *link);

#endif
