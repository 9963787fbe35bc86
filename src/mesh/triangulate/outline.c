/* Lays a face flat, on the pair of axes that shows most of it. A flat face just loses its third
 * coordinate, which rounds nothing: corners that touch or lie in line still do. A warped face is
 * viewed along its normal, since from elsewhere it may seem to cross itself. */
#include "mesh/triangulate/outline.h"

/* A face is warped if it leaves its plane by more than this share of its size. */
#define WARP_TOLERANCE 1e-3

/* Which of the face's axes become x, y and depth. */
typedef struct view {
    unsigned x, y, depth;
} view;

static view view_facing(const double normal[3]) {
    unsigned depth = fabs(normal[0]) > fabs(normal[1]) ? 0 : 1;
    depth = fabs(normal[depth]) > fabs(normal[2]) ? depth : 2;
    unsigned next = (depth + 1) % 3;
    unsigned last = (depth + 2) % 3;
    return normal[depth] < 0 ? (view){last, next, depth} : (view){next, last, depth};
}

static bool is_warped(pl_face face, pl_vector normal) {
    pl_vector first = pl_face_corner(face, 0);
    double height = 0;
    double reach_squared = 0;
    for (uint32_t corner = 1; corner < face.size; corner++) {
        pl_vector spoke = pl_minus(pl_face_corner(face, corner), first);
        height = PL_MAX(height, fabs(pl_dot(spoke, normal)));
        reach_squared = PL_MAX(reach_squared, pl_dot(spoke, spoke));
    }
    return height > WARP_TOLERANCE * sqrt(reach_squared * pl_dot(normal, normal));
}

static void project_along(pl_face face, const double normal[3], view axes, pl_point *points) {
    const double shrink = 0.125; /* keeps the largest coordinates within a float's range */
    const float *first = face.positions + (size_t)face.indices[0] * 3;
    double slope_x = normal[axes.x] / normal[axes.depth];
    double slope_y = normal[axes.y] / normal[axes.depth];
    for (uint32_t corner = 0; corner < face.size; corner++) {
        const float *position = face.positions + (size_t)face.indices[corner] * 3;
        double x = (double)position[axes.x] - first[axes.x];
        double y = (double)position[axes.y] - first[axes.y];
        double depth = (double)position[axes.depth] - first[axes.depth];
        points[corner] = (pl_point){(float)((x - depth * slope_x) * shrink),
                                    (float)((y - depth * slope_y) * shrink)};
    }
}

void pl_flatten_face(pl_face face, pl_outline *outline) {
    pl_vector area = pl_face_area_vector(face);
    const double normal[3] = {area.x, area.y, area.z};
    view axes = view_facing(normal);
    outline->warped = is_warped(face, area);
    if (outline->warped) {
        project_along(face, normal, axes, outline->points);
        return;
    }
    for (uint32_t corner = 0; corner < face.size; corner++) {
        const float *position = face.positions + (size_t)face.indices[corner] * 3;
        outline->points[corner] = (pl_point){position[axes.x], position[axes.y]};
    }
}

/* Multiplied out, the area is six products of floats, each exact in a double. They are summed as
 * an expansion (after Shewchuk): every addition leaves its rounding error behind as a smaller
 * term, so nothing is lost, and the largest term has the sign of the whole. */
double pl_turn_exactly(pl_point a, pl_point b, pl_point c) {
    double terms[6] = {(double)a.x * b.y,  -(double)a.y * b.x, (double)b.x * c.y,
                       -(double)b.y * c.x, (double)c.x * a.y,  -(double)c.y * a.x};
    for (size_t added = 1; added < PL_COUNT_OF(terms); added++) {
        for (size_t i = 0; i < added; i++) {
            double sum = terms[added] + terms[i];
            double taken = sum - terms[added];
            terms[i] = (terms[added] - (sum - taken)) + (terms[i] - taken);
            terms[added] = sum;
        }
    }
    size_t largest = PL_COUNT_OF(terms) - 1;
    while (largest > 0 && terms[largest] == 0) {
        largest--;
    }
    return terms[largest];
}
