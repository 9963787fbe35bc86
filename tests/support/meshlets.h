/* What holds for the meshlets of any scene. */
#ifndef TESTS_SUPPORT_MESHLETS_H
#define TESTS_SUPPORT_MESHLETS_H

#include "base/math/vector.h"
#include "support/scenes.h"

pl_vector vector_at_vertex(const plinth_draw *draw, size_t vertex, plinth_semantic semantic);

/* Towards its front, by the scene's conventions. Its length is twice the triangle's area. */
pl_vector facing_of(const plinth_scene *scene, const plinth_draw *draw, const uint32_t vertices[3]);

/* Counted from the part's first vertex. */
void get_meshlet_triangle(const plinth_part *part, const plinth_meshlet *meshlet, size_t triangle,
                          uint32_t vertices[3]);

/* If it has any: they have each of its triangles once, each sphere holds its vertices, and no eye
 * within a cone is in front of a triangle. */
void assert_sound_meshlets(const plinth_scene *scene, const plinth_draw *draw);

void assert_same_meshlets(const plinth_part *a, const plinth_part *b);

#endif
