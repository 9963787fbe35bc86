/* Unpacks planes and undoes their deltas, a byte at a time. deltas_vector.c is its twin. */
#include "formats/gltf/meshopt/codecs.h"

/* A packed delta with every bit set is a sentinel: its value is the next byte after the group. */
static const uint8_t *unpack_group(const uint8_t *at, unsigned width, uint8_t *deltas) {
    if (width == 0) {
        memset(deltas, 0, PL_MESHOPT_GROUP);
        return at;
    }
    if (width == 8) {
        memcpy(deltas, at, PL_MESHOPT_GROUP);
        return at + PL_MESHOPT_GROUP;
    }
    const uint8_t *extra = at + (size_t)2 * width;
    uint64_t packed = pl_load_u64(at);
    unsigned sentinel = (1U << width) - 1;
    /* Single bits fill a byte from its low end, and wider deltas from its high end. */
    unsigned flip = width == 1 ? 0 : 8 - width;
    for (unsigned i = 0; i < PL_MESHOPT_GROUP; i++) {
        unsigned delta = (unsigned)(packed >> (i * width ^ flip)) & sentinel;
        deltas[i] = delta == sentinel ? *extra : (uint8_t)delta;
        extra += delta == sentinel;
    }
    return extra;
}

static const uint8_t *unpack_plane(const uint8_t *at, const uint8_t *end, const uint8_t widths[4],
                                   size_t groups, uint8_t *deltas) {
    const uint8_t *codes = at;
    at += (groups + 3) / 4;
    for (size_t i = 0; i < groups && at <= end; i++) {
        at = unpack_group(at, widths[codes[i / 4] >> i % 4 * 2 & 3], deltas + i * PL_MESHOPT_GROUP);
    }
    return at <= end ? at : NULL;
}

/* Adds zigzag deltas to values that lie side by side; `ones` has the lowest bit of each, and `tops`
 * the highest. The top bits are added apart, so that nothing carries from one into the next. */
static uint32_t add_deltas(uint32_t values, uint32_t zigzags, uint32_t ones, uint32_t tops) {
    uint32_t all_of_one = (tops & (0 - tops)) * 2 - 1;
    uint32_t deltas = (zigzags >> 1 & ~tops) ^ (zigzags & ones) * all_of_one;
    return ((values & ~tops) + (deltas & ~tops)) ^ ((values ^ deltas) & tops);
}

static void undo_deltas(const uint8_t *const planes[4], size_t groups, unsigned mode,
                        const uint8_t *previous, uint8_t *out, size_t stride) {
    unsigned rotation = mode >> 4;
    uint32_t value;
    memcpy(&value, previous, sizeof value);
    for (size_t i = 0; i < groups * PL_MESHOPT_GROUP; i++) {
        uint32_t delta = planes[0][i] | (uint32_t)planes[1][i] << 8 | (uint32_t)planes[2][i] << 16 |
                         (uint32_t)planes[3][i] << 24;
        if (mode == PL_MESHOPT_BYTE_DELTAS) {
            value = add_deltas(value, delta, 0x01010101, 0x80808080);
        } else if (mode == PL_MESHOPT_SHORT_DELTAS) {
            value = add_deltas(value, delta, 0x00010001, 0x80008000);
        } else {
            value ^= delta >> rotation | delta << (32 - rotation) % 32;
        }
        memcpy(out + i * stride, &value, sizeof value);
    }
}

const pl_meshopt_kernels pl_meshopt_scalar_kernels = {unpack_plane, undo_deltas,
                                                      pl_meshopt_scalar_filters};
