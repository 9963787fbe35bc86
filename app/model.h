/* Loading a model on a user's behalf: what every command does first. */
#ifndef APP_MODEL_H
#define APP_MODEL_H

#include "options.h"
#include "support/progress.h"

/* Shows progress meanwhile. Reports the error and returns NULL on failure. */
const plinth_scene *load_model(const settings *chosen, progress_bar *bar);

/* A clip or a skeleton is sound and has no warning, but a user who expects a picture must be told.
 */
void note_if_undrawable(const plinth_scene *scene, const char *file);

/* Reports enough warnings to notice, for commands whose result they should not bury. */
void report_first_warnings(const plinth_scene *scene);

#endif
