/* Counts, area and bounds of a scene as it is drawn, taken from its buffers in double precision. */
#ifndef APP_MEASURE_H
#define APP_MEASURE_H

#include <plinth/plinth.h>

typedef struct primitive_counts {
    uint64_t triangles, lines, points;
} primitive_counts;

typedef struct measurements {
    primitive_counts primitives;
    uint64_t vertices;
    double area;
    double min[3], max[3];         /* with the scene's origin added; unset with no vertices */
    primitive_counts *by_material; /* in the order of the scene's materials */
} measurements;

/* False if memory ran out. */
bool measure_scene(const plinth_scene *scene, measurements *result);
void free_measurements(measurements *result);

void count_primitives(primitive_counts *counts, const plinth_draw *draw);

/* True if the model lay so far out that the library moved it. */
static inline bool has_origin(const plinth_scene *scene) {
    return scene->origin[0] != 0 || scene->origin[1] != 0 || scene->origin[2] != 0;
}

#endif
