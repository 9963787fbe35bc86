/* What `convert --report` prints. */
#ifndef APP_COMMANDS_SAVINGS_H
#define APP_COMMANDS_SAVINGS_H

#include "options.h"

#include <stdio.h>

typedef struct savings {
    const char *file; /* NULL unless the model was converted */
    plinth_sizes read;
    plinth_size_report sizes;
} savings;

/* Fills in the rest, once the write has given `sizes`. */
void measure_inputs(savings *saved, const plinth_scene *scene, const settings *chosen);

/* A table for each model, or one JSON array. */
void print_savings(FILE *stream, const savings *list, size_t count, bool as_json);

#endif
