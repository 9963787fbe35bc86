/* Keeps a model precise however far out the file puts it.
 *
 * The large part of its coordinates may be in any node's translation, or in the positions. So each
 * space in which the model lies too far out for floats gets a new zero within the model, its shift:
 * the world's is scene.origin. Transforms lead from shifted space to shifted space, and are worked
 * out in doubles, so the large numbers cancel before they become floats. In an ordinary model all
 * shifts are zero. */
#include "formats/collada/nodes.h"

#include "base/limits.h"
#include "base/math/bounds.h"
#include "base/math/transform.h"

static const pl_vector zero = {0, 0, 0};

static bool is_empty(const pl_box *box) {
    return !(box->min[0] <= box->max[0]);
}

static void include(pl_box *box, pl_vector point) {
    pl_include_in_box(box, (const double[]){point.x, point.y, point.z});
}

static void include_box(pl_box *box, const pl_affine *matrix, const pl_box *other) {
    for (unsigned corner = 0; !is_empty(other) && corner < 8; corner++) {
        pl_vector point = {(corner & 1 ? other->max : other->min)[0],
                           (corner & 2 ? other->max : other->min)[1],
                           (corner & 4 ? other->max : other->min)[2]};
        include(box, pl_affine_point(matrix, point));
    }
}

static pl_vector centre_of(const pl_box *box) {
    return (pl_vector){(box->min[0] + box->max[0]) / 2, (box->min[1] + box->max[1]) / 2,
                       (box->min[2] + box->max[2]) / 2};
}

/* Whether floats near this point of a space are too coarse for a model of this size. */
static bool is_far(pl_vector point, const pl_affine *to_world, double size) {
    pl_box place = pl_empty_box();
    include(&place, point);
    double scale =
        fmax(pl_length(to_world->x), fmax(pl_length(to_world->y), pl_length(to_world->z)));
    return isfinite(pl_length(point)) && pl_least_size_in(&place) * scale > size;
}

/* ---- Measuring ----------------------------------------------------------------------------- */

static const pl_box *box_of(pl_dae *dae, pl_dae_geometry *geometry) {
    if (geometry->is_measured) {
        return &geometry->box;
    }
    const pl_dae_accessor *positions = geometry->positions;
    plinth_bounds bounds = pl_empty_bounds();
    size_t count = positions && pl_count_effort(dae->load, positions->count) ? positions->count : 0;
    for (size_t i = 0; i < count; i++) {
        const float point[3] = {pl_dae_value(positions, i, 0), pl_dae_value(positions, i, 1),
                                pl_dae_value(positions, i, 2)};
        if (!isnan(point[0] + point[1] + point[2])) {
            pl_include_point(&bounds, point);
        }
    }
    geometry->box = pl_empty_box();
    if (pl_holds_any(&bounds)) {
        include(&geometry->box, pl_vector_at(bounds.min, 0));
        include(&geometry->box, pl_vector_at(bounds.max, 0));
    }
    geometry->is_measured = true;
    return &geometry->box;
}

/* A point of the model, in the space of a node that has it in its tree. */
typedef struct landmark {
    pl_vector point;
    bool is_set;
} landmark;

/* A skinned mesh is wherever its joints are, so it adds only its size. Returns the model's size, or
 * 0 if it has no positions. */
static double measure(pl_dae *dae, landmark *marks, pl_box *world) {
    double size = 0;
    for (size_t i = 0; i < dae->nodes.count; i++) {
        const pl_dae_node *node = &dae->nodes.items[i];
        if (node->prototype && node->prototype->is_joint) {
            include(world, node->to_world.translation);
            marks[i].is_set = true;
        }
        for (size_t k = 0; node->shape && k < node->shape->instance_count; k++) {
            const pl_dae_instance *instance = &node->shape->instances[k];
            const pl_box *box = box_of(dae, instance->geometry);
            pl_box alone = pl_empty_box();
            include_box(instance->skin ? &alone : world, &node->to_world, box);
            size = is_empty(box) ? size : fmax(fmax(size, DBL_MIN), pl_longest_side(&alone));
            if (!instance->skin && !is_empty(box)) {
                marks[i] = (landmark){centre_of(box), true};
            }
        }
    }
    return size > 0 ? fmax(size, pl_longest_side(world)) : 0;
}

/* ---- Shifting ------------------------------------------------------------------------------ */

static pl_affine stated_matrix(const pl_dae_node *node) {
    const pl_dae_prototype *prototype = node->prototype;
    return prototype ? pl_dae_multiply_steps(prototype->steps, prototype->step_count)
                     : pl_affine_identity();
}

/* Marks the far geometries, and returns the box around them. */
static pl_box find_far_geometries(const pl_dae *dae, double size) {
    pl_box all = pl_empty_box();
    const pl_affine same = pl_affine_identity();
    for (const pl_dae_node *node = dae->nodes.items; node < dae->nodes.items + dae->nodes.count;
         node++) {
        for (size_t k = 0; node->shape && k < node->shape->instance_count; k++) {
            pl_dae_geometry *geometry = node->shape->instances[k].geometry;
            if (!geometry->is_deformed && !is_empty(&geometry->box) &&
                is_far(centre_of(&geometry->box), &node->to_world, size)) {
                geometry->is_far = true;
                include_box(&all, &same, &geometry->box);
            }
        }
    }
    return all;
}

static size_t count_far(const pl_dae_shape *shape, bool wanted) {
    size_t count = 0;
    for (size_t k = 0; shape && k < shape->instance_count; k++) {
        const pl_dae_geometry *geometry = shape->instances[k].geometry;
        count += !is_empty(&geometry->box) && geometry->is_far == wanted;
    }
    return count;
}

/* The geometries of one mesh need the same shift, so all far ones get the same, or none gets any.
 * Returns it. */
static pl_vector shift_geometries(const pl_dae *dae, double size) {
    pl_box all = find_far_geometries(dae, size);
    if (is_empty(&all)) {
        return zero;
    }
    bool helps = pl_longest_side(&all) < pl_length(centre_of(&all));
    for (size_t i = 0; helps && i < dae->nodes.count; i++) {
        const pl_dae_shape *shape = dae->nodes.items[i].shape;
        helps = count_far(shape, true) == 0 || count_far(shape, false) == 0;
    }
    for (const pl_dae_node *node = dae->nodes.items; node < dae->nodes.items + dae->nodes.count;
         node++) {
        for (size_t k = 0; node->shape && k < node->shape->instance_count; k++) {
            pl_dae_geometry *geometry = node->shape->instances[k].geometry;
            geometry->is_far &= helps;
            geometry->shift = centre_of(&all);
        }
    }
    return centre_of(&all);
}

/* A camera or light is at its node's zero, so that can't move. */
static bool shift_nodes(const pl_dae *dae, landmark *marks, double size) {
    pl_vector of_geometries = shift_geometries(dae, size);
    for (size_t i = dae->nodes.count; i-- > 0;) {
        plinth_node *node = dae->builder->nodes.items[i];
        pl_dae_node *own = &dae->nodes.items[i];
        bool has_far_mesh = count_far(own->shape, true) > 0;
        pl_vector point = has_far_mesh ? of_geometries : marks[i].point;
        if (marks[i].is_set && !node->camera && !node->light &&
            is_far(point, &own->to_world, size)) {
            own->shift = point;
        }
        if (marks[i].is_set && node->parent && !marks[node->parent->index].is_set) {
            pl_affine to_parent = stated_matrix(own);
            marks[node->parent->index] = (landmark){pl_affine_point(&to_parent, point), true};
        }
        pl_affine mesh_to_node = pl_affine_identity();
        mesh_to_node.translation = pl_minus(has_far_mesh ? of_geometries : zero, own->shift);
        if (own->shape && pl_length(mesh_to_node.translation) > 0) {
            float matrix[16];
            pl_affine_store(&mesh_to_node, matrix);
            node->mesh_to_node = pl_publish_items(dae->load, matrix, 1, sizeof matrix);
        }
    }
    return !pl_failed(dae->load);
}

void pl_dae_evaluate_node(const pl_dae *dae, const plinth_node *node, float matrix[16]) {
    const pl_dae_node *own = &dae->nodes.items[node->index];
    const double *origin = dae->builder->origin;
    pl_vector of_parent = node->parent ? dae->nodes.items[node->parent->index].shift
                                       : (pl_vector){origin[0], origin[1], origin[2]};
    pl_affine shifted = stated_matrix(own);
    shifted.translation = pl_minus(pl_affine_point(&shifted, own->shift), of_parent);
    pl_affine_store(&shifted, matrix);
}

bool pl_dae_place_nodes(pl_dae *dae) {
    landmark *marks = pl_allocate_zeroed(dae->load, dae->nodes.count, sizeof *marks);
    pl_box world = pl_empty_box();
    double size = marks ? measure(dae, marks, &world) : 0;
    const pl_affine same = pl_affine_identity();
    pl_vector centre = centre_of(&world);
    if (size > 0 && is_far(centre, &same, size)) {
        memcpy(dae->builder->origin, (const double[]){centre.x, centre.y, centre.z},
               3 * sizeof(double));
    }
    if (!marks || (size > 0 && !shift_nodes(dae, marks, size))) {
        return false;
    }
    pl_release(dae->load, marks);
    for (size_t i = 0; i < dae->nodes.count; i++) {
        float matrix[16];
        pl_dae_evaluate_node(dae, dae->builder->nodes.items[i], matrix);
        pl_set_node_matrix(dae->builder->nodes.items[i], matrix);
    }
    return !pl_failed(dae->load);
}
