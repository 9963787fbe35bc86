/* The grid that each mesh's positions are rounded to.
 *
 * Most meshes share the model's grid, and small ones get a finer one. Rounding the two sides of a
 * joint differently would open a crack, so a position that several meshes have goes on the coarsest
 * of their grids. Steps are powers of two, which puts it on all the others too. */
#ifndef PL_WRITE_COOK_GRIDS_H
#define PL_WRITE_COOK_GRIDS_H

#include "write/cook/precision.h"

typedef struct pl_grid {
    int exponent; /* a step is 2 to this power, in mesh space */
    float scale;  /* from there to world space, at most; 0 if nothing places the mesh */
} pl_grid;

typedef struct pl_grids {
    pl_grid *of_meshes;
    int coarsest;
    /* A hash table of the positions that may be on a coarser grid than another mesh's. An entry is
     * a position's hash, with the exponent in its low byte; 0 is none. */
    uint64_t *shared;
    size_t capacity;
} pl_grids;

bool pl_plan_grids(pl_load *load, const plinth_scene *scene, const pl_error_bounds *bounds,
                   pl_grids *grids);

/* Rounds those of a mesh's positions that it shares with a coarser mesh. */
void pl_round_shared_positions(const pl_grids *grids, pl_grid own, float *positions, size_t count);

#endif
