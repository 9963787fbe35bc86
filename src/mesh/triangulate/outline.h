/* A face laid flat, and the ways to cut one. Their triangles hold corner numbers. */
#ifndef PL_MESH_TRIANGULATE_OUTLINE_H
#define PL_MESH_TRIANGULATE_OUTLINE_H

#include "base/load.h"
#include "mesh/face.h"

#include <math.h>

typedef struct pl_point {
    float x, y;
} pl_point;

/* Scratch bytes that are enough for any of the methods below. */
#define PL_WORKSPACE_PER_CORNER 144

typedef struct pl_outline {
    pl_point *points; /* counter-clockwise */
    uint32_t size;
    bool warped;     /* the face is not flat */
    void *workspace; /* for size + 1 corners */
} pl_outline;

/* Fills in `points` and `warped`. */
void pl_flatten_face(pl_face face, pl_outline *outline);

/* Covers the outline exactly, if it doesn't cross itself. False if it is too tangled or flat for
 * this method, or the load has failed. */
bool pl_cut_by_sweep(pl_load *load, const pl_outline *outline, uint32_t *triangles);

/* Always spans the outline, but its triangles may overlap, above all past this many corners. */
#define PL_THOROUGH_EAR_LIMIT 64
void pl_cut_ears(const pl_outline *outline, uint32_t *triangles);

/* Trades nearly flat triangles for better ones that cover the same area. */
void pl_remove_slivers(pl_load *load, const pl_outline *outline, uint32_t *triangles);

/* Takes an array from the front of a workspace. Items may need an alignment of up to four. */
static inline void *pl_carve(char **workspace, size_t count, size_t item_size) {
    void *items = *workspace;
    *workspace += count * item_size;
    return items;
}

static inline bool pl_same_point(pl_point a, pl_point b) {
    return a.x == b.x && a.y == b.y;
}

/* The dot product of the edges that meet at b: negative if the angle there is obtuse. */
static inline double pl_corner_dot(pl_point a, pl_point b, pl_point c) {
    return ((double)a.x - b.x) * ((double)c.x - b.x) + ((double)a.y - b.y) * ((double)c.y - b.y);
}

double pl_turn_exactly(pl_point a, pl_point b, pl_point c);

/* Twice the triangle's area: positive if a, b, c turn left, and zero if they are in line. The sign
 * is never wrong, so no two answers contradict each other. */
static inline double pl_turn(pl_point a, pl_point b, pl_point c) {
    double left = ((double)b.x - a.x) * ((double)c.y - a.y);
    double right = ((double)b.y - a.y) * ((double)c.x - a.x);
    double rounding = 1e-15 * (fabs(left) + fabs(right));
    return fabs(left - right) >= rounding ? left - right : pl_turn_exactly(a, b, c);
}

/* Whether the angle at b is within about a degree of straight. */
static inline bool pl_nearly_straight(pl_point a, pl_point b, pl_point c) {
    return fabs(pl_turn(a, b, c)) * 64 < -pl_corner_dot(a, b, c);
}

#endif
