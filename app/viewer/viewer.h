/* The window behind `plinth view`. */
#ifndef APP_VIEWER_VIEWER_H
#define APP_VIEWER_VIEWER_H

#include "options.h"

/* Returns when the user closes it. False, with the cause reported, if there is no window to be had
 * or the first model doesn't load. */
bool run_viewer(const settings *chosen);

#endif
