#include "help.h"

#include <stdio.h>

enum {
    HELP_COLUMN = 29
};

static void print_option(const option_spec *spec) {
    int width = spec->letter ? printf("  -%c, ", spec->letter) : printf("      ");
    width += printf("--%s %s", spec->name, spec->value_name ? spec->value_name : "");
    printf("%*s%s\n", width < HELP_COLUMN ? HELP_COLUMN - width : 1, "", spec->help);
}

static void print_options(const char *heading, unsigned groups) {
    printf("\n%s:\n", heading);
    for (size_t row = 0; row < option_count; row++) {
        if (option_specs[row].group & groups) {
            print_option(&option_specs[row]);
        }
    }
}

void print_program_help(const command *const *commands) {
    puts("Usage: plinth COMMAND FILE [options]\n\n"
         "Loads a 3D model into the buffers that a GPU draws. A FILE of - is read from\n"
         "standard input.\n\n"
         "Commands:");
    for (; *commands; commands++) {
        printf("  %-9s %s\n", (*commands)->name, (*commands)->summary);
    }
    print_options("Options", OPTIONS_GENERAL);
    puts("\n'plinth COMMAND --help' lists a command's options.\n"
         "Exit status: 0 for success, 1 for a bad model or failed output, 2 for bad usage.");
}

void print_command_help(const command *described) {
    printf("Usage: plinth %s %s [options]\n\n%s\n", described->name, described->operands,
           described->description);
    unsigned own_groups = described->option_groups & ~(unsigned)OPTIONS_LOAD;
    print_options("Options", own_groups | OPTIONS_GENERAL);
    if (described->option_groups & OPTIONS_LOAD) {
        print_options("Loading", OPTIONS_LOAD);
    }
}
