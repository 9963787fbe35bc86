/* With the rightmost acting first, a model's matrix is
 *
 *     T * Roffset * Rpivot * Rpre * R * Rpost^-1 * Rpivot^-1 * Soffset * Spivot * S * Spivot^-1
 *
 * which comes down to one translation, one rotation and one scale. */
#include "formats/fbx/scene/transforms.h"

#include "base/math/numbers.h"
#include "base/math/vector.h"

const pl_fbx_placement_property pl_fbx_placement_properties[PL_FBX_PLACEMENT_PROPERTY_COUNT] = {
    {"Lcl Translation", offsetof(pl_fbx_placement, translation)},
    {"Lcl Rotation", offsetof(pl_fbx_placement, rotation)},
    {"Lcl Scaling", offsetof(pl_fbx_placement, scaling)},
    {"PreRotation", offsetof(pl_fbx_placement, pre_rotation)},
    {"PostRotation", offsetof(pl_fbx_placement, post_rotation)},
    {"RotationOffset", offsetof(pl_fbx_placement, rotation_offset)},
    {"RotationPivot", offsetof(pl_fbx_placement, rotation_pivot)},
    {"ScalingOffset", offsetof(pl_fbx_placement, scaling_offset)},
    {"ScalingPivot", offsetof(pl_fbx_placement, scaling_pivot)},
};

/* For each value of RotationOrder. The seventh, "spheric XYZ", is the first when at rest. */
static const uint8_t rotation_orders[][3] = {{0, 1, 2}, {0, 2, 1}, {1, 2, 0},
                                             {1, 0, 2}, {2, 0, 1}, {2, 1, 0}};

/* ---- Rotations ----------------------------------------------------------------------------- */

typedef struct quaternion {
    pl_vector axis;
    double w;
} quaternion;

static quaternion product(quaternion a, quaternion b) {
    pl_vector along = pl_plus(pl_scaled(b.axis, a.w), pl_scaled(a.axis, b.w));
    return (quaternion){pl_plus(along, pl_cross(a.axis, b.axis)),
                        a.w * b.w - pl_dot(a.axis, b.axis)};
}

static quaternion inverse(quaternion q) {
    return (quaternion){pl_scaled(q.axis, -1), q.w};
}

static pl_vector rotated(quaternion q, pl_vector vector) {
    return product(product(q, (quaternion){vector, 0}), inverse(q)).axis;
}

static quaternion from_angles(const double degrees[3], const uint8_t axes[3]) {
    quaternion all = {.w = 1};
    for (size_t i = 0; i < 3; i++) {
        if (degrees[axes[i]] != 0) {
            pl_angle half = pl_angle_of(degrees[axes[i]] / 2);
            pl_vector axis = {axes[i] == 0, axes[i] == 1, axes[i] == 2};
            all = product((quaternion){pl_scaled(axis, half.sine), half.cosine}, all);
        }
    }
    return all;
}

static quaternion rotation_of(const pl_fbx_placement *placement) {
    quaternion own = from_angles(placement->rotation, placement->rotation_axes);
    if (!placement->has_rotation_space) {
        return own;
    }
    quaternion pre = from_angles(placement->pre_rotation, rotation_orders[0]);
    quaternion post = from_angles(placement->post_rotation, rotation_orders[0]);
    return product(pre, product(own, inverse(post)));
}

/* ---- Evaluating ---------------------------------------------------------------------------- */

static void find_position(const pl_fbx_placement *p, quaternion rotation, double position[3]) {
    double arm[3];
    for (size_t i = 0; i < 3; i++) {
        arm[i] =
            p->scaling_pivot[i] * (1 - p->scaling[i]) + p->scaling_offset[i] - p->rotation_pivot[i];
    }
    pl_vector turned = rotated(rotation, (pl_vector){arm[0], arm[1], arm[2]});
    const double turned_arm[3] = {turned.x, turned.y, turned.z};
    for (size_t i = 0; i < 3; i++) {
        position[i] =
            p->translation[i] + p->rotation_offset[i] + p->rotation_pivot[i] + turned_arm[i];
    }
}

void pl_fbx_find_position(const pl_fbx_placement *placement, double position[3]) {
    find_position(placement, rotation_of(placement), position);
}

/* The part of a scale that is the same along every axis, and so needs no undoing. */
static double even_part(const double scale[3]) {
    double largest = PL_MAX(fabs(scale[0]), PL_MAX(fabs(scale[1]), fabs(scale[2])));
    bool is_negative = scale[0] < 0 && scale[1] < 0 && scale[2] < 0;
    return is_negative ? -largest : largest;
}

/* The outer scale undoes the parent's, and what is inherited acts again after the rotation. */
static void inherit(const pl_fbx_placement *placement, const pl_fbx_heritage *parent,
                    plinth_transform *transform, pl_fbx_heritage *own) {
    bool takes_all = placement->inheritance == PL_FBX_INHERIT_OWN_AXES;
    const double *received = takes_all ? parent->scale : parent->received;
    double even = even_part(received);
    for (size_t i = 0; i < 3; i++) {
        own->received[i] = received[i];
        own->scale[i] *= received[i];
        /* Nothing undoes a scale of zero. */
        if (even != 0 && fabs(parent->scale[i]) > 1e-20 * fabs(even)) {
            transform->outer_scale[i] = pl_tidy_float(even / parent->scale[i]);
            transform->scale[i] = pl_tidy_float(placement->scaling[i] * (received[i] / even));
        }
    }
}

plinth_transform pl_fbx_evaluate_placement(const pl_fbx_placement *placement,
                                           const pl_fbx_heritage *parent, const double origin[3],
                                           pl_fbx_heritage *for_children) {
    quaternion q = rotation_of(placement);
    double position[3];
    find_position(placement, q, position);
    plinth_transform transform = {.rotation = {pl_tidy_float(q.axis.x), pl_tidy_float(q.axis.y),
                                               pl_tidy_float(q.axis.z), pl_tidy_float(q.w)}};
    pl_fbx_heritage own;
    for (size_t i = 0; i < 3; i++) {
        transform.translation[i] = pl_tidy_float(parent ? position[i] : position[i] - origin[i]);
        transform.scale[i] = pl_tidy_float(placement->scaling[i]);
        transform.outer_scale[i] = 1;
        own.scale[i] = placement->scaling[i];
        own.received[i] = 1;
    }
    if (parent && placement->inheritance != PL_FBX_INHERIT_MATRIX) {
        inherit(placement, parent, &transform, &own);
    }
    *for_children = own;
    return transform;
}

/* ---- Reading ------------------------------------------------------------------------------- */

pl_fbx_placement pl_fbx_read_placement(const pl_fbx_object *model) {
    pl_fbx_placement placement = {.scaling = {1, 1, 1}};
    for (size_t i = 0; i < PL_FBX_PLACEMENT_PROPERTY_COUNT; i++) {
        const pl_fbx_placement_property *property = &pl_fbx_placement_properties[i];
        pl_fbx_vector(model, property->name, (void *)((char *)&placement + property->offset));
    }
    placement.has_rotation_space = pl_fbx_number(model, "RotationActive", 1) != 0 &&
                                   pl_fbx_number(model, "RotationSpaceForLimitOnly", 0) == 0;
    double order = placement.has_rotation_space ? pl_fbx_number(model, "RotationOrder", 0) : 0;
    memcpy(placement.rotation_axes, rotation_orders[order >= 0 && order <= 5 ? (size_t)order : 0],
           sizeof placement.rotation_axes);
    double inheritance = pl_fbx_number(model, "InheritType", PL_FBX_INHERIT_MATRIX);
    placement.inheritance = inheritance == 0   ? PL_FBX_INHERIT_OWN_AXES
                            : inheritance == 2 ? PL_FBX_INHERIT_NO_SCALE
                                               : PL_FBX_INHERIT_MATRIX;
    return placement;
}

plinth_transform pl_fbx_read_geometric_transform(const pl_fbx_object *model) {
    pl_fbx_placement placement = {.scaling = {1, 1, 1}, .rotation_axes = {0, 1, 2}};
    pl_fbx_vector(model, "GeometricTranslation", placement.translation);
    pl_fbx_vector(model, "GeometricRotation", placement.rotation);
    pl_fbx_vector(model, "GeometricScaling", placement.scaling);
    pl_fbx_heritage unused;
    return pl_fbx_evaluate_placement(&placement, NULL, (const double[3]){0}, &unused);
}
