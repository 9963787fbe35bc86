/* Points are floats, so the large part of a map's coordinates is always in its transforms, which
 * are doubles. The world then gets a new zero within the model, and so does each group whose own
 * zero lies far from there: its shift. The large numbers cancel before they become floats. */
#include "formats/usd/schemas/origin.h"

#include "base/math/bounds.h"
#include "scene/origin.h"

pl_affine pl_usd_shifted(const pl_usd *usd, const plinth_node *node, const pl_affine *stated) {
    const double *origin = usd->builder->origin;
    pl_vector of_parent = node->parent ? usd->nodes.items[node->parent->index].shift
                                       : (pl_vector){origin[0], origin[1], origin[2]};
    pl_affine shifted = *stated;
    shifted.translation =
        pl_minus(pl_affine_point(stated, usd->nodes.items[node->index].shift), of_parent);
    return shifted;
}

static void include(pl_box *box, const pl_affine *to_world, pl_vector point) {
    pl_vector placed = pl_affine_point(to_world, point);
    pl_include_in_box(box, (const double[]){placed.x, placed.y, placed.z});
}

/* Two corners of each mesh's first and last instance tell enough. */
static pl_box measure(const pl_usd *usd, pl_affine *to_world) {
    pl_box box = pl_empty_box();
    for (size_t i = 0; i < usd->nodes.count; i++) {
        const plinth_node *node = usd->builder->nodes.items[i];
        const pl_affine *to_parent = &usd->nodes.items[i].to_parent;
        to_world[i] = node->parent ? pl_affine_product(&to_world[node->parent->index], to_parent)
                                   : *to_parent;
        for (size_t end = 0; node->mesh && end < 2; end++) {
            const plinth_bounds *bounds = usd->mesh_bounds.items[node->mesh->index];
            const float *instance = node->mesh_to_node + 16 * end * (node->instance_count - 1);
            include(&box, &to_world[i], pl_transform_point(instance, pl_vector_at(bounds->min, 0)));
            include(&box, &to_world[i], pl_transform_point(instance, pl_vector_at(bounds->max, 0)));
        }
    }
    return box;
}

static bool is_far(pl_vector point, double size) {
    pl_box place = pl_empty_box();
    pl_include_in_box(&place, (const double[]){point.x, point.y, point.z});
    return size > 0 && isfinite(pl_length(point)) && pl_least_size_in(&place) > size;
}

static void shift_nodes(pl_usd *usd, const pl_affine *to_world, pl_vector centre, double size) {
    for (size_t i = 0; i < usd->nodes.count; i++) {
        plinth_node *node = usd->builder->nodes.items[i];
        pl_usd_node *own = &usd->nodes.items[i];
        bool is_parent_pinned = node->parent && usd->nodes.items[node->parent->index].is_pinned;
        pl_affine from_world;
        own->is_pinned |= is_parent_pinned;
        if (!own->is_pinned && !node->mesh && !node->camera && !node->light &&
            is_far(pl_minus(to_world[i].translation, centre), size) &&
            pl_affine_invert(&to_world[i], &from_world)) {
            own->shift = pl_affine_point(&from_world, centre);
        }
        if (!is_parent_pinned) {
            pl_affine shifted = pl_usd_shifted(usd, node, &own->to_parent);
            pl_usd_place_node(usd, node, &shifted);
        }
    }
}

bool pl_usd_choose_origin(pl_usd *usd) {
    pl_affine *to_world = pl_allocate(usd->load, usd->nodes.count, sizeof *to_world);
    if (!to_world) {
        return false;
    }
    pl_box box = measure(usd, to_world);
    double size = pl_longest_side(&box);
    pl_vector centre = {(box.min[0] + box.max[0]) / 2, (box.min[1] + box.max[1]) / 2,
                        (box.min[2] + box.max[2]) / 2};
    if (is_far(centre, size)) {
        memcpy(usd->builder->origin, (const double[]){centre.x, centre.y, centre.z},
               3 * sizeof(double));
        shift_nodes(usd, to_world, centre, size);
    }
    pl_release(usd->load, to_world);
    return true;
}
