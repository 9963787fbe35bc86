/* The model on show, and the loads that may replace it. Only one that succeeds does. */
#ifndef APP_VIEWER_DOCUMENT_H
#define APP_VIEWER_DOCUMENT_H

#include "viewer/loader.h"
#include "viewer/paths.h"
#include "viewer/watcher.h"

#include <plinth/render.h>

/* What the user can change about a load. */
typedef struct model_source {
    char path[PATH_SIZE];
    char texture[PATH_SIZE]; /* "" for none */
    plinth_axis up;
    bool flip_v;
} model_source;

typedef struct document {
    const plinth_scene *scene; /* NULL until the first load succeeds */
    plinth_render_model *model;
    plinth_pose *pose; /* NULL if the scene has no motion and no variants */
    double load_seconds;
    char error[sizeof(plinth_error)]; /* why the last load failed; "" if it didn't */

    model_source shown;
    model_source loading;
    model_source wanted; /* the latest request */
    bool is_queued;      /* `wanted` waits for a cancelled load to end */

    const char *first_path;
    piped_model piped; /* the first model, if it can't be read again */
    plinth_options options;
    loader loader;
    watcher watcher;
} document;

typedef enum document_change {
    DOCUMENT_UNCHANGED,
    DOCUMENT_FAILED,
    DOCUMENT_RELOADED, /* the same file the same way up, so the camera should stay */
    DOCUMENT_REPLACED
} document_change;

/* Starts the first load. `path` and the piped bytes must last until it is closed. */
void document_open(document *self, const char *path, piped_model piped,
                   const plinth_options *options);

/* Needs the context that the model was uploaded to. */
void document_close(document *self);

/* Loads `wanted`, in place of any load that is running. */
void document_reload(document *self);

/* An image becomes the model's texture, and anything else the model. */
void document_drop(document *self, const char *path);

void document_cancel(document *self);

bool document_is_loading(const document *self);

/* In percent; -1 if nothing is loading. */
int document_progress(const document *self);

/* Takes in a load that has ended, and starts one that is due. */
document_change document_update(document *self, plinth_renderer *painter);

#endif
