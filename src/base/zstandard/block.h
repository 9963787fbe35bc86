/* Decodes one compressed block of a Zstandard frame. */
#ifndef PL_BASE_ZSTANDARD_BLOCK_H
#define PL_BASE_ZSTANDARD_BLOCK_H

#include "base/zstandard/entropy.h"

#define PL_ZSTD_BLOCK_SIZE ((size_t)128 << 10)
#define PL_ZSTD_COPY_STEP 16

/* What a block inherits from those before it. */
typedef struct pl_zstd_frame {
    uint8_t *start, *at, *end; /* of the output */
    size_t recent_offsets[3];
    pl_fse_table tables[3]; /* for literal lengths, offsets and match lengths */
    pl_zstd_huffman huffman;
    uint8_t literals[PL_ZSTD_BLOCK_SIZE + PL_ZSTD_COPY_STEP];
} pl_zstd_frame;

/* Moves frame->at on. False if the block is damaged, or has more bytes than there is room for. */
bool pl_zstd_decode_block(pl_zstd_frame *frame, pl_span in);

#endif
