/* Expands the run-length pixels of a BMP, which stb_image doesn't read. */
#ifndef PL_IMAGE_CODECS_BMP_RUNS_H
#define PL_IMAGE_CODECS_BMP_RUNS_H

#include "image/codec.h"

typedef struct pl_bmp_runs {
    pl_span palette; /* blue, green, red and a spare byte for each colour */
    pl_span codes;
    unsigned bits; /* for each pixel: 4 or 8 */
    bool is_top_first;
} pl_bmp_runs;

/* Fills the first level. Pixels that the codes skip take the palette's first colour. */
bool pl_expand_bmp_runs(pl_decoding *decoding, const pl_bmp_runs *runs);

#endif
