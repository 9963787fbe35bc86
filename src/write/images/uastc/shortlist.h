/* Picks the few modes and patterns that are worth fitting to a block. */
#ifndef PL_WRITE_IMAGES_UASTC_SHORTLIST_H
#define PL_WRITE_IMAGES_UASTC_SHORTLIST_H

#include "write/images/uastc/choice.h"

#define PL_UASTC_SHORTLIST_SIZE 5
#define PL_UASTC_PATTERN_COUNT PL_COUNT_OF(pl_uastc_patterns)

/* The patterns as numbers to multiply by, with the patterns side by side. */
typedef struct pl_uastc_subsets {
    float members[2][PL_BLOCK_PIXELS][PL_UASTC_PATTERN_COUNT]; /* 1 or 0, for subsets 1 and 2 */
    float per_member[3][PL_UASTC_PATTERN_COUNT];               /* 1 / a subset's size, or 0 */
} pl_uastc_subsets;

typedef struct pl_uastc_candidate {
    uint8_t mode, pattern, second_plane; /* as in pl_uastc_choice */
    float estimate;                      /* of its error */
} pl_uastc_candidate;

typedef struct pl_uastc_shortlist {
    pl_uastc_candidate candidates[PL_UASTC_SHORTLIST_SIZE]; /* the likeliest first */
    size_t count;
} pl_uastc_shortlist;

void pl_prepare_uastc_subsets(pl_uastc_subsets *subsets);

void pl_shortlist_uastc(const pl_uastc_pixels *pixels, const pl_uastc_subsets *subsets,
                        pl_uastc_shortlist *list);

#endif
