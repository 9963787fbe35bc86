/* Writes the ASTC block that has the same fields as a UASTC one. `number` should be a constant. */
#ifndef PL_IMAGE_BLOCKS_ASTC_BLOCK_H
#define PL_IMAGE_BLOCKS_ASTC_BLOCK_H

#include "image/blocks/basis/uastc_block.h"

/* ASTC's codes for five trits and for three quints, by their value as one number. */
extern const uint8_t pl_astc_trit_codes[243], pl_astc_quint_codes[125];

/* ASTC takes a high end that is darker than the low one for a different code, "blue contraction".
 * Such ends are swapped, and their weights inverted. */
PL_SPECIALIZED void pl_astc_order_ends(unsigned number, pl_uastc_fields *fields, unsigned subset) {
    const pl_uastc_mode *mode = &pl_uastc_modes[number];
    unsigned sums[2] = {0};
    PL_FLATTENED
    for (unsigned i = 0; i < 6; i++) {
        sums[i % 2] += pl_uastc_end(number, fields, subset, i % 2, i / 2);
    }
    uint64_t swap = 0 - (uint64_t)(sums[0] > sums[1]);
    PL_FLATTENED
    for (size_t c = 0; c < mode->channels; c++) {
        uint8_t *pair = &fields->ends[2 * ((size_t)subset * mode->channels + c)];
        uint8_t change = (uint8_t)((pair[0] ^ pair[1]) & swap);
        pair[0] ^= change;
        pair[1] ^= change;
    }
    if (mode->subsets > 1) {
        swap &= pl_fields_equal_to(pl_uastc_patterns[fields->pattern].subsets, subset,
                                   mode->weight_bits) *
                pl_low_bits(mode->weight_bits);
    }
    fields->weights.low ^= swap;
    fields->weights.high ^= swap;
}

/* The code for a group's digits is dealt out in pieces, one after each end's plain bits. */
PL_SPECIALIZED void pl_astc_put_ends(const pl_uastc_mode *mode, const uint8_t *ends, unsigned count,
                                     pl_bit_writer *writer) {
    unsigned digits = 0;
    PL_FLATTENED
    for (unsigned i = count; i > 0; i--) {
        digits = digits * mode->radix + ((unsigned)ends[i - 1] >> mode->end_bits);
    }
    unsigned code = mode->radix == 3   ? pl_astc_trit_codes[digits]
                    : mode->radix == 5 ? pl_astc_quint_codes[digits]
                                       : 0;
    PL_FLATTENED
    for (unsigned i = 0; i < count; i++) {
        pl_put_bits(writer, ends[i] & pl_low_bits(mode->end_bits), mode->end_bits);
        if (mode->radix > 1) {
            unsigned done = pl_bits_of_digits(mode->radix, i);
            unsigned size = pl_bits_of_digits(mode->radix, i + 1) - done;
            pl_put_bits(writer, code >> done & pl_low_bits(size), size);
        }
    }
}

PL_SPECIALIZED void pl_write_astc(unsigned number, pl_uastc_fields *fields, uint8_t *block) {
    const pl_uastc_mode *mode = &pl_uastc_modes[number];
    unsigned colored_subsets = mode->channels > 2 ? mode->subsets : 0;
    PL_FLATTENED
    for (unsigned s = 0; s < colored_subsets; s++) {
        pl_astc_order_ends(number, fields, s);
    }
    pl_bit_writer writer = {0};
    pl_put_bits(&writer, mode->astc_mode, 11);
    pl_put_bits(&writer, mode->subsets - 1U, 2);
    if (mode->subsets > 1) {
        pl_put_bits(&writer, pl_uastc_patterns[fields->pattern].astc_seed, 10);
        pl_put_bits(&writer, 0, 2); /* all subsets have the same kind of ends */
    }
    pl_put_bits(&writer, 4U * (mode->channels - 1U), 4);
    unsigned count = 2U * mode->subsets * mode->channels;
    unsigned per_group = pl_digits_per_group(mode->radix);
    PL_FLATTENED
    for (unsigned i = 0; i < count; i += per_group) {
        pl_astc_put_ends(mode, fields->ends + i, PL_MIN(count - i, per_group), &writer);
    }
    /* The weights run backward from the block's last bit. */
    unsigned weight_bits = 16U * mode->planes * mode->weight_bits;
    if (mode->planes == 2) {
        writer.count = 128 - weight_bits - 2;
        pl_put_bits(&writer, fields->second_plane, 2);
    }
    uint64_t first = fields->weights.low & pl_low_bits(weight_bits);
    uint64_t rest = fields->weights.high & pl_low_bits(PL_MAX(weight_bits, 64) - 64);
    pl_store_block(writer.low | pl_reverse_fields(rest, 1),
                   writer.high | pl_reverse_fields(first, 1), block);
}

#endif
