/* Reads BasisLZ's global data: the two codebooks, and the Huffman tables that the slices use. */
#include "base/memory.h"
#include "image/blocks/basis/lz_bits.h"
#include "image/blocks/codes/bits.h"
#include "image/blocks/codes/palettes.h"

/* ---- Huffman tables ------------------------------------------------------------------------ */

#define LONGEST_CODE 16

/* The codes are canonical, as Deflate's are. */
static bool build_table(pl_load *load, const uint8_t *lengths, uint32_t count,
                        pl_lz_huffman *table) {
    uint32_t counts[LONGEST_CODE + 1] = {0}, next_codes[LONGEST_CODE + 1] = {0};
    for (uint32_t symbol = 0; symbol < count; symbol++) {
        counts[lengths[symbol]]++;
    }
    uint32_t size = 1;
    for (uint32_t length = 1, code = 0; length <= LONGEST_CODE; length++, code *= 2) {
        next_codes[length] = code;
        code += counts[length];
        size = counts[length] > 0 ? 1U << length : size;
        if (code > 1U << length) {
            return false;
        }
    }
    *table = (pl_lz_huffman){pl_allocate(load, size, sizeof(uint32_t)), size - 1};
    if (!table->entries) {
        return false;
    }
    for (uint32_t i = 0; i < size; i++) {
        table->entries[i] = PL_LZ_NO_SYMBOL * 32;
    }
    for (uint32_t symbol = 0; symbol < count; symbol++) {
        uint32_t length = lengths[symbol];
        uint64_t at = length ? pl_reverse_fields(next_codes[length]++, 1) >> (64 - length) : size;
        for (; at < size; at += 1U << length) {
            table->entries[at] = symbol * 32 + length;
        }
    }
    return true;
}

/* Symbols 17 and 18 are runs of zeros, and 19 and 20 repeat the last length. */
static bool read_lengths(pl_lz_bits *bits, const pl_lz_huffman *table, uint8_t *lengths,
                         uint32_t count) {
    static const struct {
        uint8_t shortest, extra_bits;
    } runs[4] = {{3, 3}, {11, 7}, {3, 2}, {7, 7}};
    for (uint32_t at = 0; at < count;) {
        uint32_t symbol = pl_lz_take_symbol(bits, table);
        if (symbol <= LONGEST_CODE) {
            lengths[at++] = (uint8_t)symbol;
            continue;
        }
        uint32_t kind = symbol - LONGEST_CODE - 1;
        if (kind >= PL_COUNT_OF(runs) || (kind >= 2 && (at == 0 || lengths[at - 1] == 0))) {
            return false;
        }
        uint32_t run = runs[kind].shortest + pl_lz_take(bits, runs[kind].extra_bits);
        if (run > count - at) {
            return false;
        }
        memset(lengths + at, kind >= 2 ? lengths[at - 1] : 0, run);
        at += run;
    }
    return true;
}

/* The lengths of its codes are themselves coded, with a small table that comes first. */
static bool read_table(pl_load *load, pl_lz_bits *bits, pl_lz_huffman *table) {
    static const uint8_t order[] = {17, 18, 19, 20, 0,  8, 7,  9, 6,  10, 5,
                                    11, 4,  12, 3,  13, 2, 14, 1, 15, 16};
    uint8_t small_lengths[sizeof order] = {0};
    uint32_t count = pl_lz_take(bits, 14);
    uint32_t small_count = count > 0 ? pl_lz_take(bits, 5) : 0;
    if (small_count > sizeof order) {
        return false;
    }
    for (uint32_t i = 0; i < small_count; i++) {
        small_lengths[order[i]] = (uint8_t)pl_lz_take(bits, 3);
    }
    pl_lz_huffman small_table = {0};
    uint8_t *lengths = pl_allocate(load, count, 1);
    bool is_read = lengths && build_table(load, small_lengths, sizeof order, &small_table) &&
                   read_lengths(bits, &small_table, lengths, count) &&
                   build_table(load, lengths, count, table);
    pl_release(load, small_table.entries);
    pl_release(load, lengths);
    return is_read;
}

/* ---- Codebooks ----------------------------------------------------------------------------- */

static void fill_palette(pl_etc1s_endpoint *endpoint) {
    for (unsigned rank = 0; rank < 4; rank++) {
        int step = pl_etc1_step(endpoint->table, rank);
        for (unsigned c = 0; c < 3; c++) {
            endpoint->palette[rank][c] = pl_clamp_byte(pl_widen(endpoint->color[c], 5) + step);
        }
        endpoint->palette[rank][3] = 255;
    }
}

/* Each is a difference from the one before. The tables are for channels that were dark, middling
 * and bright, and then for the table of steps. */
static bool decode_endpoints(pl_lz_bits *bits, const pl_lz_huffman tables[4], pl_basis_lz *lz) {
    bool is_grey = pl_lz_take(bits, 1);
    pl_etc1s_endpoint endpoint = {.color = {16, 16, 16}};
    uint32_t all_symbols = 0;
    for (uint32_t i = 0; i < lz->endpoint_count; i++) {
        uint32_t step = pl_lz_take_symbol(bits, &tables[3]);
        endpoint.table = (endpoint.table + step) & 7;
        all_symbols |= step;
        for (unsigned c = 0; c < 3; c++) {
            uint8_t *value = &endpoint.color[c];
            if (c == 0 || !is_grey) {
                step = pl_lz_take_symbol(bits, &tables[(*value > 9) + (*value > 21)]);
            }
            *value = (*value + step) & 31;
            all_symbols |= step;
        }
        fill_palette(&endpoint);
        lz->endpoints[i] = endpoint;
    }
    return all_symbols < PL_LZ_NO_SYMBOL;
}

static bool read_endpoints(pl_load *load, pl_lz_bits *bits, pl_basis_lz *lz) {
    pl_lz_huffman tables[4] = {{0}};
    lz->endpoints = pl_allocate(load, lz->endpoint_count, sizeof *lz->endpoints);
    bool is_read = lz->endpoints != NULL;
    for (size_t i = 0; is_read && i < 4; i++) {
        is_read = read_table(load, bits, &tables[i]);
    }
    is_read = is_read && decode_endpoints(bits, tables, lz);
    for (size_t i = 0; i < 4; i++) {
        pl_release(load, tables[i].entries);
    }
    return is_read;
}

/* Unless they are raw, each row of a block is coded as its changes from the entry before. */
static bool read_selectors(pl_load *load, pl_lz_bits *bits, pl_basis_lz *lz) {
    uint32_t reserved = pl_lz_take(bits, 2);
    bool is_raw = pl_lz_take(bits, 1);
    pl_lz_huffman table = {0};
    lz->selectors = pl_allocate(load, lz->selector_count, sizeof *lz->selectors);
    bool is_read = lz->selectors && reserved == 0 && (is_raw || read_table(load, bits, &table));
    for (uint32_t i = 0; is_read && i < lz->selector_count; i++) {
        bool is_coded = !is_raw && i > 0;
        lz->selectors[i] = is_coded ? lz->selectors[i - 1] : 0;
        for (unsigned row = 0; row < 4; row++) {
            uint32_t change = is_coded ? pl_lz_take_symbol(bits, &table) : pl_lz_take(bits, 8);
            lz->selectors[i] ^= change << 8 * row;
            is_read &= change < 256;
        }
    }
    pl_release(load, table.entries);
    return is_read;
}

static bool read_slice_tables(pl_load *load, pl_lz_bits *bits, pl_basis_lz *lz) {
    bool is_read =
        read_table(load, bits, &lz->predictions) && read_table(load, bits, &lz->endpoint_steps) &&
        read_table(load, bits, &lz->selector_symbols) && read_table(load, bits, &lz->selector_runs);
    lz->history_size = pl_lz_take(bits, 13);
    return is_read && lz->history_size > 0 && lz->history_size <= PL_LZ_LONGEST_HISTORY;
}

bool pl_read_basis_lz(pl_load *load, pl_span data, uint64_t image_count, pl_basis_lz *lz) {
    static bool (*const readers[3])(pl_load *, pl_lz_bits *, pl_basis_lz *) = {
        read_endpoints, read_selectors, read_slice_tables};
    struct {
        uint16_t endpoint_count, selector_count;
        uint32_t sizes[4];
    } header;
    uint64_t at = sizeof header + image_count * sizeof(pl_lz_image_record);
    if (at > data.size) {
        return false;
    }
    memcpy(&header, data.start, sizeof header);
    lz->image_records = data.start + sizeof header;
    lz->endpoint_count = header.endpoint_count;
    lz->selector_count = header.selector_count;
    for (size_t i = 0; i < PL_COUNT_OF(readers); i++) {
        pl_lz_bits bits = {{data.start + at, header.sizes[i]}, 0};
        at += header.sizes[i];
        if (at > data.size || !readers[i](load, &bits, lz) || pl_lz_is_overrun(&bits)) {
            return false;
        }
    }
    return lz->endpoint_count > 0 && lz->selector_count > 0;
}

void pl_release_basis_lz(pl_load *load, pl_basis_lz *lz) {
    pl_release(load, lz->endpoints);
    pl_release(load, lz->selectors);
    pl_release(load, lz->predictions.entries);
    pl_release(load, lz->endpoint_steps.entries);
    pl_release(load, lz->selector_symbols.entries);
    pl_release(load, lz->selector_runs.entries);
}
