/* Quick encoders for the 8-byte parts that BC1 to BC5, ETC2 and EAC blocks are made of. Each
 * returns its part as the word to store. */
#ifndef PL_IMAGE_BLOCKS_ENCODERS_H
#define PL_IMAGE_BLOCKS_ENCODERS_H

#include "image/blocks/codes/bits.h"
#include "image/blocks/codes/palettes.h"

/* Always in the mode with four colours, so it also serves as the second half of BC3. */
uint64_t pl_encode_bc1(const pl_tile *tile);

/* `ends` have 5, 6 and 5 bits. Each pixel has two bits in `thirds`: how far it is between them. */
uint64_t pl_pack_bc1(const uint8_t ends[2][3], uint32_t thirds);

uint64_t pl_encode_bc4(const pl_tile *tile, unsigned channel);
uint64_t pl_encode_eac(const pl_tile *tile, unsigned channel);

/* The same, much faster, when a good table and multiplier are known. */
uint64_t pl_encode_eac_with(const pl_tile *tile, unsigned channel, unsigned table,
                            unsigned multiplier);

/* The first two bytes of a BC4 or EAC part, which are its head, decide its eight values. */
void pl_palette_of_head(bool is_eac, uint16_t head, uint8_t palette[8]);

/* A head that centres the table's steps on the values from `least` to `most`. */
uint16_t pl_eac_head(int least, int most, unsigned table, unsigned multiplier);

/* The multiplier with which the table best spans them. */
unsigned pl_eac_multiplier(int least, int most, unsigned table);

/* `indices` has three bits for each pixel, column by column, the first pixel's highest. */
static inline uint64_t pl_pack_eac(uint16_t head, uint64_t indices) {
    return head | pl_reverse_fields(indices, 8);
}

/* An ETC1 block's first four bytes. Without `is_differential` the colours have 4 bits, and with it
 * 5, of which the second may differ from the first by -4 to 3. */
typedef struct pl_etc1_head {
    uint8_t colors[2][3], tables[2];
    bool is_differential, is_stacked;
} pl_etc1_head;

/* Each pixel has two bits in `ranks`, row by row: from 0 for the darkest step to 3. */
static inline uint64_t pl_pack_etc1(const pl_etc1_head *head, uint32_t ranks) {
    uint32_t word = (uint32_t)(32 * head->tables[0] | 4 * head->tables[1] |
                               2 * head->is_differential | head->is_stacked)
                    << 24;
    for (unsigned c = 0; c < 3; c++) {
        unsigned first = head->colors[0][c], second = head->colors[1][c];
        word |= (head->is_differential ? first << 3 | ((second - first) & 7) : first << 4 | second)
                << 8 * c;
    }
    /* Each pixel has a bit in two words: whether it darkens, and whether its step is the large one.
     * Every other bit is gathered, in both words at once. */
    uint32_t columns = pl_transpose_pairs(ranks);
    uint64_t bits =
        (~columns >> 1 | (uint64_t) ~(columns ^ columns >> 1) << 32) & pl_every(1, 2, 64);
    bits = (bits | bits >> 1) & pl_every(2, 4, 64);
    bits = (bits | bits >> 2) & pl_every(4, 8, 64);
    bits = (bits | bits >> 4) & pl_every(8, 16, 64);
    /* The words are big-endian. */
    bits = (bits << 8 | bits >> 16) & pl_every(16, 32, 64);
    return word | (bits | bits >> 16) << 32;
}

/* Gives each pixel the step that is nearest in brightness, with the channels weighed as given. */
uint64_t pl_encode_etc1_with(const pl_tile *tile, const pl_etc1_head *head,
                             const uint8_t weights[3]);

#endif
