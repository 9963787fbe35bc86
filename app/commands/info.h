/* The two forms of `plinth info`. Both print to stdout. */
#ifndef APP_COMMANDS_INFO_H
#define APP_COMMANDS_INFO_H

#include "inspect/measure.h"

void print_info_text(const char *file, const plinth_scene *scene, const measurements *measured);
void print_info_json(const plinth_scene *scene, const measurements *measured);

void print_image_text(const char *file, const plinth_image *image);
void print_image_json(const plinth_image *image);

#endif
