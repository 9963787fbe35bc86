/* The program's unfinished output files, listed so that Ctrl-C can remove them. The functions that
 * return text return NULL, or why they failed. */
#ifndef APP_SUPPORT_TEMPORARIES_H
#define APP_SUPPORT_TEMPORARIES_H

#include <stdint.h>

typedef struct temporary_file temporary_file;

/* Creates a file that is to replace `path`, or whatever that links to. Close the descriptor, then
 * either keep or remove the file. */
const char *create_temporary(const char *path, temporary_file **file, intptr_t *descriptor);

/* Moves it into place in one step. After a failure it is still there to remove. */
const char *keep_temporary(temporary_file *file);
void remove_temporary(temporary_file *file);

/* For a signal handler that is about to end the program: none can be created afterwards. */
void remove_all_temporaries(void);

#endif
