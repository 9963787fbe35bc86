/* Each integer is stored as its difference from the one before. First comes the commonest
 * difference, then a code of two bits for each integer, and then the other differences. Code 0 is
 * the common one, and 1, 2 and 3 are one of a quarter, half or all of an integer's size:
 *
 *     7 8 9 309  ->  common 1;  codes 1 0 0 2;  (int8) 7, (int16) 300 */
#include "formats/usd/syntax/crate/integers.h"

#include "base/vector128.h"

/* With fewer, making the vector kernel's table takes longer than it saves. */
#define LEAST_FOR_VECTORS 4096

typedef struct decoder {
    const uint8_t *codes, *differences;
    uint64_t common, previous;
} decoder;

static inline unsigned code_at(const uint8_t *codes, size_t i) {
    return codes[i / 4] >> (i % 4 * 2) & 3;
}

/* In quarters of an integer: 0, 1, 2 or 4. */
static inline unsigned size_of_code(unsigned code) {
    return 1U << code >> 1;
}

/* The size of all the differences, in the same quarters. Known ahead, it needs no further check. */
static uint64_t measure_differences(const uint8_t *codes, size_t count) {
    uint64_t total = 0;
    for (size_t i = 0; i < count / 16; i++) {
        uint32_t sixteen = pl_load_u32(codes + 4 * i);
        uint32_t low = sixteen & 0x55555555, high = sixteen >> 1 & 0x55555555;
        /* A low bit adds 1 and a high one 2, and both together 1 more. */
        total += pl_count_bits(sixteen) + pl_count_bits(high | (low & high) << 1);
    }
    for (size_t i = count / 16 * 16; i < count; i++) {
        total += size_of_code(code_at(codes, i));
    }
    return total;
}

/* It has no branch on a code, since those can't be predicted. */
PL_SPECIALIZED void decode_plainly(decoder at, uint8_t *out, size_t first, size_t count,
                                   size_t size) {
    static const uint64_t masks[2][4] = {{0, 0xFF, 0xFFFF, 0xFFFFFFFF},
                                         {0, 0xFFFF, 0xFFFFFFFF, UINT64_MAX}};
    uint64_t signs[4], addends[4];
    for (size_t code = 0; code < 4; code++) {
        signs[code] = masks[size / 8][code] ^ masks[size / 8][code] >> 1;
        addends[code] = code == 0 ? at.common : 0 - signs[code];
    }
    for (size_t i = first; i < count; i++) {
        unsigned code = code_at(at.codes, i);
        /* Flipping the sign bit and subtracting it extends the sign. */
        uint64_t bits = pl_load_u64(at.differences) & masks[size / 8][code];
        at.previous += (bits ^ signs[code]) + addends[code];
        at.differences += size_of_code(code) * (size / 4);
        memcpy(out + i * size, &at.previous, size);
    }
}

#if PL_HAS_V128
/* How to do the same for the four codes in a byte. */
typedef struct recipe {
    uint8_t places[16]; /* of each byte of the four differences; 0x80 gives a zero */
    uint32_t signs[4], addends[4];
} recipe;

static uint8_t make_recipe(uint8_t codes, uint32_t common, recipe *made) {
    unsigned taken = 0;
    for (size_t lane = 0; lane < 4; lane++) {
        unsigned size = size_of_code(code_at(&codes, lane));
        for (size_t i = 0; i < 4; i++) {
            made->places[4 * lane + i] = (uint8_t)(i < size ? taken++ : 0x80);
        }
        made->signs[lane] = size > 0 ? 1U << (8 * size - 1) : 0;
        made->addends[lane] = size > 0 ? 0 - made->signs[lane] : common;
    }
    return (uint8_t)taken;
}

PL_FOR_AVX2 static void decode_fours(decoder *at, uint8_t *out, size_t fours) {
    static const uint32_t from_second[4] = {0x80808080, 0x80808080, 0x07060504, 0x07060504};
    recipe recipes[256];
    uint8_t sizes[256];
    for (size_t i = 0; i < 256; i++) {
        sizes[i] = make_recipe((uint8_t)i, (uint32_t)at->common, &recipes[i]);
    }
    const uint8_t *codes = at->codes, *differences = at->differences;
    pl_v128 previous = pl_v_each_32(0), from_last = pl_v_each_32(0x0F0E0D0C);
    for (size_t i = 0; i < fours; i++) {
        const recipe *how = &recipes[codes[i]];
        pl_v128 sums = pl_v_look_up(pl_v_load(differences), pl_v_load(how->places));
        differences += sizes[codes[i]];
        sums = pl_v_add_32(pl_v_xor(sums, pl_v_load(how->signs)), pl_v_load(how->addends));
        /* a b c d  ->  a a+b c c+d  ->  a a+b a+b+c a+b+c+d */
        sums = pl_v_add_32(sums, pl_v_left_64(sums, 32));
        sums = pl_v_add_32(sums, pl_v_look_up(sums, pl_v_load(from_second)));
        pl_v_store(out + 16 * i, pl_v_add_32(sums, previous));
        previous = pl_v_add_32(previous, pl_v_look_up(sums, from_last));
    }
    at->differences = differences;
    at->previous = (uint32_t)PL_V_LANE_32(previous, 0);
}
#endif

bool pl_usdc_decode_integers(pl_cpu cpu, pl_span encoded, void *out, size_t count, size_t size) {
    size_t head_size = size + count / 4 + (count % 4 != 0);
    if (encoded.size < head_size) {
        return false;
    }
    const uint8_t *bytes = (const uint8_t *)encoded.start;
    decoder at = {bytes + size, bytes + head_size,
                  size == 4 ? pl_load_u32(bytes) : pl_load_u64(bytes), 0};
    if (measure_differences(at.codes, count) * (size / 4) > encoded.size - head_size) {
        return false;
    }
    if (size == 8) {
        decode_plainly(at, out, 0, count, 8);
        return true;
    }
    size_t fours =
        PL_HAS_V128 && cpu != PL_CPU_SCALAR && count >= LEAST_FOR_VECTORS ? count / 4 : 0;
#if PL_HAS_V128
    if (fours > 0) {
        decode_fours(&at, out, fours);
    }
#endif
    decode_plainly(at, out, 4 * fours, count, 4);
    return true;
}
