/* Chooses an origin near the roots, where floats would be too coarse without one. */
#include "formats/fbx/scene/origin.h"

#include "base/math/numbers.h"
#include "base/math/vector.h"
#include "formats/fbx/scene/transforms.h"
#include "scene/origin.h"

static void find_root(const pl_fbx *fbx, size_t node, double position[3]) {
    pl_fbx_placement placement = pl_fbx_read_placement(fbx->models.items[node]);
    pl_fbx_find_position(&placement, position);
}

/* Measures until the model is known to be `enough` in size. It may guess too high, since it takes
 * every mesh to be as much enlarged as any. */
static double measure_model(const pl_builder *builder, double enough) {
    pl_box places = pl_empty_box();
    double scale = 0;
    for (size_t i = 0; i < builder->nodes.count; i++) {
        const plinth_node *node = builder->nodes.items[i];
        if (node->mesh) {
            const float *world = node->node_to_world;
            pl_include_in_box(&places, (const double[]){world[12], world[13], world[14]});
            scale = fmax(scale, pl_greatest_scale(world) * pl_greatest_scale(node->mesh_to_node));
        }
    }
    double size = pl_longest_side(&places);
    for (size_t i = 0; i < builder->sources.count; i++) {
        const pl_channel *positions = &builder->sources.items[i]->channels[PL_POSITIONS];
        pl_box mesh = pl_empty_box();
        for (uint32_t at = 0; size < enough && at < positions->count; at++) {
            pl_vector point = pl_vector_at(positions->values, at);
            pl_include_in_box(&mesh, (const double[]){point.x, point.y, point.z});
            size = fmax(size, pl_longest_side(&mesh) * scale);
        }
    }
    return size;
}

static void shift_roots(const pl_fbx *fbx) {
    for (size_t i = 0; i < fbx->models.count; i++) {
        plinth_node *node = fbx->builder->nodes.items[i];
        if (!node->parent) {
            double position[3];
            find_root(fbx, i, position);
            for (size_t axis = 0; axis < 3; axis++) {
                node->node_to_parent[12 + axis] = node->transform.translation[axis] =
                    pl_tidy_float(position[axis] - fbx->builder->origin[axis]);
            }
        }
    }
    pl_place_nodes(fbx->builder);
}

void pl_fbx_choose_origin(const pl_fbx *fbx) {
    pl_builder *builder = fbx->builder;
    pl_box roots = pl_empty_box();
    for (size_t i = 0; i < builder->nodes.count; i++) {
        const float *at = builder->nodes.items[i]->transform.translation;
        if (!builder->nodes.items[i]->parent) {
            pl_include_in_box(&roots, (const double[]){at[0], at[1], at[2]});
        }
    }
    double enough = pl_least_size_in(&roots);
    double size = fmax(pl_longest_side(&roots), measure_model(builder, enough));
    bool has_no_known_size = size < FLT_MIN;
    if (size < enough && !has_no_known_size) {
        for (size_t axis = 0; axis < 3; axis++) {
            builder->origin[axis] = (roots.min[axis] + roots.max[axis]) / 2;
        }
        shift_roots(fbx);
    }
}
