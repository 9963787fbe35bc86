/* What to draw a model as, and from where. None of this needs OpenGL. */
#ifndef APP_RENDERER_VIEW_H
#define APP_RENDERER_VIEW_H

#include <plinth/plinth.h>

typedef enum shading {
    SHADING_LIT,
    SHADING_PHONG,
    SHADING_UNLIT,
    SHADING_NORMALS,
    SHADING_UV,
    SHADING_WIREFRAME,
    SHADING_COUNT
} shading;

/* As --shading spells it. */
const char *shading_name(shading mode);

/* In the scene's world space, so without its origin. Up is +Y. The renderer picks the clip planes.
 */
typedef struct camera {
    float eye[3], target[3];
    float fov; /* vertical, in degrees */
} camera;

typedef struct render_view {
    uint32_t width, height;
    camera camera;
    bool closes_in; /* the renderer draws from close_in(), not from `camera` itself */
    shading shading;
    uint8_t background[4]; /* sRGB and alpha */
    bool has_point_light;  /* it takes the place of the studio's key light */
    float point_light[3];
} render_view;

/* What a user asks for. Zero is the default for every field. */
typedef struct view_request {
    uint32_t width, height;
    bool has_eye, has_target, has_background;
    double eye[3], target[3]; /* in the file's coordinates, so with the scene's origin */
    float fov;
    shading shading;
    uint8_t background[4];
} view_request;

/* Fills in what `request` leaves open, so that all of `scene` shows. `scene` may be NULL. */
render_view resolve_view(const view_request *request, const plinth_scene *scene);

/* A three-quarter view that shows all of `bounds`. A `fov` of 0 picks the default. */
camera frame_bounds(const plinth_bounds *bounds, float fov, float aspect);

#endif
