/* A primvar is an attribute that has a value for a whole prim, or for each face, point or corner.
 */
#ifndef PL_FORMATS_USD_SCHEMAS_GEOMETRY_PRIMVARS_H
#define PL_FORMATS_USD_SCHEMAS_GEOMETRY_PRIMVARS_H

#include "formats/usd/schemas/conversion.h"

#define PL_USD_PRIMVAR_PREFIX "primvars:"

typedef enum pl_usd_interpolation {
    PL_USD_CONSTANT,
    PL_USD_UNIFORM, /* for each face or curve */
    PL_USD_VERTEX,  /* for each point */
    PL_USD_VARYING, /* the same, but on a curve for each end of a segment */
    PL_USD_FACE_VARYING,
    PL_USD_INTERPOLATION_COUNT
} pl_usd_interpolation;

/* Zero is one that the prim lacks. */
typedef struct pl_usd_primvar {
    const pl_usd_token *name;
    pl_usd_attribute values, indices;
    pl_usd_interpolation interpolation;
    uint32_t element_size;
} pl_usd_primvar;

/* One of the prim's own, by its whole name. */
pl_usd_primvar pl_usd_own_primvar(pl_usd *usd, const pl_usd_prim *prim, const pl_usd_token *name,
                                  pl_usd_interpolation unstated);

/* By what follows the prefix. A constant one holds for all below the prim that states it. */
pl_usd_primvar pl_usd_find_primvar(pl_usd *usd, const pl_usd_prim *prim, const char *name);

void pl_usd_key_primvar(pl_usd *usd, const pl_usd_primvar *primvar);

#endif
