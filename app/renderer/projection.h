/* A camera as matrices. View space has +X to the right, +Y up and +Z toward the viewer, and its
 * unit is the distance to the scene's farthest corner, so floats serve a scene of any size. */
#ifndef APP_RENDERER_PROJECTION_H
#define APP_RENDERER_PROJECTION_H

#include "base/math/vector.h"
#include "renderer/view.h"

typedef struct projection {
    pl_vector eye;
    pl_vector axes[3]; /* view space's, in world space */
    double scale;      /* view units in one world unit */
    /* Depth is 1 at the near plane and 0 at the far one, which suits how floats are spaced. */
    float view_to_clip[16];
    float point_size; /* in pixels */
    double reach[2];  /* how far out in clip x and y a point still touches the picture */
} projection;

/* An array of these is an instance buffer. */
typedef struct placement {
    float mesh_to_view[16];
} placement;

projection project(const render_view *view, const plinth_bounds *bounds);

void point_to_view(const projection *lens, const float in_world[3], float in_view[3]);
placement place_in_view(const projection *lens, const float mesh_to_world[16]);

void direction_to_view(const projection *lens, const float in_world[3], float in_view[3]);

/* False if a box in mesh space lies wholly beyond one side of the view, or one clip plane. */
bool may_show(const projection *lens, const placement *placed, const plinth_bounds *bounds);

/* Moves a camera that shows the whole scene, without turning it, until the vertices are centred and
 * fill the picture. A round model fills little of its bounds. */
camera close_in(const render_view *view, const plinth_scene *scene);

#endif
