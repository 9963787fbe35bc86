/* Reads and builds the tables of FSE and Huffman codes, after section 4 of RFC 8878. */
#include "base/zstandard/entropy.h"

/* The highest set bit of the last byte marks the end. */
bool pl_zstd_open_bits(pl_span bytes, pl_zstd_bits *bits) {
    if (bytes.size == 0 || bytes.start[bytes.size - 1] == 0) {
        return false;
    }
    size_t left = 8 * (bytes.size - 1) + pl_highest_bit((uint8_t)bytes.start[bytes.size - 1]);
    *bits = (pl_zstd_bits){.start = bytes.start, .left = (ptrdiff_t)left};
    memcpy(&bits->first_word, bytes.start, PL_MIN(bytes.size, sizeof bits->first_word));
    pl_zstd_refill(bits);
    return true;
}

/* ---- Finite state entropy ------------------------------------------------------------------ */

void pl_build_fse_table(const int16_t *counts, unsigned symbol_count, unsigned accuracy,
                        pl_fse_table *table) {
    unsigned size = 1U << accuracy;
    unsigned common_end = size; /* the rare symbols have the states from here on */
    unsigned turns[PL_FSE_MOST_SYMBOLS] = {0};
    for (unsigned symbol = 0; symbol < symbol_count; symbol++) {
        turns[symbol] = counts[symbol] < 0 ? 1 : (unsigned)counts[symbol];
        if (counts[symbol] < 0) {
            table->states[--common_end].symbol = (uint8_t)symbol;
        }
    }
    unsigned at = 0;
    for (unsigned symbol = 0; symbol < symbol_count; symbol++) {
        for (int i = 0; i < counts[symbol]; i++) {
            table->states[at].symbol = (uint8_t)symbol;
            do {
                at = (at + size / 2 + size / 8 + 3) & (size - 1);
            } while (at >= common_end);
        }
    }
    for (pl_fse_state *state = table->states; state < table->states + size; state++) {
        unsigned turn = turns[state->symbol]++;
        state->bit_count = (uint8_t)(accuracy - pl_highest_bit(turn));
        state->next = (uint16_t)((turn << state->bit_count) - size);
    }
    table->accuracy = accuracy;
    table->is_set = true;
}

/* A table's description alone is read forward. Beyond its end come zeros. */
static unsigned bits_at(pl_span in, size_t place, unsigned count) {
    uint32_t word = 0;
    if (place / 8 < in.size) {
        memcpy(&word, in.start + place / 8, PL_MIN(in.size - place / 8, sizeof word));
    }
    return word >> place % 8 & ((1U << count) - 1);
}

/* A number from 0 to `most`. The codes that this range leaves spare save the lowest numbers a bit:
 * of 0 to 5, the numbers 0 and 1 take two bits and the rest three. */
static unsigned read_up_to(pl_span in, size_t *place, unsigned most) {
    unsigned short_bits = pl_highest_bit(most);
    unsigned spare = (2U << short_bits) - 1 - most;
    unsigned value = bits_at(in, *place, short_bits + 1);
    unsigned low = value & ((1U << short_bits) - 1);
    *place += short_bits + (low >= spare);
    return low < spare || low == value ? low : value - spare;
}

bool pl_read_fse_table(pl_span *in, unsigned most_symbols, unsigned most_accuracy,
                       pl_fse_table *table) {
    unsigned accuracy = bits_at(*in, 0, 4) + 5;
    int16_t counts[PL_FSE_MOST_SYMBOLS] = {0};
    unsigned symbol = 0;
    size_t place = 4;
    for (unsigned left = 1U << accuracy; left > 0;) {
        if (symbol >= most_symbols || accuracy > most_accuracy) {
            return false;
        }
        int count = (int)read_up_to(*in, &place, left + 1) - 1;
        counts[symbol++] = (int16_t)count;
        left -= count < 0 ? 1 : (unsigned)count;
        for (unsigned zeros = 3; count == 0 && zeros == 3; place += 2) {
            zeros = bits_at(*in, place, 2);
            symbol += zeros;
        }
    }
    pl_build_fse_table(counts, symbol, accuracy, table);
    pl_span description;
    return pl_zstd_cut(in, (place + 7) / 8, &description);
}

/* ---- Huffman ------------------------------------------------------------------------------- */

/* A symbol's weight is higher the shorter its code, and 0 if it has none. */
typedef struct weight_list {
    uint8_t weights[258];
    unsigned count;
} weight_list;

/* Two states take turns, until one of them needs more bits than there are. */
static bool decode_weights(pl_span in, weight_list *list) {
    pl_fse_table table = {0};
    pl_zstd_bits bits;
    if (!pl_read_fse_table(&in, PL_ZSTD_LONGEST_CODE + 1, 6, &table) ||
        !pl_zstd_open_bits(in, &bits)) {
        return false;
    }
    unsigned states[2];
    states[0] = pl_zstd_take(&bits, table.accuracy);
    states[1] = pl_zstd_take(&bits, table.accuracy);
    for (unsigned turn = 0; list->count < 254; turn ^= 1) {
        pl_fse_state state = table.states[states[turn]];
        list->weights[list->count++] = state.symbol;
        pl_zstd_refill(&bits);
        states[turn] = state.next + pl_zstd_take(&bits, state.bit_count);
        if (bits.left < 0) {
            list->weights[list->count++] = table.states[states[turn ^ 1]].symbol;
            return true;
        }
    }
    return false;
}

static bool read_weights(pl_span *in, weight_list *list) {
    uint64_t header;
    pl_span bytes;
    if (!pl_zstd_number(in, 1, &header)) {
        return false;
    }
    if (header < 128) {
        return pl_zstd_cut(in, (size_t)header, &bytes) && decode_weights(bytes, list);
    }
    list->count = (unsigned)header - 127;
    if (!pl_zstd_cut(in, (list->count + 1) / 2, &bytes)) {
        return false;
    }
    for (unsigned i = 0; i < list->count; i++) {
        list->weights[i] = (uint8_t)bytes.start[i / 2] >> (i % 2 ? 0 : 4) & 15;
    }
    return true;
}

bool pl_zstd_read_huffman(pl_span *in, pl_zstd_huffman *table) {
    weight_list list = {0};
    if (!read_weights(in, &list)) {
        return false;
    }
    unsigned total = 0;
    for (unsigned i = 0; i < list.count; i++) {
        total += 1U << list.weights[i] >> 1;
    }
    /* The last weight is left out: it is the one that brings the total to a power of two. */
    unsigned longest = pl_highest_bit(total | 1) + 1;
    unsigned rest = (1U << longest) - total;
    if (total == 0 || longest > PL_ZSTD_LONGEST_CODE || (rest & (rest - 1)) != 0) {
        return false;
    }
    list.weights[list.count++] = (uint8_t)(pl_highest_bit(rest) + 1);
    unsigned at = 0;
    for (unsigned weight = 1; weight <= longest; weight++) {
        unsigned bit_count = longest + 1 - weight;
        for (unsigned symbol = 0; symbol < list.count; symbol++) {
            unsigned share = 1U << (PL_ZSTD_LONGEST_CODE - bit_count);
            for (unsigned i = 0; list.weights[symbol] == weight && i < share; i++, at++) {
                table->codes[at].symbol = (uint8_t)symbol;
                table->codes[at].bit_count = (uint8_t)bit_count;
            }
        }
    }
    table->is_set = true;
    return true;
}

static inline uint8_t take_symbol(const pl_zstd_huffman *table, pl_zstd_bits *bits) {
    size_t code = (size_t)(bits->window >> (64 - PL_ZSTD_LONGEST_CODE));
    pl_zstd_take(bits, table->codes[code].bit_count);
    return table->codes[code].symbol;
}

static bool finish_stream(const pl_zstd_huffman *table, pl_zstd_bits bits, uint8_t *out,
                          size_t count) {
    for (size_t i = 0; i < count; i++) {
        pl_zstd_refill(&bits);
        out[i] = take_symbol(table, &bits);
    }
    return bits.left == 0;
}

/* Each symbol waits for the one before it, so the four streams go side by side. */
static bool decode_four(const pl_zstd_huffman *table, const pl_zstd_bits opened[4], uint8_t *out,
                        size_t share, size_t last_share) {
    enum {
        PER_REFILL = 5
    };
    pl_zstd_bits streams[4] = {opened[0], opened[1], opened[2], opened[3]};
    size_t done = 0;
    for (; done + PER_REFILL <= last_share; done += PER_REFILL) {
        PL_UNROLLED
        for (size_t s = 0; s < 4; s++) {
            pl_zstd_refill(&streams[s]);
            PL_UNROLLED
            for (size_t i = 0; i < PER_REFILL; i++) {
                out[s * share + done + i] = take_symbol(table, &streams[s]);
            }
        }
    }
    return finish_stream(table, streams[0], out + done, share - done) &&
           finish_stream(table, streams[1], out + share + done, share - done) &&
           finish_stream(table, streams[2], out + 2 * share + done, share - done) &&
           finish_stream(table, streams[3], out + 3 * share + done, last_share - done);
}

bool pl_zstd_decode_huffman(const pl_zstd_huffman *table, pl_span in, bool has_four_streams,
                            uint8_t *out, size_t count) {
    pl_zstd_bits streams[4];
    if (!has_four_streams) {
        return pl_zstd_open_bits(in, &streams[0]) && finish_stream(table, streams[0], out, count);
    }
    uint64_t sizes;
    size_t share = (count + 3) / 4;
    if (!pl_zstd_number(&in, 6, &sizes) || 3 * share > count) {
        return false;
    }
    for (unsigned s = 0; s < 4; s++) {
        pl_span bytes;
        if (!pl_zstd_cut(&in, s < 3 ? (size_t)(sizes >> 16 * s & 0xffff) : in.size, &bytes) ||
            !pl_zstd_open_bits(bytes, &streams[s])) {
            return false;
        }
    }
    return decode_four(table, streams, out, share, count - 3 * share);
}
