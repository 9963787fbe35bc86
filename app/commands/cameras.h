/* What `render --json` prints. */
#ifndef APP_COMMANDS_CAMERAS_H
#define APP_COMMANDS_CAMERAS_H

#include <plinth/view.h>
#include <stdio.h>

typedef struct model_cameras {
    const char *file; /* NULL unless the model was drawn */
    double origin[3]; /* of its scene */
    plinth_calibration *frames;
    size_t frame_count;
} model_cameras;

/* One JSON array. */
void print_cameras(FILE *stream, const model_cameras *list, size_t count);

#endif
