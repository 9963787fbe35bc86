/* An output file that appears whole or not at all. Failures are reported here. */
#ifndef APP_SUPPORT_OUTPUT_H
#define APP_SUPPORT_OUTPUT_H

#include "support/platform.h"
#include "support/temporaries.h"

typedef struct output_file {
    FILE *stream;
    const char *path;
    temporary_file *temporary; /* NULL for a device or pipe, which is written in place */
} output_file;

/* `extension` has its dot. Letter case doesn't count. */
bool has_extension(const char *path, const char *extension);

/* For "-" and the like. */
bool names_stdout(const char *path);

/* After it succeeds, end with output_commit or output_discard. */
bool output_open(output_file *output, const char *path);

/* Ends the writing, for a file that is to be committed later. A failure discards it. */
bool output_close(output_file *output);

/* Puts the file in place, unless any write to its stream has failed. */
bool output_commit(output_file *output);

/* Leaves what was at the path as it was. */
void output_discard(output_file *output);

#endif
