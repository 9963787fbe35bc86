/* Lends Python the writer's PNG encoder, for notebooks and data sets. */
#include "write/images/png.h"
#include "base/load.h"
#include "host.h"

/* `take` gets the file's bytes, which last only for that call. */
FOR_PYTHON bool plinth_python_encode_png(const uint8_t *rgba, uint32_t width, uint32_t height,
                                         void (*take)(const void *bytes, size_t size),
                                         plinth_error *error) {
    pl_load load;
    pl_span png;
    pl_load_begin(&load, &(plinth_options){.memory_limit = PLINTH_NO_LIMIT}, "plinth");
    bool is_encoded = pl_encode_png(&load, rgba, width, height, &png);
    if (is_encoded) {
        take(png.start, png.size);
    }
    pl_end_with_error(&load, error);
    return is_encoded;
}
