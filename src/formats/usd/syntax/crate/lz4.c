/* Written from the description of the block format at lz4.org. A block is a list of sequences: some
 * literal bytes, and then a match, which repeats earlier output. Each begins with a byte that has
 * their two lengths, and the last has no match. */
#include "formats/usd/syntax/crate/lz4.h"

#define LONG_LENGTH 15
#define LEAST_MATCH 4
/* Away from the ends, copies are of whole strides, which is quicker than being exact. */
#define STRIDE ((size_t)16)

/* A long length goes on in further bytes, up to one that is not 255. */
static inline bool add_length(const uint8_t **in, const uint8_t *end, uint64_t *length) {
    for (uint8_t more = 255; more == 255; *length += more) {
        if (*in == end) {
            return false;
        }
        more = *(*in)++;
    }
    return true;
}

/* A match may overlap its own output, which then repeats with the period `distance`. So each copy
 * can take all that is there so far, and doubles it. */
static void repeat(uint8_t *out, size_t distance, size_t length) {
    const uint8_t *from = out - distance;
    while (length > 0) {
        size_t size = PL_MIN(length, (size_t)(out - from));
        memcpy(out, from, size);
        out += size;
        length -= size;
    }
}

static inline void copy_match(uint8_t *out, size_t distance, size_t length, size_t room) {
    const uint8_t *from = out - distance;
    if (PL_UNLIKELY(length > 4 * STRIDE || room < 4 * STRIDE)) {
        repeat(out, distance, length);
    } else if (PL_LIKELY(distance >= STRIDE)) {
        for (size_t at = 0; at < length; at += STRIDE) {
            memcpy(out + at, from + at, STRIDE);
        }
    } else {
        for (size_t at = 0; at < length; at++) {
            out[at] = from[at];
        }
    }
}

static size_t decompress_block(pl_span block, uint8_t *start, size_t room) {
    const uint8_t *in = (const uint8_t *)block.start, *in_end = in + block.size;
    uint8_t *out = start, *out_end = start + room;
    while (in < in_end) {
        unsigned lengths = *in++;
        uint64_t length = lengths >> 4;
        if (PL_LIKELY(length < LONG_LENGTH && (size_t)(in_end - in) >= STRIDE &&
                      (size_t)(out_end - out) >= STRIDE)) {
            memcpy(out, in, STRIDE);
        } else if ((length < LONG_LENGTH || add_length(&in, in_end, &length)) &&
                   length <= (size_t)(in_end - in) && length <= (size_t)(out_end - out)) {
            memcpy(out, in, (size_t)length);
        } else {
            break;
        }
        in += length;
        out += length;
        if (PL_UNLIKELY(in_end - in < 2)) {
            return in == in_end ? (size_t)(out - start) : SIZE_MAX;
        }
        size_t distance = pl_load_u16(in);
        in += 2;
        length = (lengths & LONG_LENGTH) + LEAST_MATCH;
        if (PL_UNLIKELY(
                (length == LONG_LENGTH + LEAST_MATCH && !add_length(&in, in_end, &length)) ||
                distance - 1 >= (size_t)(out - start) || length > (size_t)(out_end - out))) {
            break;
        }
        copy_match(out, distance, (size_t)length, (size_t)(out_end - out));
        out += length;
    }
    return SIZE_MAX;
}

/* One byte counts the chunks, and each has a size of 32 bits; the specification says 64 for both,
 * which no file has. With a count of 0, the rest is a single block. */
size_t pl_usdc_decompress(pl_span packed, void *out, size_t room) {
    if (packed.size == 0) {
        return SIZE_MAX;
    }
    size_t chunks = (uint8_t)*pl_take_bytes(&packed, 1).start, done = 0;
    if (chunks == 0) {
        return decompress_block(packed, out, room);
    }
    for (; chunks > 0; chunks--) {
        if (packed.size < 4 || pl_load_u32(packed.start) > packed.size - 4) {
            return SIZE_MAX;
        }
        uint32_t packed_size = pl_load_u32(pl_take_bytes(&packed, 4).start);
        size_t size = decompress_block(pl_take_bytes(&packed, packed_size), (uint8_t *)out + done,
                                       room - done);
        if (size == SIZE_MAX) {
            return SIZE_MAX;
        }
        done += size;
    }
    return done;
}
