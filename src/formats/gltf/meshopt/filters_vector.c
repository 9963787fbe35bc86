/* The four filters, four elements at a time. filters.c is its scalar twin, and explains them. */
#include "base/vector128.h"
#include "formats/gltf/meshopt/codecs.h"

#if PL_HAS_V128

#define SIGN_BIT 0x80000000

/* Four elements, one to a lane. With components of one byte, `back` is not used. */
typedef struct quartet {
    pl_v128 front, back;
} quartet;

PL_V128_FUNCTION quartet load_quartet(const uint8_t *at, int stride) {
    pl_v128 first = pl_v_load(at);
    if (stride == 4) {
        return (quartet){first, first};
    }
    pl_v128 second = pl_v_load(at + 16);
    return (quartet){pl_v_even_32(first, second), pl_v_odd_32(first, second)};
}

PL_V128_FUNCTION pl_v128 component(quartet elements, int stride, int i, bool is_signed) {
    int bits = 2 * stride;
    pl_v128 at_top =
        pl_v_left_32(i < 2 ? elements.front : elements.back, 32 - bits - i * bits % 32);
    return is_signed ? pl_v_right_signed_32(at_top, 32 - bits) : pl_v_right_32(at_top, 32 - bits);
}

/* The low bits of each lane of `low`, with those of `high` above them. */
PL_V128_FUNCTION pl_v128 join(pl_v128 low, pl_v128 high, int bits) {
    return pl_v_or(pl_v_and(low, pl_v_each_32((1U << bits) - 1)), pl_v_left_32(high, bits));
}

PL_V128_FUNCTION void store_quartet(uint8_t *at, int stride, pl_v128 a, pl_v128 b, pl_v128 c,
                                    pl_v128 d) {
    pl_v128 front = join(a, b, 2 * stride);
    pl_v128 back = join(c, d, 2 * stride);
    if (stride == 4) {
        pl_v_store(at, join(front, back, 16));
    } else {
        pl_v_store(at, pl_v_zip_low_32(front, back));
        pl_v_store(at + 16, pl_v_zip_high_32(front, back));
    }
}

PL_V128_FUNCTION pl_v128 rounded(pl_v128 floats, pl_v128 scale) {
    return pl_v_add_floats(pl_v_multiply_floats(floats, scale),
                           pl_v_each_float(PL_MESHOPT_ROUNDER));
}

/* `least` must not be negative. Floats then compare with it as their bits do. */
PL_V128_FUNCTION pl_v128 at_least(pl_v128 floats, float least) {
    return pl_v_max_signed_32(floats, pl_v_each_float(least));
}

PL_V128_FUNCTION pl_v128 sum_of_squares(pl_v128 x, pl_v128 y, pl_v128 z) {
    return pl_v_add_floats(pl_v_add_floats(pl_v_multiply_floats(x, x), pl_v_multiply_floats(y, y)),
                           pl_v_multiply_floats(z, z));
}

typedef struct directions {
    pl_v128 x, y, z;
} directions;

/* A signed component times a power of two, which takes one step less, and which normalizing undoes
 * exactly. The look-up moves it to the top of its lane, and clears the rest. */
PL_V128_FUNCTION pl_v128 enlarged_floats(quartet elements, int stride, uint32_t i) {
    static const uint32_t lane_starts[] = {0, 0x04040404, 0x08080808, 0x0C0C0C0C};
    uint32_t bytes = stride == 4 ? 0x00808080 + (i << 24) : 0x01008080 + i % 2 * 0x02020000;
    return pl_v_floats_of(pl_v_look_up(i < 2 ? elements.front : elements.back,
                                       pl_v_add_32(pl_v_load(lane_starts), pl_v_each_32(bytes))));
}

PL_V128_FUNCTION directions unfold(quartet stored, int stride) {
    pl_v128 x = enlarged_floats(stored, stride, 0);
    pl_v128 y = enlarged_floats(stored, stride, 1);
    pl_v128 one = enlarged_floats(stored, stride, 2);
    pl_v128 x_sign = pl_v_and(x, pl_v_each_32(SIGN_BIT));
    pl_v128 y_sign = pl_v_and(y, pl_v_each_32(SIGN_BIT));
    pl_v128 reach = pl_v_add_floats(pl_v_xor(x, x_sign), pl_v_xor(y, y_sign));
    pl_v128 fold = at_least(pl_v_subtract_floats(reach, one), 0);
    return (directions){pl_v_subtract_floats(x, pl_v_xor(fold, x_sign)),
                        pl_v_subtract_floats(y, pl_v_xor(fold, y_sign)),
                        pl_v_subtract_floats(one, reach)};
}

/* Each step is done for a whole group, so that there is other work while a root is awaited. */
PL_V128_FUNCTION void octahedral_of_stride(uint8_t *elements, size_t size, int stride) {
    pl_v128 largest = pl_v_each_float(stride == 4 ? INT8_MAX : INT16_MAX);
    size_t step = 4 * (size_t)stride;
    for (uint8_t *at = elements; at < elements + size; at += 4 * step) {
        directions all[4];
        pl_v128 scales[4];
        PL_UNROLLED
        for (size_t i = 0; i < 4; i++) {
            all[i] = unfold(load_quartet(at + i * step, stride), stride);
        }
        PL_UNROLLED
        for (size_t i = 0; i < 4; i++) {
            pl_v128 square = at_least(sum_of_squares(all[i].x, all[i].y, all[i].z), 1);
            scales[i] = pl_v_divide_floats(largest, pl_v_square_roots(square));
        }
        PL_UNROLLED
        for (size_t i = 0; i < 4; i++) {
            store_quartet(at + i * step, stride, rounded(all[i].x, scales[i]),
                          rounded(all[i].y, scales[i]), rounded(all[i].z, scales[i]),
                          component(load_quartet(at + i * step, stride), stride, 3, false));
        }
    }
}

static PL_FOR_AVX2 void filter_octahedral(uint8_t *elements, size_t size, size_t stride) {
    if (stride == 4) {
        octahedral_of_stride(elements, size, 4);
    } else {
        octahedral_of_stride(elements, size, 8);
    }
}

/* Turns each of two quaternions from w x y z to its own order, by the place in its stored form. */
PL_V128_FUNCTION pl_v128 rotate_into_place(pl_v128 quaternions, pl_v128 stored) {
    static const uint8_t place_bytes[] = {6, 6, 6, 6, 6, 6, 6, 6, 14, 14, 14, 14, 14, 14, 14, 14};
    static const uint8_t unmoved[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    static const uint8_t halves[] = {0, 0, 0, 0, 0, 0, 0, 0, 8, 8, 8, 8, 8, 8, 8, 8};
    pl_v128 places = pl_v_look_up(stored, pl_v_load(place_bytes));
    pl_v128 moved = pl_v_subtract_8(pl_v_load(unmoved), pl_v_add_8(places, places));
    return pl_v_look_up(quaternions, pl_v_or(pl_v_and(moved, pl_v_each_8(7)), pl_v_load(halves)));
}

static PL_FOR_AVX2 void filter_quaternion(uint8_t *elements, size_t size, size_t stride) {
    (void)stride;
    for (uint8_t *at = elements; at < elements + size; at += 32) {
        quartet stored = load_quartet(at, 8);
        pl_v128 x = pl_v_floats_of(component(stored, 8, 0, true));
        pl_v128 y = pl_v_floats_of(component(stored, 8, 1, true));
        pl_v128 z = pl_v_floats_of(component(stored, 8, 2, true));
        pl_v128 one = pl_v_floats_of(pl_v_or(component(stored, 8, 3, true), pl_v_each_32(3)));
        pl_v128 square = pl_v_subtract_floats(pl_v_multiply_floats(one, pl_v_add_floats(one, one)),
                                              sum_of_squares(x, y, z));
        pl_v128 w = pl_v_square_roots(at_least(square, 0));
        pl_v128 scale = pl_v_divide_floats(pl_v_each_float(PL_MESHOPT_QUATERNION_SCALE), one);
        pl_v128 wx = join(rounded(w, scale), rounded(x, scale), 16);
        pl_v128 yz = join(rounded(y, scale), rounded(z, scale), 16);
        pl_v128 first = rotate_into_place(pl_v_zip_low_32(wx, yz), pl_v_load(at));
        pl_v128 second = rotate_into_place(pl_v_zip_high_32(wx, yz), pl_v_load(at + 16));
        pl_v_store(at, first);
        pl_v_store(at + 16, second);
    }
}

static PL_FOR_AVX2 void filter_exponential(uint8_t *elements, size_t size, size_t stride) {
    (void)stride;
    for (uint8_t *at = elements; at < elements + size; at += 16) {
        pl_v128 words = pl_v_load(at);
        pl_v128 mantissas = pl_v_right_signed_32(pl_v_left_32(words, 8), 8);
        pl_v128 biased = pl_v_add_32(pl_v_right_signed_32(words, 24), pl_v_each_32(127));
        pl_v128 powers = pl_v_left_32(pl_v_max_signed_32(biased, pl_v_each_32(0)), 23);
        pl_v_store(at, pl_v_multiply_floats(pl_v_floats_of(mantissas), powers));
    }
}

PL_V128_FUNCTION void color_of_stride(uint8_t *elements, size_t size, int stride) {
    pl_v128 largest = pl_v_each_float(stride == 4 ? UINT8_MAX : UINT16_MAX);
    for (uint8_t *at = elements; at < elements + size; at += (ptrdiff_t)4 * stride) {
        quartet stored = load_quartet(at, stride);
        pl_v128 luma = component(stored, stride, 0, false);
        pl_v128 orange = component(stored, stride, 1, true);
        pl_v128 green = component(stored, stride, 2, true);
        pl_v128 alpha = component(stored, stride, 3, false);
        pl_v128 widened =
            pl_v_floats_of(pl_v_or(pl_v_add_32(alpha, alpha), pl_v_and(alpha, pl_v_each_32(1))));
        pl_v128 range = pl_v_and(widened, pl_v_each_32(0x7F800000));
        pl_v128 scale =
            pl_v_divide_floats(largest, pl_v_subtract_floats(range, pl_v_each_float(1)));
        pl_v128 purple = pl_v_subtract_32(luma, green);
        store_quartet(at, stride, rounded(pl_v_floats_of(pl_v_add_32(purple, orange)), scale),
                      rounded(pl_v_floats_of(pl_v_add_32(luma, green)), scale),
                      rounded(pl_v_floats_of(pl_v_subtract_32(purple, orange)), scale),
                      rounded(pl_v_subtract_floats(widened, range), scale));
    }
}

static PL_FOR_AVX2 void filter_color(uint8_t *elements, size_t size, size_t stride) {
    if (stride == 4) {
        color_of_stride(elements, size, 4);
    } else {
        color_of_stride(elements, size, 8);
    }
}

pl_meshopt_filter_fn *const pl_meshopt_vector_filters[] = {
    NULL, filter_octahedral, filter_quaternion, filter_exponential, filter_color};

#endif
