/* What a Material prim says, before a mesh has its say. */
#ifndef PL_FORMATS_USD_SCHEMAS_MATERIALS_SURFACES_H
#define PL_FORMATS_USD_SCHEMAS_MATERIALS_SURFACES_H

#include "formats/usd/schemas/materials/maps.h"
#include "formats/usd/schemas/materials/shaders.h"

/* What multiplies one input's value. */
typedef struct pl_usd_term {
    float factor[3];
    const char *primvar; /* one that must be constant over a mesh, or NULL */
    float unstated[3];   /* for a mesh that lacks it */
    bool is_connected, is_unused;
} pl_usd_term;

/* What one mesh has in the terms' primvars. */
typedef struct pl_usd_constants {
    float values[PL_USD_MOST_INPUTS][3];
} pl_usd_constants;

typedef struct pl_usd_surface {
    pl_span name;
    const pl_usd_shader *shader;    /* NULL if it has none that plinth reads */
    const pl_usd_attribute *values; /* these two are for each of its inputs */
    const pl_usd_term *terms;
    bool has_specular_workflow;
    float transmission_color[4];
    const pl_usd_map *maps; /* in slot order */
    size_t map_count;

    /* The primvars that multiply its colour and its opacity, or NULL; and what does so instead on a
     * mesh that lacks them. */
    const char *primvars[2];
    float unstated_tint[4];

    bool states_alpha_mode;
    plinth_alpha_mode alpha_mode;
    float alpha_cutoff;
    bool has_opacity_input; /* a map or a primvar feeds its opacity */
    bool uses_diffuse_alpha;
} pl_usd_surface;

/* For a prim that has no material, and shows its displayColor. */
const pl_usd_surface *pl_usd_no_surface(void);

/* Materials that come from the very same specs have one. NULL if the load failed. */
const pl_usd_surface *pl_usd_surface_of(pl_usd *usd, pl_usd_prim *material);

/* Sets the values that its shader has. */
void pl_usd_shade(const pl_usd_surface *surface, const pl_usd_constants *constants, double time,
                  plinth_material *material);

#endif
