/* Follows the connections between shaders, to find what feeds one input of a surface. */
#ifndef PL_FORMATS_USD_SCHEMAS_MATERIALS_NETWORKS_H
#define PL_FORMATS_USD_SCHEMAS_MATERIALS_NETWORKS_H

#include "formats/usd/schemas/conversion.h"

/* Where a chain of connections ends. */
typedef struct pl_usd_link {
    const pl_usd_prim *shader; /* or NULL */
    pl_span id;                /* the shader's, such as "UsdUVTexture" */
    pl_span output;            /* its output's name, such as "rgb" */
    pl_usd_attribute value;    /* the last that was stated along the way */
} pl_usd_link;

/* These add each prim that they come to to `usd->key`. */

pl_usd_link pl_usd_follow(pl_usd *usd, const pl_usd_prim *prim, const pl_usd_token *property);
pl_usd_link pl_usd_input(pl_usd *usd, const pl_usd_prim *shader, const char *name);

/* Whether a shader's id starts so, with or without MaterialX's "ND_" before it. */
bool pl_usd_is_shader(const pl_usd_link *link, const char *start);

/* The list ends with NULL. */
bool pl_usd_is_any_shader(const pl_usd_link *link, const char *const *starts);

/* Inputs that can't be animated. A single number fills all four, and no value leaves them. */
void pl_usd_input_numbers(pl_usd *usd, const pl_usd_prim *shader, const char *name, float out[4]);
const pl_usd_token *pl_usd_input_word(pl_usd *usd, const pl_usd_prim *shader, const char *name);

#endif
