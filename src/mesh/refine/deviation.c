/* The sample has a fixed size, so one pass over the triangles serves, whatever their shape. */
#include "mesh/refine/deviation.h"

#include "base/math/vector.h"
#include "base/table.h"

#define SAMPLE_SIZE 64

static double squared_distance_to_edge(pl_vector point, pl_vector from, pl_vector to) {
    pl_vector edge = pl_minus(to, from), offset = pl_minus(point, from);
    double along = pl_dot(offset, edge), length = pl_dot(edge, edge);
    offset = pl_minus(offset, pl_scaled(edge, along <= 0        ? 0
                                              : along >= length ? 1
                                                                : along / length));
    return pl_dot(offset, offset);
}

static double squared_distance_to_triangle(pl_vector point, const pl_vector corners[3]) {
    const pl_vector normal =
        pl_unit_or(pl_cross(pl_minus(corners[1], corners[0]), pl_minus(corners[2], corners[0])),
                   (pl_vector){0, 0, 0});
    double least = HUGE_VAL;
    bool is_over_face = true;
    for (size_t i = 0; i < 3; i++) {
        pl_vector from = corners[i], to = corners[(i + 1) % 3];
        is_over_face &= pl_dot(pl_cross(pl_minus(to, from), pl_minus(point, from)), normal) > 0;
        least = fmin(least, squared_distance_to_edge(point, from, to));
    }
    double height = pl_dot(pl_minus(point, corners[0]), normal);
    return is_over_face ? height * height : least;
}

float pl_measure_deviation(const pl_geometry *geometry, pl_lod level) {
    pl_vector points[SAMPLE_SIZE];
    double nearest[SAMPLE_SIZE];
    uint32_t count = PL_MIN(geometry->vertex_count, SAMPLE_SIZE);
    for (uint32_t i = 0; i < count; i++) {
        uint64_t vertex = count < geometry->vertex_count ? pl_hash_mix(i) : i;
        points[i] = pl_position_of(geometry, (uint32_t)(vertex % geometry->vertex_count));
        nearest[i] = HUGE_VAL;
    }
    for (const uint32_t *at = level.indices; at < level.indices + level.index_count; at += 3) {
        const pl_vector corners[3] = {pl_position_of(geometry, at[0]),
                                      pl_position_of(geometry, at[1]),
                                      pl_position_of(geometry, at[2])};
        /* All of the triangle is within this of its first corner, which rules most points out. */
        double reach = fmax(pl_length(pl_minus(corners[1], corners[0])),
                            pl_length(pl_minus(corners[2], corners[0])));
        for (uint32_t i = 0; i < count; i++) {
            pl_vector offset = pl_minus(points[i], corners[0]);
            if (pl_dot(offset, offset) < (nearest[i] + reach) * (nearest[i] + reach)) {
                nearest[i] =
                    fmin(nearest[i], sqrt(squared_distance_to_triangle(points[i], corners)));
            }
        }
    }
    double greatest = 0;
    for (uint32_t i = 0; i < count; i++) {
        greatest = fmax(greatest, nearest[i]);
    }
    return pl_nearest_finite(greatest);
}
