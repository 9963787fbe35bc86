/* Lists a draw for each part that a node places, and measures them. */
#include "scene/draws.h"

#include "base/diagnostics.h"
#include "base/math/bounds.h"
#include "base/math/matrix.h"
#include "base/memory.h"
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

/* For each node, whether some animation may show it. NULL if none could, or if the load failed. */
static bool *find_what_may_show(const pl_builder *builder) {
    bool *may_show = builder->value_tracks.count > 0
                         ? pl_scratch_record(builder->load, builder->nodes.count, sizeof(bool))
                         : NULL;
    for (size_t i = 0; may_show && i < builder->value_tracks.count; i++) {
        const plinth_track *track = builder->value_tracks.items[i];
        if (track->property == PLINTH_PROPERTY_VISIBILITY) {
            may_show[track->node->index] = true;
        }
    }
    for (size_t i = 0; may_show && i < builder->nodes.count; i++) {
        const plinth_node *node = builder->nodes.items[i];
        may_show[i] = pl_shows(node, node->hidden && !may_show[i],
                               !node->parent || may_show[node->parent->index]);
    }
    return may_show;
}

static size_t draw_count_of(const plinth_node *node) {
    return node->mesh ? node->mesh->part_count * node->instance_count : 0;
}

/* The visible nodes' draws come first, and then those that only an animation shows. */
static bool list_draws(const pl_builder *builder, plinth_scene *scene) {
    plinth_node *const *nodes = builder->nodes.items;
    const bool *may_show = find_what_may_show(builder);
    for (size_t i = 0; i < builder->nodes.count; i++) {
        bool has_draws = nodes[i]->visible || (may_show && may_show[i]);
        nodes[i]->draw_count = has_draws ? draw_count_of(nodes[i]) : 0;
        scene->posed_draw_count += nodes[i]->draw_count;
        scene->draw_count += nodes[i]->visible ? nodes[i]->draw_count : 0;
    }
    plinth_draw *draws = pl_record(builder->load, scene->posed_draw_count, sizeof *draws);
    const plinth_draw **list = pl_record(builder->load, scene->posed_draw_count, sizeof(void *));
    size_t next_visible = 0, next_hidden = scene->draw_count;
    scene->draws = list;
    for (size_t i = 0; draws && list && i < builder->nodes.count; i++) {
        size_t *next = nodes[i]->visible ? &next_visible : &next_hidden;
        nodes[i]->draws = list + *next;
        for (size_t which = 0; which < nodes[i]->draw_count; which++, ++*next) {
            describe_draw(&draws[*next], nodes[i], which);
            list[*next] = &draws[*next];
        }
    }
    return !pl_failed(builder->load);
}

bool pl_make_draws(const pl_builder *builder, plinth_scene *scene) {
    if (!list_draws(builder, scene) || !pl_pose_draws_at_rest(builder)) {
        return false;
    }
    scene->bounds = scene->draw_count > 0 ? pl_empty_bounds() : (plinth_bounds){0};
    for (size_t i = 0; i < builder->nodes.count; i++) {
        plinth_node *node = builder->nodes.items[i];
        if (!is_within_floats(node)) {
            return pl_fail(builder->load, PLINTH_ERROR_DATA, pl_whole_model(builder->load),
                           "the transform of the node '%.200s' is too large for floats",
                           node->name);
        }
        node->draw_count = node->visible ? node->draw_count : 0;
        for (size_t which = 0; which < node->draw_count; which++) {
            pl_include_bounds(&scene->bounds, &node->draws[which]->bounds);
        }
    }
    return true;
}

bool pl_warn_if_empty(const pl_builder *builder, const plinth_scene *scene) {
    bool is_rig = scene->animation_count > 0 || builder->has_skeleton;
    bool has_mesh = scene->posed_draw_count > 0;
    for (size_t i = 0; !has_mesh && i < scene->node_count; i++) {
        has_mesh = scene->nodes[i]->mesh && scene->nodes[i]->in_scene;
    }
    return scene->posed_draw_count > 0 || (is_rig && !has_mesh) ||
           pl_warn(builder->load, "empty-scene", pl_whole_model(builder->load),
                   "there is nothing to draw: %s",
                   has_mesh                 ? "all its meshes are hidden"
                   : scene->scene_count > 1 ? "pick another scene with the scene option (--scene)"
                                            : "it has no mesh; was one selected for export?");
}
