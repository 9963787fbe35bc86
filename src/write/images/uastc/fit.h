/* Finds the ends and weights with which a mode comes nearest to a block's pixels. */
#ifndef PL_WRITE_IMAGES_UASTC_FIT_H
#define PL_WRITE_IMAGES_UASTC_FIT_H

#include "write/images/uastc/choice.h"

/* The values that a mode's ends can have. Each table is indexed by any value from 0 to 255. */
typedef struct pl_uastc_range {
    uint8_t below[256], above[256]; /* the nearest that is not greater, and not less */
    uint8_t stored[256];            /* the code of one that it has */
} pl_uastc_range;

void pl_prepare_uastc_range(pl_uastc_range *range, const pl_uastc_mode *mode);

/* Fills in a choice whose mode, pattern and second plane are set. */
void pl_fit_uastc(const pl_uastc_pixels *pixels, const pl_uastc_range *range,
                  pl_uastc_choice *choice);

/* Lowers a fitted choice's error a little further, which takes as long again. */
void pl_polish_uastc(const pl_uastc_pixels *pixels, const pl_uastc_range *range,
                     pl_uastc_choice *choice);

#endif
