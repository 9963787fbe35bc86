/* Saves the picture on show, without its text, in the current folder. */
#ifndef APP_VIEWER_SCREENSHOT_H
#define APP_VIEWER_SCREENSHOT_H

#include "viewer/state.h"

/* For "models/crate.obj", `name` becomes the first of "crate-1.png", "crate-2.png" and so on that
 * is free, and is printed. Failures are reported. */
bool save_screenshot(const viewer *self, char name[PATH_SIZE]);

#endif
