/* What the viewer says: in its title, and on panels over the picture. */
#ifndef APP_VIEWER_OVERLAY_H
#define APP_VIEWER_OVERLAY_H

#include "viewer/state.h"

/* Such as "crate.obj - 12 triangles, lit, z up - plinth". */
void write_title(const viewer *self, char title[TITLE_SIZE]);

void draw_overlay(const viewer *self);

#endif
