#include "glb/tree.h"

#include "inspect/measure.h"

#include <stdlib.h>
#include <string.h>

/* What must be known of one of the scene's nodes while the tree is made. */
typedef struct node_notes {
    bool moves, moves_outer_scale;
    bool shows_below; /* it has a visible descendant */
    size_t root;
    const plinth_skin *last_skin; /* that has it as a joint */
} node_notes;

static bool make_room(glb_tree *tree, size_t count) {
    if (tree->count + count <= tree->capacity) {
        return true;
    }
    size_t capacity = tree->capacity + tree->capacity / 2 + count;
    glb_node *nodes = realloc(tree->nodes, capacity * sizeof *nodes);
    if (nodes) {
        tree->nodes = nodes;
        tree->capacity = capacity;
    }
    return nodes != NULL;
}

static size_t add_node(glb_tree *tree, const plinth_node *source, const char *role, size_t parent,
                       trs transform) {
    tree->nodes[tree->count] = (glb_node){.source = source,
                                          .role = role,
                                          .transform = transform,
                                          .parent = parent,
                                          .first_child = NO_NODE};
    return tree->count++;
}

static void insert_outer(glb_tree *tree, const plinth_node *node, const char *role, trs outer) {
    size_t index = add_node(tree, node, role, tree->nodes[node->index].parent, outer);
    tree->nodes[node->index].parent = index;
    tree->places[node->index].outer = index;
}

/* Tracks replace the node's own pieces, so one that moves must keep those. */
static void place_transform(glb_tree *tree, const plinth_node *node, const node_notes *notes) {
    const plinth_transform *given = &node->transform;
    trs *own = &tree->nodes[node->index].transform;
    memcpy(own->translation, given->translation, sizeof own->translation);
    memcpy(own->rotation, given->rotation, sizeof own->rotation);
    memcpy(own->scale, given->scale, sizeof own->scale);
    tree->places[node->index].outer = node->index;
    if (!notes->moves && !trs_matches(own, node->node_to_parent)) {
        matrix_pieces pieces = split_matrix(node->node_to_parent);
        *own = pieces.is_sheared ? pieces.inner : pieces.outer;
        if (pieces.is_sheared) {
            insert_outer(tree, node, "shear", pieces.outer);
        }
    } else if (notes->moves_outer_scale ||
               (notes->moves && !floats_equal(given->outer_scale, identity_trs.scale, 3))) {
        trs outer = identity_trs;
        memcpy(outer.translation, given->translation, sizeof outer.translation);
        memcpy(outer.scale, given->outer_scale, sizeof outer.scale);
        memset(own->translation, 0, sizeof own->translation);
        insert_outer(tree, node, "outer scale", outer);
    }
}

static void place_mesh(glb_tree *tree, const plinth_node *node, bool is_hidden) {
    bool is_plain =
        !is_hidden && node->instance_count == 1 && trs_matches(&identity_trs, node->mesh_to_node);
    node_places *places = &tree->places[node->index];
    places->first_holder = is_plain ? node->index : tree->count;
    for (size_t i = 0; i < node->instance_count; i++) {
        size_t holder = node->index;
        if (!is_plain) {
            matrix_pieces pieces = split_matrix(node->mesh_to_node + 16 * i);
            holder =
                add_node(tree, node, pieces.is_sheared ? "shear" : "mesh", holder, pieces.outer);
            holder =
                pieces.is_sheared ? add_node(tree, node, "mesh", holder, pieces.inner) : holder;
        }
        tree->nodes[holder].has_mesh = true;
        tree->nodes[holder].is_hidden |= is_hidden;
        places->holder_end = holder + 1;
    }
}

static glb_node *aimed_node(glb_tree *tree, const plinth_node *node, const char *role, trs turn) {
    bool is_straight = floats_equal(turn.rotation, identity_trs.rotation, 3);
    return &tree->nodes[is_straight ? node->index : add_node(tree, node, role, node->index, turn)];
}

/* In glTF a hidden node hides all below it, but in FBX a child may opt out. Then the node stays
 * visible, and its own mesh and light go on hidden children. */
static void place_contents(glb_tree *tree, const plinth_node *node, const node_notes *notes) {
    static const float y_axis[3] = {0, 1, 0};
    const plinth_camera *camera = node->camera;
    const plinth_light *light = node->light;
    bool hides_contents = !node->visible && notes[node->index].shows_below;
    bool inherits = !node->hidden && node->parent && !notes[node->parent->index].shows_below;
    tree->nodes[node->index].is_hidden = !node->visible && !hides_contents && !inherits;
    if (node->mesh) {
        place_mesh(tree, node, hides_contents);
    }
    if (camera) {
        aimed_node(tree, node, "camera", aim(camera->node_direction, camera->node_up))->has_camera =
            true;
    }
    if (light && light->type != PLINTH_LIGHT_AMBIENT) {
        trs turn =
            light->type == PLINTH_LIGHT_POINT ? identity_trs : aim(light->node_direction, y_axis);
        glb_node *holder = hides_contents
                               ? &tree->nodes[add_node(tree, node, "light", node->index, turn)]
                               : aimed_node(tree, node, "light", turn);
        holder->has_light = true;
        holder->is_hidden |= hides_contents;
    }
}

static bool place_nodes(glb_tree *tree, const plinth_scene *scene, node_notes *notes) {
    if (!make_room(tree, scene->node_count + 1)) {
        return false;
    }
    for (size_t i = 0; i < scene->node_count; i++) {
        const plinth_node *parent = scene->nodes[i]->parent;
        add_node(tree, scene->nodes[i], NULL, parent ? parent->index : NO_NODE, identity_trs);
        notes[i].root = parent ? notes[parent->index].root : i;
    }
    for (size_t i = scene->node_count; i-- > 0;) {
        const plinth_node *node = scene->nodes[i];
        if (node->parent) {
            notes[node->parent->index].shows_below |= node->visible || notes[i].shows_below;
        }
    }
    for (size_t i = 0; i < scene->node_count; i++) {
        /* One each for the transform, the camera and the light, and two for an instance. */
        if (!make_room(tree, 3 + 2 * scene->nodes[i]->instance_count)) {
            return false;
        }
        place_transform(tree, scene->nodes[i], &notes[i]);
        place_contents(tree, scene->nodes[i], notes);
    }
    return true;
}

/* A skin may not name a node twice, so a child that lies just where it does stands in for it. */
static bool place_joints(glb_tree *tree, const plinth_scene *scene, node_notes *notes) {
    size_t count = 1;
    for (size_t i = 0; i < scene->skin_count; i++) {
        count += scene->skins[i]->joint_count;
    }
    tree->joints = calloc(count, sizeof *tree->joints);
    size_t *next = tree->joints;
    for (size_t i = 0; next && i < scene->skin_count; i++) {
        const plinth_skin *skin = scene->skins[i];
        if (!make_room(tree, skin->joint_count)) {
            return false;
        }
        for (size_t j = 0; j < skin->joint_count; j++) {
            size_t joint = skin->joints[j]->index;
            bool is_repeated = notes[joint].last_skin == skin;
            notes[joint].last_skin = skin;
            *next++ =
                is_repeated ? add_node(tree, skin->joints[j], "joint", joint, identity_trs) : joint;
        }
    }
    return next != NULL;
}

static bool has_skin_without_root(const plinth_scene *scene, const node_notes *notes) {
    for (size_t i = 0; i < scene->skin_count; i++) {
        const plinth_skin *skin = scene->skins[i];
        for (size_t j = 1; j < skin->joint_count; j++) {
            if (notes[skin->joints[j]->index].root != notes[skin->joints[0]->index].root) {
                return true;
            }
        }
    }
    return false;
}

/* One node above all others holds the origin, and is the common root that joints must have. */
static bool place_root(glb_tree *tree, const plinth_scene *scene, const node_notes *notes) {
    if (!has_origin(scene) && !has_skin_without_root(scene, notes)) {
        return true;
    }
    if (!make_room(tree, 1)) {
        return false;
    }
    size_t root = add_node(tree, NULL, "origin", NO_NODE, identity_trs);
    for (size_t i = 0; i < root; i++) {
        tree->nodes[i].parent = tree->nodes[i].parent == NO_NODE ? root : tree->nodes[i].parent;
    }
    return true;
}

static void link_to_parent(glb_tree *tree, size_t index) {
    size_t parent = tree->nodes[index].parent;
    size_t *first = parent == NO_NODE ? &tree->first_root : &tree->nodes[parent].first_child;
    tree->nodes[index].next_sibling = *first;
    *first = index;
}

/* Backwards, as each goes in front. An outer node takes its source's place among the siblings. */
static void link_children(glb_tree *tree, const plinth_scene *scene) {
    for (size_t i = tree->count; i-- > 0;) {
        const plinth_node *source = tree->nodes[i].source;
        if (i < scene->node_count) {
            link_to_parent(tree, tree->places[i].outer);
        }
        if (!source || tree->places[source->index].outer != i) {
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

bool make_glb_tree(glb_tree *tree, const plinth_scene *scene) {
    *tree = (glb_tree){.first_root = NO_NODE,
                       .places = calloc(scene->node_count + 1, sizeof(node_places))};
    node_notes *notes = calloc(scene->node_count + 1, sizeof *notes);
    for (size_t i = 0; notes && i < scene->animation_count; i++) {
        note_motion(scene->animations[i], notes);
    }
    bool made = notes && tree->places && place_nodes(tree, scene, notes) &&
                place_joints(tree, scene, notes) && place_root(tree, scene, notes);
    if (made) {
        link_children(tree, scene);
    }
    free(notes);
    return made;
}

void free_glb_tree(glb_tree *tree) {
    free(tree->nodes);
    free(tree->places);
    free(tree->joints);
}
