/* Lists geometries by mesh, and applies a matrix to one's vertices. */
#include "scene/bake.h"

#include "base/math/matrix.h"
#include "base/math/vector.h"
#include "scene/conventions.h"

#include <math.h>

bool pl_index_by_mesh(pl_load *load, const pl_geometries *geometries, size_t mesh_count,
                      pl_mesh_index *index) {
    index->first = pl_allocate(load, mesh_count + geometries->count, sizeof(uint32_t));
    if (!index->first) {
        return false;
    }
    index->next = index->first + mesh_count;
    memset(index->first, 0xFF, mesh_count * sizeof(uint32_t));
    for (size_t i = geometries->count; i-- > 0;) {
        uint32_t *first = &index->first[geometries->items[i]->mesh->index];
        index->next[i] = *first;
        *first = (uint32_t)i;
    }
    return true;
}

typedef struct basis {
    pl_vector x, y, z;
} basis;

static basis basis_of(const float matrix[16]) {
    return (basis){pl_vector_at(matrix, 0), pl_vector_at(matrix + 4, 0),
                   pl_vector_at(matrix + 8, 0)};
}

static pl_vector apply(const basis *axes, const float value[3]) {
    return pl_plus(pl_plus(pl_scaled(axes->x, value[0]), pl_scaled(axes->y, value[1])),
                   pl_scaled(axes->z, value[2]));
}

static void store(pl_vector value, float out[3]) {
    out[0] = (float)value.x;
    out[1] = (float)value.y;
    out[2] = (float)value.z;
}

/* A matrix that flattens a direction to nothing leaves it as it was. */
static void turn(const basis *axes, float direction[3]) {
    pl_vector turned = apply(axes, direction);
    double length = sqrt(pl_dot(turned, turned));
    if (length > 0) {
        store(pl_scaled(turned, 1 / length), direction);
    }
}

bool pl_bake_transform(pl_geometry *geometry, const float matrix[16]) {
    if (pl_is_identity(matrix)) {
        return true;
    }
    const basis axes = basis_of(matrix);
    const float sign = pl_dot(axes.x, pl_cross(axes.y, axes.z)) < 0 ? -1 : 1;
    /* The inverse transpose, but for its scale. */
    const basis normal_axes = {pl_scaled(pl_cross(axes.y, axes.z), sign),
                               pl_scaled(pl_cross(axes.z, axes.x), sign),
                               pl_scaled(pl_cross(axes.x, axes.y), sign)};
    float *normals = pl_values_of(geometry, PL_NORMALS);
    float *tangents = pl_values_of(geometry, PL_TANGENTS);
    bool fits = true;
    for (size_t at = 0; at < (size_t)geometry->vertex_count * geometry->width;
         at += geometry->width) {
        float *position = geometry->vertices + at;
        store(pl_plus(apply(&axes, position), pl_vector_at(matrix + 12, 0)), position);
        fits &= isfinite(position[0]) && isfinite(position[1]) && isfinite(position[2]);
        if (normals) {
            turn(&normal_axes, normals + at);
        }
        if (tangents) {
            turn(&axes, tangents + at);
            tangents[at + 3] *= sign;
        }
    }
    if (sign < 0 && geometry->topology == PLINTH_TRIANGLES) {
        pl_reverse_triangles(geometry->indices, geometry->index_count);
    }
    return fits;
}
