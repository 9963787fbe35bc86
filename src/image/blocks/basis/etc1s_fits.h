/* Finds the ends with which another format comes nearest to one channel of an ETC1S block. That
 * depends only on the channel's 5 bits, the table of steps and which of the four values the block
 * uses, so each search is made once, when it is first needed, and remembered. */
#ifndef PL_IMAGE_BLOCKS_ETC1S_FITS_H
#define PL_IMAGE_BLOCKS_ETC1S_FITS_H

#include "image/blocks/basis/basis_lz.h"

/* How a format stores its ends, and mixes them for its four weights. No format uses two even ones,
 * or two odd ones. */
typedef enum pl_line_kind {
    PL_LINE_BC1_5_BITS,
    PL_LINE_BC1_6_BITS,
    PL_LINE_BC7_7_BITS,
    PL_LINE_BC7_8_BITS,
    PL_LINE_ASTC_8_BITS,
    PL_LINE_ASTC_48_VALUES
} pl_line_kind;

/* A mapping gives each selector a weight. All channels must use the same one, so several are
 * fitted. */
#define PL_MAPPING_COUNT 8

typedef struct pl_line_fit {
    uint16_t errors[PL_MAPPING_COUNT]; /* plus 1, so that 0 is a search not yet made */
    uint8_t ends[PL_MAPPING_COUNT][2]; /* as they are stored */
} pl_line_fit;

/* For BC4 or EAC. */
typedef struct pl_channel_fit {
    uint16_t head;
    uint16_t indices; /* four bits for each selector; the highest bit marks a search as made */
} pl_channel_fit;

/* Three channels' lines with their best mapping. */
typedef struct pl_color_fit {
    uint32_t key; /* whose it is, as many share its place; 0 if nobody's */
    uint16_t mapping;
    uint8_t ends[3][2];
} pl_color_fit;

#define PL_COLOR_FIT_BITS 14
#define PL_FIT_KEYS (32 * 8 * 16)

/* Starts zeroed. */
typedef struct pl_etc1s_fits {
    pl_line_fit lines[2][PL_FIT_KEYS];
    pl_color_fit colors[1 << PL_COLOR_FIT_BITS];
    pl_channel_fit channels[PL_FIT_KEYS];
    uint16_t mappings[16][PL_MAPPING_COUNT]; /* by `used`: four bits for each selector */
} pl_etc1s_fits;

/* `used` has a bit for each selector that the block uses. */
static inline unsigned pl_fit_key(const pl_etc1s_endpoint *endpoint, unsigned channel,
                                  unsigned used) {
    return used << 8 | (unsigned)endpoint->table << 5 | endpoint->color[channel];
}

/* Also sets the mappings for the key's `used`. */
void pl_search_line(pl_etc1s_fits *fits, pl_line_kind kind, unsigned key);
pl_channel_fit pl_search_channel(bool is_eac, unsigned key);

#endif
