/* The scans with NEON. It has no instruction that takes a bit from each byte, or packs chosen bytes
 * together, so the first is done by a load that deals bytes out, and the second by table. */
#include "base/intrinsics.h"
#include "text/kernels.h"

#if PL_ARM

#define KERNEL PL_SPECIALIZED
#define KERNEL_ENTRY static

/* Lane i of the four registers holds bytes 4i to 4i + 3. */
typedef struct window {
    uint8x16_t dealt[4];
} window;

/* GCC 12 would copy NEON's own groups of registers through the stack. */
KERNEL window load_window(const char *text) {
    uint8x16x4_t dealt = vld4q_u8((const uint8_t *)text);
    return (window){{dealt.val[0], dealt.val[1], dealt.val[2], dealt.val[3]}};
}

/* Shifts each lane's four answers into one nibble, and narrows two lanes into one byte. */
KERNEL uint64_t mask_of(const uint8x16_t answers[4]) {
    uint8x16_t first_two = vsriq_n_u8(answers[1], answers[0], 1);
    uint8x16_t last_two = vsriq_n_u8(answers[3], answers[2], 1);
    uint8x16_t nibbles = vsriq_n_u8(last_two, first_two, 2);
    uint8x16_t doubled = vsriq_n_u8(nibbles, nibbles, 4);
    return vget_lane_u64(vreinterpret_u64_u8(vshrn_n_u16(vreinterpretq_u16_u8(doubled), 4)), 0);
}

KERNEL uint8x16_t each_byte(int value) {
    return vdupq_n_u8((uint8_t)value);
}

KERNEL uint64_t bytes_equal(window bytes, char c) {
    uint8x16_t answers[4];
    PL_UNROLLED
    for (int i = 0; i < 4; i++) {
        answers[i] = vceqq_u8(bytes.dealt[i], each_byte(c));
    }
    return mask_of(answers);
}

KERNEL uint64_t bytes_from_to(window bytes, char first, char end) {
    uint8x16_t answers[4];
    PL_UNROLLED
    for (int i = 0; i < 4; i++) {
        answers[i] = vcltq_u8(vsubq_u8(bytes.dealt[i], each_byte(first)), each_byte(end - first));
    }
    return mask_of(answers);
}

KERNEL bool has_minus_or_foreign(window bytes, char letter) {
    uint8x16_t highest = each_byte(0);
    PL_UNROLLED
    for (int i = 0; i < 4; i++) {
        uint8x16_t some = bytes.dealt[i];
        uint8x16_t without_letters = vbicq_u8(some, vceqq_u8(some, each_byte(letter)));
        highest = vmaxq_u8(highest, vorrq_u8(without_letters, vceqq_u8(some, each_byte('-'))));
    }
    return vmaxvq_u8(highest) > '9';
}

/* Packs eight bytes at a time. No store waits for another, as one product sums all their starts. */
KERNEL void write_outline(window bytes, const char *text, uint64_t kept, char *out) {
    (void)bytes;
    uint64_t counts = vget_lane_u64(vreinterpret_u64_u8(vcnt_u8(vcreate_u8(kept))), 0);
    uint64_t starts = counts * 0x0101010101010100U;
    PL_UNROLLED
    for (size_t i = 0; i < 8; i++) {
        uint8x8_t places = vld1_u8((const uint8_t *)&pl_places_of_bits[kept >> 8 * i & 0xFF]);
        vst1_u8((uint8_t *)out + (starts >> 8 * i & 0xFF),
                vtbl1_u8(vld1_u8((const uint8_t *)text + 8 * i), places));
    }
}

#include "text/scan_windows.h"

/* Eight bytes for each of four numbers. */
typedef struct four_words {
    uint8x16_t pairs[2];
} four_words;

/* What lies around four places. `before` runs backwards, so both begin next to the place. */
typedef struct surroundings {
    four_words before, after;
} surroundings;

/* The place of the lowest bit, which it clears; 64 if there is none, which serves for a place just
 * past the window. These two instructions give that, but GCC 12 adds a branch to any C for it. */
KERNEL size_t take_place(uint64_t *bits) {
#if PL_GNU_C
    size_t place;
    __asm__("rbit %0, %1\n\tclz %0, %0" : "=r"(place) : "r"(*bits));
#else
    size_t place = *bits ? pl_lowest_bit(*bits) : 64;
#endif
    *bits &= *bits - 1;
    return place;
}

KERNEL surroundings load_around(const char *text, uint64_t *places) {
    const uint8_t *earlier = (const uint8_t *)text - 8;
    surroundings around;
    PL_UNROLLED
    for (int i = 0; i < 2; i++) {
        uint64x2_t first = vreinterpretq_u64_u8(vld1q_u8(earlier + take_place(places)));
        uint64x2_t second = vreinterpretq_u64_u8(vld1q_u8(earlier + take_place(places)));
        around.before.pairs[i] = vrev64q_u8(vreinterpretq_u8_u64(vzip1q_u64(first, second)));
        around.after.pairs[i] = vreinterpretq_u8_u64(vzip2q_u64(first, second));
    }
    return around;
}

/* The digits that four words begin with, as values from 0 to 9 and then zeros. */
typedef struct four_runs {
    uint8x16_t digits[2];
    uint32x4_t minus; /* all ones for the runs that a minus ends */
} four_runs;

/* `zeros` holds the byte that stands for 0 in each place. */
KERNEL four_runs find_runs(four_words words, uint8x16_t zeros) {
    four_runs runs;
    uint32x4_t minuses[2];
    PL_UNROLLED
    for (int i = 0; i < 2; i++) {
        uint8x16_t values = vsubq_u8(words.pairs[i], zeros);
        uint8x16_t others = vcgtq_u8(values, each_byte(9));
        /* Taking 1 from a word borrows through its digits, as far as its first other byte. */
        uint8x16_t borrowed =
            vreinterpretq_u8_u64(vsubq_u64(vreinterpretq_u64_u8(others), vdupq_n_u64(1)));
        runs.digits[i] = vandq_u8(values, vbicq_u8(borrowed, others));
        minuses[i] =
            vreinterpretq_u32_u8(vbicq_u8(vceqq_u8(words.pairs[i], each_byte('-')), borrowed));
    }
    uint32x4_t found = vpaddq_u32(minuses[0], minuses[1]);
    runs.minus = vtstq_u32(found, vdupq_n_u32(0x01010101));
    return runs;
}

/* Weighs neighbours and adds them, three times over: eight digits, four pairs, two fours, one. */
KERNEL uint32x4_t join_digits(four_runs runs, bool backwards) {
    uint8x16_t tens = vreinterpretq_u8_u16(vdupq_n_u16(backwards ? 1 | 10 << 8 : 10 | 1 << 8));
    uint8x16_t hundreds =
        vreinterpretq_u8_u16(vdupq_n_u16(backwards ? 1 | 100 << 8 : 100 | 1 << 8));
    uint16x8_t myriads =
        vreinterpretq_u16_u32(vdupq_n_u32(backwards ? 1 | 10000 << 16 : 10000 | 1 << 16));
    uint8x16_t pairs = vpaddq_u8(vmulq_u8(runs.digits[0], tens), vmulq_u8(runs.digits[1], tens));
    uint16x8_t fours = vpaddq_u16(vmull_u8(vget_low_u8(pairs), vget_low_u8(hundreds)),
                                  vmull_high_u8(pairs, hundreds));
    return vpaddq_u32(vmull_u16(vget_low_u16(fours), vget_low_u16(myriads)),
                      vmull_high_u16(fours, myriads));
}

KERNEL float32x2_t add_parts(uint32x2_t wholes, uint32x2_t fractions) {
    float64x2_t scaled = vmulq_n_f64(vcvtq_f64_u64(vmovl_u32(fractions)), 1e-7);
    return vcvt_f32_f64(vaddq_f64(vcvtq_f64_u64(vmovl_u32(wholes)), scaled));
}

KERNEL void convert_floats(window bytes, const char *text, const plain_floats *plain, float *out) {
    (void)bytes;
    /* A dot counts as a leading zero. */
    uint8x16_t dot_and_zeros = vreinterpretq_u8_u64(vdupq_n_u64(0x3030303030303000U | '.'));
    uint64_t points = plain->points;
    PL_UNROLLED
    for (int half = 0; half < 2; half++, out += 4) {
        surroundings around = load_around(text, &points);
        four_runs before = find_runs(around.before, each_byte('0'));
        uint32x4_t wholes = join_digits(before, true);
        uint32x4_t fractions = join_digits(find_runs(around.after, dot_and_zeros), false);
        float32x4_t sizes =
            vcombine_f32(add_parts(vget_low_u32(wholes), vget_low_u32(fractions)),
                         add_parts(vget_high_u32(wholes), vget_high_u32(fractions)));
        uint32x4_t with_signs = vsliq_n_u32(vreinterpretq_u32_f32(sizes), before.minus, 31);
        vst1q_f32(out, vreinterpretq_f32_u32(with_signs));
    }
}

KERNEL void convert_integers(window bytes, const char *text, const plain_integers *plain,
                             int32_t *out) {
    (void)bytes;
    uint64_t ends = plain->ends;
    do {
        PL_UNROLLED
        for (int half = 0; half < 2; half++, out += 4) {
            four_runs runs = find_runs(load_around(text, &ends).before, each_byte('0'));
            int32x4_t sizes = vreinterpretq_s32_u32(join_digits(runs, true));
            vst1q_s32(out, plain->negative_ends ? vbslq_s32(runs.minus, vnegq_s32(sizes), sizes)
                                                : sizes);
        }
    } while (ends);
}

/* There are at most eight places. */
KERNEL uint32_t bits_at(uint64_t bits, uint64_t places) {
    uint32_t found = 0;
    PL_UNROLLED
    for (int i = 0; i < 8; i++) {
        uint64_t later = places & (places - 1);
        found |= (uint32_t)((bits & (places ^ later)) != 0) << i;
        places = later;
    }
    return found;
}

KERNEL void convert_fractions(window bytes, const char *text, uint64_t digits, uint64_t starts,
                              int32_t *out) {
    (void)bytes;
    (void)digits;
    PL_UNROLLED
    for (int half = 0; half < 2; half++, out += 4) {
        four_runs runs = find_runs(load_around(text, &starts).after, each_byte('0'));
        vst1q_s32(out, vreinterpretq_s32_u32(join_digits(runs, false)));
    }
}

const pl_scan_kernels pl_neon_kernels = {scan_floats, scan_integers};
#endif
