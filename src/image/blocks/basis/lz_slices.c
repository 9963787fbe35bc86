/* Decodes one slice of BasisLZ. A block's endpoint is a neighbour's or a step from the last one,
 * and its selectors are named outright or by their place among the recent ones. */
#include "image/blocks/basis/lz_bits.h"

enum {
    FROM_LEFT,
    FROM_ABOVE,
    FROM_ABOVE_LEFT, /* in a video's later frames: the whole block, from the frame before */
    FROM_STEP
};

enum {
    REPEAT_PREDICTIONS = 256,
    LONG_SELECTOR_RUN = 63,
    SHORTEST_RUN = 3,
    IS_LATER_FRAME = 2
};

typedef struct slice_reader {
    const pl_basis_lz *lz;
    pl_lz_bits bits;
    bool is_damaged;
    uint32_t endpoint; /* of the last block */
    uint32_t predictions;
    uint64_t prediction_run, selector_run;
    uint32_t next_in_history;
    uint16_t *history;
    const pl_etc1s_indices *previous; /* NULL unless this is a later frame */
    size_t columns;
} slice_reader;

/* Pieces of `size` bits, lowest first, each with one more bit that says whether another follows. */
static inline uint64_t take_long_number(pl_lz_bits *bits, unsigned size) {
    uint64_t number = 0;
    for (unsigned shift = 0, goes_on = 1; goes_on && shift < 32; shift += size) {
        number |= (uint64_t)pl_lz_take(bits, size) << shift;
        goes_on = pl_lz_take(bits, 1);
    }
    return number;
}

/* Two bits for each block of a square of four. */
static inline uint32_t take_predictions(slice_reader *reader) {
    if (reader->prediction_run > 0) {
        reader->prediction_run--;
        return reader->predictions;
    }
    uint32_t symbol = pl_lz_take_symbol(&reader->bits, &reader->lz->predictions);
    if (symbol == REPEAT_PREDICTIONS) {
        reader->prediction_run = take_long_number(&reader->bits, 4) + SHORTEST_RUN - 1;
    } else {
        reader->is_damaged |= symbol > REPEAT_PREDICTIONS;
        reader->predictions = symbol & 255;
    }
    return reader->predictions;
}

/* New selectors take turns in the second half of the history. One that is used moves halfway to the
 * front, and a run repeats the one at the very front. */
static inline uint16_t take_selectors(slice_reader *reader) {
    const pl_basis_lz *lz = reader->lz;
    uint16_t *history = reader->history;
    if (reader->selector_run > 0) {
        reader->selector_run--;
        return history[0];
    }
    uint32_t symbol = pl_lz_take_symbol(&reader->bits, &lz->selector_symbols);
    if (symbol < lz->selector_count) {
        history[reader->next_in_history++] = (uint16_t)symbol;
        if (reader->next_in_history == lz->history_size) {
            reader->next_in_history /= 2;
        }
        return (uint16_t)symbol;
    }
    uint32_t place = symbol - lz->selector_count;
    if (place < lz->history_size) {
        uint16_t selectors = history[place];
        history[place] = history[place / 2];
        history[place / 2] = selectors;
        return selectors;
    }
    uint32_t run = pl_lz_take_symbol(&reader->bits, &lz->selector_runs);
    reader->is_damaged |= place > lz->history_size || run > LONG_SELECTOR_RUN;
    reader->selector_run =
        (run == LONG_SELECTOR_RUN ? take_long_number(&reader->bits, 7) : run) + SHORTEST_RUN - 1;
    return history[0];
}

static inline pl_etc1s_indices take_block(slice_reader *reader, unsigned prediction,
                                          const pl_etc1s_indices *blocks, size_t at, size_t x) {
    if (prediction == FROM_STEP) {
        uint32_t count = reader->lz->endpoint_count;
        reader->endpoint += pl_lz_take_symbol(&reader->bits, &reader->lz->endpoint_steps);
        reader->endpoint -= reader->endpoint >= count ? count : 0;
        reader->is_damaged |= reader->endpoint >= count;
    } else if (reader->previous && prediction == FROM_ABOVE_LEFT) {
        reader->endpoint = reader->previous[at].endpoint;
        return reader->previous[at];
    } else {
        size_t left = prediction != FROM_ABOVE;
        size_t back = (prediction != FROM_LEFT ? reader->columns : 0) + left;
        bool is_outside = back > at || left > x;
        reader->is_damaged |= is_outside;
        reader->endpoint = is_outside ? 0 : blocks[at - back].endpoint;
    }
    return (pl_etc1s_indices){(uint16_t)reader->endpoint, take_selectors(reader)};
}

/* Until its turn comes, a block in an odd row holds its own prediction. */
static inline void take_row(slice_reader *reader, pl_etc1s_indices *blocks, size_t y, size_t rows) {
    size_t columns = reader->columns;
    uint32_t predictions = 0;
    for (size_t x = 0, at = y * columns; x < columns; x++, at++, predictions >>= 2) {
        if (y % 2 == 1) {
            predictions = blocks[at].endpoint;
        } else {
            predictions = x % 2 == 0 ? take_predictions(reader) : predictions;
            if (y + 1 < rows) {
                blocks[at + columns].endpoint = predictions >> 4 & 3;
            }
        }
        blocks[at] = take_block(reader, predictions & 3, blocks, at, x);
    }
}

bool pl_decode_lz_slice(const pl_basis_lz *lz, const pl_lz_slice *slice, pl_etc1s_indices *blocks) {
    pl_lz_image_record record;
    memcpy(&record, lz->image_records + slice->image * sizeof record, sizeof record);
    size_t offset = record.slices[slice->is_alpha].offset;
    size_t size = record.slices[slice->is_alpha].size;
    bool is_later_frame = record.flags & IS_LATER_FRAME;
    if (offset > slice->level.size || size > slice->level.size - offset ||
        (is_later_frame && !slice->previous)) {
        return false;
    }
    uint16_t history[PL_LZ_LONGEST_HISTORY] = {0};
    slice_reader reader = {.lz = lz,
                           .bits = {{slice->level.start + offset, size}, 0},
                           .next_in_history = lz->history_size / 2,
                           .history = history,
                           .previous = is_later_frame ? slice->previous : NULL,
                           .columns = slice->columns};
    for (size_t y = 0; y < slice->rows; y++) {
        take_row(&reader, blocks, y, slice->rows);
        if (reader.is_damaged || pl_lz_is_overrun(&reader.bits)) {
            return false;
        }
    }
    return true;
}
