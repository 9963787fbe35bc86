/* The start and end of a public call that loads something, from a file or from memory. */
#ifndef PL_API_CALL_H
#define PL_API_CALL_H

#include "files/file.h"

/* These begin a load and open its input. False if the load has failed; it must still be ended. */
bool pl_begin_with_file(pl_load *load, const plinth_options *options, size_t options_size,
                        const char *path, pl_file *file);
bool pl_begin_with_memory(pl_load *load, const plinth_options *options, size_t options_size,
                          const void *data, size_t size, pl_file *file);

/* plinth_load_file and plinth_load_memory, for any purpose. */
const plinth_scene *pl_load_path(const char *path, const plinth_options *options,
                                 size_t options_size, pl_purpose purpose, plinth_error *error);
const plinth_scene *pl_load_bytes(const void *data, size_t size, const plinth_options *options,
                                  size_t options_size, pl_purpose purpose, plinth_error *error);

#endif
