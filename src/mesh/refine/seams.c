/* Joins the vertices along a seam, and later picks the one that suits each corner best. */
#include "mesh/refine/seams.h"

#include "mesh/refine/twins.h"

#include <math.h>

#define MOST_CANDIDATES 32     /* keeps the tip of a faceted cone from taking quadratic time */
#define FACING_WEIGHT 1e-3     /* so that normals decide only among uvs that are about as near */
#define HANDEDNESS_WEIGHT 1e-4 /* and tangents only among normals that are */

bool pl_close_seams(pl_load *load, const pl_geometry *geometry, pl_lod level, uint32_t channels,
                    pl_joined *joined) {
    size_t count = geometry->vertex_count;
    *joined = (pl_joined){.index_count = level.index_count};
    uint32_t *twins = pl_find_twins(load, geometry, channels);
    uint32_t *numbers = pl_allocate(load, count, sizeof *numbers);
    joined->positions = pl_allocate(load, count, 3 * sizeof(float));
    joined->indices = pl_allocate(load, level.index_count, sizeof(uint32_t));
    joined->first = pl_allocate(load, count, 2 * sizeof(uint32_t));
    if (!twins || !numbers || !joined->positions || !joined->indices || !joined->first) {
        return false;
    }
    joined->next = joined->first + count;
    memset(numbers, 0xFF, count * sizeof *numbers);
    for (uint32_t i = 0; i < level.index_count; i++) {
        uint32_t twin = twins[level.indices[i]];
        if (numbers[twin] == PL_NONE) {
            joined->first[joined->vertex_count] = twin;
            numbers[twin] = joined->vertex_count++;
        }
        joined->indices[i] = numbers[twin];
    }
    for (uint32_t i = 0; i < count; i++) {
        joined->next[i] = twins[i] == i ? PL_NONE : joined->next[twins[i]];
        if (twins[i] != i) {
            joined->next[twins[i]] = i;
        }
    }
    pl_copy_vertices(geometry, PL_CHANNEL_BIT(PL_POSITIONS), joined->first, joined->vertex_count,
                     joined->positions);
    pl_release(load, twins);
    pl_release(load, numbers);
    return true;
}

typedef struct triangle {
    const float *normals, *uvs, *tangents; /* any may be NULL */
    size_t width;
    uint32_t vertices[3];
    double facing[3];
} triangle;

static void find_facing(const float *positions, triangle *face) {
    const float *a = positions + face->vertices[0] * face->width;
    const float *b = positions + face->vertices[1] * face->width;
    const float *c = positions + face->vertices[2] * face->width;
    double *facing = face->facing;
    for (size_t axis = 0; axis < 3; axis++) {
        size_t u = (axis + 1) % 3;
        size_t v = (axis + 2) % 3;
        facing[axis] = ((double)b[u] - a[u]) * ((double)c[v] - a[v]) -
                       ((double)b[v] - a[v]) * ((double)c[u] - a[u]);
    }
    double length = sqrt(facing[0] * facing[0] + facing[1] * facing[1] + facing[2] * facing[2]);
    for (size_t axis = 0; axis < 3 && length > 0; axis++) {
        facing[axis] /= length;
    }
}

/* The sign that the fourth components of its tangents should have, or 0. v runs down the image. */
static double handedness_of_uvs(const triangle *face) {
    const float *a = face->uvs + face->vertices[0] * face->width;
    const float *b = face->uvs + face->vertices[1] * face->width;
    const float *c = face->uvs + face->vertices[2] * face->width;
    double area = ((double)b[0] - a[0]) * ((double)c[1] - a[1]) -
                  ((double)b[1] - a[1]) * ((double)c[0] - a[0]);
    return (area < 0) - (area > 0);
}

/* A vertex suits a corner if its uv is near the other corners', its normal near the face's, and its
 * tangent from the same side of a mirrored texture. */
static double misfit(const triangle *face, size_t corner, uint32_t vertex) {
    double sum = 0;
    for (size_t axis = 0; axis < 3 && face->normals; axis++) {
        sum -= FACING_WEIGHT * face->facing[axis] * face->normals[vertex * face->width + axis];
    }
    for (size_t step = 1; step < 3 && face->uvs; step++) {
        const float *own = face->uvs + vertex * face->width;
        const float *other = face->uvs + face->vertices[(corner + step) % 3] * face->width;
        sum += fabs((double)own[0] - other[0]) + fabs((double)own[1] - other[1]);
    }
    if (face->uvs && face->tangents) {
        sum -=
            HANDEDNESS_WEIGHT * handedness_of_uvs(face) * face->tangents[vertex * face->width + 3];
    }
    return sum;
}

static void choose_vertex(triangle *face, size_t corner, uint32_t first, const uint32_t *next) {
    double least = HUGE_VAL;
    uint32_t left = MOST_CANDIDATES;
    for (uint32_t vertex = first; vertex != PL_NONE && left > 0; vertex = next[vertex], left--) {
        double cost = misfit(face, corner, vertex);
        if (cost < least) {
            least = cost;
            face->vertices[corner] = vertex;
        }
    }
}

void pl_open_seams(const pl_geometry *geometry, const pl_joined *joined, pl_lod level) {
    triangle face = {.normals = pl_values_of(geometry, PL_NORMALS),
                     .uvs = pl_values_of(geometry, PL_UVS),
                     .tangents = pl_values_of(geometry, PL_TANGENTS),
                     .width = geometry->width};
    for (uint32_t *at = level.indices; at < level.indices + level.index_count; at += 3) {
        for (size_t corner = 0; corner < 3; corner++) {
            face.vertices[corner] = joined->first[at[corner]];
        }
        find_facing(geometry->vertices, &face);
        /* Twice around, because each choice depends on the others. */
        for (size_t turn = 0; turn < 6; turn++) {
            choose_vertex(&face, turn % 3, joined->first[at[turn % 3]], joined->next);
        }
        memcpy(at, face.vertices, sizeof face.vertices);
    }
}

void pl_release_joined(pl_load *load, pl_joined *joined) {
    pl_release(load, joined->positions);
    pl_release(load, joined->indices);
    pl_release(load, joined->first);
}
