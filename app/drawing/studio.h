/* The one renderer that serves all the models of a `render` command. Threads take turns at it, and
 * load and compress side by side. Failures are reported here. */
#ifndef APP_DRAWING_STUDIO_H
#define APP_DRAWING_STUDIO_H

#include "base/threads.h"
#include "batch/batch.h"

#include <plinth/render.h>

/* Start from zero. */
typedef struct studio {
    pl_lock lock;
    plinth_renderer *renderer;
} studio;

/* What to draw of one model. */
typedef struct shot {
    plinth_view view;
    plinth_pose *pose;            /* the view's; NULL if the scene can't move */
    const plinth_animation *clip; /* that plays from frame to frame, or NULL */
    plinth_calibration *cameras;  /* gets one for each frame, unless it is NULL */
} shot;

/* Makes the renderer, and tells chosen->load which formats its driver takes. */
exit_status studio_open(studio *self, settings *chosen);

/* Draws each of the job's frames into its stream. */
exit_status studio_draw(studio *self, batch_job *job, shot *wanted);

void studio_close(studio *self);

#endif
