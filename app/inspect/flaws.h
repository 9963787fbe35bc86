/* What loads without complaint, yet hurts drawing. */
#ifndef APP_INSPECT_FLAWS_H
#define APP_INSPECT_FLAWS_H

#include <plinth/plinth.h>

/* Prints a warning for each kind of flaw in each mesh, and for each unused material, and adds
 * their number to `warning_count`. False if memory ran out. */
bool report_flaws(const plinth_scene *scene, const char *file, size_t *warning_count);

#endif
