#include "viewer/watcher.h"

#include "support/platform.h"
#include "viewer/paths.h"

#include <glob.h>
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

/* A scene doesn't list its material libraries, so all that lie near the model are watched. */
static const char *const library_patterns[] = {"*.[mM][tTaA][lLtT]", "*/*.[mM][tTaA][lLtT]"};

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

static void check_date(watcher *self, const char *path) {
    note_if_recent(self, stamp_of(path).date);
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

static void for_each_match(watcher *self, const char *names,
                           void (*visit)(watcher *self, const char *path)) {
    char pattern[3 * PATH_SIZE];
    size_t length = 0;
    for (const char *letter = self->folder; *letter; letter++) {
        if (strchr("*?[\\", *letter)) {
            pattern[length++] = '\\';
        }
        pattern[length++] = *letter;
    }
    snprintf(pattern + length, sizeof pattern - length, "%s", names);
    glob_t matches = {0};
    glob(pattern, GLOB_NOSORT, NULL, &matches);
    for (size_t i = 0; i < matches.gl_pathc; i++) {
        visit(self, matches.gl_pathv[i]);
    }
    globfree(&matches);
}

/* A missing one is watched where the model says that it should be. */
static void add_image(watcher *self, const plinth_image *image) {
    char expected[2 * PATH_SIZE];
    snprintf(expected, sizeof expected, "%s%s", image->path[0] == '/' ? "" : self->folder,
             image->path);
    add_file(self, image->file ? image->file : expected);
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

static void look_for_new_libraries(watcher *self) {
    double date = stamp_of(self->folder).date;
    if (date != self->folder_date) {
        self->folder_date = date;
        for_each_match(self, library_patterns[0], check_date);
    }
}

void watcher_accept(watcher *self) {
    self->read_date = current_date();
    restamp_files(self);
    self->has_changes = false;
}

void watcher_follow(watcher *self, const char *model, const char *texture,
                    const plinth_scene *scene) {
    double read_date = self->read_date;
    watcher_free(self);
    self->read_date = read_date;
    self->folder = strndup(model, (size_t)(file_name_of(model) - model));
    if (!self->folder) {
        return;
    }
    self->folder_date = stamp_of(self->folder).date;
    add_file(self, model);
    if (*texture) {
        add_file(self, texture);
    }
    for (size_t i = 0; i < scene->image_count; i++) {
        add_image(self, scene->images[i]);
    }
    for (size_t i = 0; i < sizeof library_patterns / sizeof *library_patterns; i++) {
        for_each_match(self, library_patterns[i], add_file);
    }
}

bool watcher_poll(watcher *self) {
    double start = platform_seconds();
    if (!self->folder || start < self->next_poll_time) {
        return false;
    }
    restamp_files(self);
    look_for_new_libraries(self);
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
