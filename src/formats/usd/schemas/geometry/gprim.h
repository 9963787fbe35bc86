/* A gprim is any prim that has geometry. This is all that its geometry depends on, found without
 * reading any of its large arrays, so that gprims which agree on it can share one mesh. */
#ifndef PL_FORMATS_USD_SCHEMAS_GEOMETRY_GPRIM_H
#define PL_FORMATS_USD_SCHEMAS_GEOMETRY_GPRIM_H

#include "formats/usd/schemas/materials/materials.h"
#include "formats/usd/schemas/motion/skins.h"

typedef enum pl_usd_gprim_kind {
    PL_USD_MESH,
    PL_USD_POINTS,
    PL_USD_CURVES,
    PL_USD_SHAPE, /* a cube, a sphere or the like */
    PL_USD_NO_GPRIM
} pl_usd_gprim_kind;

enum {
    PL_USD_NORMALS,
    PL_USD_COLORS,
    PL_USD_OPACITIES,
    PL_USD_FIRST_UVS,
    PL_USD_PRIMVAR_COUNT = PL_USD_FIRST_UVS + PL_USD_MOST_UV_SETS
};

/* Some of a mesh's faces, and what is bound to them. */
typedef struct pl_usd_subset {
    pl_usd_attribute faces;
    const pl_usd_surface *surface;
    const plinth_material *material;
    bool has_colors; /* its material shows the vertices' colours */
    uint32_t part;   /* the first subset that has the same material */
} pl_usd_subset;

typedef struct pl_usd_gprim {
    pl_usd_prim *prim;
    pl_usd_gprim_kind kind;
    pl_usd_attribute points, sizes, indices, holes;
    bool is_left_handed, is_subdivided;
    pl_usd_primvar primvars[PL_USD_PRIMVAR_COUNT];
    PL_ARRAY(pl_usd_subset) subsets; /* the last is for all other faces */
    pl_usd_skinning skinning;
    bool may_morph;
} pl_usd_gprim;

pl_usd_gprim_kind pl_usd_kind_of(const pl_usd_prim *prim);

/* The caller releases `subsets`. */
bool pl_usd_describe_gprim(pl_usd *usd, pl_usd_prim *prim, pl_usd_gprim *gprim);

#endif
