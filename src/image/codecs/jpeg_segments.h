/* The outline of a JPEG file: segments, each a marker and a length, with the coded pixels after
 * each start of a scan. */
#ifndef PL_IMAGE_CODECS_JPEG_SEGMENTS_H
#define PL_IMAGE_CODECS_JPEG_SEGMENTS_H

#include "base/span.h"

#define PL_JPEG_END 0xD9 /* the last marker, which has no length */

typedef struct pl_jpeg_segment {
    unsigned marker;
    const uint8_t *body; /* after the length */
    size_t size;
} pl_jpeg_segment;

/* Removes the next segment from `rest`, and any padding or coded pixels before it. False if there
 * is no whole one. */
bool pl_take_jpeg_segment(pl_span *rest, pl_jpeg_segment *segment);

/* Three of the sixteen markers from 0xC0 have other jobs. */
static inline bool pl_starts_jpeg_frame(unsigned marker) {
    return marker >> 4 == 0xC && marker != 0xC4 && marker != 0xC8 && marker != 0xCC;
}

typedef struct pl_tidy_jpeg {
    pl_span bytes;    /* a new block; its `start` is NULL if the load failed */
    bool had_end;     /* the file has an end marker of its own */
    bool lacks_scans; /* it has none, and it is progressive and stops before its last scan */
} pl_tidy_jpeg;

/* A copy with an end marker, and without the quirks of its header that draw harmless warnings. */
pl_tidy_jpeg pl_make_tidy_jpeg(pl_load *load, pl_span file);

#endif
