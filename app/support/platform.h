/* All that the program needs beyond standard C. A function that fails leaves the cause in errno. */
#ifndef APP_SUPPORT_PLATFORM_H
#define APP_SUPPORT_PLATFORM_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#ifdef _MSC_VER
#define strcasecmp _stricmp
#else
#include <strings.h>
#endif

#ifdef _WIN32
/* Fills `narrow` with UTF-8 copies, which last as long as the program. */
bool platform_narrow_arguments(int count, wchar_t **wide, char **narrow);
#endif

/* Readies the standard streams, and makes Ctrl-C and its like remove every temporary file. */
void platform_start(void);

/* On a clock that never goes back. */
double platform_seconds(void);

bool platform_is_terminal(FILE *stream);

bool platform_is_folder(const char *path);
/* True for what exists and is no regular file: a device, a pipe or a folder. */
bool platform_is_special(const char *path);
bool platform_is_pipe(const char *path);

/* What all the names of one file share. */
typedef struct file_identity {
    uint64_t device, number;
} file_identity;

bool platform_identify(const char *path, file_identity *identity);
/* The same for the folder that holds `path`, whether or not a file is there. */
bool platform_identify_folder_of(const char *path, file_identity *identity);

/* As strcmp, but blind to capitals on Windows. */
int platform_compare_paths(const char *first, const char *second);

/* As fopen, in binary mode. */
FILE *platform_open(const char *path, bool for_writing);

/* What follows the last separator. */
const char *platform_file_name(const char *path);

/* Makes a folder and those above it, where they are missing. */
bool platform_make_folders(const char *path);

/* Where `path` leads after any symbolic links, whether or not a file is there. Free the result. */
char *platform_follow_links(const char *path);

typedef struct temporary_file temporary_file;

/* Creates a file in the folder of `target`, with its permissions on POSIX. Close the stream, then
 * either keep or remove the file. */
FILE *platform_create_temporary(const char *target, temporary_file **file);
/* Moves it over `target` in one step. After a failure it is still there to remove. */
bool platform_keep_temporary(temporary_file *file, const char *target);
void platform_remove_temporary(temporary_file *file);

/* Collects what is printed. Once it is closed, `text` is valid and the caller's to free. */
typedef struct memory_stream {
    FILE *stream;
    char *text;
    size_t size;
} memory_stream;

FILE *platform_open_memory_stream(memory_stream *memory);
void platform_close_memory_stream(memory_stream *memory);

enum {
    MAX_WORKERS = 64
};

/* Runs `work` on `count` threads, the caller's among them, or on fewer if the system refuses. */
void platform_run_workers(uint32_t count, void (*work)(void *context), void *context);

typedef struct platform_lock platform_lock;

platform_lock *platform_lock_create(void);
void platform_lock_take(platform_lock *lock);
void platform_lock_give(platform_lock *lock);
void platform_lock_free(platform_lock *lock);

#endif
