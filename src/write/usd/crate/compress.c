/* Encodes LZ4 blocks, after lz4.org's block format, and the integer arrays of section 16.3.7 of the
 * USD core specification. */
#include "write/usd/crate/compress.h"

#include "base/compiler.h"

#include <string.h>

/* ---- LZ4 ----------------------------------------------------------------------------------- */

enum {
    SHORTEST_MATCH = 4,
    FARTHEST_MATCH = 65535,
    LAST_LITERALS = 5,     /* a block ends with at least this many */
    LAST_MATCH_START = 12, /* and no match starts nearer its end than this */
    LONG_LENGTH = 15,
    HASH_BITS = 12
};

/* A length that fills its half of the token goes on in bytes: 300 is 15 + 255 + 30. */
static uint8_t *put_rest_of_length(uint8_t *out, size_t length) {
    if (length >= LONG_LENGTH) {
        for (length -= LONG_LENGTH; length >= 255; length -= 255) {
            *out++ = 255;
        }
        *out++ = (uint8_t)length;
    }
    return out;
}

/* A sequence is some bytes as they are, and then a copy of earlier ones. The last has no copy. */
static uint8_t *put_sequence(uint8_t *out, const uint8_t *literals, size_t count, size_t distance,
                             size_t match_size) {
    size_t match_length = distance > 0 ? match_size - SHORTEST_MATCH : 0;
    *out++ = (uint8_t)(PL_MIN(count, LONG_LENGTH) << 4 | PL_MIN(match_length, LONG_LENGTH));
    out = put_rest_of_length(out, count);
    memcpy(out, literals, count);
    out += count;
    if (distance > 0) {
        *out++ = (uint8_t)distance;
        *out++ = (uint8_t)(distance >> 8);
    }
    return put_rest_of_length(out, match_length);
}

/* Greedy: a table remembers where each hash of four bytes was last seen. */
size_t pl_usdc_encode_lz4(const uint8_t *bytes, size_t size, uint8_t *out) {
    uint32_t last_seen[1 << HASH_BITS] = {0};
    uint8_t *end = out;
    size_t done = 0;
    for (size_t at = 1; at + LAST_MATCH_START <= size;) {
        uint32_t word = pl_load_u32(bytes + at);
        uint32_t *seen = &last_seen[word * 0x9E3779B1U >> (32 - HASH_BITS)];
        size_t earlier = *seen, match_size = SHORTEST_MATCH;
        *seen = (uint32_t)at;
        if (at - earlier > FARTHEST_MATCH || pl_load_u32(bytes + earlier) != word) {
            at++;
            continue;
        }
        while (at + match_size + LAST_LITERALS < size &&
               bytes[earlier + match_size] == bytes[at + match_size]) {
            match_size++;
        }
        end = put_sequence(end, bytes + done, at - done, at - earlier, match_size);
        done = at += match_size;
    }
    return (size_t)(put_sequence(end, bytes + done, size - done, 0, 0) - out);
}

/* ---- Integers ------------------------------------------------------------------------------ */

static uint32_t difference_at(const uint32_t *values, size_t i) {
    return values[i] - (i > 0 ? values[i - 1] : 0);
}

/* Any choice decodes rightly, and a large difference is seldom the commonest. */
static uint32_t commonest_small_difference(const uint32_t *values, size_t count) {
    size_t counts[256] = {0};
    for (size_t i = 0; i < count; i++) {
        uint32_t raised = difference_at(values, i) + 128;
        counts[raised & 255] += raised < 256;
    }
    uint32_t best = 0;
    for (uint32_t i = 1; i < 256; i++) {
        best = counts[i] > counts[best] ? i : best;
    }
    return best - 128;
}

/* The commonest difference comes first. Then two bits for each value say that its difference is
 * that one, or takes 1, 2 or 4 of the bytes that follow. So 7, 8, 9, 309 becomes 1; the codes 1, 0,
 * 0, 2; the byte 7; and 300 in two bytes. */
size_t pl_usdc_encode_integers(const uint32_t *values, size_t count, uint8_t *out) {
    static const uint8_t sizes[] = {0, 1, 2, 4};
    const uint32_t common = commonest_small_difference(values, count);
    memcpy(out, &common, sizeof common);
    uint8_t *codes = memset(out + sizeof common, 0, (count + 3) / 4);
    uint8_t *end = codes + (count + 3) / 4;
    for (size_t i = 0; i < count; i++) {
        uint32_t difference = difference_at(values, i);
        unsigned code = difference == common            ? 0
                        : difference + 0x80 <= 0xFF     ? 1
                        : difference + 0x8000 <= 0xFFFF ? 2
                                                        : 3;
        codes[i / 4] |= (uint8_t)(code << i % 4 * 2);
        memcpy(end, &difference, sizeof difference);
        end += sizes[code];
    }
    return (size_t)(end - out);
}
