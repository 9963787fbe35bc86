/* Saves the renderer's last picture in the current folder. */
#ifndef APP_VIEWER_SCREENSHOT_H
#define APP_VIEWER_SCREENSHOT_H

#include "renderer/renderer.h"
#include "viewer/paths.h"

/* For "models/crate.obj", `name` becomes the first of "crate-1.png", "crate-2.png" and so on that
 * is free, and is printed. Failures are reported. */
bool save_screenshot(renderer *painter, const render_view *view, const char *model,
                     char name[PATH_SIZE]);

#endif
