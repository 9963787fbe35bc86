/* Assimp refuses space before an element's numbers, which Collada allows. Version 5.2 also ignores
 * a camera that has no name, and fails on any morph, even one that no node uses. A skin in its
 * place lets the rest load. */
#ifndef PL_ASSIMP_COLLADA_TEXT_H
#define PL_ASSIMP_COLLADA_TEXT_H

#include "files/find/find.h"

/* Whole angles in degrees or, if it is orthographic, half sizes. What the file leaves out is 0. */
typedef struct pl_collada_lens {
    bool is_orthographic;
    float x, y, aspect;
} pl_collada_lens;

/* What the text says and Assimp's scene doesn't. */
typedef struct pl_collada_notes {
    /* Assimp keeps only a camera's xfov, so the tidy text numbers the lenses there: -1, -2, ... */
    pl_collada_lens *lenses;
    size_t lens_count;
    bool has_joints;
    bool binds_to_parents; /* as Blender does since 2.80; see skins.c */
} pl_collada_notes;

/* Swaps `text`, which is a block, for a new one that avoids all that. False if the load failed. */
bool pl_tidy_collada(pl_load *load, pl_span *text, bool is_5_2, pl_collada_notes *notes);

/* Assimp drops the images that no material uses. False if the load failed. */
bool pl_mention_collada_images(pl_load *load, pl_finder *finder, pl_span text);

#endif
