/* The start and end of a public call that loads something, from a file or from memory. */
#ifndef PL_API_CALL_H
#define PL_API_CALL_H

#include "files/file.h"

/* These begin a load and open its input. False if the load has failed; it must still be ended. */
bool pl_begin_with_file(pl_load *load, const plinth_options *options, size_t options_size,
                        const char *path, pl_file *file);
bool pl_begin_with_memory(pl_load *load, const plinth_options *options, size_t options_size,
                          const void *data, size_t size, pl_file *file);

/* plinth_load_file, for a caller or for another load. */
const plinth_scene *pl_load_path(const char *path, const plinth_options *options,
                                 size_t options_size, bool is_for_clips, plinth_error *error);

#endif
