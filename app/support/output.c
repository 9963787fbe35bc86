#include "support/output.h"

#include "support/platform.h"
#include "support/report.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static bool fail(output_file *output) {
    report_error(output->path, "can't write the file: %s", strerror(errno));
    output_discard(output);
    return false;
}

bool has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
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
    } else if (platform_is_special(path)) {
        output->stream = platform_open(path, true);
    } else {
        /* Renaming over a symbolic link would replace the link, not the file that it names. */
        output->target = platform_follow_links(path);
        output->stream =
            output->target ? platform_create_temporary(output->target, &output->temporary) : NULL;
    }
    return output->stream ? true : fail(output);
}

bool output_close(output_file *output) {
    if (output->stream != stdout && ferror(output->stream)) {
        return fail(output);
    }
    bool closed = close_stream(output->stream);
    output->stream = NULL;
    return closed ? true : fail(output);
}

bool output_commit(output_file *output) {
    if (output->stream && !output_close(output)) {
        return false;
    }
    if (output->temporary && !platform_keep_temporary(output->temporary, output->target)) {
        return fail(output);
    }
    free(output->target);
    *output = (output_file){.path = output->path};
    return true;
}

void output_discard(output_file *output) {
    if (output->stream) {
        close_stream(output->stream);
    }
    if (output->temporary) {
        platform_remove_temporary(output->temporary);
    }
    free(output->target);
    *output = (output_file){.path = output->path};
}
