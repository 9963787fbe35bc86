/* What the mouse and the keys do. */
#ifndef APP_VIEWER_CONTROLS_H
#define APP_VIEWER_CONTROLS_H

#include "viewer/state.h"

typedef struct control_help {
    const char *input, *effect;
} control_help;

extern const control_help control_helps[];
extern const size_t control_help_count;

void handle_event(viewer *self, const SDL_Event *event);

/* Updates self->bounds for the present pose. It and start_from need a model. */
void measure_model(viewer *self);

/* Moves to the camera that `start` describes, or that shows the model from there. */
void start_from(viewer *self, plinth_view start);

/* Goes back to the three-quarter view that shows all of the model. */
void frame_model(viewer *self);

/* Looks through the scene's camera with this number, from 1, or else frames the model. */
void take_camera(viewer *self, size_t number);

bool is_flying(const viewer *self);

/* Moves the camera as the held keys say. */
void fly(viewer *self, double seconds);

#endif
