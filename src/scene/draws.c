#include "scene/draws.h"

#include "base/memory.h"
#include "mesh/bounds.h"
#include "scene/matrix.h"

static void describe_draw(plinth_draw *draw, const plinth_node *node, const plinth_part *part) {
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
    pl_set_identity(draw->mesh_to_node);
    memcpy(draw->mesh_to_world, node->node_to_world, sizeof draw->mesh_to_world);
    draw->bounds = pl_transform_bounds(draw->mesh_to_world, &part->bounds);
}

bool pl_make_draws(pl_load *load, plinth_node *const *nodes, size_t node_count,
                   plinth_scene *scene) {
    size_t total = 0;
    for (size_t i = 0; i < node_count; i++) {
        nodes[i]->draw_count = nodes[i]->mesh ? nodes[i]->mesh->part_count : 0;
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
        for (size_t part = 0; part < nodes[i]->draw_count; part++, draws++) {
            describe_draw(draws, nodes[i], nodes[i]->mesh->parts[part]);
            pl_include_bounds(&scene->bounds, &draws->bounds);
            list[scene->draw_count++] = draws;
        }
    }
    return true;
}
