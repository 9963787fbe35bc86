/* --help, made from the tables of commands and options. */
#ifndef APP_HELP_H
#define APP_HELP_H

#include "commands/commands.h"

/* `commands` ends with NULL. */
void print_program_help(const command *const *commands);

void print_command_help(const command *described);

#endif
