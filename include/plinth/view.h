/* A picture to draw: from where, in what light, and against what. plinth/render.h draws it with
 * OpenGL, and plinth/d3d11.h with Direct3D.
 *
 * Growth. As in plinth.h, records only gain fields at the end. */
#ifndef PLINTH_VIEW_H
#define PLINTH_VIEW_H

#include "plinth.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum plinth_shading {
    PLINTH_SHADING_LIT,   /* all of glTF's material model */
    PLINTH_SHADING_PHONG, /* the MTL format's own */
    PLINTH_SHADING_UNLIT, /* the base colour */
    PLINTH_SHADING_NORMALS,
    PLINTH_SHADING_UV,
    PLINTH_SHADING_WIREFRAME
} plinth_shading;

/* Which lamps shine, besides the environment. */
typedef enum plinth_lights {
    /* The scene's with one of its cameras, none in an environment of yours, and else the studio's.
     */
    PLINTH_LIGHTS_DEFAULT,
    PLINTH_LIGHTS_SCENE,  /* if none of them reaches the model, as with no camera */
    PLINTH_LIGHTS_STUDIO, /* which move with the camera */
    PLINTH_LIGHTS_NONE
} plinth_lights;

typedef enum plinth_background {
    PLINTH_BACKGROUND_GREY,
    PLINTH_BACKGROUND_COLOR, /* exactly background_color */
    PLINTH_BACKGROUND_TRANSPARENT,
    PLINTH_BACKGROUND_ENVIRONMENT
} plinth_background;

/* Zero is the default for every field: the whole model at rest, in the studio. Places are in the
 * scene's world space, and angles are in degrees. */
typedef struct plinth_view {
    const plinth_pose *pose; /* of the model's scene */

    /* -- The camera. It is one of the scene's, or else it shows the bounds at rest, which holds
     * steady while the model moves. The other fields replace parts of either. */

    const plinth_camera *camera;
    float eye[3], target[3];   /* if has_eye, has_target */
    float azimuth, elevation;  /* if has_orbit: from +Z toward +X, and above the horizon; 35, 22 */
    float up[3];               /* zero: +Y */
    float fov;                 /* vertical; 0: 35 */
    float orthographic_height; /* of all that shows; 0: in perspective */
    float near_plane, far_plane; /* with both 0, nothing that could show is clipped */
    float
        turn; /* then carries the camera round the upright line through its target, as `azimuth` */

    /* -- The picture */

    uint32_t width, height; /* in pixels; 0: those of what it is drawn into */
    plinth_shading shading;
    plinth_lights lights;
    float point_light[3]; /* if has_point_light: the studio's lights, with its key light here */
    float exposure;       /* if has_exposure: all light is multiplied by 2 to this power */
    plinth_background background;
    uint8_t background_color[3]; /* sRGB */

    bool has_eye, has_target, has_orbit, has_point_light;
    bool has_exposure; /* otherwise the light is metered, as a camera would */
    bool no_shadows;   /* neither from lamps nor on the floor */
    /* The studio and its lights stay where they are for the default orbit, and don't move with the
     * camera, so that all views of a model agree. */
    bool fixed_studio;
    uint8_t reserved[2]; /* leave zero */
} plinth_view;

/* What a camera must keep in sight. Zero is the default: the box around the view's pose. */
typedef struct plinth_framing {
    const plinth_animation *clip; /* all of this clip, in place of the pose */
    float frame_rate;             /* at which the clip is looked at; 0: 30 a second */
    bool all_around;              /* at any plinth_view.turn */
    bool tight;                   /* the vertices, with little room around them; not their box */
    uint8_t reserved[2];          /* leave zero */
} plinth_framing;

/* A view's camera in numbers, as computer vision states them. Camera space has +X to the right, +Y
 * down and +Z forward, in the scene's units. A point there shows at
 *
 *     focal_length * (x, y) / z + center
 *
 * or, if it is orthographic, the same without dividing by z. That is in pixels from the picture's
 * top left corner, so the first pixel's centre is at (0.5, 0.5). Its size never changes. */
typedef struct plinth_calibration {
    double world_to_camera[16];
    double focal_length[2], center[2];
    uint32_t width, height;
    bool is_orthographic;
    uint8_t reserved[7]; /* zero */
} plinth_calibration;

/* A scene, ready to be drawn. The scene must outlive it. */
typedef struct plinth_render_model {
    const plinth_scene *scene;
    const plinth_warning *const *warnings; /* of maps that are reduced or left out */
    size_t warning_count;
    bool has_lights; /* some light of the scene's own reaches it */
    /* Of its last picture, leaving shadows aside. */
    size_t call_count;   /* the draw calls that it took */
    size_t culled_count; /* the scene's draws that lay outside the view */
} plinth_render_model;

#ifdef __cplusplus
}
#endif

#endif
