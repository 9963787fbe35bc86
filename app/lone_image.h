/* For the commands that also take an image file in place of a model. */
#ifndef APP_LONE_IMAGE_H
#define APP_LONE_IMAGE_H

#include "options.h"

/* False if the file is no image. Otherwise `image` is set, to NULL once an error is reported. */
bool load_if_image(const settings *chosen, const plinth_image **image);

#endif
