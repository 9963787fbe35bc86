/* Orders a geometry's primitives along a Z-order curve, so that any run of them is compact. */
#ifndef PL_MESH_REFINE_CURVE_H
#define PL_MESH_REFINE_CURVE_H

#include "mesh/geometry.h"

/* The caller gives each array room for `count` items. */
typedef struct pl_ordering {
    uint32_t count;
    uint32_t *keys;          /* for each primitive */
    uint32_t *order, *spare; /* numbers of primitives; sorting may swap these two */
} pl_ordering;

/* Sets the keys to places on the curve, and sorts by them. */
void pl_order_along_curve(const pl_geometry *geometry, pl_ordering *primitives);

/* Those with equal keys stay in the geometry's order. */
void pl_order_by_keys(pl_ordering *primitives, uint32_t largest_key);

#endif
