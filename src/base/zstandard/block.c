/* A block has literals, which are plain bytes, and then sequences. Each sequence copies some
 * literals and then a match: bytes from earlier in the output. See section 3.1.1.3 of RFC 8878. */
#include "base/zstandard/block.h"

/* ---- Literals ------------------------------------------------------------------------------ */

enum {
    LITERALS_RAW,
    LITERALS_RUN,
    LITERALS_CODED,
    LITERALS_CODED_AS_BEFORE
};

static bool read_plain_literals(pl_zstd_frame *frame, pl_span *in, unsigned format, size_t *count) {
    uint64_t header;
    pl_span bytes;
    if (!pl_zstd_number(in, format % 2 ? 2 + format / 2 : 1, &header)) {
        return false;
    }
    bool is_run = (header & 3) == LITERALS_RUN;
    *count = (size_t)(header >> (3 + format % 2));
    if (*count > PL_ZSTD_BLOCK_SIZE || !pl_zstd_cut(in, is_run ? 1 : *count, &bytes)) {
        return false;
    }
    if (is_run) {
        memset(frame->literals, bytes.start[0], *count);
    } else {
        memcpy(frame->literals, bytes.start, *count);
    }
    return true;
}

static bool read_literals(pl_zstd_frame *frame, pl_span *in, size_t *count) {
    unsigned first = in->size > 0 ? (uint8_t)in->start[0] : 0;
    unsigned kind = first & 3;
    unsigned format = first >> 2 & 3;
    if (kind < LITERALS_CODED) {
        return read_plain_literals(frame, in, format, count);
    }
    unsigned size_bits = 6 + 4 * PL_MAX(format, 1);
    uint64_t header;
    pl_span coded;
    if (!pl_zstd_number(in, (4 + 2 * size_bits) / 8, &header)) {
        return false;
    }
    *count = (size_t)(header >> 4 & ((1U << size_bits) - 1));
    return *count <= PL_ZSTD_BLOCK_SIZE &&
           pl_zstd_cut(in, (size_t)(header >> (4 + size_bits)), &coded) &&
           (kind == LITERALS_CODED ? pl_zstd_read_huffman(&coded, &frame->huffman)
                                   : frame->huffman.is_set) &&
           pl_zstd_decode_huffman(&frame->huffman, coded, format != 0, frame->literals, *count);
}

/* ---- The tables of the sequences ----------------------------------------------------------- */

enum {
    LITERAL_LENGTHS,
    OFFSETS,
    MATCH_LENGTHS
};

static const struct {
    uint8_t most_symbols, most_accuracy, default_accuracy;
    int16_t default_counts[PL_FSE_MOST_SYMBOLS];
} table_kinds[3] = {
    {36, 9, 6, {4, 3, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 1, 1,  1,  2,  2,
                2, 2, 2, 2, 2, 2, 2, 3, 2, 1, 1, 1, 1, 1, -1, -1, -1, -1}},
    {32, 8, 5, {1, 1, 1, 1, 1, 1, 2, 2, 2, 1,  1,  1,  1,  1, 1,
                1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1}},
    {53, 9, 6, {1, 4, 3, 2, 2, 2, 2, 2, 2, 1, 1,  1,  1,  1,  1,  1,  1, 1,
                1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,  1,  1,  1,  1,  1,  1, 1,
                1, 1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1, -1, -1}},
};

static bool read_table(pl_span *in, unsigned kind, unsigned mode, pl_fse_table *table) {
    enum {
        DEFAULT,
        ONE_SYMBOL,
        DESCRIBED
    };
    unsigned most_symbols = table_kinds[kind].most_symbols;
    uint64_t symbol;
    switch (mode) {
    case DEFAULT:
        pl_build_fse_table(table_kinds[kind].default_counts, most_symbols,
                           table_kinds[kind].default_accuracy, table);
        return true;
    case ONE_SYMBOL:
        table->is_set = pl_zstd_number(in, 1, &symbol) && symbol < most_symbols;
        table->accuracy = 0;
        table->states[0] = (pl_fse_state){.symbol = (uint8_t)symbol};
        return table->is_set;
    case DESCRIBED:
        return pl_read_fse_table(in, most_symbols, table_kinds[kind].most_accuracy, table);
    default: return table->is_set;
    }
}

static bool read_sequence_header(pl_zstd_frame *frame, pl_span *in, size_t *count) {
    uint64_t first, rest, modes;
    if (!pl_zstd_number(in, 1, &first) ||
        !pl_zstd_number(in, (size_t)(first >= 128) + (first == 255), &rest)) {
        return false;
    }
    *count = (size_t)(first < 128 ? first : ((first - 128) << 8) + rest);
    if (*count == 0) {
        return in->size == 0;
    }
    bool is_read = pl_zstd_number(in, 1, &modes) && (modes & 3) == 0;
    for (unsigned kind = 0; is_read && kind < 3; kind++) {
        is_read = read_table(in, kind, modes >> (6 - 2 * kind) & 3, &frame->tables[kind]);
    }
    return is_read;
}

/* ---- Sequences ----------------------------------------------------------------------------- */

/* Low symbols are lengths themselves. Each of the rest is a first length, times 32, plus how many
 * more bits are added to it. */
#define FROM(length, bits) ((length) << 5 | (bits))
static const uint32_t long_literal_lengths[] = {
    FROM(16, 1),    FROM(18, 1),    FROM(20, 1),     FROM(22, 1),     FROM(24, 2),
    FROM(28, 2),    FROM(32, 3),    FROM(40, 3),     FROM(48, 4),     FROM(64, 6),
    FROM(128, 7),   FROM(256, 8),   FROM(512, 9),    FROM(1024, 10),  FROM(2048, 11),
    FROM(4096, 12), FROM(8192, 13), FROM(16384, 14), FROM(32768, 15), FROM(65536, 16)};
static const uint32_t long_match_lengths[] = {
    FROM(35, 1),    FROM(37, 1),    FROM(39, 1),    FROM(41, 1),     FROM(43, 2),
    FROM(47, 2),    FROM(51, 3),    FROM(59, 3),    FROM(67, 4),     FROM(83, 4),
    FROM(99, 5),    FROM(131, 7),   FROM(259, 8),   FROM(515, 9),    FROM(1027, 10),
    FROM(2051, 11), FROM(4099, 12), FROM(8195, 13), FROM(16387, 14), FROM(32771, 15),
    FROM(65539, 16)};

typedef struct sequence {
    size_t literal_length, match_length, offset;
} sequence;

static inline size_t take_length(pl_zstd_bits *bits, uint32_t code) {
    return (code >> 5) + pl_zstd_take(bits, code & 31);
}

static inline sequence take_sequence(pl_zstd_bits *bits, const pl_fse_state states[3]) {
    sequence next;
    unsigned symbol = states[OFFSETS].symbol;
    pl_zstd_refill(bits);
    next.offset = ((size_t)1 << symbol) + pl_zstd_take(bits, symbol);
    symbol = states[MATCH_LENGTHS].symbol;
    next.match_length =
        symbol < 32 ? symbol + 3 : take_length(bits, long_match_lengths[symbol - 32]);
    pl_zstd_refill(bits);
    symbol = states[LITERAL_LENGTHS].symbol;
    next.literal_length =
        symbol < 16 ? symbol : take_length(bits, long_literal_lengths[symbol - 16]);
    return next;
}

/* The values 1 to 3 name a recent offset, or the one after it if there are no literals. */
static inline size_t resolve_offset(size_t recent[3], const sequence *next) {
    size_t which = next->offset > 3 ? 4 : next->offset - (next->literal_length > 0);
    if (which > 0) {
        size_t offset = which == 4 ? next->offset - 3 : which == 3 ? recent[0] - 1 : recent[which];
        recent[2] = which > 1 ? recent[1] : recent[2];
        recent[1] = recent[0];
        recent[0] = offset;
    }
    return recent[0];
}

/* May read and write up to a step more than `size`. */
static inline void copy_in_steps(uint8_t *to, const uint8_t *from, size_t size) {
    size_t done = 0;
    do {
        memcpy(to + done, from + done, PL_ZSTD_COPY_STEP);
        done += PL_ZSTD_COPY_STEP;
    } while (done < size);
}

/* A match may overlap itself: an offset of 2 and a length of 6 turn "ab" into "abababab". */
static void copy_exactly(uint8_t *out, const uint8_t *literals, sequence next) {
    memcpy(out, literals, next.literal_length);
    out += next.literal_length;
    const uint8_t *from = out - next.offset;
    for (const uint8_t *end = out + next.match_length; out < end;) {
        size_t size = (size_t)PL_MIN(out - from, end - out);
        memcpy(out, from, size);
        out += size;
    }
}

/* `literals` are what the sequences have not yet used. */
static bool run_sequences(pl_zstd_frame *frame, pl_zstd_bits bits, size_t count,
                          pl_span *literals) {
    const pl_fse_table *tables = frame->tables;
    pl_fse_state states[3];
    for (unsigned kind = 0; kind < 3; kind++) {
        states[kind] = tables[kind].states[pl_zstd_take(&bits, tables[kind].accuracy)];
    }
    uint8_t *out = frame->at;
    pl_span unused = *literals;
    while (count-- > 0) {
        sequence next = take_sequence(&bits, states);
        next.offset = resolve_offset(frame->recent_offsets, &next);
        size_t size = next.literal_length + next.match_length;
        size_t room = (size_t)(frame->end - out);
        pl_span used;
        if (!pl_zstd_cut(&unused, next.literal_length, &used) || size > room ||
            next.offset - 1 >= (size_t)(out - frame->start) + next.literal_length) {
            return false;
        }
        if (PL_LIKELY(room - size >= PL_ZSTD_COPY_STEP && next.offset >= PL_ZSTD_COPY_STEP)) {
            uint8_t *match = out + next.literal_length;
            copy_in_steps(out, (const uint8_t *)used.start, next.literal_length);
            copy_in_steps(match, match - next.offset, next.match_length);
        } else {
            copy_exactly(out, (const uint8_t *)used.start, next);
        }
        out += size;
        PL_UNROLLED
        for (unsigned i = 0; i < 3; i++) {
            unsigned kind = 2 * i % 3; /* literal lengths, match lengths, offsets */
            unsigned step = count > 0 ? pl_zstd_take(&bits, states[kind].bit_count) : 0;
            states[kind] = tables[kind].states[states[kind].next + step];
        }
    }
    frame->at = out;
    *literals = unused;
    return bits.left == 0;
}

bool pl_zstd_decode_block(pl_zstd_frame *frame, pl_span in) {
    pl_span literals = {(const char *)frame->literals, 0};
    size_t count;
    pl_zstd_bits bits;
    if (!read_literals(frame, &in, &literals.size) || !read_sequence_header(frame, &in, &count) ||
        (count > 0 &&
         !(pl_zstd_open_bits(in, &bits) && run_sequences(frame, bits, count, &literals))) ||
        literals.size > (size_t)(frame->end - frame->at)) {
        return false;
    }
    memcpy(frame->at, literals.start, literals.size);
    frame->at += literals.size;
    return true;
}
