/* The commands. Each lives in a file of its own, and main.c lists them. */
#ifndef APP_COMMANDS_COMMANDS_H
#define APP_COMMANDS_COMMANDS_H

#include "options.h"

typedef enum exit_status {
    STATUS_OK = 0,
    STATUS_FAILED = 1, /* a bad model, or output that can't be written */
    STATUS_USAGE = 2
} exit_status;

typedef struct command {
    const char *name;
    const char *operands; /* what the usage line shows after the name */
    const char *summary;  /* one line, for the list of commands */
    const char *description;
    unsigned option_groups; /* option_group bits, besides OPTIONS_GENERAL */
    bool takes_many_files;
    exit_status (*run)(const settings *chosen);
} command;

extern const command info_command;
extern const command check_command;
extern const command convert_command;
extern const command render_command;
extern const command view_command;

#endif
