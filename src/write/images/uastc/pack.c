/* The inverse of pl_unpack_uastc. */
#include "write/images/uastc/pack.h"

/* Of all the bytes that start with a mode's code, the code itself is the least. */
static pl_bit_writer begin_block(unsigned number) {
    const uint8_t *found = memchr(pl_uastc_mode_numbers, (int)number, sizeof pl_uastc_mode_numbers);
    return (pl_bit_writer){.low = (uint64_t)(found - pl_uastc_mode_numbers),
                           .count = pl_uastc_modes[number].code_bits};
}

void pl_pack_solid_uastc(const uint8_t color[4], uint8_t *block) {
    pl_bit_writer writer = begin_block(PL_UASTC_SOLID);
    pl_put_bits(&writer, pl_load_u32(color), 32);
    pl_store_block(writer.low, writer.high, block);
}

static void put_ends(const pl_uastc_mode *mode, const uint8_t *ends, pl_bit_writer *writer) {
    unsigned count = 2U * mode->subsets * mode->channels;
    unsigned per_group = pl_digits_per_group(mode->radix);
    for (unsigned first = 0; mode->radix > 1 && first < count; first += per_group) {
        unsigned size = PL_MIN(count - first, per_group), digits = 0;
        for (unsigned i = size; i > 0; i--) {
            digits = digits * mode->radix + ((unsigned)ends[first + i - 1] >> mode->end_bits);
        }
        pl_put_bits(writer, digits, pl_bits_of_digits(mode->radix, size));
    }
    for (unsigned i = 0; i < count; i++) {
        pl_put_bits(writer, ends[i] & pl_low_bits(mode->end_bits), mode->end_bits);
    }
}

void pl_pack_uastc(const pl_uastc_choice *choice, const pl_uastc_range *range, uint8_t *block) {
    const pl_uastc_mode *mode = &pl_uastc_modes[choice->mode];
    pl_bit_writer writer = begin_block(choice->mode);
    writer.count += pl_uastc_hint_bits(choice->mode);
    if (mode->subsets > 1) {
        pl_put_bits(&writer, choice->pattern - mode->first_pattern, pl_uastc_pattern_bits(mode));
    }
    if (mode->planes == 2 && mode->channels > 2) {
        pl_put_bits(&writer, choice->second_plane, 2);
    }
    /* An anchor's weight must lack its high bit. Where it has it, that line is turned round. */
    unsigned anchors = 0, is_turned[3][2] = {{0}};
    for (unsigned s = 0; s < mode->subsets; s++) {
        unsigned pixel = s > 0 ? pl_uastc_patterns[choice->pattern].anchors[s - 1] : 0;
        anchors |= 1U << pixel;
        for (unsigned plane = 0; plane < mode->planes; plane++) {
            is_turned[pl_uastc_subset_of(choice, pixel)][plane] =
                (unsigned)choice->weights[plane][pixel] >> (mode->weight_bits - 1);
        }
    }
    uint8_t ends[18] = {0};
    for (unsigned s = 0, count = 0; s < mode->subsets; s++) {
        for (unsigned i = 0; i < 2U * mode->channels; i++) {
            unsigned channel = mode->channels == 2 ? 3 * (i / 2) : i / 2;
            unsigned end = i % 2 ^ is_turned[s][pl_uastc_plane_of(choice, channel)];
            ends[count++] = range->stored[choice->ends[s][end][channel]];
        }
    }
    put_ends(mode, ends, &writer);
    for (unsigned i = 0; i < PL_BLOCK_PIXELS; i++) {
        for (unsigned plane = 0; plane < mode->planes; plane++) {
            uint64_t turn =
                is_turned[pl_uastc_subset_of(choice, i)][plane] * pl_low_bits(mode->weight_bits);
            pl_put_bits(&writer, choice->weights[plane][i] ^ turn,
                        mode->weight_bits - (anchors >> i & 1));
        }
    }
    pl_store_block(writer.low, writer.high, block);
}
