/* The four filters, an element at a time. filters_vector.c is its twin, and must do the same
 * operations on floats in the same order. */
#include "formats/gltf/meshopt/codecs.h"

#include <math.h>

/* An element has four components, of one byte or two. */
static int32_t unsigned_component(const uint8_t *element, size_t stride, size_t i) {
    return stride == 4 ? element[i] : element[2 * i] | element[2 * i + 1] << 8;
}

static int32_t signed_component(const uint8_t *element, size_t stride, size_t i) {
    int32_t sign = stride == 4 ? 0x80 : 0x8000;
    return (unsigned_component(element, stride, i) ^ sign) - sign;
}

static void put_rounded(uint8_t *element, size_t stride, size_t i, float value) {
    float sum = value + PL_MESHOPT_ROUNDER;
    if (stride == 4) {
        memcpy(element + i, &sum, 1);
    } else {
        memcpy(element + 2 * i, &sum, 2);
    }
}

static float float_of_bits(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* The vector is normalized at the end, so it needn't be divided by the stored "one" first. */
static void filter_octahedral(uint8_t *elements, size_t size, size_t stride) {
    float largest = stride == 4 ? INT8_MAX : INT16_MAX;
    for (uint8_t *element = elements; element < elements + size; element += stride) {
        float x = (float)signed_component(element, stride, 0);
        float y = (float)signed_component(element, stride, 1);
        float z = (float)signed_component(element, stride, 2) - (fabsf(x) + fabsf(y));
        float fold = PL_MAX(-z, 0); /* the lower half of the octahedron lies in the corners */
        x -= copysignf(fold, x);
        y -= copysignf(fold, y);
        float square = x * x + y * y + z * z;
        float scale = largest / sqrtf(PL_MAX(square, 1));
        put_rounded(element, stride, 0, x * scale);
        put_rounded(element, stride, 1, y * scale);
        put_rounded(element, stride, 2, z * scale);
    }
}

/* Three components are stored, in units where 1 is `one` times the root of 2. The largest is left
 * out, and its place is in the low two bits of `one`. */
static void filter_quaternion(uint8_t *elements, size_t size, size_t stride) {
    for (uint8_t *element = elements; element < elements + size; element += stride) {
        float x = (float)signed_component(element, 8, 0);
        float y = (float)signed_component(element, 8, 1);
        float z = (float)signed_component(element, 8, 2);
        float one = (float)(signed_component(element, 8, 3) | 3);
        size_t left_out = element[6] % 4;
        float square = one * (one + one) - (x * x + y * y + z * z);
        float scale = PL_MESHOPT_QUATERNION_SCALE / one;
        put_rounded(element, 8, left_out, sqrtf(PL_MAX(square, 0)) * scale);
        put_rounded(element, 8, (left_out + 1) % 4, x * scale);
        put_rounded(element, 8, (left_out + 2) % 4, y * scale);
        put_rounded(element, 8, (left_out + 3) % 4, z * scale);
    }
}

/* Each float is a signed 24-bit mantissa, and then a signed 8-bit exponent. */
static void filter_exponential(uint8_t *elements, size_t size, size_t stride) {
    (void)stride;
    for (uint8_t *at = elements; at < elements + size; at += sizeof(float)) {
        uint32_t word;
        memcpy(&word, at, sizeof word);
        int32_t mantissa = (int32_t)((word & 0xFFFFFF) ^ 0x800000) - 0x800000;
        int32_t biased_exponent = signed_component(at, 4, 3) + 127;
        float value = (float)mantissa * float_of_bits((uint32_t)PL_MAX(biased_exponent, 0) << 23);
        memcpy(at, &value, sizeof value);
    }
}

/* YCoCg, and an alpha whose highest set bit only tells how many bits the components have. */
static void filter_color(uint8_t *elements, size_t size, size_t stride) {
    float largest = stride == 4 ? UINT8_MAX : UINT16_MAX;
    for (uint8_t *element = elements; element < elements + size; element += stride) {
        int32_t luma = unsigned_component(element, stride, 0);
        int32_t orange = signed_component(element, stride, 1);
        int32_t green = signed_component(element, stride, 2);
        int32_t alpha = unsigned_component(element, stride, 3);
        float widened = (float)(2 * alpha + alpha % 2);
        uint32_t bits;
        memcpy(&bits, &widened, sizeof bits);
        float range = float_of_bits(bits & 0x7F800000); /* the power of two at or below it */
        float scale = largest / (range - 1);
        put_rounded(element, stride, 0, (float)(luma - green + orange) * scale);
        put_rounded(element, stride, 1, (float)(luma + green) * scale);
        put_rounded(element, stride, 2, (float)(luma - green - orange) * scale);
        put_rounded(element, stride, 3, (widened - range) * scale);
    }
}

pl_meshopt_filter_fn *const pl_meshopt_scalar_filters[] = {
    NULL, filter_octahedral, filter_quaternion, filter_exponential, filter_color};
