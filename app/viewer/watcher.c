/* Polls a model's files for changes. */
#include "viewer/watcher.h"

#include "support/platform.h"
#include "viewer/paths.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#ifdef __APPLE__
#define st_ctim st_ctimespec
#endif

static const double poll_interval = 0.2;
/* With thousands of files, polls come less often, so that they take no more of the time. */
static const double polling_share = 0.01;
/* Long enough to bridge the gap between a model and its materials as an exporter writes them. */
static const double quiet_time = 0.15;
/* Files are dated by a clock that may be this far behind. */
static const double date_precision = 0.01;

/* Zeros if there is no file. */
typedef struct file_stamp {
    uint64_t identity, size;
    double date; /* of the last change of any kind, which a copy can't carry over */
} file_stamp;

struct watched_file {
    char *path;
    file_stamp stamp;
};

static double to_seconds(struct timespec time) {
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static double current_date(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return to_seconds(now);
}

static file_stamp stamp_of(const char *path) {
    struct stat status;
    if (stat(*path ? path : ".", &status) != 0) {
        return (file_stamp){0};
    }
    return (file_stamp){status.st_ino, (uint64_t)status.st_size, to_seconds(status.st_ctim)};
}

static void note_change(watcher *self) {
    self->has_changes = true;
    self->last_change_time = platform_seconds();
}

/* A date in the future comes from another machine's clock, and would reload without end. */
static void note_if_recent(watcher *self, double date) {
    if (date > self->read_date - date_precision && date <= current_date()) {
        note_change(self);
    }
}

static void add_file(watcher *self, const char *path) {
    if (self->count == self->capacity) {
        size_t capacity = 2 * self->capacity + 16;
        watched_file *files = realloc(self->files, capacity * sizeof *files);
        if (!files) {
            return;
        }
        self->files = files;
        self->capacity = capacity;
    }
    watched_file file = {.path = strdup(path), .stamp = stamp_of(path)};
    if (file.path) {
        self->files[self->count++] = file;
        note_if_recent(self, file.stamp.date);
    }
}

/* A missing image is watched where the model says that it should be. */
static void add_missing_image(watcher *self, const plinth_image *image) {
    char expected[2 * PATH_SIZE];
    if (image->embedded) {
        return;
    }
    snprintf(expected, sizeof expected, "%s%s", image->path[0] == '/' ? "" : self->folder,
             image->path);
    add_file(self, image->file ? image->file : expected);
}

/* A library that is missing may turn up under several names, and any of them changes the folder. */
static bool lacks_a_library(const plinth_scene *scene) {
    for (size_t i = 0; i < scene->warning_count; i++) {
        const char *code = scene->warnings[i]->code;
        if (strcmp(code, "missing-library") == 0 || strcmp(code, "undefined-material") == 0) {
            return true;
        }
    }
    return false;
}

static void restamp_files(watcher *self) {
    for (size_t i = 0; i < self->count; i++) {
        file_stamp before = self->files[i].stamp;
        file_stamp now = stamp_of(self->files[i].path);
        if (now.identity != before.identity || now.size != before.size || now.date != before.date) {
            self->files[i].stamp = now;
            note_change(self);
        }
    }
}

void watcher_accept(watcher *self) {
    self->read_date = current_date();
    restamp_files(self);
    self->has_changes = false;
}

void watcher_follow(watcher *self, const char *model, const plinth_scene *scene) {
    double read_date = self->read_date;
    watcher_free(self);
    self->read_date = read_date;
    self->folder = strndup(model, (size_t)(file_name_of(model) - model));
    if (!self->folder) {
        return;
    }
    for (size_t i = 0; i < scene->file_count; i++) {
        add_file(self, scene->files[i]);
    }
    for (size_t i = 0; i < scene->image_count; i++) {
        if (!scene->images[i]->found) {
            add_missing_image(self, scene->images[i]);
        }
    }
    if (lacks_a_library(scene)) {
        add_file(self, self->folder);
    }
}

bool watcher_poll(watcher *self) {
    double start = platform_seconds();
    if (!self->folder || start < self->next_poll_time) {
        return false;
    }
    restamp_files(self);
    double cost = platform_seconds() - start;
    self->next_poll_time = start + fmin(fmax(poll_interval, cost / polling_share), 2);
    return self->has_changes && start - self->last_change_time >= quiet_time;
}

void watcher_free(watcher *self) {
    for (size_t i = 0; i < self->count; i++) {
        free(self->files[i].path);
    }
    free(self->files);
    free(self->folder);
    *self = (watcher){0};
}
