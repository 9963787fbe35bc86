/* All that the program needs beyond standard C. A function that fails leaves the cause in errno. */
#ifndef APP_SUPPORT_PLATFORM_H
#define APP_SUPPORT_PLATFORM_H

#include <stdbool.h>
#include <stdio.h>

/* Makes signals that end the program remove the temporary file first. */
void platform_start(void);

/* On a clock that never goes back. */
double platform_seconds(void);

bool platform_is_terminal(FILE *stream);

bool platform_is_folder(const char *path);
/* True for what exists and is no regular file: a device, a pipe or a folder. */
bool platform_is_special(const char *path);
bool platform_is_same_file(const char *first, const char *second);

/* Where `path` leads after any symbolic links, whether or not a file is there. Free the result. */
char *platform_follow_links(const char *path);

/* Creates the temporary file, in the folder of `target` and with its permissions. There is one at a
 * time: close it, then either keep or remove it. */
FILE *platform_create_temporary(const char *target);
/* Moves it over `target` in one step. */
bool platform_keep_temporary(const char *target);
void platform_remove_temporary(void);

#endif
