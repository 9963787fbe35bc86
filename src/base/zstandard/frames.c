/* Walks Zstandard's frames and their blocks, and checks their sums. See section 3.1 of RFC 8878. */
#include "base/memory.h"
#include "base/zstandard/block.h"
#include "base/zstandard/zstandard.h"

#ifdef PL_HAS_ZSTD
#include <zstd.h>
#endif

/* ---- The checksum: XXH64 with a seed of 0 -------------------------------------------------- */

static const uint64_t primes[5] = {0x9E3779B185EBCA87, 0xC2B2AE3D27D4EB4F, 0x165667B19E3779F9,
                                   0x85EBCA77C2B2AE63, 0x27D4EB2F165667C5};

static uint64_t rotate(uint64_t word, unsigned count) {
    return word << count | word >> (64 - count);
}

static uint64_t mix(uint64_t lane, uint64_t word) {
    return rotate(lane + word * primes[1], 31) * primes[0];
}

static uint64_t hash_stripes(const uint8_t *bytes, size_t count) {
    uint64_t lanes[4] = {primes[0] + primes[1], primes[1], 0, 0 - primes[0]};
    for (size_t i = 0; i < 4 * count; i++) {
        lanes[i % 4] = mix(lanes[i % 4], pl_load_u64(bytes + 8 * i));
    }
    uint64_t hash =
        rotate(lanes[0], 1) + rotate(lanes[1], 7) + rotate(lanes[2], 12) + rotate(lanes[3], 18);
    for (size_t i = 0; i < 4; i++) {
        hash = (hash ^ mix(0, lanes[i])) * primes[0] + primes[3];
    }
    return hash;
}

static uint32_t checksum(const uint8_t *bytes, size_t size) {
    uint64_t hash = (size >= 32 ? hash_stripes(bytes, size / 32) : primes[4]) + size;
    size_t at = size / 32 * 32;
    for (; size - at >= 8; at += 8) {
        hash = rotate(hash ^ mix(0, pl_load_u64(bytes + at)), 27) * primes[0] + primes[3];
    }
    if (size - at >= 4) {
        uint32_t word;
        memcpy(&word, bytes + at, sizeof word);
        hash = rotate(hash ^ word * primes[0], 23) * primes[1] + primes[2];
        at += 4;
    }
    for (; at < size; at++) {
        hash = rotate(hash ^ bytes[at] * primes[4], 11) * primes[0];
    }
    hash = (hash ^ hash >> 33) * primes[1];
    hash = (hash ^ hash >> 29) * primes[2];
    return (uint32_t)(hash ^ hash >> 32);
}

/* ---- Frames -------------------------------------------------------------------------------- */

#define FRAME_MAGIC 0xFD2FB528
#define SKIPPABLE_MAGIC 0x184D2A50 /* and the next 15 */

enum {
    HAS_CHECKSUM = 4,
    RESERVED_FLAG = 8,
    SINGLE_SEGMENT = 32
};

enum {
    BLOCK_RAW,
    BLOCK_RUN,
    BLOCK_COMPRESSED
};

static bool decode_block(pl_zstd_frame *frame, pl_span *in, unsigned kind, size_t size) {
    pl_span bytes;
    if (size > PL_ZSTD_BLOCK_SIZE || !pl_zstd_cut(in, kind == BLOCK_RUN ? 1 : size, &bytes)) {
        return false;
    }
    if (kind >= BLOCK_COMPRESSED || size > (size_t)(frame->end - frame->at)) {
        return kind == BLOCK_COMPRESSED && pl_zstd_decode_block(frame, bytes);
    }
    if (kind == BLOCK_RUN) {
        memset(frame->at, bytes.start[0], size);
    } else {
        memcpy(frame->at, bytes.start, size);
    }
    frame->at += size;
    return true;
}

static void begin_frame(pl_zstd_frame *frame) {
    static const size_t first_offsets[3] = {1, 4, 8};
    frame->start = frame->at;
    frame->huffman.is_set = false;
    for (size_t i = 0; i < 3; i++) {
        frame->recent_offsets[i] = first_offsets[i];
        frame->tables[i].is_set = false;
    }
}

/* The window's size doesn't matter, as the whole output is at hand. */
static bool decode_frame(pl_zstd_frame *frame, pl_span *in) {
    uint64_t flags, window, dictionary, stated_size, sum;
    if (!pl_zstd_number(in, 1, &flags) || flags & RESERVED_FLAG) {
        return false;
    }
    size_t is_single = (flags & SINGLE_SEGMENT) != 0;
    size_t size_bytes = flags >> 6 ? (size_t)1 << (flags >> 6) : is_single;
    if (!pl_zstd_number(in, 1 - is_single, &window) ||
        !pl_zstd_number(in, (size_t)1 << (flags & 3) >> 1, &dictionary) || dictionary != 0 ||
        !pl_zstd_number(in, size_bytes, &stated_size)) {
        return false;
    }
    begin_frame(frame);
    for (uint64_t header = 0; !(header & 1);) {
        if (!pl_zstd_number(in, 3, &header) ||
            !decode_block(frame, in, header >> 1 & 3, (size_t)(header >> 3))) {
            return false;
        }
    }
    size_t size = (size_t)(frame->at - frame->start);
    return (size_bytes == 0 || stated_size + (size_bytes == 2 ? 256 : 0) == size) &&
           (!(flags & HAS_CHECKSUM) ||
            (pl_zstd_number(in, 4, &sum) && sum == checksum(frame->start, size)));
}

static bool decode_frames(pl_zstd_frame *frame, pl_span in) {
    while (in.size > 0) {
        uint64_t magic, size;
        pl_span skipped;
        if (!pl_zstd_number(&in, 4, &magic) ||
            !(magic == FRAME_MAGIC
                  ? decode_frame(frame, &in)
                  : magic >> 4 == SKIPPABLE_MAGIC >> 4 && pl_zstd_number(&in, 4, &size) &&
                        pl_zstd_cut(&in, (size_t)size, &skipped))) {
            return false;
        }
    }
    return frame->at == frame->end;
}

bool pl_decode_zstandard(pl_load *load, pl_span frames, void *out, size_t size) {
    pl_zstd_frame *frame = pl_allocate(load, 1, sizeof *frame);
    if (!frame) {
        return false;
    }
    frame->at = out;
    frame->end = frame->at + size;
    bool is_whole = decode_frames(frame, frames);
    pl_release(load, frame);
    return is_whole;
}

bool pl_unpack_zstandard(pl_load *load, pl_span frames, void *out, size_t size) {
#ifdef PL_HAS_ZSTD
    (void)load;
    return ZSTD_decompress(out, size, frames.start, frames.size) == size;
#else
    return pl_decode_zstandard(load, frames, out, size);
#endif
}
