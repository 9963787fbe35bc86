/* Nearly every file is sound, so each repair starts with a check that compilers vectorise. */
#include "formats/gltf/geometry/repair.h"

#include "base/math/matrix.h"
#include "base/math/vector.h"

#include <math.h>

/* A direction whose squared length is this near to 1 keeps the file's bytes. */
#define UNIT_TOLERANCE 2e-6F

PL_FOR_AVX2 static bool are_finite_avx2(const float *values, size_t count) {
    return pl_are_finite(values, count);
}

bool pl_gltf_are_finite(pl_cpu cpu, const float *values, size_t count) {
    return PL_X86 && cpu != PL_CPU_SCALAR ? are_finite_avx2(values, count)
                                          : pl_are_finite(values, count);
}

static bool is_unit(const float *v) {
    return fabsf(v[0] * v[0] + v[1] * v[1] + v[2] * v[2] - 1) <= UNIT_TOLERANCE;
}

/* Stores zeros, and returns false, if the vector has no direction. */
static bool store_direction(float *out, pl_vector vector) {
    double length = sqrt(pl_dot(vector, vector));
    bool is_usable = length > 0 && length <= DBL_MAX;
    vector = is_usable ? pl_scaled(vector, 1 / length) : (pl_vector){0};
    out[0] = (float)vector.x;
    out[1] = (float)vector.y;
    out[2] = (float)vector.z;
    return is_usable;
}

/* Blender rounds normals to four digits, so being a little off is no exception. */
PL_SPECIALIZED size_t normalize(float *values, size_t count, size_t width) {
    uint32_t all_unit = 1;
    for (size_t i = 0; i < count; i++) {
        float *v = values + i * width;
        float square = v[0] * v[0] + v[1] * v[1] + v[2] * v[2];
        float error = fabsf(square - 1);
        uint32_t is_near = error < 0.5F;
        /* With the square so near to 1 this is exact, and unlike a choice it vectorises. */
        uint32_t bits = pl_load_u32(&(float){square - 1}) & -(is_near & (error > UNIT_TOLERANCE));
        float excess;
        memcpy(&excess, &bits, sizeof excess);
        float scale = 1 / sqrtf(1 + excess);
        v[0] *= scale;
        v[1] *= scale;
        v[2] *= scale;
        all_unit &= is_near;
    }
    size_t unusable = 0;
    for (size_t i = 0; !all_unit && i < count; i++, values += width) {
        unusable += !is_unit(values) && !store_direction(values, pl_vector_at(values, 0));
    }
    return unusable;
}

PL_SPECIALIZED size_t repair_tangents(float *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        values[4 * i + 3] = values[4 * i + 3] < 0 ? -1 : 1;
    }
    return normalize(values, count, 4);
}

static size_t repair_colors(float *values, size_t count) {
    size_t unusable = pl_make_finite(values, 4 * count);
    for (size_t i = 0; i < 4 * count; i++) {
        float value = PL_MAX(values[i], 0);
        values[i] = PL_MIN(value, 1);
    }
    return unusable;
}

PL_SPECIALIZED size_t repair(pl_channel_id id, float *values, size_t count) {
    switch (pl_kind_of(id)->semantic) {
    case PLINTH_NORMAL: return normalize(values, count, 3);
    case PLINTH_TANGENT: return repair_tangents(values, count);
    case PLINTH_COLOR: return repair_colors(values, count);
    default: return pl_make_finite(values, count * pl_channel_width(id));
    }
}

PL_FOR_AVX2 static size_t repair_with_avx2(pl_channel_id id, float *values, size_t count) {
    return repair(id, values, count);
}

size_t pl_gltf_repair(pl_cpu cpu, pl_channel_id id, float *values, size_t count) {
    return PL_X86 && cpu != PL_CPU_SCALAR ? repair_with_avx2(id, values, count)
                                          : repair(id, values, count);
}

void pl_gltf_replace_tangents(float *tangents, const float *normals, size_t count) {
    for (uint32_t i = 0; i < count; i++, tangents += 4) {
        pl_vector normal = pl_vector_at(normals, i);
        pl_vector axis = fabs(normal.x) < 0.5 ? (pl_vector){1, 0, 0} : (pl_vector){0, 1, 0};
        if (tangents[0] == 0 && tangents[1] == 0 && tangents[2] == 0) {
            store_direction(tangents, pl_minus(axis, pl_scaled(normal, pl_dot(axis, normal))));
        }
    }
}
