/* Adds the extra nodes: for shear, outer scale, mesh transforms, aimed cameras and lights, repeated
 * joints and the origin. */
#include "write/gltf/hierarchy.h"

#include "base/math/matrix.h"
#include "base/math/transform.h"
#include "scene/type_names.h"
#include "write/gltf/levels.h"
#include "write/gltf/lights.h"
#include "write/gltf/shear.h"

/* What must be known of one of the scene's nodes meanwhile. */
typedef struct node_notes {
    bool moves, moves_outer_scale;
    bool is_joint;
    bool is_in_other_scene;       /* of a root */
    const plinth_skin *last_skin; /* that has it as a joint */
} node_notes;

typedef struct planner {
    pl_writer *writer;
    const plinth_scene *scene;
    pl_hierarchy *tree;
    node_notes *notes;
    const pl_node_hiding *hidings;
} planner;

/* There must be room for it. */
static uint32_t add_node(pl_hierarchy *tree, const plinth_node *source, const char *role,
                         size_t parent, plinth_transform transform) {
    tree->nodes.items[tree->nodes.count] = (pl_gltf_node){.source = source,
                                                          .role = role,
                                                          .transform = transform,
                                                          .parent = (uint32_t)parent,
                                                          .first_child = PL_NONE};
    return (uint32_t)tree->nodes.count++;
}

/* ---- Transforms ---------------------------------------------------------------------------- */

static void insert_outer(pl_hierarchy *tree, const plinth_node *node, const char *role,
                         plinth_transform outer) {
    uint32_t index = add_node(tree, node, role, tree->nodes.items[node->index].parent, outer);
    tree->nodes.items[node->index].parent = index;
    tree->places[node->index].outer = index;
}

/* Tracks replace the node's own translation, rotation and scale, so one that moves must keep those.
 */
static void place_transform(pl_hierarchy *tree, const plinth_node *node, const node_notes *notes) {
    const plinth_transform *given = &node->transform;
    plinth_transform outer = pl_identity_transform();
    plinth_transform *own = &tree->nodes.items[node->index].transform;
    *own = *given;
    memcpy(own->outer_scale, outer.scale, sizeof outer.scale);
    if (!notes->moves && !pl_transform_matches(own, node->node_to_parent)) {
        pl_split_matrix split = pl_split_off_shear(node->node_to_parent);
        *own = split.is_sheared ? split.inner : split.outer;
        if (split.is_sheared) {
            insert_outer(tree, node, "shear", split.outer);
        }
    } else if (notes->moves_outer_scale ||
               (notes->moves && !pl_floats_equal(given->outer_scale, outer.scale, 3))) {
        memcpy(outer.translation, given->translation, sizeof outer.translation);
        memcpy(outer.scale, given->outer_scale, sizeof outer.scale);
        memset(own->translation, 0, sizeof own->translation);
        insert_outer(tree, node, PL_OUTER_SCALE_NODE, outer);
    }
}

/* ---- Contents ------------------------------------------------------------------------------ */

static void hide(pl_hierarchy *tree, uint32_t index, pl_hiding hiding) {
    pl_gltf_node *node = &tree->nodes.items[index];
    if (hiding.animated_by) {
        node->next_follower = tree->places[hiding.animated_by->index].first_follower;
        tree->places[hiding.animated_by->index].first_follower = index;
    }
    node->hiding = hiding.is_hidden || hiding.animated_by ? hiding : node->hiding;
}

/* The node itself, unless what it holds must be turned or hidden alone. */
static pl_gltf_node *holder_for(pl_hierarchy *tree, const plinth_node *node, const char *role,
                                plinth_transform turn, pl_hiding hiding) {
    static const float no_turn[3] = {0};
    bool is_plain =
        pl_floats_equal(turn.rotation, no_turn, 3) && !hiding.is_hidden && !hiding.animated_by;
    uint32_t index =
        is_plain ? (uint32_t)node->index : add_node(tree, node, role, node->index, turn);
    hide(tree, index, hiding);
    return &tree->nodes.items[index];
}

/* EXT_mesh_gpu_instancing can't shear. */
static bool is_instanced(const plinth_node *node) {
    bool is_wanted = node->instance_count > 1 || node->instance_attribute_count > 0;
    for (size_t i = 0; is_wanted && i < node->instance_count; i++) {
        is_wanted = !pl_split_off_shear(node->mesh_to_node + 16 * i).is_sheared;
    }
    return is_wanted;
}

/* A level of detail takes the place of a whole node, so that may be nothing but a still mesh. */
static bool must_stand_alone(const planner *work, const plinth_node *node) {
    const node_notes *notes = &work->notes[node->index];
    return work->writer->levels[node->mesh->index].count > 0 &&
           (node->child_count > 0 || node->camera || node->light || notes->moves ||
            notes->is_joint || work->hidings[node->index].hiding.animated_by);
}

static bool place_mesh(const planner *work, const plinth_node *node, pl_hiding hiding) {
    pl_hierarchy *tree = work->tree;
    pl_node_places *places = &tree->places[node->index];
    bool has_instances = is_instanced(node);
    if (!tree->mesh_weights[node->mesh->index]) {
        tree->mesh_weights[node->mesh->index] = node->morph_weights;
    }
    if (has_instances || (node->instance_count == 1 && pl_is_identity(node->mesh_to_node))) {
        pl_gltf_node *holder =
            holder_for(tree, node, PL_MESH_NODE, pl_identity_transform(), hiding);
        if (!holder->role && must_stand_alone(work, node)) {
            holder = &tree->nodes.items[add_node(tree, node, PL_MESH_NODE, node->index,
                                                 pl_identity_transform())];
        }
        holder->has_mesh = true;
        holder->has_instances = has_instances;
        places->first_holder = (uint32_t)(holder - tree->nodes.items);
        places->holder_end = places->first_holder + 1;
        return true;
    }
    if (!PL_RESERVE(work->writer->load, &tree->nodes, 2 * node->instance_count)) {
        return false;
    }
    places->first_holder = (uint32_t)tree->nodes.count;
    for (size_t i = 0; i < node->instance_count; i++) {
        pl_split_matrix split = pl_split_off_shear(node->mesh_to_node + 16 * i);
        uint32_t holder = add_node(tree, node, split.is_sheared ? "shear" : PL_MESH_NODE,
                                   node->index, split.outer);
        holder =
            split.is_sheared ? add_node(tree, node, PL_MESH_NODE, holder, split.inner) : holder;
        tree->nodes.items[holder].has_mesh = true;
        hide(tree, holder, hiding);
    }
    places->holder_end = (uint32_t)tree->nodes.count;
    return true;
}

static void place_light(pl_hierarchy *tree, const plinth_node *node, pl_hiding hiding) {
    static const float y_axis[3] = {0, 1, 0};
    static const float corners[PL_LIGHTS_FOR_AMBIENT][3] = {
        {1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}};
    const plinth_light *light = node->light;
    bool is_ambient = light->type == PLINTH_LIGHT_AMBIENT;
    for (size_t i = 0; i < (is_ambient ? PL_LIGHTS_FOR_AMBIENT : 1); i++) {
        plinth_transform turn =
            light->type == PLINTH_LIGHT_POINT
                ? pl_identity_transform()
                : pl_aim(is_ambient ? corners[i] : light->node_direction, y_axis);
        holder_for(tree, node, "light", turn, hiding)->has_light = true;
    }
}

/* A node outside the loaded scene, in a tree that is within it, is there only for its transform. */
static bool place_contents(const planner *work, const plinth_node *node) {
    pl_hierarchy *tree = work->tree;
    const pl_node_hiding *plan = &work->hidings[node->index];
    const pl_hiding of_contents = plan->is_passed_on ? plan->hiding : (pl_hiding){0};
    if (!node->in_scene && tree->places[tree->places[node->index].root].is_chosen) {
        return true;
    }
    hide(tree, (uint32_t)node->index, plan->is_passed_on ? (pl_hiding){0} : plan->hiding);
    if ((node->mesh && !place_mesh(work, node, of_contents)) ||
        !PL_RESERVE(work->writer->load, &tree->nodes, 1 + PL_LIGHTS_FOR_AMBIENT)) {
        return false;
    }
    if (node->camera) {
        holder_for(tree, node, "camera",
                   pl_aim(node->camera->node_direction, node->camera->node_up), (pl_hiding){0})
            ->has_camera = true;
    }
    if (node->light && work->writer->lights->plans[node->light->index].index != PL_NONE) {
        place_light(tree, node, of_contents);
    }
    return true;
}

/* ---- Trees --------------------------------------------------------------------------------- */

static pl_node_places *root_of(const planner *work, const plinth_node *node) {
    return &work->tree->places[work->tree->places[node->index].root];
}

/* The loaded scene needs its skins' joints, wherever the file had them. */
static void choose_roots(const planner *work) {
    const plinth_scene *scene = work->scene;
    for (size_t i = 0; i < scene->scene_count; i++) {
        for (size_t k = 0; i != scene->scene_index && k < scene->listed_scenes[i]->root_count;
             k++) {
            work->notes[root_of(work, scene->listed_scenes[i]->roots[k])->root].is_in_other_scene =
                true;
        }
    }
    const plinth_skin *last_skin = NULL;
    for (size_t i = 0; i < scene->node_count; i++) {
        const plinth_node *node = scene->nodes[i];
        const plinth_skin *skin = node->in_scene && node->skin != last_skin ? node->skin : NULL;
        root_of(work, node)->is_chosen |= node->in_scene;
        for (size_t k = 0; skin && k < skin->joint_count; k++) {
            pl_node_places *root = root_of(work, skin->joints[k]);
            root->is_chosen |= !work->notes[root->root].is_in_other_scene;
        }
        last_skin = skin ? skin : last_skin;
    }
}

static bool place_nodes(const planner *work) {
    const plinth_scene *scene = work->scene;
    pl_hierarchy *tree = work->tree;
    if (!PL_RESERVE(work->writer->load, &tree->nodes, scene->node_count)) {
        return false;
    }
    for (uint32_t i = 0; i < scene->node_count; i++) {
        const plinth_node *parent = scene->nodes[i]->parent;
        add_node(tree, scene->nodes[i], NULL, parent ? parent->index : PL_NONE,
                 pl_identity_transform());
        tree->places[i] = (pl_node_places){.outer = i,
                                           .first_follower = PL_NONE,
                                           .root = parent ? tree->places[parent->index].root : i};
    }
    choose_roots(work);
    /* One each for the transform and the mesh. */
    for (size_t i = 0; i < scene->node_count && PL_RESERVE(work->writer->load, &tree->nodes, 2);
         i++) {
        place_transform(tree, scene->nodes[i], &work->notes[i]);
        place_contents(work, scene->nodes[i]);
    }
    return !pl_failed(work->writer->load);
}

/* A skin may not name a node twice, so a child that lies just where it does stands in for it. */
static bool place_joints(const planner *work, const plinth_skin *skin, bool *lacks_root) {
    pl_hierarchy *tree = work->tree;
    pl_load *load = work->writer->load;
    if (!PL_RESERVE(load, &tree->nodes, skin->joint_count) ||
        !PL_RESERVE(load, &tree->joints, skin->joint_count)) {
        return false;
    }
    for (size_t i = 0; i < skin->joint_count; i++) {
        const plinth_node *joint = skin->joints[i];
        bool is_repeated = work->notes[joint->index].last_skin == skin;
        work->notes[joint->index].last_skin = skin;
        tree->joints.items[tree->joints.count++] =
            is_repeated ? add_node(tree, joint, "joint", joint->index, pl_identity_transform())
                        : (uint32_t)joint->index;
        *lacks_root |= root_of(work, joint) != root_of(work, skin->joints[0]);
    }
    return true;
}

/* A node above the roots holds the origin, and is the common root that joints must have. Roots that
 * other scenes have too can't share one. */
static bool place_extra_roots(const planner *work, bool is_for_skin) {
    const plinth_scene *scene = work->scene;
    pl_hierarchy *tree = work->tree;
    uint32_t common = PL_NONE;
    for (size_t i = 0; i < scene->node_count; i++) {
        const double *origin = scene->nodes[i]->origin ? scene->nodes[i]->origin : scene->origin;
        bool has_origin = origin[0] != 0 || origin[1] != 0 || origin[2] != 0;
        bool is_common = tree->places[i].is_chosen && !work->notes[i].is_in_other_scene;
        if (scene->nodes[i]->parent || !(has_origin || (is_common && is_for_skin))) {
            continue;
        }
        if (!PL_RESERVE(work->writer->load, &tree->nodes, 1)) {
            return false;
        }
        uint32_t root = is_common && common != PL_NONE
                            ? common
                            : add_node(tree, NULL, "origin", PL_NONE, pl_identity_transform());
        common = is_common ? root : common;
        tree->nodes.items[root].origin = origin;
        tree->nodes.items[tree->places[i].outer].parent = root;
    }
    return true;
}

/* Text that plinth can't read may name nodes by index. So if the scene has all of a glTF file's,
 * they go back to their places. */
static bool number_nodes(const planner *work) {
    const plinth_scene *scene = work->scene;
    pl_hierarchy *tree = work->tree;
    tree->order = pl_scratch_record(work->writer->load, tree->nodes.count, sizeof *tree->order);
    if (!tree->order) {
        return false;
    }
    bool has_all = true;
    for (size_t i = 0; has_all && i < scene->node_count; i++) {
        uint32_t number = scene->nodes[i]->file_index;
        has_all = number < scene->node_count && tree->order[number]++ == 0;
    }
    for (uint32_t i = 0; i < tree->nodes.count; i++) {
        uint32_t number = has_all && i < scene->node_count ? scene->nodes[i]->file_index : i;
        tree->nodes.items[i].number = number;
        tree->order[number] = i;
    }
    return true;
}

static void link_to_parent(pl_hierarchy *tree, uint32_t index) {
    pl_gltf_node *node = &tree->nodes.items[index];
    if (node->parent != PL_NONE) {
        node->next_sibling = tree->nodes.items[node->parent].first_child;
        tree->nodes.items[node->parent].first_child = index;
    }
}

/* Backwards, as each goes in front. An outer node takes its source's place among the siblings. */
static void link_children(pl_hierarchy *tree, const plinth_scene *scene) {
    for (uint32_t i = (uint32_t)tree->nodes.count; i-- > 0;) {
        const plinth_node *source = tree->nodes.items[i].source;
        if (i < scene->node_count) {
            link_to_parent(tree, tree->places[i].outer);
        }
        if (source && tree->places[source->index].outer != i) {
            link_to_parent(tree, i);
        }
    }
}

static void note_motion(const plinth_animation *animation, node_notes *notes) {
    for (size_t i = 0; i < animation->track_count; i++) {
        const plinth_track *track = animation->tracks[i];
        node_notes *noted = &notes[track->node->index];
        noted->moves |= track->property != PLINTH_PROPERTY_MORPH_WEIGHTS;
        noted->moves_outer_scale |= track->property == PLINTH_PROPERTY_OUTER_SCALE;
    }
}

bool pl_plan_hierarchy(pl_writer *writer) {
    const plinth_scene *scene = writer->scene;
    pl_load *load = writer->load;
    const pl_hierarchy empty = {
        .places = pl_scratch_record(load, scene->node_count, sizeof(pl_node_places)),
        .mesh_weights = pl_scratch_record(load, scene->mesh_count, sizeof(void *))};
    writer->hierarchy = pl_scratch_record(load, 1, sizeof empty);
    const planner work = {writer, scene, writer->hierarchy,
                          pl_scratch_record(load, scene->node_count, sizeof(node_notes)),
                          pl_plan_hiding(load, scene)};
    if (pl_failed(load)) {
        return false;
    }
    *work.tree = empty;
    for (size_t i = 0; i < scene->mesh_count; i++) {
        work.tree->mesh_weights[i] = scene->meshes[i]->morph_weights;
    }
    for (size_t i = 0; i < scene->animation_count; i++) {
        note_motion(scene->animations[i], work.notes);
    }
    for (size_t i = 0; i < scene->skin_count; i++) {
        for (size_t k = 0; k < scene->skins[i]->joint_count; k++) {
            work.notes[scene->skins[i]->joints[k]->index].is_joint = true;
        }
    }
    bool is_placed = place_nodes(&work), lacks_root = false;
    for (size_t i = 0; is_placed && i < scene->skin_count; i++) {
        is_placed = place_joints(&work, scene->skins[i], &lacks_root);
    }
    if (!is_placed || !place_extra_roots(&work, lacks_root)) {
        return false;
    }
    link_children(work.tree, scene);
    return number_nodes(&work);
}
