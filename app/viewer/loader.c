/* Runs one load on a thread of its own. */
#include "viewer/loader.h"

#include "support/platform.h"

#include <string.h>

static bool note_progress(void *context, float fraction) {
    loader *self = context;
    self->percent = (int)(fraction * 100);
    return !self->is_cancelled;
}

static void *load(void *context) {
    loader *self = context;
    double start = platform_seconds();
    self->result.scene =
        load_file_or_piped(self->path, self->piped, &self->options, &self->result.error);
    self->result.seconds = platform_seconds() - start;
    self->is_done = true;
    return NULL;
}

void loader_start(loader *self, const char *path, piped_model piped,
                  const plinth_options *options) {
    *self = (loader){.is_running = true, .path = path, .piped = piped, .options = *options};
    self->options.progress = note_progress;
    self->options.progress_user = self;
    int failure = pthread_create(&self->thread, NULL, load, self);
    self->has_thread = failure == 0;
    if (failure) {
        plinth_error *error = &self->result.error;
        error->status = PLINTH_ERROR_OUT_OF_MEMORY;
        snprintf(error->cause, sizeof error->cause, "can't start a thread: %s", strerror(failure));
        memcpy(error->message, error->cause, sizeof error->cause);
        self->is_done = true;
    }
}

void loader_cancel(loader *self) {
    self->is_cancelled = true;
}

load_result loader_finish(loader *self) {
    if (self->has_thread) {
        pthread_join(self->thread, NULL);
    }
    self->is_running = false;
    if (self->is_cancelled) {
        plinth_scene_free(self->result.scene);
        return (load_result){.error.status = PLINTH_ERROR_CANCELLED};
    }
    return self->result;
}
