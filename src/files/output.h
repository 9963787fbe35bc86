/* An output file that appears whole or not at all. It is written under a temporary name beside its
 * target, and renamed once it is complete. A link is written through; a device or a pipe is written
 * in place. The functions that return text return NULL, or why they failed. */
#ifndef PL_FILES_OUTPUT_H
#define PL_FILES_OUTPUT_H

#include "base/path.h"
#include "base/system/system.h"

typedef struct pl_output_file {
    bool is_open;
    intptr_t descriptor;
    char temporary[PL_PATH_CAPACITY]; /* empty for what is written in place */
    char target[PL_PATH_CAPACITY];
} pl_output_file;

/* After it succeeds, end with pl_output_commit or pl_output_discard. */
const char *pl_output_open(pl_output_file *file, const char *path);

/* Nothing is buffered, so give it large pieces. */
const char *pl_output_write(pl_output_file *file, const void *bytes, size_t size);

/* Puts the file in place. A failure discards it. */
const char *pl_output_commit(pl_output_file *file);

/* Leaves what was at the path as it was. It does nothing to a file that is zeroed, failed to open,
 * or has been committed or discarded. */
void pl_output_discard(pl_output_file *file);

/* The steps of pl_output_open, for a program that must know its temporary files at every moment. */

bool pl_output_is_in_place(const char *path);

/* Creates a file beside `target`, and writes its path to PL_PATH_CAPACITY bytes. */
const char *pl_output_create_temporary(const char *target, char *temporary, intptr_t *descriptor);

#endif
