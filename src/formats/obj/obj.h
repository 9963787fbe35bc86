/* The reader of Wavefront OBJ. model.h says how it works. */
#ifndef PL_FORMATS_OBJ_OBJ_H
#define PL_FORMATS_OBJ_OBJ_H

#include "formats/reader.h"

extern const plinth_reader pl_obj_reader;

/* Whether a file's first bytes are comments, or start as OBJ's statements do. */
bool pl_resembles_obj(pl_span start);

#endif
