/* Assimp refuses two things that Collada allows: UTF-16, and space before an element's numbers.
 * Version 5.2 also ignores a camera that has no name, and fails on any morph, even one that no node
 * uses. A skin in its place lets the rest load. */
#ifndef PL_ASSIMP_COLLADA_TEXT_H
#define PL_ASSIMP_COLLADA_TEXT_H

#include "base/file.h"

/* Whole angles in degrees or, if it is orthographic, half sizes. What the file leaves out is 0. */
typedef struct pl_collada_lens {
    bool is_orthographic;
    float x, y, aspect;
} pl_collada_lens;

/* Assimp keeps only a camera's xfov, so the tidy text numbers the lenses there: -1, -2, ... */
typedef struct pl_collada_lenses {
    pl_collada_lens *items;
    size_t count;
} pl_collada_lenses;

/* Sets `tidy` to a copy in a new block that avoids all that. False if the load failed. */
bool pl_tidy_collada(pl_load *load, const pl_file *file, bool is_5_2, pl_file *tidy,
                     pl_collada_lenses *lenses);

#endif
