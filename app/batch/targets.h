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

/* Whether -o, which may be NULL, names a single file of this kind. */
bool names_file_of(const char *output, const output_kind *kind);

typedef struct targets {
    const char *command_name;
    const output_kind *kind;
    char **paths;
    char **companions; /* for each, the file that goes with it, or NULL */
    size_t count;
    pl_file_identity *replaced; /* sorted */
    size_t replaced_count;
} targets;

/* Names one output for each model, which in a sequence is its first frame, and reports any clash.
 * Free them whatever it returns. */
exit_status targets_plan(targets *self, const settings *chosen, const char *command_name,
                         const output_kind *kind);

/* Makes the outputs' folder, and then checks the depfile, which may lie in it. */
exit_status targets_make_folder(const targets *self, const settings *chosen);

/* As targets_plan, for the frames after the first of one of the batch's models. */
exit_status targets_plan_frames(targets *self, const targets *batch, const settings *chosen,
                                const char *model, size_t frame_count);

/* Counts all that `others` replace as replaced by `self` too. Reports a failure. */
bool targets_include(targets *self, const targets *others, size_t count);

/* A usage error if an output would overwrite a model or an image that the command line names. */
exit_status targets_spare_arguments(const targets *self, const settings *chosen);

/* True, with a usage error, if an output or the depfile would overwrite `input`. */
bool targets_overwrite(const targets *self, const char *input, const char *description);

void targets_free(targets *self);

#endif
