/* All that the viewer knows. The controls change it, and the main loop draws it. */
#ifndef APP_VIEWER_STATE_H
#define APP_VIEWER_STATE_H

#include "options.h"
#include "viewer/backdrop.h"
#include "viewer/camera.h"
#include "viewer/canvas.h"
#include "viewer/document.h"
#include "viewer/player.h"
#include "viewer/window.h"

enum {
    TIMELINE_REACH = 14 /* how near the window's foot the pointer takes hold of the timeline */
};

typedef enum light_mode {
    LIGHT_STUDIO,
    LIGHT_ORBITING,
    LIGHT_PAUSED,
    LIGHT_MODE_COUNT
} light_mode;

typedef struct input_state {
    unsigned held_keys;   /* a bit for each key that flies */
    unsigned tapped_keys; /* pressed since the last step, even if let go again */
    bool holds_control;
    bool holds_timeline; /* the left button went down on it */
    SDL_Point pointer;
} input_state;

typedef struct viewer {
    const settings *chosen;
    window window;
    window_size size;
    plinth_renderer *renderer;
    backdrop backdrop;
    canvas *canvas;
    document document;
    player player;
    plinth_bounds bounds; /* of the model, as it was posed when last loaded or framed */

    camera_rig rig;
    size_t camera_number; /* of the scene's camera that was last taken, from 1; 0 for none */
    pl_vector origin;     /* of the scene whose coordinates the rig is in */
    plinth_view view;
    plinth_lights wanted_lights;
    light_mode light;
    double light_angle;
    input_state input;
    bool was_moving;
    double step_time; /* when the camera, the light and the clip last moved on */

    bool shows_help, hides_text;
    int shown_progress; /* see document_progress */
    char notice[512];   /* "" for none */
    double notice_end_time;

    bool needs_render;  /* the model must be drawn again */
    bool needs_present; /* the window must be, but the last picture of the model will do */
    bool wants_screenshot, wants_to_quit;
    bool lacks_choice; /* see VIEWER_LACKS_CHOICE */
} viewer;

/* What shines when the scene's lights don't. */
static inline plinth_lights plain_lights(const viewer *self) {
    return self->chosen->environment ? PLINTH_LIGHTS_NONE : PLINTH_LIGHTS_STUDIO;
}

/* A camera's lights stay on while the user moves away from it, until the model is framed again. */
static inline plinth_lights lights_in_use(const viewer *self) {
    if (self->wanted_lights != PLINTH_LIGHTS_DEFAULT) {
        return self->wanted_lights;
    }
    return self->camera_number > 0 ? PLINTH_LIGHTS_SCENE : plain_lights(self);
}

#endif
