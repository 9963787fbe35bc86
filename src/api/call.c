/* Checks the arguments that all loading calls have, and opens their input. */
#include "api/call.h"

#include "api/options.h"
#include "base/diagnostics.h"

bool pl_begin_with_file(pl_load *load, const plinth_options *options, size_t options_size,
                        const char *path, pl_file *file) {
    if (!pl_begin_with_options(load, options, options_size, path ? path : "plinth")) {
        return false;
    }
    const char *refusal = path ? pl_file_open(load, path, file) : "the path is NULL";
    if (refusal) {
        pl_fail(load, path ? PLINTH_ERROR_FILE : PLINTH_ERROR_ARGUMENT, pl_whole_model(load), "%s",
                refusal);
    }
    return !refusal;
}

bool pl_begin_with_memory(pl_load *load, const plinth_options *options, size_t options_size,
                          const void *data, size_t size, pl_file *file) {
    if (!pl_begin_with_options(load, options, options_size, "memory")) {
        return false;
    }
    const char *name = load->options.path ? load->options.path : load->options.name;
    load->path = name ? name : load->path;
    *file = pl_file_in_memory(load->path, data, size);
    return data || size == 0 ||
           pl_fail(load, PLINTH_ERROR_ARGUMENT, pl_whole_model(load), "the data is NULL");
}
