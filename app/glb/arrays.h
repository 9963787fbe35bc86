/* Settles the arrays of floats that morph targets, skins and animations need. Each becomes an
 * accessor with the same index, and the accessors of the meshes follow them. */
#ifndef APP_GLB_ARRAYS_H
#define APP_GLB_ARRAYS_H

#include <plinth/plinth.h>

enum {
    MORPH_ATTRIBUTES = 3
};

typedef struct glb_array {
    const float *values; /* NULL if all are zero */
    size_t count, width;
    bool has_range; /* glTF wants the extremes of positions and times */
    bool is_per_vertex;
    size_t view;
} glb_array;

typedef struct track_arrays {
    size_t times, values;
    plinth_interpolation interpolation;
} track_arrays;

typedef struct glb_arrays {
    glb_array *items; /* those of the morph targets first, in the scene's order */
    size_t count;
    size_t first_of_skins; /* one for each */
    track_arrays *tracks;  /* of all animations, one after another */
    float *bind_matrices;
} glb_arrays;

/* False if memory ran out. Free the arrays in either case. */
bool make_glb_arrays(glb_arrays *arrays, const plinth_scene *scene);
void free_glb_arrays(glb_arrays *arrays);

/* Of a morph target's positions, normals and tangents. One that is left out has a count of 0. */
void describe_morph(const plinth_part *part, size_t target, glb_array result[MORPH_ATTRIBUTES]);

#endif
