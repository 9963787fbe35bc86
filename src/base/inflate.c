/* Inflating and CRC-32, once for each library that a build may have. */
#include "base/inflate.h"

#include "base/diagnostics.h"

#ifdef PL_HAS_DEFLATE

#include <libdeflate.h>

pl_inflated pl_inflate_up_to(pl_load *load, pl_deflate_kind kind, pl_span stream, void *out,
                             size_t *size) {
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    if (!inflater) {
        pl_fail(load, PLINTH_ERROR_OUT_OF_MEMORY, pl_whole_model(load), "out of memory");
        return PL_INFLATED_DAMAGED;
    }
    enum libdeflate_result result =
        kind == PL_DEFLATE_ZLIB
            ? libdeflate_zlib_decompress(inflater, stream.start, stream.size, out, *size, size)
            : libdeflate_deflate_decompress(inflater, stream.start, stream.size, out, *size, size);
    libdeflate_free_decompressor(inflater);
    return result == LIBDEFLATE_SUCCESS              ? PL_INFLATED_WHOLE
           : result == LIBDEFLATE_INSUFFICIENT_SPACE ? PL_INFLATED_NO_ROOM
                                                     : PL_INFLATED_DAMAGED;
}

uint32_t pl_crc32(const void *bytes, size_t size) {
    return libdeflate_crc32(0, bytes, size);
}

#else

#include "base/stb.h"

#include <limits.h>

pl_inflated pl_inflate_up_to(pl_load *load, pl_deflate_kind kind, pl_span stream, void *out,
                             size_t *size) {
    if (*size > INT_MAX || stream.size > INT_MAX) {
        pl_fail(load, PLINTH_ERROR_FORMAT, pl_whole_model(load),
                "inflating over 2 GiB needs a build of plinth with libdeflate");
        return PL_INFLATED_DAMAGED;
    }
    int inflated =
        kind == PL_DEFLATE_ZLIB
            ? stbi_zlib_decode_buffer(out, (int)*size, stream.start, (int)stream.size)
            : stbi_zlib_decode_noheader_buffer(out, (int)*size, stream.start, (int)stream.size);
    if (inflated >= 0) {
        *size = (size_t)inflated;
        return PL_INFLATED_WHOLE;
    }
    const char *reason = stbi_failure_reason();
    return reason && strcmp(reason, "output buffer limit") == 0 ? PL_INFLATED_NO_ROOM
                                                                : PL_INFLATED_DAMAGED;
}

static uint32_t crc_of_byte(uint32_t crc) {
    for (size_t bit = 0; bit < 8; bit++) {
        crc = crc >> 1 ^ (crc & 1 ? 0xEDB88320 : 0);
    }
    return crc;
}

/* Row n of the table has the CRC of each byte when n zeros follow it, so eight bytes take one step.
 * Filling it costs as much as some hundred bytes do without it. */
static uint32_t crc_of_words(uint32_t crc, const uint8_t *bytes, size_t size) {
    uint32_t table[8][256];
    for (uint32_t byte = 0; byte < 256; byte++) {
        table[0][byte] = crc_of_byte(byte);
    }
    for (size_t row = 1; row < 8; row++) {
        for (size_t byte = 0; byte < 256; byte++) {
            table[row][byte] = table[row - 1][byte] >> 8 ^ table[0][table[row - 1][byte] & 0xFF];
        }
    }
    for (size_t at = 0; at < size; at += 8) {
        uint64_t word = pl_load_u64(bytes + at) ^ crc;
        crc = 0;
        PL_UNROLLED
        for (size_t i = 0; i < 8; i++) {
            crc ^= table[7 - i][word >> 8 * i & 0xFF];
        }
    }
    return crc;
}

uint32_t pl_crc32(const void *bytes, size_t size) {
    size_t done = size < 512 ? 0 : size / 8 * 8;
    uint32_t crc = done ? crc_of_words(UINT32_MAX, bytes, done) : UINT32_MAX;
    for (; done < size; done++) {
        crc = crc_of_byte(crc ^ ((const uint8_t *)bytes)[done]);
    }
    return ~crc;
}

#endif
