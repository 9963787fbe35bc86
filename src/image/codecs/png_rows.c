#include "image/codecs/png_rows.h"

#include "base/intrinsics.h"

#include <stdlib.h>

#define ALPHA 0xFF000000U
#define GREY 0x010101U

PL_SPECIALIZED uint32_t widen(const uint8_t *filtered, size_t channels) {
    if (channels <= 2) {
        return filtered[0] * GREY | (channels == 2 ? (uint32_t)filtered[1] << 24 : 0);
    }
    uint32_t pixel;
    memcpy(&pixel, filtered, sizeof pixel);
    return pixel;
}

static uint32_t missing_alpha(size_t channels) {
    return channels % 2 == 1 ? ALPHA : 0;
}

static int predict(pl_png_filter filter, int left, int up, int corner) {
    switch (filter) {
    case PL_PNG_NONE: return 0;
    case PL_PNG_LEFT: return left;
    case PL_PNG_UP: return up;
    case PL_PNG_AVERAGE: return (left + up) / 2;
    default: break;
    }
    /* Paeth: the neighbour that is nearest to left + up - corner. */
    int to_left = abs(up - corner);
    int to_up = abs(left - corner);
    int to_corner = abs(left + up - 2 * corner);
    int other = to_up <= to_corner ? up : corner;
    return to_left <= PL_MIN(to_up, to_corner) ? left : other;
}

static void unfilter_scalar(pl_png_row row) {
    uint32_t left = 0;
    uint32_t corner = 0;
    for (size_t x = 0; x < row.width; x++) {
        uint32_t change = widen(row.filtered + x * row.channels, row.channels);
        uint32_t up = row.above[x];
        uint32_t pixel = missing_alpha(row.channels);
        PL_UNROLLED
        for (unsigned shift = 0; shift < 32; shift += 8) {
            int guess = predict(row.filter, (uint8_t)(left >> shift), (uint8_t)(up >> shift),
                                (uint8_t)(corner >> shift));
            pixel |= (((change >> shift) + (uint32_t)guess) & 255) << shift;
        }
        row.pixels[x] = left = pixel;
        corner = up;
    }
}

#if PL_X86
/* A pixel is four 16-bit lanes. Each waits for the one before, so wider vectors would not help. */
PL_FOR_AVX2 PL_SPECIALIZED __m128i lanes_of(uint32_t pixel) {
    return _mm_cvtepu8_epi16(_mm_cvtsi32_si128((int)pixel));
}

PL_FOR_AVX2 PL_SPECIALIZED __m128i predict_lanes(pl_png_filter filter, __m128i left, __m128i up,
                                                 __m128i corner) {
    switch (filter) {
    case PL_PNG_NONE: return _mm_setzero_si128();
    case PL_PNG_LEFT: return left;
    case PL_PNG_UP: return up;
    case PL_PNG_AVERAGE: return _mm_srli_epi16(_mm_add_epi16(left, up), 1);
    default: break;
    }
    __m128i rise = _mm_sub_epi16(up, corner);
    __m128i to_left = _mm_abs_epi16(rise);
    __m128i to_up = _mm_abs_epi16(_mm_sub_epi16(left, corner));
    __m128i to_corner = _mm_abs_epi16(_mm_add_epi16(left, _mm_sub_epi16(rise, corner)));
    __m128i other = _mm_blendv_epi8(up, corner, _mm_cmpgt_epi16(to_up, to_corner));
    return _mm_blendv_epi8(left, other, _mm_cmpgt_epi16(to_left, _mm_min_epi16(to_up, to_corner)));
}

PL_FOR_AVX2 PL_SPECIALIZED void unfilter_lanes(pl_png_row row, pl_png_filter filter) {
    __m128i left = _mm_setzero_si128();
    __m128i corner = left;
    uint32_t alpha = missing_alpha(row.channels);
    for (size_t x = 0; x < row.width; x++) {
        __m128i change = lanes_of(widen(row.filtered + x * row.channels, row.channels));
        __m128i up = lanes_of(row.above[x]);
        left = _mm_add_epi8(change, predict_lanes(filter, left, up, corner));
        corner = up;
        row.pixels[x] = (uint32_t)_mm_cvtsi128_si32(_mm_packus_epi16(left, left)) | alpha;
    }
}
#elif PL_ARM
/* A pixel is four 8-bit lanes: NEON finds averages and distances without widening. */
PL_SPECIALIZED uint8x8_t lanes_of(uint32_t pixel) {
    return vreinterpret_u8_u32(vdup_n_u32(pixel));
}

PL_SPECIALIZED uint8x8_t predict_lanes(pl_png_filter filter, uint8x8_t left, uint8x8_t up,
                                       uint8x8_t corner) {
    switch (filter) {
    case PL_PNG_NONE: return vdup_n_u8(0);
    case PL_PNG_LEFT: return left;
    case PL_PNG_UP: return up;
    case PL_PNG_AVERAGE: return vhadd_u8(left, up);
    default: break;
    }
    uint8x8_t to_left = vabd_u8(up, corner);
    uint8x8_t to_up = vabd_u8(left, corner);
    /* Held to 255 it still loses to the others, which win ties. */
    uint8x8_t to_corner = vqmovn_u16(vabdq_u16(vaddl_u8(left, up), vshll_n_u8(corner, 1)));
    uint8x8_t other = vbsl_u8(vcle_u8(to_up, to_corner), up, corner);
    return vbsl_u8(vcle_u8(to_left, vmin_u8(to_up, to_corner)), left, other);
}

PL_SPECIALIZED void unfilter_lanes(pl_png_row row, pl_png_filter filter) {
    uint8x8_t left = vdup_n_u8(0);
    uint8x8_t corner = left;
    uint8x8_t alpha = lanes_of(missing_alpha(row.channels));
    for (size_t x = 0; x < row.width; x++) {
        uint8x8_t change = lanes_of(widen(row.filtered + x * row.channels, row.channels));
        uint8x8_t up = lanes_of(row.above[x]);
        left = vadd_u8(change, predict_lanes(filter, left, up, corner));
        corner = up;
        row.pixels[x] = vget_lane_u32(vreinterpret_u32_u8(vorr_u8(left, alpha)), 0);
    }
}
#endif

#if PL_X86 || PL_ARM
PL_FOR_AVX2 static void unfilter_vector(pl_png_row row) {
    switch (row.filter) {
    case PL_PNG_NONE: unfilter_lanes(row, PL_PNG_NONE); break;
    case PL_PNG_LEFT: unfilter_lanes(row, PL_PNG_LEFT); break;
    case PL_PNG_UP: unfilter_lanes(row, PL_PNG_UP); break;
    case PL_PNG_AVERAGE: unfilter_lanes(row, PL_PNG_AVERAGE); break;
    default: unfilter_lanes(row, PL_PNG_PAETH); break;
    }
}
#else
#define unfilter_vector unfilter_scalar
#endif

void pl_unfilter_png_row(pl_cpu cpu, const pl_png_row *row) {
    if (cpu != PL_CPU_SCALAR) {
        unfilter_vector(*row);
    } else {
        unfilter_scalar(*row);
    }
}
