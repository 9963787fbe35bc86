/* Assimp refuses two things that Collada allows: UTF-16, and space before an element's numbers.
 * Version 5.2 also ignores a camera that has no name, and fails on any morph, even one that no node
 * uses. A skin in its place lets the rest load. */
#ifndef PL_ASSIMP_COLLADA_TEXT_H
#define PL_ASSIMP_COLLADA_TEXT_H

#include "base/file.h"

/* Sets `tidy` to a copy in a new block that avoids all that. False if the load failed. */
bool pl_tidy_collada(pl_load *load, const pl_file *file, bool is_5_2, pl_file *tidy);

#endif
