/* Cuts polygons into triangles. */
#ifndef PL_MESH_TRIANGULATE_TRIANGULATE_H
#define PL_MESH_TRIANGULATE_TRIANGULATE_H

#include "base/array.h"

/* Faces of one size, three or more, whose corners follow each other. */
typedef struct pl_polygons {
    const float *positions;           /* a block of x, y, z for each */
    const uint32_t *position_indices; /* for each corner */
    const uint32_t *vertex_indices;   /* for each corner: what to write for it */
    uint32_t face_count, face_size;
} pl_polygons;

/* Scratch memory that one thread reuses from face to face. Zero is ready to use. */
typedef PL_ARRAY(char) pl_triangulator;

/* Writes face_size - 2 triangles for each face, wound as the face is. They cover a face that
 * doesn't cross itself, and nothing else. False if the load failed or was cancelled. */
bool pl_triangulate(pl_load *load, pl_triangulator *scratch, const pl_polygons *polygons,
                    uint32_t *triangles);

#endif
