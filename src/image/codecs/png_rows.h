/* Undoes PNG's filters. Each channel is predicted from the same channel of its neighbours alone, so
 * a pixel can be widened to RGBA first, and a row needs one pass and no buffer. */
#ifndef PL_IMAGE_CODECS_PNG_ROWS_H
#define PL_IMAGE_CODECS_PNG_ROWS_H

#include "base/cpu.h"

typedef enum pl_png_filter {
    PL_PNG_NONE,
    PL_PNG_LEFT,
    PL_PNG_UP,
    PL_PNG_AVERAGE,
    PL_PNG_PAETH
} pl_png_filter;

typedef struct pl_png_row {
    pl_png_filter filter;
    size_t channels; /* of a byte each: grey, grey and alpha, RGB, or RGBA */
    size_t width;
    const uint8_t *filtered; /* followed by a readable byte */
    const uint32_t *above;
    uint32_t *pixels; /* may overlap `filtered`, as long as writing never overtakes reading */
} pl_png_row;

void pl_unfilter_png_row(pl_cpu cpu, const pl_png_row *row);

#endif
