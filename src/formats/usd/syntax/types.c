/* The tables of USD's value types, and conversions between their numbers. */
#include "formats/usd/syntax/types.h"

#include "base/math/half.h"

pl_usd_shape pl_usd_shape_of(pl_crate_type type) {
    /* Quaternions and each width of vector are numbered in this order. */
    static const pl_crate_type scalars[] = {PL_CRATE_DOUBLE, PL_CRATE_FLOAT, PL_CRATE_HALF,
                                            PL_CRATE_INT};
    if (type >= PL_CRATE_BOOL && type <= PL_CRATE_DOUBLE) {
        return (pl_usd_shape){.scalar = type, .width = 1};
    }
    if (type >= PL_CRATE_MATRIX2D && type <= PL_CRATE_MATRIX4D) {
        uint8_t rows = (uint8_t)(type - PL_CRATE_MATRIX2D + 2);
        return (pl_usd_shape){PL_CRATE_DOUBLE, (uint8_t)(rows * rows), rows, false};
    }
    if (type >= PL_CRATE_QUATD && type <= PL_CRATE_QUATH) {
        return (pl_usd_shape){scalars[type - PL_CRATE_QUATD], 4, 0, true};
    }
    if (type >= PL_CRATE_VEC2D && type <= PL_CRATE_VEC4I) {
        unsigned place = (unsigned)(type - PL_CRATE_VEC2D);
        return (pl_usd_shape){.scalar = scalars[place % 4], .width = (uint8_t)(2 + place / 4)};
    }
    return (pl_usd_shape){.scalar = PL_CRATE_DOUBLE, .width = type == PL_CRATE_TIME_CODE};
}

/* clang-format off */
#define TYPE(name, type) {PL_LITERAL(name), PL_CRATE_##type}
#define ROLE(name, type) TYPE(name "f", type##F), TYPE(name "d", type##D), TYPE(name "h", type##H)
#define VECTORS(width) \
    TYPE("float" #width, VEC##width##F), TYPE("double" #width, VEC##width##D), \
    TYPE("half" #width, VEC##width##H), TYPE("int" #width, VEC##width##I)
#define OLD_VECTORS(width) ROLE("Vec" #width, VEC##width), TYPE("Vec" #width "i", VEC##width##I)
#define OLD_ROLE(name) TYPE(name, VEC3D), TYPE(name "Float", VEC3F)

static const struct named_type {
    pl_span name;
    pl_crate_type type;
} named_types[] = {
    TYPE("token", TOKEN), TYPE("float", FLOAT), TYPE("int", INT), TYPE("bool", BOOL),
    TYPE("double", DOUBLE), TYPE("string", STRING), TYPE("asset", ASSET),
    TYPE("matrix4d", MATRIX4D), VECTORS(3), VECTORS(2), VECTORS(4),
    ROLE("point3", VEC3), ROLE("normal3", VEC3), ROLE("color3", VEC3), ROLE("texCoord2", VEC2),
    ROLE("quat", QUAT), ROLE("vector3", VEC3), ROLE("color4", VEC4), ROLE("texCoord3", VEC3),
    TYPE("half", HALF), TYPE("uchar", UCHAR), TYPE("uint", UINT), TYPE("int64", INT64),
    TYPE("uint64", UINT64), TYPE("timecode", TIME_CODE), TYPE("matrix2d", MATRIX2D),
    TYPE("matrix3d", MATRIX3D), TYPE("frame4d", MATRIX4D), TYPE("pathExpression", PATH_EXPRESSION),
    /* The specification lacks these older names, but files have them and OpenUSD reads them. */
    OLD_VECTORS(2), OLD_VECTORS(3), OLD_VECTORS(4), ROLE("Quat", QUAT),
    OLD_ROLE("Point"), OLD_ROLE("Normal"), OLD_ROLE("Vector"), OLD_ROLE("Color"),
    TYPE("Matrix2d", MATRIX2D), TYPE("Matrix3d", MATRIX3D), TYPE("Matrix4d", MATRIX4D),
    TYPE("Frame", MATRIX4D), TYPE("Transform", MATRIX4D),
    TYPE("PointIndex", INT), TYPE("EdgeIndex", INT), TYPE("FaceIndex", INT),
};
/* clang-format on */

pl_crate_type pl_usd_type_named(pl_span name) {
    for (size_t i = 0; i < PL_COUNT_OF(named_types); i++) {
        if (pl_span_equals(named_types[i].name, name)) {
            return named_types[i].type;
        }
    }
    return PL_USD_NO_TYPE;
}

size_t pl_usd_scalar_size(pl_crate_type scalar) {
    switch (scalar) {
    case PL_CRATE_BOOL:
    case PL_CRATE_UCHAR: return 1;
    case PL_CRATE_HALF: return 2;
    case PL_CRATE_INT:
    case PL_CRATE_UINT:
    case PL_CRATE_FLOAT: return 4;
    default: return 8;
    }
}

pl_crate_type pl_usd_scalar_of(pl_usd_element element) {
    static const pl_crate_type scalars[] = {PL_CRATE_FLOAT, PL_CRATE_DOUBLE, PL_CRATE_INT,
                                            PL_CRATE_INT64};
    return scalars[element];
}

static inline int64_t whole_at(pl_crate_type scalar, const uint8_t *from, size_t i) {
    switch (scalar) {
    case PL_CRATE_BOOL: return from[i] != 0;
    case PL_CRATE_UCHAR: return from[i];
    case PL_CRATE_INT: return (int32_t)pl_load_u32(from + 4 * i);
    case PL_CRATE_UINT: return pl_load_u32(from + 4 * i);
    case PL_CRATE_INT64: return (int64_t)pl_load_u64(from + 8 * i);
    default: return (int64_t)PL_MIN(pl_load_u64(from + 8 * i), (uint64_t)INT64_MAX);
    }
}

static inline double real_at(pl_crate_type scalar, const uint8_t *from, size_t i) {
    float single;
    double real;
    switch (scalar) {
    case PL_CRATE_HALF: return pl_float_from_half(pl_load_u16(from + 2 * i));
    case PL_CRATE_FLOAT: memcpy(&single, from + 4 * i, 4); return single;
    case PL_CRATE_DOUBLE: memcpy(&real, from + 8 * i, 8); return real;
    case PL_CRATE_UINT64: return (double)pl_load_u64(from + 8 * i);
    default: return (double)whole_at(scalar, from, i);
    }
}

void pl_usd_convert(pl_crate_type scalar, const void *from, pl_usd_element element, void *to,
                    size_t count) {
    if (scalar == pl_usd_scalar_of(element)) {
        memcpy(to, from, count * pl_usd_element_size(element));
        return;
    }
    for (size_t i = 0; i < count; i++) {
        if (element == PL_USD_FLOATS) {
            ((float *)to)[i] = (float)real_at(scalar, from, i);
        } else if (element == PL_USD_DOUBLES) {
            ((double *)to)[i] = real_at(scalar, from, i);
        } else if (element == PL_USD_INT64S) {
            ((int64_t *)to)[i] = whole_at(scalar, from, i);
        } else {
            int64_t whole = whole_at(scalar, from, i);
            ((int32_t *)to)[i] = (int32_t)PL_MAX(PL_MIN(whole, INT32_MAX), INT32_MIN);
        }
    }
}
