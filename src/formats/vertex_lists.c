/* Checks a list of vertices, and mends its normals and uvs. */
#include "formats/vertex_lists.h"

#include "base/diagnostics.h"
#include "mesh/colors.h"

#include <math.h>

uint32_t pl_list_finite_points(const pl_channel *positions, uint32_t *indices) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < positions->count; i++) {
        indices[count] = i;
        count += pl_are_finite(positions->values + 3 * (size_t)i, 3);
    }
    return count;
}

uint32_t pl_find_bad_corner(const pl_source *source) {
    const pl_channel *positions = &source->channels[PL_POSITIONS];
    for (uint32_t corner = 0; corner < source->corner_count; corner++) {
        if (!pl_are_finite(positions->values + 3 * (size_t)positions->indices[corner], 3)) {
            return positions->indices[corner];
        }
    }
    return PL_NONE;
}

bool pl_clear_bad_positions(pl_load *load, const pl_channel *positions) {
    uint32_t count = 0;
    for (size_t i = 0; i < positions->count; i++) {
        if (!pl_are_finite(positions->values + 3 * i, 3)) {
            memset(positions->values + 3 * i, 0, 3 * sizeof(float));
            count++;
        }
    }
    return count == 0 ||
           pl_warn_times(load, "bad-position", pl_whole_model(load), count,
                         "a position is not three numbers; no face uses it, so it is skipped");
}

/* Adding zero turns -0 into 0, so that normals of equal value weld. Bad ones become zero. */
static bool normalize(float *normal) {
    double x = normal[0];
    double y = normal[1];
    double z = normal[2];
    double length = sqrt(x * x + y * y + z * z);
    bool is_usable = length > 0 && isfinite(length);
    double scale = 1 / length;
    for (int axis = 0; axis < 3; axis++) {
        normal[axis] = is_usable ? (float)(normal[axis] * scale) + 0.0F : 0;
    }
    return is_usable;
}

static bool finish_normals(pl_load *load, pl_source *source) {
    pl_channel *normals = &source->channels[PL_NORMALS];
    uint32_t bad_count = 0;
    for (size_t i = 0; i < normals->count; i++) {
        bad_count += !normalize(normals->values + 3 * i);
    }
    if (bad_count == 0) {
        return true;
    }
    if (!pl_give_own_indices(load, source, PL_NORMALS)) {
        return false;
    }
    for (size_t corner = 0; corner < source->corner_count; corner++) {
        const float *normal = normals->values + 3 * (size_t)normals->indices[corner];
        if (normal[0] == 0 && normal[1] == 0 && normal[2] == 0) {
            normals->indices[corner] = PL_NONE;
            normals->has_gaps = true;
        }
    }
    return pl_warn_times(load, "bad-normal", pl_whole_model(load), bad_count,
                         "a normal has no length or is no number; such normals are ignored");
}

static bool finish_uvs(pl_load *load, const pl_channel *uvs) {
    uint32_t bad_count = 0;
    for (size_t i = 0; i < uvs->count; i++) {
        float *uv = uvs->values + 2 * i;
        bool is_finite = isfinite(uv[0]) && isfinite(uv[1]);
        bad_count += !is_finite;
        uv[0] = is_finite ? uv[0] : 0;
        uv[1] = is_finite ? 1 - uv[1] : 0;
    }
    return bad_count == 0 || pl_warn_times(load, "bad-uv", pl_whole_model(load), bad_count,
                                           "a uv is not two finite numbers; (0, 0) is used");
}

bool pl_finish_vertex_values(pl_load *load, pl_source *source) {
    pl_channel *colors = &source->channels[PL_COLORS];
    return finish_normals(load, source) && finish_uvs(load, &source->channels[PL_UVS]) &&
           (!colors->values || pl_linearize_colors(load, colors, 1));
}
