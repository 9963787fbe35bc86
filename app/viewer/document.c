/* Starts, cancels and takes in the loads of the model on show. */
#include "viewer/document.h"

#include "model.h"
#include "scene/shown.h"
#include "support/report.h"

#include <stdio.h>

static void set_path(char destination[PATH_SIZE], const char *path) {
    snprintf(destination, PATH_SIZE, "%s", path ? path : "");
}

static void start_load(document *self) {
    self->is_queued = false;
    self->loading = self->wanted;
    plinth_options options = self->options;
    options.fallback_texture = self->loading.texture[0] ? self->loading.texture : NULL;
    options.up = self->loading.up;
    options.flip_v = self->loading.flip_v;
    watcher_accept(&self->watcher);
    bool is_first = strcmp(self->loading.path, self->first_path) == 0;
    options.variant = is_first ? options.variant : NULL;
    options.clip_count = is_first ? options.clip_count : 0;
    loader_start(&self->loader, self->loading.path, is_first ? self->piped : (piped_model){0},
                 &options);
}

static void free_model(document *self) {
    plinth_render_model_free(self->model);
    plinth_pose_free(self->pose);
    plinth_scene_free(self->scene);
}

/* What was asked for is given up, so that the keys go on from what shows. */
static document_change fail(document *self, const char *message) {
    snprintf(self->error, sizeof self->error, "%s", message);
    self->wanted = self->shown;
    return DOCUMENT_FAILED;
}

static document_change show(document *self, const load_result *result, plinth_render_model *model) {
    bool moves = pl_can_move(result->scene) || result->scene->variant_count > 0;
    plinth_pose *pose = moves ? plinth_pose_create(result->scene) : NULL;
    if (moves && !pose) {
        plinth_render_model_free(model);
        plinth_scene_free(result->scene);
        return fail(self, "out of memory");
    }
    bool is_same_file = self->scene && strcmp(self->shown.path, self->loading.path) == 0;
    bool is_same_way_up = self->shown.up == self->loading.up;
    free_model(self);
    self->scene = result->scene;
    self->model = model;
    self->pose = pose;
    self->load_seconds = result->seconds;
    self->shown = self->loading;
    self->error[0] = '\0';
    watcher_follow(&self->watcher, self->shown.path, self->scene);
    note_if_undrawable(self->scene, self->shown.path);
    report_first_warnings(self->scene);
    for (size_t i = 0; i < model->warning_count; i++) {
        report_warning(model->warnings[i]);
    }
    return is_same_file && is_same_way_up ? DOCUMENT_RELOADED : DOCUMENT_REPLACED;
}

static document_change upload(document *self, const load_result *result, plinth_renderer *painter) {
    plinth_error error;
    plinth_render_model *model = plinth_renderer_upload(painter, result->scene, &error);
    if (!model) {
        report_error(self->loading.path, "%s", error.cause);
        plinth_scene_free(result->scene);
        return fail(self, "OpenGL can't hold this model");
    }
    return show(self, result, model);
}

static document_change finish_load(document *self, plinth_renderer *painter) {
    load_result result = loader_finish(&self->loader);
    if (result.scene) {
        return upload(self, &result, painter);
    }
    if (result.error.status == PLINTH_ERROR_CANCELLED) {
        return DOCUMENT_UNCHANGED;
    }
    report_load_error(&result.error);
    return fail(self, result.error.message);
}

void document_open(document *self, const char *path, piped_model piped,
                   const plinth_options *options) {
    *self = (document){.first_path = path,
                       .piped = piped,
                       .options = *options,
                       .wanted = {.up = options->up, .flip_v = options->flip_v}};
    set_path(self->wanted.path, path);
    set_path(self->wanted.texture, options->fallback_texture);
    start_load(self);
}

void document_close(document *self) {
    if (self->loader.is_running) {
        loader_cancel(&self->loader);
        loader_finish(&self->loader);
    }
    free_model(self);
    watcher_free(&self->watcher);
}

void document_reload(document *self) {
    loader_cancel(&self->loader);
    self->is_queued = true;
}

static bool is_image(const char *path) {
    const plinth_options options = {.images = PLINTH_IMAGES_HEADERS};
    const plinth_image *image = plinth_load_image(path, &options, NULL);
    bool loaded = image != NULL;
    plinth_image_free(image);
    return loaded;
}

void document_drop(document *self, const char *path) {
    if (is_image(path)) {
        set_path(self->wanted.texture, path);
    } else {
        set_path(self->wanted.path, path);
        set_path(self->wanted.texture, NULL);
    }
    document_reload(self);
}

void document_cancel(document *self) {
    loader_cancel(&self->loader);
    self->is_queued = false;
    self->wanted = self->shown;
}

bool document_is_loading(const document *self) {
    return self->is_queued || (self->loader.is_running && !self->loader.is_cancelled);
}

int document_progress(const document *self) {
    if (!document_is_loading(self)) {
        return -1;
    }
    return self->is_queued ? 0 : self->loader.percent;
}

document_change document_update(document *self, plinth_renderer *painter) {
    if (self->loader.is_running) {
        return self->loader.is_done ? finish_load(self, painter) : DOCUMENT_UNCHANGED;
    }
    if (self->is_queued || watcher_poll(&self->watcher)) {
        start_load(self);
    }
    return DOCUMENT_UNCHANGED;
}
