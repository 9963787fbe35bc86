/* What the outputs of a batch are called. */
#ifndef APP_BATCH_NAMES_H
#define APP_BATCH_NAMES_H

#include "options.h"

/* True if -o names a folder for the outputs, and not the one output. */
bool writes_into_folder(const settings *chosen);

/* These return a path to free, or NULL if memory ran out. Extensions have their dots. */

/* `frame` counts only in a sequence. For frame 7 of "crate.obj", "-o out/" gives
 * "out/crate-0007.png", "-o spin.png" gives "spin-0007.png", and "-o f%02d.png" gives "f07.png". */
char *name_output(const settings *chosen, const char *model, const char *extension, size_t frame);

/* `path` with another extension. */
char *path_beside(const char *path, const char *extension);

#endif
