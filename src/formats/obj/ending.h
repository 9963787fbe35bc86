/* OBJ has no end marker, but a file that stops in the middle of a statement shows it. */
#ifndef PL_FORMATS_OBJ_ENDING_H
#define PL_FORMATS_OBJ_ENDING_H

#include "files/file.h"

/* Fails the load if the file is visibly cut off. A last line that lacks only its newline is not. */
bool pl_obj_check_ending(pl_load *load, const pl_file *file);

#endif
