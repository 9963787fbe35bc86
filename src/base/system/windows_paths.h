/* Between the library's paths and descriptors, and those of Windows' wide-character functions. */
#ifndef PL_BASE_SYSTEM_WINDOWS_PATHS_H
#define PL_BASE_SYSTEM_WINDOWS_PATHS_H

#include "base/path.h"

#include <wchar.h>

/* An absolute path that begins with \\?\, which lifts the limit of 260 characters. */
typedef struct pl_wide_path {
    wchar_t text[PL_PATH_CAPACITY];
} pl_wide_path;

/* Returns NULL, or why `path` can't be that of a file or folder. Devices such as CON, pipes and a
 * file's alternate streams are refused by their names, before anything is opened. */
const char *pl_widen_path(const char *path, pl_wide_path *wide);

/* The same for a device or a pipe, which becomes \\.\NAME. False for any other path. */
bool pl_widen_device(const char *path, pl_wide_path *wide);

/* The reverse of pl_widen_path, to PL_PATH_CAPACITY bytes with forward slashes. It spoils `wide`.
 */
bool pl_narrow_path(pl_wide_path *wide, char *path);

/* False if it doesn't fit, or holds half of a surrogate pair. */
bool pl_narrow_text(const wchar_t *wide, char *text, int capacity);

static inline void *pl_handle_of(intptr_t descriptor) {
    return (void *)descriptor; /* NOLINT(performance-no-int-to-ptr): a handle is no address */
}

#endif
