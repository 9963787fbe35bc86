/* The files that a command is about to write: their names, and what they would replace. */
#ifndef APP_BATCH_TARGETS_H
#define APP_BATCH_TARGETS_H

#include "base/system/system.h"
#include "commands/commands.h"

/* The files that a command writes. Extensions have their dots. */
typedef struct output_kind {
    const char *extension;
    const char *companion_extension; /* of a second file beside each output, or NULL */
    /* For a usage error: "render writes PNG", so end it in ".png". */
    const char *statement, *endings;
} output_kind;

typedef struct targets {
    const char *command_name;
    char **paths;      /* one for each model */
    char **companions; /* for each, the file that goes with it, or NULL */
    size_t count;
    pl_file_identity *replaced; /* sorted */
    size_t replaced_count;
} targets;

/* Names the outputs, makes their folder, and reports any clash. Free them whatever it returns. */
exit_status targets_plan(targets *self, const settings *chosen, const char *command_name,
                         const output_kind *kind);

/* True, with a usage error, if an output or the depfile would overwrite `input`. */
bool targets_overwrite(const targets *self, const char *input, const char *description);

void targets_free(targets *self);

#endif
