/* Turns the words of the command line into a command and its settings. */
#ifndef APP_ARGUMENTS_H
#define APP_ARGUMENTS_H

#include "commands/commands.h"

typedef struct invocation {
    const command *command; /* NULL only with --help or --version */
    settings chosen;
} invocation;

/* `commands` ends with NULL, and `clips` has room for `argc` paths. Reports a usage error and
 * returns false if the words make no sense. */
bool parse_arguments(int argc, char **argv, const command *const *commands, const char **clips,
                     invocation *result);

#endif
