/* Errors and warnings. Messages may quote a file's bytes as they are: they are made safe here. */
#ifndef PL_BASE_DIAGNOSTICS_H
#define PL_BASE_DIAGNOSTICS_H

#include "base/load.h"

/* For the messages about unfinished files, of any format. */
#define PL_GET_IT_AGAIN "download or export it again"
#define PL_ZEROED_TAIL "the file is unfinished: its data is cut off by zeros; " PL_GET_IT_AGAIN

typedef struct pl_place {
    const char *file;
    uint64_t line;   /* from 1, or 0 */
    uint64_t offset; /* in a binary file, or 0 */
} pl_place;

static inline pl_place pl_whole_model(const pl_load *load) {
    return (pl_place){.file = load->path};
}

static inline pl_place pl_model_line(const pl_load *load, uint64_t line) {
    return (pl_place){.file = load->path, .line = line};
}

/* Fails the load, from any thread; the first failure is the one reported. Returns false. */
PL_PRINTF(4, 5)
bool pl_fail(pl_load *load, plinth_status status, pl_place place, const char *format, ...);

/* Adds a warning, or counts one more of a warning that has the same code and message. `code` must
 * be a string literal. For one thread at a time, in an order that doesn't depend on threads. False
 * if the load failed for lack of memory. */
PL_PRINTF(4, 5)
bool pl_warn(pl_load *load, const char *code, pl_place place, const char *format, ...);

/* The same for something that has happened `count` times. */
PL_PRINTF(5, 6)
bool pl_warn_times(pl_load *load, const char *code, pl_place place, uint64_t count,
                   const char *format, ...);

/* Puts the warnings so far into the scene. */
bool pl_publish_warnings(pl_load *load, plinth_scene *scene);

#endif
