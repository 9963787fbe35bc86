/* Gives a C stream to an output of files/output.h's kind, and reports its failures. */
#include "support/output.h"

#include "files/output.h"
#include "support/report.h"

#include <errno.h>
#include <string.h>

static bool fail(output_file *output, const char *cause) {
    report_error(output->path, "can't write the file: %s", cause);
    output_discard(output);
    return false;
}

bool has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && pl_span_is(pl_span_of(dot), extension);
}

bool names_stdout(const char *path) {
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
}

/* Standard output stays open, and the program reports its failure once, at the end. */
static bool close_stream(FILE *stream) {
    return stream == stdout || fclose(stream) == 0;
}

bool output_open(output_file *output, const char *path) {
    *output = (output_file){.path = path};
    if (names_stdout(path)) {
        output->stream = stdout;
        return true;
    }
    intptr_t descriptor = PL_NO_DESCRIPTOR;
    const char *failure = pl_output_is_in_place(path)
                              ? pl_system_open_device(path, &descriptor)
                              : create_temporary(path, &output->temporary, &descriptor);
    if (failure) {
        return fail(output, failure);
    }
    output->stream = platform_stream_of(descriptor);
    if (!output->stream) {
        pl_system_close(descriptor);
        return fail(output, "too many files are open");
    }
    return true;
}

bool output_close(output_file *output) {
    if (output->stream != stdout && ferror(output->stream)) {
        return fail(output, strerror(errno));
    }
    bool closed = close_stream(output->stream);
    output->stream = NULL;
    return closed ? true : fail(output, strerror(errno));
}

bool output_commit(output_file *output) {
    if (output->stream && !output_close(output)) {
        return false;
    }
    const char *failure = output->temporary ? keep_temporary(output->temporary) : NULL;
    if (failure) {
        return fail(output, failure);
    }
    output->temporary = NULL;
    return true;
}

void output_discard(output_file *output) {
    if (output->stream) {
        close_stream(output->stream);
    }
    if (output->temporary) {
        remove_temporary(output->temporary);
    }
    *output = (output_file){.path = output->path};
}
