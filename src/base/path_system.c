#include "base/path_system.h"

#include "base/file.h"

#include <dirent.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

_Static_assert(PL_PATH_CAPACITY >= PATH_MAX, "realpath writes up to PATH_MAX bytes");

static const char *or_current_folder(const char *path) {
    return path[0] ? path : ".";
}

bool pl_resolve_path(pl_load *load, const char *path, pl_path *resolved) {
    if (load->options.open) {
        return pl_path_set(resolved, pl_span_of(path));
    }
    /* realpath makes a call for each component, which is a slow way to learn of a miss. */
    struct stat status;
    if (stat(or_current_folder(path), &status) != 0 ||
        !realpath(or_current_folder(path), resolved->text)) {
        return false;
    }
    resolved->size = strlen(resolved->text);
    return true;
}

bool pl_is_regular_file(pl_load *load, const char *path) {
    if (load->options.open) {
        pl_file file;
        bool opened = pl_file_open(load, path, &file) == NULL;
        pl_file_close(load, &file);
        return opened;
    }
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

static bool list_system_folder(const char *path, plinth_visit_fn *visit, void *context) {
    DIR *folder = opendir(path);
    if (!folder) {
        return false;
    }
    /* NOLINTNEXTLINE(concurrency-mt-unsafe): safe while no other thread has this stream */
    for (const struct dirent *entry; (entry = readdir(folder)) != NULL;) {
        visit(context, entry->d_name);
    }
    closedir(folder);
    return true;
}

bool pl_list_folder(pl_load *load, const char *folder, plinth_visit_fn *visit, void *context) {
    const plinth_options *options = &load->options;
    if (!options->open) {
        return list_system_folder(or_current_folder(folder), visit, context);
    }
    if (options->list) {
        options->list(options->files_user, or_current_folder(folder), visit, context);
    }
    return options->list != NULL;
}
