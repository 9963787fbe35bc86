/* Rules that tell a build tool what an output was made from, in the part of Make's syntax that GNU
 * make and Ninja read alike. */
#ifndef APP_BATCH_DEPFILE_H
#define APP_BATCH_DEPFILE_H

#include <stdbool.h>
#include <stdio.h>

/* `inputs` starts with the model and ends with NULL. Reports a name that can't be expressed. */
bool write_dependencies(FILE *stream, const char *output, char *const *inputs);

#endif
