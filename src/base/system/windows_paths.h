/* Between the library's paths and those of Windows' wide-character functions. */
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

/* The reverse, to PL_PATH_CAPACITY bytes with forward slashes. It spoils `wide`. */
bool pl_narrow_path(pl_wide_path *wide, char *path);

/* False if it doesn't fit, or holds half of a surrogate pair. */
bool pl_narrow_text(const wchar_t *wide, char *text, int capacity);

#endif
