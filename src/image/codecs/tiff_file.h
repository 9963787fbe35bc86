/* Opens a TIFF file's bytes with libtiff, so that it prints nothing and its allocations are
 * bounded.
 */
#ifndef PL_IMAGE_CODECS_TIFF_FILE_H
#define PL_IMAGE_CODECS_TIFF_FILE_H

#include "image/codec.h"

#ifdef PL_HAS_TIFF

#include <tiffio.h>

typedef struct pl_tiff_file {
    pl_decoding *decoding;
    TIFF *tiff;
    uint64_t offset;
    bool ran_out;
    char complaint[120]; /* libtiff's first error since this was last emptied */
} pl_tiff_file;

/* At the first picture that is no thumbnail. `file` must not move until TIFFClose. */
bool pl_open_tiff(pl_decoding *decoding, pl_tiff_file *file, bool for_pixels);

/* Refuses the image as damaged, with libtiff's reason. Returns false. */
bool pl_refuse_tiff(const pl_tiff_file *file);

#endif

#endif
