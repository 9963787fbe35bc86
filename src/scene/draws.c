#include "scene/draws.h"

#include "base/diagnostics.h"
#include "base/memory.h"
#include "mesh/bounds.h"
#include "scene/matrix.h"

static void describe_draw(plinth_draw *draw, const plinth_node *node, size_t which) {
    const plinth_part *part = node->mesh->parts[which / node->instance_count];
    *draw = (plinth_draw){.buffers = part->buffers,
                          .material = part->material,
                          .topology = part->topology,
                          .first_index = part->first_index,
                          .index_count = part->index_count,
                          .base_vertex = part->base_vertex,
                          .vertex_count = part->vertex_count,
                          .node = node,
                          .mesh = node->mesh,
                          .part = part};
    const float *mesh_to_node = node->mesh_to_node + 16 * (which % node->instance_count);
    memcpy(draw->mesh_to_node, mesh_to_node, sizeof draw->mesh_to_node);
    memcpy(draw->mesh_to_world, node->node_to_world, sizeof draw->mesh_to_world);
    if (mesh_to_node != pl_identity) {
        pl_multiply_matrices(node->node_to_world, mesh_to_node, draw->mesh_to_world);
    }
    draw->bounds = pl_transform_bounds(draw->mesh_to_world, &part->bounds);
}

static bool is_within_floats(const plinth_node *node) {
    bool finite = pl_are_finite(node->node_to_world, 16);
    for (size_t i = 0; i < node->draw_count; i++) {
        const plinth_draw *draw = node->draws[i];
        finite &= pl_are_finite(draw->bounds.min, 3) && pl_are_finite(draw->bounds.max, 3) &&
                  pl_are_finite(draw->mesh_to_world, 16);
    }
    return finite;
}

bool pl_make_draws(pl_load *load, plinth_node *const *nodes, size_t node_count,
                   plinth_scene *scene) {
    size_t total = 0;
    for (size_t i = 0; i < node_count; i++) {
        nodes[i]->draw_count =
            nodes[i]->mesh ? nodes[i]->mesh->part_count * nodes[i]->instance_count : 0;
        total += nodes[i]->draw_count;
    }
    plinth_draw *draws = pl_record(load, total, sizeof *draws);
    const plinth_draw **list = pl_record(load, total, sizeof(void *));
    if (!draws || !list) {
        return false;
    }
    scene->draws = list;
    scene->bounds = total > 0 ? pl_empty_bounds() : (plinth_bounds){0};
    for (size_t i = 0; i < node_count; i++) {
        nodes[i]->draws = list + scene->draw_count;
        for (size_t which = 0; which < nodes[i]->draw_count; which++, draws++) {
            describe_draw(draws, nodes[i], which);
            pl_include_bounds(&scene->bounds, &draws->bounds);
            list[scene->draw_count++] = draws;
        }
        if (!is_within_floats(nodes[i])) {
            return pl_fail(load, PLINTH_ERROR_DATA, pl_whole_model(load),
                           "the transform of the node '%.200s' is too large for floats",
                           nodes[i]->name);
        }
    }
    return true;
}
