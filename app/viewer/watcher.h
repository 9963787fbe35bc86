/* Notices when a model's files change. It compares stamps a few times a second, which unlike the
 * system's notifications also follows renames, links and network drives. */
#ifndef APP_VIEWER_WATCHER_H
#define APP_VIEWER_WATCHER_H

#include <plinth/plinth.h>

typedef struct watched_file watched_file;

/* Starts as zeros. */
typedef struct watcher {
    watched_file *files;
    size_t count, capacity;
    char *folder;     /* the model's, with its last slash */
    double read_date; /* when the latest load began */
    bool has_changes;
    double last_change_time, next_poll_time; /* in platform_seconds */
} watcher;

/* Forgets the changes so far. Call it just before a load. */
void watcher_accept(watcher *self);

/* Turns to the files of a scene that has loaded; one that was written meanwhile counts as changed.
 */
void watcher_follow(watcher *self, const char *model, const plinth_scene *scene);

/* True once files have changed and then lain still for a moment, until watcher_accept. */
bool watcher_poll(watcher *self);

void watcher_free(watcher *self);

#endif
