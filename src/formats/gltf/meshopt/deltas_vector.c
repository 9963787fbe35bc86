/* Unpacks planes and undoes their deltas, a group to a vector. deltas.c is its scalar twin. */
#include "base/vector128.h"
#include "formats/gltf/meshopt/codecs.h"

#if PL_HAS_V128

#define NONE 0x80 /* as an index for pl_v_look_up */
#define TWICE(...) __VA_ARGS__, __VA_ARGS__
#define FOUR_TIMES(...) TWICE(TWICE(__VA_ARGS__))
#define EIGHT_TIMES(...) TWICE(FOUR_TIMES(__VA_ARGS__))

/* ---- Unpacking ----------------------------------------------------------------------------- */

/* Groups of every width take the same steps, with these constants, since a branch on the width
 * would often be mispredicted. A group of 8 bits counts as 16 sentinels that take no room. */
typedef struct group_shape {
    uint8_t bytes[16];     /* which packed byte has each delta */
    uint8_t bits[16];      /* and which bits of it */
    uint8_t sentinels[16]; /* what those hold for a sentinel */
    uint8_t values[16];    /* what they stand for, once the high nibble is moved onto the low one */
    uint64_t tops, ones;   /* the highest and lowest bit of each packed delta */
    uint64_t packed_size, least_size;
} group_shape;

#define SINGLE_BITS TWICE(1, 2, 4, 8, 16, 32, 64, 128)
#define PAIRS FOUR_TIMES(0xC0, 0x30, 0x0C, 0x03)
#define NIBBLES EIGHT_TIMES(0xF0, 0x0F)

static const group_shape shape_0 = {.sentinels = {NIBBLES}};
static const group_shape shape_1 = {
    {EIGHT_TIMES(0), EIGHT_TIMES(1)}, {SINGLE_BITS}, {SINGLE_BITS}, {0}, 0xFFFF, 0xFFFF, 2, 2};
static const group_shape shape_2 = {{FOUR_TIMES(0), FOUR_TIMES(1), FOUR_TIMES(2), FOUR_TIMES(3)},
                                    {PAIRS},
                                    {PAIRS},
                                    {[1] = 1, [2] = 2, [1 << 2] = 1, [2 << 2] = 2},
                                    0xAAAAAAAA,
                                    0x55555555,
                                    4,
                                    4};
static const group_shape shape_4 = {{0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7},
                                    {NIBBLES},
                                    {NIBBLES},
                                    {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14},
                                    0x8888888888888888,
                                    0x1111111111111111,
                                    8,
                                    8};
static const group_shape shape_8 = {.least_size = 16};

/* Each byte becomes the sum of itself and all before it. */
PL_V128_FUNCTION pl_v128 running_sums(pl_v128 bytes) {
    static const uint8_t low_half_total[] = {EIGHT_TIMES(NONE), EIGHT_TIMES(7)};
    bytes = pl_v_add_8(bytes, pl_v_left_64(bytes, 8));
    bytes = pl_v_add_8(bytes, pl_v_left_64(bytes, 16));
    bytes = pl_v_add_8(bytes, pl_v_left_64(bytes, 32));
    return pl_v_add_8(bytes, pl_v_look_up(bytes, pl_v_load(low_half_total)));
}

PL_V128_FUNCTION const uint8_t *unpack_group(const uint8_t *at, const group_shape *shape,
                                             uint8_t *deltas) {
    pl_v128 fields =
        pl_v_and(pl_v_look_up(pl_v_load(at), pl_v_load(shape->bytes)), pl_v_load(shape->bits));
    pl_v128 nibbles = pl_v_and(pl_v_or(fields, pl_v_right_16(fields, 4)), pl_v_each_8(0x0F));
    pl_v128 packed = pl_v_look_up(pl_v_load(shape->values), nibbles);

    /* A sentinel compares as -1, so the sums are -1, -2, -3, and their complements 0, 1, 2. */
    pl_v128 is_sentinel = pl_v_equal_8(fields, pl_v_load(shape->sentinels));
    pl_v128 places = pl_v_xor(running_sums(is_sentinel), pl_v_each_8(0xFF));
    pl_v128 extras = pl_v_look_up(pl_v_load(at + shape->packed_size), places);
    pl_v_store(deltas, pl_v_select_8(is_sentinel, extras, packed));

    /* The next group waits for this count, and integers give it sooner. Adding 1 to a delta's lower
     * bits carries into its top bit only if all of them are set: 0111 + 1 = 1000. */
    uint64_t word = pl_load_u64(at);
    uint64_t sentinels = ((word & ~shape->tops) + shape->ones) & (word & shape->tops);
    return at + shape->least_size + pl_kernel_count_bits(sentinels);
}

static PL_FOR_AVX2 const uint8_t *unpack_plane(const uint8_t *at, const uint8_t *end,
                                               const uint8_t widths[4], size_t groups,
                                               uint8_t *deltas) {
    static const group_shape *const by_width[] = {&shape_0, &shape_1,
                                                  &shape_2, [4] = &shape_4, [8] = &shape_8};
    const group_shape *shapes[] = {by_width[widths[0]], by_width[widths[1]], by_width[widths[2]],
                                   by_width[widths[3]]};
    const uint8_t *codes = at;
    at += (groups + 3) / 4;

    /* Four groups at a time, while no data could take them past the end. Runs of zeros and of noise
     * are long, so those branches are predicted well. */
    unsigned all_zeros = widths[0] == 0 ? 0 : PL_NONE;
    unsigned all_noise = widths[3] == 8 ? 0xFF : PL_NONE;
    for (; groups >= 4 && end - at >= (ptrdiff_t)4 * 24; groups -= 4, deltas += 64) {
        unsigned four = *codes++;
        if (four == all_zeros) {
            memset(deltas, 0, 64);
        } else if (four == all_noise) {
            memcpy(deltas, at, 64);
            at += 64;
        } else {
            PL_UNROLLED
            for (size_t i = 0; i < 4; i++) {
                at = unpack_group(at, shapes[four >> 2 * i & 3], deltas + i * PL_MESHOPT_GROUP);
            }
        }
    }
    for (size_t i = 0; i < groups && at <= end; i++) {
        at = unpack_group(at, shapes[codes[i / 4] >> i % 4 * 2 & 3], deltas + i * PL_MESHOPT_GROUP);
    }
    return at <= end ? at : NULL;
}

/* ---- Deltas -------------------------------------------------------------------------------- */

PL_V128_FUNCTION pl_v128 plain_deltas(pl_v128 stored, unsigned kind, int rotation) {
    pl_v128 zero = pl_v_each_32(0);
    if (kind == PL_MESHOPT_BYTE_DELTAS) {
        return pl_v_xor(pl_v_and(pl_v_right_16(stored, 1), pl_v_each_8(0x7F)),
                        pl_v_subtract_8(zero, pl_v_and(stored, pl_v_each_8(1))));
    }
    if (kind == PL_MESHOPT_SHORT_DELTAS) {
        return pl_v_xor(pl_v_right_16(stored, 1),
                        pl_v_subtract_16(zero, pl_v_and(stored, pl_v_each_32(0x00010001))));
    }
    return pl_v_or(pl_v_right_32(stored, rotation), pl_v_left_32(stored, (32 - rotation) % 32));
}

PL_V128_FUNCTION pl_v128 apply(pl_v128 values, pl_v128 deltas, unsigned kind) {
    return kind == PL_MESHOPT_BYTE_DELTAS    ? pl_v_add_8(values, deltas)
           : kind == PL_MESHOPT_SHORT_DELTAS ? pl_v_add_16(values, deltas)
                                             : pl_v_xor(values, deltas);
}

PL_V128_FUNCTION void store_32(uint8_t *out, int32_t value) {
    memcpy(out, &value, sizeof value);
}

/* Writes four elements. `previous` has the one before them in every lane, as the result has their
 * last. */
PL_V128_FUNCTION pl_v128 write_four(pl_v128 deltas, unsigned kind, pl_v128 previous, uint8_t *out,
                                    size_t stride) {
    static const uint8_t low_half_total[] = {EIGHT_TIMES(NONE), TWICE(4, 5, 6, 7)};
    static const uint8_t last[] = {FOUR_TIMES(12, 13, 14, 15)};
    deltas = apply(deltas, pl_v_left_64(deltas, 32), kind);
    deltas = apply(deltas, pl_v_look_up(deltas, pl_v_load(low_half_total)), kind);
    pl_v128 values = apply(previous, deltas, kind);
    if (stride == 4) {
        pl_v_store(out, values);
    } else {
        store_32(out, PL_V_LANE_32(values, 0));
        store_32(out + stride, PL_V_LANE_32(values, 1));
        store_32(out + 2 * stride, PL_V_LANE_32(values, 2));
        store_32(out + 3 * stride, PL_V_LANE_32(values, 3));
    }
    return pl_v_look_up(values, pl_v_load(last));
}

PL_V128_FUNCTION void undo_deltas_of_kind(const uint8_t *const planes[4], size_t groups,
                                          unsigned kind, int rotation, uint32_t first, uint8_t *out,
                                          size_t stride) {
    const uint8_t *from[] = {planes[0], planes[1], planes[2], planes[3]};
    pl_v128 previous = pl_v_each_32(first);
    for (size_t at = 0; at < groups * PL_MESHOPT_GROUP; at += PL_MESHOPT_GROUP) {
        /* Four planes of 16 bytes become 16 elements of four. */
        pl_v128 a = pl_v_load(from[0] + at), b = pl_v_load(from[1] + at);
        pl_v128 c = pl_v_load(from[2] + at), d = pl_v_load(from[3] + at);
        pl_v128 ab[] = {pl_v_zip_low_8(a, b), pl_v_zip_high_8(a, b)};
        pl_v128 cd[] = {pl_v_zip_low_8(c, d), pl_v_zip_high_8(c, d)};
        PL_UNROLLED
        for (size_t i = 0; i < 4; i++, out += 4 * stride) {
            pl_v128 stored = i % 2 == 0 ? pl_v_zip_low_16(ab[i / 2], cd[i / 2])
                                        : pl_v_zip_high_16(ab[i / 2], cd[i / 2]);
            previous =
                write_four(plain_deltas(stored, kind, rotation), kind, previous, out, stride);
        }
    }
}

static PL_FOR_AVX2 void undo_deltas(const uint8_t *const planes[4], size_t groups, unsigned mode,
                                    const uint8_t *previous, uint8_t *out, size_t stride) {
    uint32_t first;
    memcpy(&first, previous, sizeof first);
    if (mode == PL_MESHOPT_BYTE_DELTAS) {
        undo_deltas_of_kind(planes, groups, PL_MESHOPT_BYTE_DELTAS, 0, first, out, stride);
    } else if (mode == PL_MESHOPT_SHORT_DELTAS) {
        undo_deltas_of_kind(planes, groups, PL_MESHOPT_SHORT_DELTAS, 0, first, out, stride);
    } else {
        undo_deltas_of_kind(planes, groups, PL_MESHOPT_XOR_DELTAS, (int)(mode >> 4), first, out,
                            stride);
    }
}

const pl_meshopt_kernels pl_meshopt_vector_kernels = {unpack_plane, undo_deltas,
                                                      pl_meshopt_vector_filters};

#endif
