#include "inspect/measure.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct vector {
    double x, y, z;
} vector;

/* The positions of one draw. */
typedef struct position_reader {
    const unsigned char *first;
    size_t stride;
    double mesh_to_world[16];
} position_reader;

static position_reader read_positions(const plinth_draw *draw) {
    const plinth_buffers *buffers = draw->buffers;
    size_t start = draw->base_vertex * buffers->vertex_stride +
                   plinth_find_attribute(buffers, PLINTH_POSITION, 0)->offset;
    position_reader reader = {.first = (const unsigned char *)buffers->vertices + start,
                              .stride = buffers->vertex_stride};
    for (size_t i = 0; i < 16; i++) {
        reader.mesh_to_world[i] = draw->mesh_to_world[i];
    }
    return reader;
}

static inline vector world_position(const position_reader *reader, size_t vertex) {
    float p[3];
    memcpy(p, reader->first + vertex * reader->stride, sizeof p);
    const double *m = reader->mesh_to_world;
    return (vector){m[0] * p[0] + m[4] * p[1] + m[8] * p[2] + m[12],
                    m[1] * p[0] + m[5] * p[1] + m[9] * p[2] + m[13],
                    m[2] * p[0] + m[6] * p[1] + m[10] * p[2] + m[14]};
}

static double triangle_area(vector a, vector b, vector c) {
    vector u = {b.x - a.x, b.y - a.y, b.z - a.z};
    vector v = {c.x - a.x, c.y - a.y, c.z - a.z};
    vector cross = {u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
    return sqrt(cross.x * cross.x + cross.y * cross.y + cross.z * cross.z) / 2;
}

static double draw_area(const plinth_draw *draw) {
    if (draw->topology != PLINTH_TRIANGLES) {
        return 0;
    }
    position_reader reader = read_positions(draw);
    const uint32_t *indices = (const uint32_t *)draw->buffers->indices + draw->first_index;
    double area = 0;
    for (size_t i = 0; i < draw->index_count; i += 3) {
        area += triangle_area(world_position(&reader, indices[i]),
                              world_position(&reader, indices[i + 1]),
                              world_position(&reader, indices[i + 2]));
    }
    return area;
}

/* A draw uses every vertex in its range, so the indices need not be read. */
static void extend_bounds(measurements *result, const plinth_draw *draw, const double origin[3]) {
    position_reader reader = read_positions(draw);
    for (size_t vertex = 0; vertex < draw->vertex_count; vertex++) {
        vector world = world_position(&reader, vertex);
        const double point[3] = {world.x + origin[0], world.y + origin[1], world.z + origin[2]};
        for (size_t axis = 0; axis < 3; axis++) {
            result->min[axis] = point[axis] < result->min[axis] ? point[axis] : result->min[axis];
            result->max[axis] = point[axis] > result->max[axis] ? point[axis] : result->max[axis];
        }
    }
}

void count_primitives(primitive_counts *counts, const plinth_draw *draw) {
    switch (draw->topology) {
    case PLINTH_TRIANGLES: counts->triangles += draw->index_count / 3; break;
    case PLINTH_LINES: counts->lines += draw->index_count / 2; break;
    case PLINTH_POINTS: counts->points += draw->index_count; break;
    }
}

bool measure_scene(const plinth_scene *scene, measurements *result) {
    *result = (measurements){
        .min = {INFINITY, INFINITY, INFINITY},
        .max = {-INFINITY, -INFINITY, -INFINITY},
        .by_material = calloc(scene->material_count + 1, sizeof(primitive_counts)), /* never 0 */
    };
    if (!result->by_material) {
        return false;
    }
    for (size_t i = 0; i < scene->draw_count; i++) {
        const plinth_draw *draw = scene->draws[i];
        count_primitives(&result->primitives, draw);
        count_primitives(&result->by_material[draw->material->index], draw);
        result->vertices += draw->vertex_count;
        result->area += draw_area(draw);
        extend_bounds(result, draw, scene->origin);
    }
    return true;
}

void free_measurements(measurements *result) {
    free(result->by_material);
    result->by_material = NULL;
}
