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

typedef enum light_source {
    LIGHTS_AS_CAMERA, /* only in a request: the scene's with its camera, and otherwise the studio's
                       */
    LIGHTS_SCENE,     /* or the studio's, if none of the scene's reaches the model */
    LIGHTS_STUDIO,
    LIGHTS_NONE /* no lamp, but only the soft light of the room */
} light_source;

static inline light_source resolve_lights(light_source wanted, bool has_scene_camera) {
    return wanted != LIGHTS_AS_CAMERA ? wanted : has_scene_camera ? LIGHTS_SCENE : LIGHTS_STUDIO;
}

/* In the scene's world space, so without its origin. */
typedef struct camera {
    float eye[3], target[3];
    float fov;                   /* vertical, in degrees */
    float height;                /* of all that shows, if it is orthographic; otherwise 0 */
    float up[3];                 /* zero: +Y */
    float near_plane, far_plane; /* with both 0, nothing that could show is clipped */
    const plinth_camera *source; /* the scene's camera that it is, or NULL */
} camera;

typedef struct render_view {
    uint32_t width, height;
    const plinth_pose *pose; /* NULL only if the scene can't move; see motion.h */
    camera camera;
    bool closes_in; /* the renderer draws from close_in(), not from `camera` itself */
    shading shading;
    uint8_t background[4]; /* sRGB and alpha */
    light_source lights;
    bool has_point_light; /* the studio's lights, with this in place of the key light */
    float point_light[3];
} render_view;

/* What a user asks for. Zero is the default for every field. */
typedef struct view_request {
    uint32_t width, height;
    bool has_eye, has_target, has_background;
    double eye[3], target[3]; /* in the file's coordinates, so with the scene's origin */
    const char *camera;       /* a name, a number or "default" */
    light_source lights;
    float fov;
    shading shading;
    uint8_t background[4];
} view_request;

/* Fills in what `request` leaves open, from the camera that it names or so that all shows.
 * `scene` and `pose` may be NULL. A camera that the scene lacks counts as "default". */
render_view resolve_view(const view_request *request, const plinth_scene *scene,
                         const plinth_pose *pose);

/* A three-quarter view that shows all of `bounds`. A `fov` of 0 picks the default. */
camera frame_bounds(const plinth_bounds *bounds, float fov, float aspect);

#endif
