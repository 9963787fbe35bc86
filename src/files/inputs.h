/* The list of the files that a load has read, which becomes the scene's `files`. */
#ifndef PL_FILES_INPUTS_H
#define PL_FILES_INPUTS_H

#include "base/load.h"

/* Notes a file that was opened to be read, unless it is noted already. Call it outside jobs, so
 * that the order doesn't depend on threads. False if the load failed. */
bool pl_note_input(pl_load *load, const char *path, uint64_t size);

/* Hands the list to the scene. False if the load failed. */
bool pl_list_inputs(pl_load *load, plinth_scene *scene);

#endif
