/* One load on a thread of its own, so that the window never waits for it. */
#ifndef APP_VIEWER_LOADER_H
#define APP_VIEWER_LOADER_H

#include "piped.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct load_result {
    const plinth_scene *scene; /* NULL if it failed or was cancelled */
    plinth_error error;
    double seconds;
} load_result;

typedef struct loader {
    bool is_running; /* from loader_start until loader_finish */
    bool has_thread;
    pthread_t thread;
    const char *path;
    piped_model piped;
    plinth_options options;
    load_result result; /* the thread's, until it is done */
    atomic_int percent;
    atomic_bool is_cancelled, is_done;
} loader;

/* The path, the piped bytes and the options' strings must last until loader_finish. */
void loader_start(loader *self, const char *path, piped_model piped, const plinth_options *options);

/* Returns at once; the load ends soon after. */
void loader_cancel(loader *self);

/* Waits, unless `is_done` is set. The scene becomes the caller's. */
load_result loader_finish(loader *self);

#endif
