/* A model that comes through standard input or a pipe. It can be read only once, so it is held in
 * memory, and it lies in no folder. */
#ifndef APP_PIPED_H
#define APP_PIPED_H

#include <plinth/plinth.h>

typedef struct piped_model {
    char *bytes; /* NULL if the model is an ordinary file; the caller's to free */
    size_t size;
} piped_model;

/* For "-" and the like. */
bool names_stdin(const char *file);

/* Reads all of `*file` if it is standard input or a pipe, and then calls the first "stdin". It may
 * have as many bytes as `memory_limit` allows. Reports a failure. */
bool read_if_piped(const char **file, uint64_t memory_limit, piped_model *piped);

/* As plinth_load_file, but from the bytes if there are any. */
const plinth_scene *load_file_or_piped(const char *file, piped_model piped,
                                       const plinth_options *options, plinth_error *error);

#endif
