/* The window behind `plinth view`. */
#ifndef APP_VIEWER_VIEWER_H
#define APP_VIEWER_VIEWER_H

#include "options.h"

typedef enum viewer_outcome {
    VIEWER_CLOSED,
    VIEWER_FAILED,      /* there is no window to be had, or the first model doesn't load */
    VIEWER_LACKS_CHOICE /* the model lacks the camera or the animation that was asked for */
} viewer_outcome;

/* Returns when the user closes it, or else with the cause reported. */
viewer_outcome run_viewer(const settings *chosen);

#endif
