/* What the program asks of the system that a library must not: the process's signals, terminal and
 * C streams. All else is in base/system/system.h. */
#ifndef APP_SUPPORT_PLATFORM_H
#define APP_SUPPORT_PLATFORM_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#ifdef _WIN32
/* Fills `narrow` with UTF-8 copies, which last as long as the program. */
bool platform_narrow_arguments(int count, wchar_t **wide, char **narrow);
#endif

/* Readies the standard streams, and makes Ctrl-C and its like remove every temporary file. */
void platform_start(void);

/* While it is on, no signal's handler runs on this thread. */
void platform_defer_signals(bool is_on);

/* On a clock that never goes back. */
double platform_seconds(void);

bool platform_is_terminal(FILE *stream);

/* Opens a file or a pipe, in binary mode. A failure leaves its cause in errno. */
FILE *platform_open_to_read(const char *path);

/* A stream that writes to one of system.h's descriptors and owns it, unless it is NULL. */
FILE *platform_stream_of(intptr_t descriptor);

/* Collects what is printed. Once it is closed, `text` is valid and the caller's to free. */
typedef struct memory_stream {
    FILE *stream;
    char *text;
    size_t size;
} memory_stream;

FILE *platform_open_memory_stream(memory_stream *memory);
void platform_close_memory_stream(memory_stream *memory);

#endif
