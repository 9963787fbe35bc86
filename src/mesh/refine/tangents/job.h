/* What the stages of making tangents share. A fan is the triangles around a vertex that edges join
 * and whose uvs turn the same way; it gets one tangent. */
#ifndef PL_MESH_REFINE_TANGENTS_JOB_H
#define PL_MESH_REFINE_TANGENTS_JOB_H

#include "mesh/geometry.h"

/* What a triangle is, as bits. One with two corners in the same place has none. */
enum {
    PL_JOINS_UPRIGHT = 1,  /* it may be in a fan whose w is 1 */
    PL_JOINS_MIRRORED = 2, /* or -1 */
    PL_JOINS_ANY = PL_JOINS_UPRIGHT | PL_JOINS_MIRRORED,
    PL_HAS_DIRECTION = 4 /* its uvs have an area, so it adds to its fans' tangents */
};

typedef struct pl_tangent_job {
    pl_load *load;
    pl_geometry *geometry;
    pl_channel_id uvs;
    uint8_t *kinds; /* of each triangle */
    /* For each vertex: at first the earliest with the same position, normal and uv, and in the end
     * the one that holds its fan's tangent. */
    uint32_t *leaders;
} pl_tangent_job;

/* Fills in `kinds` and `leaders`, and rebuilds the vertices so that each is in one fan and has a
 * place for a tangent. */
bool pl_find_tangent_fans(pl_tangent_job *job);

/* Works out each fan's tangent, and gives it to the fan's vertices. */
void pl_average_tangents(const pl_tangent_job *job);

#endif
