/* Turns one ETC1S block into pixels, or into a block of another format. Alpha, or a second channel,
 * is the green of a second block. */
#ifndef PL_IMAGE_BLOCKS_ETC1S_H
#define PL_IMAGE_BLOCKS_ETC1S_H

#include "image/blocks/basis/basis_lz.h"
#include "image/blocks/codes/codes.h"

typedef struct pl_etc1s_block {
    const pl_etc1s_endpoint *endpoint; /* NULL for the alpha of an image that has none */
    uint32_t selectors;
} pl_etc1s_block;

void pl_decode_etc1s(pl_etc1s_block color, pl_etc1s_block alpha, pl_tile *tile);

/* `fits` belongs to one thread and one format; see etc1s_fits.h. */
struct pl_etc1s_fits;
void pl_transcode_etc1s(struct pl_etc1s_fits *fits, plinth_pixel_format format,
                        pl_etc1s_block color, pl_etc1s_block alpha, uint8_t *out);

#endif
