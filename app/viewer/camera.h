/* The camera that the user moves. It always looks at a pivot, and every move is in proportion to
 * the distance from that, so a millimetre handles like a city. It is kept in doubles, so that small
 * steps far from the origin add up. */
#ifndef APP_VIEWER_CAMERA_H
#define APP_VIEWER_CAMERA_H

#include "base/math/vector.h"

#include <plinth/view.h>

typedef struct camera_rig {
    pl_vector pivot;
    double yaw, pitch; /* of the eye around the pivot, in radians; both 0 puts it on the +Z side */
    double distance;
    double model_size; /* sets the limits of zooming and the least speed of flight */
    float fov;
    bool is_orthographic;
    /* The scene's camera, which has the roll and clip planes that a rig lacks. NULL after a move.
     */
    const plinth_camera *source;
} camera_rig;

/* A move or a place on the screen, in window heights. +x is right and +y is up. */
typedef struct screen_vector {
    double x, y;
} screen_vector;

/* `start` is as plinth_place_camera leaves it. */
camera_rig rig_from_view(const plinth_view *start, const plinth_bounds *model);

/* Sets the view's camera, and leaves its other fields. */
void rig_aim(const camera_rig *rig, plinth_view *view);

/* For a model that has changed under a camera that stays. */
void rig_set_model(camera_rig *rig, const plinth_bounds *model);

/* The near side of the model follows the drag. */
void rig_orbit(camera_rig *rig, screen_vector drag);

/* What is as far away as the pivot follows the drag exactly. */
void rig_pan(camera_rig *rig, screen_vector drag);

/* Positive steps go closer. What is at `pointer`, measured from the centre, stays there. */
void rig_zoom(camera_rig *rig, double steps, screen_vector pointer);

/* Turns toward the drag, with the eye in place. */
void rig_look(camera_rig *rig, screen_vector drag);

/* Each direction is -1, 0 or 1. Up is the world's, and the others are the camera's. */
void rig_fly(camera_rig *rig, int right, int up, int forward, double seconds);

/* The length of the diagonal, or 1 for a single point. */
double bounds_size(const plinth_bounds *bounds);

#endif
