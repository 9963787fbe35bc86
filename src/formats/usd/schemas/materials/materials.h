/* In USD a mesh says which side of it shows, and what its uvs and colours are called. In plinth the
 * material does, so one surface may become several materials. */
#ifndef PL_FORMATS_USD_SCHEMAS_MATERIALS_MATERIALS_H
#define PL_FORMATS_USD_SCHEMAS_MATERIALS_MATERIALS_H

#include "formats/usd/schemas/materials/surfaces.h"

#define PL_USD_MOST_UV_SETS 8

/* All that a mesh decides. */
typedef struct pl_usd_usage {
    const pl_usd_token *uv_names[PL_USD_MOST_UV_SETS];
    float tint[4]; /* multiplies the colour and the opacity */
    pl_usd_constants constants;
    bool is_double_sided, has_vertex_alpha;
} pl_usd_usage;

/* Each returns NULL if the load failed. */

/* The same for the same surface and usage. It is not in the scene, since no face may need it. */
const plinth_material *pl_usd_material_for(pl_usd *usd, const pl_usd_surface *surface,
                                           const pl_usd_usage *usage);

/* The scene's copy of such a material. */
const plinth_material *pl_usd_use_material(pl_usd *usd, const plinth_material *material);

#endif
