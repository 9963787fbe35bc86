/* Diagnostics on stderr, in the form that editors and build tools parse. All text is escaped. */
#ifndef APP_SUPPORT_REPORT_H
#define APP_SUPPORT_REPORT_H

#include "base/compiler.h"

#include <plinth/plinth.h>
#include <stdio.h>

/* Sends this thread's diagnostics to `stream`, or with NULL to stderr again. */
void report_into(FILE *stream);
FILE *report_stream(void);

/* "file: error: ..." */
PL_PRINTF(2, 3) void report_error(const char *file, const char *format, ...);

/* "file:line: error: cause" */
void report_load_error(const plinth_error *error);

/* "plinth: error: ...", then where to find help. `command_name` may be NULL. */
PL_PRINTF(2, 3) void report_usage_error(const char *command_name, const char *format, ...);

/* "file: note: message" */
void report_note(const char *file, const char *message);

/* "file:line: warning: message (3 times) [code]" */
void report_warning(const plinth_warning *warning);

/* The same for a warning of the program's own. */
PL_PRINTF(4, 5)
void report_new_warning(const char *file, const char *code, uint64_t count, const char *format,
                        ...);

#endif
