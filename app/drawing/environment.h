/* The image that --environment names. */
#ifndef APP_DRAWING_ENVIRONMENT_H
#define APP_DRAWING_ENVIRONMENT_H

#include "options.h"

#include <plinth/render.h>

/* Lights the renderer's pictures with it, if there is one. Reports a failure. */
bool use_environment(plinth_renderer *renderer, const settings *chosen);

#endif
