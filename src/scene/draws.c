#include "scene/draws.h"

#include "base/diagnostics.h"
#include "base/memory.h"
#include "mesh/bounds.h"
#include "scene/matrix.h"
#include "scene/rest.h"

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

static bool list_draws(const pl_builder *builder, plinth_scene *scene) {
    plinth_node *const *nodes = builder->nodes.items;
    size_t total = 0;
    for (size_t i = 0; i < builder->nodes.count; i++) {
        bool shows = nodes[i]->mesh && nodes[i]->visible;
        nodes[i]->draw_count = shows ? nodes[i]->mesh->part_count * nodes[i]->instance_count : 0;
        total += nodes[i]->draw_count;
    }
    plinth_draw *draws = pl_record(builder->load, total, sizeof *draws);
    const plinth_draw **list = pl_record(builder->load, total, sizeof(void *));
    scene->draws = list;
    for (size_t i = 0; draws && list && i < builder->nodes.count; i++) {
        nodes[i]->draws = list + scene->draw_count;
        for (size_t which = 0; which < nodes[i]->draw_count; which++, draws++) {
            describe_draw(draws, nodes[i], which);
            list[scene->draw_count++] = draws;
        }
    }
    return draws && list;
}

bool pl_make_draws(const pl_builder *builder, plinth_scene *scene) {
    if (!list_draws(builder, scene) || !pl_pose_draws_at_rest(builder)) {
        return false;
    }
    scene->bounds = scene->draw_count > 0 ? pl_empty_bounds() : (plinth_bounds){0};
    for (size_t i = 0; i < builder->nodes.count; i++) {
        const plinth_node *node = builder->nodes.items[i];
        if (!is_within_floats(node)) {
            return pl_fail(builder->load, PLINTH_ERROR_DATA, pl_whole_model(builder->load),
                           "the transform of the node '%.200s' is too large for floats",
                           node->name);
        }
        for (size_t which = 0; which < node->draw_count; which++) {
            pl_include_bounds(&scene->bounds, &node->draws[which]->bounds);
        }
    }
    return true;
}

bool pl_warn_if_empty(const pl_builder *builder, const plinth_scene *scene) {
    bool is_rig = scene->animation_count > 0 || builder->has_skeleton;
    return scene->draw_count > 0 || (is_rig && scene->mesh_count == 0) ||
           pl_warn(builder->load, "empty-scene", pl_whole_model(builder->load),
                   "there is nothing to draw: %s",
                   scene->mesh_count > 0    ? "all its meshes are hidden"
                   : scene->scene_count > 1 ? "pick another scene with the scene option (--scene)"
                                            : "it has no mesh; was one selected for export?");
}
