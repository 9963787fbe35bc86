/* The viewer keeps paths in buffers of its own, since a dropped file's outlives its event. */
#ifndef APP_VIEWER_PATHS_H
#define APP_VIEWER_PATHS_H

#include <string.h>

enum {
    PATH_SIZE = 4096
};

/* What follows the last slash. */
static inline const char *file_name_of(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

#endif
