/* Quantises floats for the filters of EXT_meshopt_compression. */
#include "write/cook/columns.h"

#include "base/math/bounds.h"
#include "base/math/numbers.h"
#include "formats/gltf/meshopt/codecs.h"
#include "write/cook/meshopt.h"

/* Its size is rounded up to four bytes, with zeros. */
static pl_column new_column(pl_load *load, size_t count, size_t width, size_t stride,
                            pl_gltf_component component) {
    size_t size = (size_t)pl_round_up(count * stride, 4);
    return (pl_column){.bytes = pl_allocate_zeroed(load, size, 1),
                       .size = size,
                       .stride = stride,
                       .mode = PL_MESHOPT_ATTRIBUTES,
                       .count = count,
                       .width = width,
                       .component = component};
}

static plinth_bounds range_of(const float *values, size_t count, size_t width) {
    plinth_bounds range = pl_empty_bounds();
    for (size_t i = 0; width <= 3 && i < count; i++) {
        for (size_t axis = 0; axis < width; axis++) {
            range.min[axis] = PL_MIN(range.min[axis], values[i * width + axis]);
            range.max[axis] = PL_MAX(range.max[axis], values[i * width + axis]);
        }
    }
    return range;
}

/* The first `width` of each `pitch` floats. */
static pl_column copy_floats(pl_load *load, const float *values, size_t count, size_t width,
                             size_t pitch) {
    pl_column column = new_column(load, count, width, width * sizeof(float), PL_GLTF_FLOAT);
    for (size_t i = 0; column.bytes && i < count; i++) {
        memcpy((float *)column.bytes + i * width, values + i * pitch, column.stride);
    }
    return column;
}

pl_column pl_float_column(pl_load *load, const float *values, size_t count, size_t width) {
    pl_column column = copy_floats(load, values, count, width, width);
    column.range = range_of(values, count, width);
    return column;
}

/* ---- The exponential filter ---------------------------------------------------------------- */

/* The filter's float is a 24-bit mantissa and an exponent, and meshopt codes each of those bytes
 * apart. A short mantissa goes in the high bytes, so the others never change: -3 times 2^-7 is
 * stored as FD 00 00 times 2^-23, where FF FF FD would flip two more bytes with every sign. */
pl_column pl_grid_column(pl_load *load, const float *values, size_t count, size_t width,
                         int exponent) {
    enum {
        WIDEST_EXPONENT = 100 /* that the extension allows, either way */
    };
    const double step = ldexp(1, exponent), per_unit = 1 / step;
    double largest = 0;
    for (size_t i = 0; i < count * width; i++) {
        largest = PL_MAX(largest, fabsf(values[i]));
    }
    largest = rint(largest * per_unit);
    int shift = largest < 0x80 ? 16 : largest < 0x8000 ? 8 : 0;
    if (largest >= 0x800000 || exponent - shift < -WIDEST_EXPONENT || exponent > WIDEST_EXPONENT) {
        return pl_float_column(load, values, count, width);
    }
    pl_column column = new_column(load, count, width, width * sizeof(float), PL_GLTF_FLOAT);
    uint32_t *words = column.bytes;
    for (size_t i = 0; words && i < count * width; i++) {
        uint32_t mantissa = (uint32_t)lrint(values[i] * per_unit) << shift & 0xFFFFFF;
        words[i] = (uint32_t)(exponent - shift) << 24 | mantissa;
    }
    column.filter = PL_MESHOPT_EXPONENTIAL;
    column.range = range_of(values, count, width);
    for (size_t axis = 0; width <= 3 && axis < width; axis++) {
        column.range.min[axis] = pl_tidy_float(rint(column.range.min[axis] * per_unit) * step);
        column.range.max[axis] = pl_tidy_float(rint(column.range.max[axis] * per_unit) * step);
    }
    return column;
}

/* ---- Directions and rotations -------------------------------------------------------------- */

/* The fewest bits that keep within the error, or 0. A filter whose integers stop at 1 turns a value
 * by up to `coarsest` radians, and it rounds its result again to `output_steps`. */
static int bits_within(double error, double coarsest, double output_steps, int most) {
    for (int bits = 4; bits <= most; bits++) {
        if (coarsest / ((1 << (bits - 1)) - 1) + PL_ROOT_OF_3 / 2 / output_steps <= error) {
            return bits;
        }
    }
    return 0;
}

pl_column pl_direction_column(pl_load *load, const float *values, size_t count, size_t width,
                              double error) {
    /* Half a step in x and y is a whole one in z, at the centre of a face of the octahedron. */
    const double coarsest = 2.13;
    int byte_bits = bits_within(error, coarsest, INT8_MAX, 8);
    int bits = byte_bits > 0 ? byte_bits : bits_within(error, coarsest, INT16_MAX, 16);
    if (bits == 0) {
        return copy_floats(load, values, count, width, 4);
    }
    pl_column column = byte_bits > 0 ? new_column(load, count, width, 4, PL_GLTF_INT8)
                                     : new_column(load, count, width, 8, PL_GLTF_INT16);
    column.filter = PL_MESHOPT_OCTAHEDRAL;
    column.is_normalized = true;
    if (column.bytes) {
        pl_meshopt_filter_floats(&column, values, bits);
    }
    return column;
}

pl_column pl_rotation_column(pl_load *load, const float *values, size_t count, double error) {
    /* Worst where all four components are equal. A rotation turns twice as far as its quaternion,
     * and has four components to round. */
    int bits = bits_within(error, 2.45, INT16_MAX / 2.4, 16);
    if (bits == 0) {
        return pl_float_column(load, values, count, 4);
    }
    pl_column column = new_column(load, count, 4, 8, PL_GLTF_INT16);
    column.filter = PL_MESHOPT_QUATERNION;
    column.is_normalized = true;
    if (column.bytes) {
        pl_meshopt_filter_floats(&column, values, bits);
    }
    return column;
}

/* ---- Integers ------------------------------------------------------------------------------ */

static pl_column unsigned_column(pl_load *load, const float *values, size_t count, size_t width,
                                 uint32_t factor, bool is_short) {
    size_t size = is_short ? 2 : 1,
           stride = width == 1 ? size : (size_t)pl_round_up(width * size, 4);
    pl_column column =
        new_column(load, count, width, stride, is_short ? PL_GLTF_UINT16 : PL_GLTF_UINT8);
    for (size_t i = 0; column.bytes && i < count; i++) {
        for (size_t k = 0; k < width; k++) {
            uint16_t whole = (uint16_t)lrint((double)values[i * width + k] * factor);
            memcpy((char *)column.bytes + i * stride + k * size, &whole, size);
        }
    }
    return column;
}

uint32_t pl_unorm_steps(double step) {
    return step * UINT8_MAX >= 1 ? UINT8_MAX : step * UINT16_MAX >= 1 ? UINT16_MAX : 0;
}

pl_column pl_unorm_column(pl_load *load, const float *values, size_t count, size_t width,
                          uint32_t steps) {
    if (steps == 0) {
        return pl_float_column(load, values, count, width);
    }
    pl_column column = unsigned_column(load, values, count, width, steps, steps > UINT8_MAX);
    column.is_normalized = true;
    return column;
}

pl_column pl_joint_column(pl_load *load, const float *values, size_t count) {
    float largest = range_of(values, 4 * count, 1).max[0];
    return unsigned_column(load, values, count, 4, 1, largest > UINT8_MAX);
}

/* 65535 is no index, as it would restart a strip. */
pl_column pl_index_column(pl_load *load, const uint32_t *indices, size_t count, size_t vertex_count,
                          pl_meshopt_mode mode) {
    pl_column column = vertex_count <= UINT16_MAX ? new_column(load, count, 1, 2, PL_GLTF_UINT16)
                                                  : new_column(load, count, 1, 4, PL_GLTF_UINT32);
    for (size_t i = 0; column.bytes && i < count; i++) {
        memcpy((char *)column.bytes + i * column.stride, &indices[i], column.stride);
    }
    column.size = count * column.stride;
    column.mode = mode;
    return column;
}

/* ---- Columns that exist -------------------------------------------------------------------- */

bool pl_set_stride(pl_load *load, pl_column *column, size_t stride) {
    size_t size = (size_t)pl_round_up(column->size, stride);
    char *bytes = column->bytes ? pl_extend(load, column->bytes, column->size, size, 1) : NULL;
    if (bytes) {
        memset(bytes + column->size, 0, size - column->size);
        column->bytes = bytes;
        column->size = size;
        column->stride = stride;
    }
    return bytes != NULL;
}

bool pl_reorder_column(pl_load *load, pl_column *column, const uint32_t *order, size_t count) {
    size_t stride = column->stride;
    char *bytes = pl_allocate(load, count, stride);
    for (size_t i = 0; bytes && i < count; i++) {
        memcpy(bytes + i * stride, (const char *)column->bytes + order[i] * stride, stride);
    }
    pl_release(load, column->bytes);
    column->bytes = bytes;
    column->count = count;
    column->size = count * stride;
    return bytes != NULL;
}

static float component_at(const pl_column *column, const void *items, size_t i) {
    switch (column->component) {
    case PL_GLTF_UINT8: return (float)((const uint8_t *)items)[i] / UINT8_MAX;
    case PL_GLTF_UINT16: return (float)((const uint16_t *)items)[i] / UINT16_MAX;
    case PL_GLTF_INT16: return (float)((const int16_t *)items)[i] / INT16_MAX;
    default: return ((const float *)items)[i];
    }
}

bool pl_decode_column(pl_load *load, const pl_column *column, float *out) {
    void *items = column->bytes ? pl_allocate(load, column->size, 1) : NULL;
    if (!items) {
        return false;
    }
    memcpy(items, column->bytes, column->size);
    if (column->filter != PL_MESHOPT_UNFILTERED) {
        pl_meshopt_scalar_filters[column->filter](items, column->size, column->stride);
    }
    for (size_t i = 0; i < column->count * column->width; i++) {
        out[i] = component_at(column, items, i);
    }
    pl_release(load, items);
    return true;
}
