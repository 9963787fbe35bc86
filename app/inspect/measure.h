/* What a scene draws and what that costs, taken from its buffers in double precision. */
#ifndef APP_MEASURE_H
#define APP_MEASURE_H

#include <plinth/plinth.h>

enum {
    /* Misses are counted in a first-in, first-out cache that each draw finds empty. */
    VERTEX_CACHE_SIZE = 16
};

typedef struct primitive_counts {
    uint64_t triangles, lines, points;
} primitive_counts;

typedef struct extent {
    double min[3], max[3];
} extent;

typedef struct gpu_bytes {
    uint64_t vertices, indices, textures, total;
} gpu_bytes;

typedef struct meshlet_counts {
    uint64_t count, vertices, triangles;
    uint64_t cones; /* how many have one that can cull */
} meshlet_counts;

/* Bounds are in world space, with the scene's origin added. */
typedef struct measurements {
    primitive_counts primitives;
    uint64_t vertices;
    meshlet_counts meshlets;
    double area;
    extent bounds; /* unset with no vertices */
    gpu_bytes bytes;
    double misses_per_triangle;    /* 0 with no triangles */
    size_t level_count;            /* the most levels of detail that any draw has */
    primitive_counts *by_material; /* in the order of the scene's materials */
    extent *draw_bounds;           /* in the order of the scene's draws */
} measurements;

/* `pose` may be NULL for a scene that can't move. False if memory ran out. */
bool measure_scene(const plinth_scene *scene, const plinth_pose *pose, bool is_at_rest,
                   measurements *result);
void free_measurements(measurements *result);

void count_primitives(primitive_counts *counts, const plinth_draw *draw);
void count_meshlets(meshlet_counts *counts, const plinth_part *part);

typedef struct detail_level {
    uint64_t triangles;
    float error; /* the largest of any part */
} detail_level;

/* The scene with each draw at this level of detail, or at its coarsest if it has fewer. */
detail_level measure_level(const plinth_scene *scene, size_t level);

/* True if the model lay so far out that the library moved it. */
static inline bool has_origin(const plinth_scene *scene) {
    return scene->origin[0] != 0 || scene->origin[1] != 0 || scene->origin[2] != 0;
}

#endif
