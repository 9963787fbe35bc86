#ifndef PL_SCENE_ORIGIN_H
#define PL_SCENE_ORIGIN_H

#include "mesh/source.h"

/* True if the positions in use lie so far out that floats there are more than 1/100,000 of their
 * extent apart. Then it sets `origin` to their middle, and the reader should read them again, in
 * double precision, relative to that. */
bool pl_choose_origin(const pl_source *source, double origin[3]);

#endif
