/* Rules that tell a build tool what an output was made from, in the part of Make's syntax that GNU
 * make and Ninja read alike. */
#ifndef APP_BATCH_DEPFILE_H
#define APP_BATCH_DEPFILE_H

#include <stdbool.h>
#include <stdio.h>

/* `inputs` ends with NULL. Reports a name that can't be expressed. */
bool write_dependencies(FILE *stream, const char *output, char *const *inputs,
                        bool starts_with_model);

/* False if something is at `path` that is neither named nor laid out as a depfile. */
bool may_become_depfile(const char *path);

#endif
