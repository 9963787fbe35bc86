/* An output file that appears whole or not at all. Failures are reported here. */
#ifndef APP_SUPPORT_OUTPUT_H
#define APP_SUPPORT_OUTPUT_H

#include <stdbool.h>
#include <stdio.h>

typedef struct output_file {
    FILE *stream;
    const char *path;
    char *target; /* the file to replace; NULL for a device or pipe, which is written in place */
} output_file;

/* After it succeeds, call one of the two below. */
bool output_open(output_file *output, const char *path);

/* Puts the file in place, unless any write to its stream has failed. */
bool output_commit(output_file *output);

/* Leaves what was at the path as it was. */
void output_discard(output_file *output);

#endif
