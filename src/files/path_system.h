/* What is at a path, according to the file system, the caller's file callbacks, or the archive
 * that the model lies in. */
#ifndef PL_FILES_PATH_SYSTEM_H
#define PL_FILES_PATH_SYSTEM_H

#include "base/path.h"

/* The absolute path with no symbolic links in it; false if nothing is there. Callbacks and
 * archives know no links, so with them this only brings the path into normal form. */
bool pl_resolve_path(pl_load *load, const char *path, pl_path *resolved);

/* Asks the system without opening anything: opening a device can have effects. */
bool pl_is_regular_file(pl_load *load, const char *path);

/* Visits the names in a folder, in any order. False if they can't be known. Callbacks don't say
 * which are folders, so with them any name may be one that doesn't look like a file's. */
bool pl_list_folder(pl_load *load, const char *folder, pl_entry_fn *visit, void *context);

#endif
