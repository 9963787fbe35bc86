#include "piped.h"

#include "base/system/system.h"
#include "support/platform.h"
#include "support/report.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* A pipe may never end, and the usual memory limit grows with the input. */
#define DEFAULT_SIZE_LIMIT (UINT64_C(2) << 30)
#define FIRST_CAPACITY ((size_t)64 << 10)

bool names_stdin(const char *file) {
    return strcmp(file, "-") == 0 || strcmp(file, "/dev/stdin") == 0;
}

static bool read_stream(FILE *stream, const char *name, uint64_t limit, piped_model *piped) {
    size_t most = limit < SIZE_MAX / 2 ? (size_t)limit : SIZE_MAX / 2;
    for (size_t capacity = FIRST_CAPACITY; !feof(stream) && piped->size <= most; capacity *= 2) {
        capacity = capacity < most ? capacity : most + 1;
        char *grown = realloc(piped->bytes, capacity);
        if (grown) {
            piped->bytes = grown;
            piped->size += fread(grown + piped->size, 1, capacity - piped->size, stream);
        }
        if (!grown || ferror(stream)) {
            report_error(name, "can't read it: %s", strerror(errno));
            return false;
        }
    }
    if (piped->size > most) {
        report_error(name,
                     "it has more than the limit of %zu bytes for a pipe; give it as a file, "
                     "or raise --memory-limit",
                     most);
    }
    return piped->size <= most;
}

bool read_if_piped(const char **file, uint64_t memory_limit, piped_model *piped) {
    *piped = (piped_model){0};
    bool is_stdin = names_stdin(*file);
    if (!is_stdin && pl_system_kind(*file) != PL_FILE_PIPE) {
        return true;
    }
    *file = is_stdin ? "stdin" : *file;
    FILE *stream = is_stdin ? stdin : platform_open_to_read(*file);
    if (!stream || platform_is_terminal(stream)) {
        report_error(*file, "%s",
                     stream ? "it is a terminal; pipe a model in, or name its file"
                            : strerror(errno));
        return false;
    }
    bool is_read =
        read_stream(stream, *file, memory_limit ? memory_limit : DEFAULT_SIZE_LIMIT, piped);
    if (!is_stdin) {
        fclose(stream);
    }
    return is_read;
}

const plinth_scene *load_file_or_piped(const char *file, piped_model piped,
                                       const plinth_options *options, plinth_error *error) {
    if (!piped.bytes) {
        return plinth_load_file(file, options, error);
    }
    plinth_options named = *options;
    named.name = file;
    return plinth_load_memory(piped.bytes, piped.size, &named, error);
}
