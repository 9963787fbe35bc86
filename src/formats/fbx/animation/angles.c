/* Blends Euler angles by way of whole rotations. */
#include "formats/fbx/animation/angles.h"

#include "formats/fbx/scene/transforms.h"
#include "scene/pose/keys.h"

#include <math.h>

#define DEGREES_PER_RADIAN (180 / 3.14159265358979323846)

static void to_quaternion(const double degrees[3], const uint8_t axes[3], float q[4]) {
    pl_fbx_placement placement = {.rotation = {degrees[0], degrees[1], degrees[2]},
                                  .rotation_axes = {axes[0], axes[1], axes[2]}};
    pl_fbx_heritage unused;
    plinth_transform turned =
        pl_fbx_evaluate_placement(&placement, NULL, (const double[3]){0}, &unused);
    memcpy(q, turned.rotation, sizeof turned.rotation);
}

/* The outer angles come from their half sum and half difference, which stay exact in gimbal lock:
 * Bernardes and Viollet, "Quaternion to Euler angles conversion", 2022. */
static void to_angles(const float q[4], const uint8_t axes[3], double degrees[3]) {
    double parity = (axes[0] + 1) % 3 == axes[1] ? 1 : -1;
    double a = (double)q[3] - q[axes[1]];
    double b = q[axes[2]] * parity + q[axes[0]];
    double c = (double)q[3] + q[axes[1]];
    double d = q[axes[2]] * parity - q[axes[0]];
    degrees[axes[0]] = (atan2(b, a) - atan2(d, c)) * DEGREES_PER_RADIAN;
    degrees[axes[1]] = 2 * atan2(hypot(c, d), hypot(a, b)) * DEGREES_PER_RADIAN - 90;
    degrees[axes[2]] = (atan2(b, a) + atan2(d, c)) * parity * DEGREES_PER_RADIAN;
}

void pl_fbx_add_angles(double degrees[3], const double layer[3], double share,
                       const uint8_t axes[3]) {
    float below[4];
    float added[4];
    to_quaternion(degrees, axes, below);
    to_quaternion(layer, axes, added);
    pl_slerp((const float[4]){0, 0, 0, 1}, added, (float)share, added);
    float product[4] = {[3] = below[3] * added[3]};
    for (size_t i = 0; i < 3; i++) {
        size_t j = (i + 1) % 3;
        size_t k = (i + 2) % 3;
        product[i] =
            below[3] * added[i] + below[i] * added[3] + below[j] * added[k] - below[k] * added[j];
        product[3] -= below[i] * added[i];
    }
    to_angles(product, axes, degrees);
}

void pl_fbx_fade_angles(double degrees[3], const double layer[3], double share,
                        const uint8_t axes[3]) {
    float from[4];
    float to[4];
    to_quaternion(degrees, axes, from);
    to_quaternion(layer, axes, to);
    pl_slerp(from, to, (float)share, to);
    to_angles(to, axes, degrees);
}
