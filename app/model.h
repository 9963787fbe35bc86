/* Loading a model on a user's behalf: what every command does first. */
#ifndef APP_MODEL_H
#define APP_MODEL_H

#include "options.h"
#include "support/progress.h"

/* Shows progress meanwhile. Reports the error and returns NULL on failure. */
const plinth_scene *load_model(const settings *chosen, progress_bar *bar);

/* Reports enough warnings to notice, for commands whose result they should not bury. */
void report_first_warnings(const plinth_scene *scene);

#endif
