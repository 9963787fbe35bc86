/* Materials as networks of UsdPreviewSurface and the shaders that feed it. */
#ifndef PL_WRITE_USD_SCHEMAS_MATERIALS_H
#define PL_WRITE_USD_SCHEMAS_MATERIALS_H

#include "write/usd/package.h"
#include "write/usd/schemas/stage.h"

/* Sets stage->maps, once the meshes are planned. */
bool pl_usdz_plan_maps(pl_usdz_stage *stage);

/* What a part's material takes from its vertex colours. Zero is nothing. */
typedef struct pl_usdz_paint {
    bool has_colors, has_alphas;
} pl_usdz_paint;

/* A preview surface can show vertex colours, but can't multiply them by anything. So where it will
 * show the part's, this multiplies them by the material's own colour and opacity. */
pl_usdz_paint pl_usdz_tint_colors(pl_usdz_stage *stage, const plinth_part *part,
                                  float (*colors)[4]);

/* The Material prim, which is written at its first use. A material has one for each way in which it
 * is used: with vertex colours or none, and with the maps that a part has uvs for. */
uint32_t pl_usdz_material_for(pl_usdz_stage *stage, const plinth_part *part, pl_usdz_paint paint);

/* "st", "st1" and so on, after the prefix. */
pl_usdz_name pl_usdz_name_uvs(const char *prefix, uint32_t set);

/* Of an image that is in use. */
pl_package_name pl_usdz_name_image(const pl_image_plan *image);

#endif
