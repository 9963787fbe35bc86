/* Runs the writer's PNG encoder for the program's pictures. */
#include "support/png.h"

#include "support/output.h"
#include "support/report.h"
#include "write/images/png.h"

bool write_png(FILE *stream, const uint8_t *rgba, uint32_t width, uint32_t height) {
    pl_load load;
    pl_span png;
    pl_load_begin(&load, &(plinth_options){.memory_limit = PLINTH_NO_LIMIT}, "plinth");
    bool is_encoded = pl_encode_png(&load, rgba, width, height, &png);
    if (is_encoded) {
        fwrite(png.start, 1, png.size, stream);
    } else {
        report_load_error(&load.error);
    }
    pl_load_end(&load);
    return is_encoded;
}

bool save_png(const char *path, const uint8_t *rgba, uint32_t width, uint32_t height) {
    output_file output;
    if (!output_open(&output, path)) {
        return false;
    }
    if (!write_png(output.stream, rgba, width, height)) {
        output_discard(&output);
        return false;
    }
    return output_commit(&output);
}
