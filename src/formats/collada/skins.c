/* Reads a skin's weights, finds its joints, and folds its bind shape matrix into theirs. */
#include "formats/collada/skins.h"

#include "base/limits.h"
#include "mesh/influences.h"
#include "scene/rigs.h"

static const pl_xml_element *joints_input(const pl_xml_element *skin, const char *semantic) {
    return pl_dae_input(pl_xml_child(skin, "joints"), semantic);
}

/* ---- Weights ------------------------------------------------------------------------------- */

/* <vcount> says how many influences each position has, and <v> has two indices for each. */
typedef struct weight_table {
    pl_list indices;
    size_t stride, joint_offset, weight_offset;
    const pl_dae_accessor *weights;
    uint32_t joint_count;
    size_t *firsts; /* of each position's influences, and then the end of the last one's */
    size_t position_count;
    uint64_t bad_count, dropped_count;
} weight_table;

static bool read_table(pl_dae *dae, const pl_xml_element *stated, weight_table *table) {
    const pl_xml_element *weight = pl_dae_input(stated, "WEIGHT");
    pl_list counts = pl_dae_list(pl_xml_child(stated, "vcount"));
    table->indices = pl_dae_list(pl_xml_child(stated, "v"));
    table->weights = pl_dae_numbers_of(dae, weight, 1);
    table->joint_offset = pl_dae_whole(pl_dae_input(stated, "JOINT"), "offset", 0);
    table->weight_offset = pl_dae_whole(weight, "offset", 1);
    table->stride = PL_MAX(table->joint_offset, table->weight_offset) + 1;
    PL_XML_EACH(input, stated, "input") {
        table->stride = PL_MAX(table->stride, (size_t)pl_dae_whole(input, "offset", 0) + 1);
    }
    table->position_count = counts.count;
    table->firsts = pl_allocate_zeroed(dae->load, counts.count + 1, sizeof(size_t));
    size_t total = table->indices.count / table->stride;
    for (size_t i = 0; table->firsts && i < counts.count; i++) {
        size_t count = PL_MIN((uint32_t)counts.integers[i], total - table->firsts[i]);
        table->bad_count += count != (uint32_t)counts.integers[i];
        table->firsts[i + 1] = table->firsts[i] + count;
    }
    return table->firsts && pl_count_effort(dae->load, counts.count);
}

/* Joint -1 is the bind shape itself, as is the one past the file's. Returns whether it counts. */
static bool add_influences(weight_table *table, const pl_influences *influences, size_t vertex,
                           size_t position) {
    bool is_loose = false;
    for (size_t i = table->firsts[position]; i < table->firsts[position + 1]; i++) {
        const int32_t *indices = table->indices.integers + i * table->stride;
        uint32_t joint = (uint32_t)indices[table->joint_offset];
        uint32_t index = (uint32_t)indices[table->weight_offset];
        float weight = table->weights && index < table->weights->count
                           ? pl_dae_value(table->weights, index, 0)
                           : NAN;
        if (isnan(weight) || (joint >= table->joint_count && joint != PL_NONE)) {
            table->bad_count++;
            continue;
        }
        is_loose |= joint == PL_NONE && weight > 0;
        table->dropped_count +=
            pl_add_influence(influences, vertex, PL_MIN(joint, table->joint_count), weight);
    }
    return is_loose;
}

bool pl_dae_weigh(pl_dae *dae, const pl_xml_element *skin, pl_source *source,
                  bool *has_loose_vertices) {
    pl_load *load = dae->load;
    const pl_dae_accessor *names = pl_dae_names_of(dae, joints_input(skin, "JOINT"));
    weight_table table = {.joint_count = names ? names->count : 0};
    if (table.joint_count >= PL_MOST_JOINTS) {
        return pl_fail(load, PLINTH_ERROR_LIMIT, pl_xml_place(&dae->xml, skin),
                       "a skin has more than %d joints", PL_MOST_JOINTS - 1);
    }
    uint32_t count = source->channels[PL_POSITIONS].count;
    pl_influences influences;
    if (!read_table(dae, pl_xml_child(skin, "vertex_weights"), &table) ||
        !pl_begin_influences(load, source->channels, count, &influences)) {
        return false;
    }
    for (uint32_t i = 0; i < count && !pl_failed(load); i++) {
        size_t position = source->file_indices ? source->file_indices[i] : i;
        if (position < table.position_count) {
            pl_count_effort(load, table.firsts[position + 1] - table.firsts[position]);
            *has_loose_vertices |= add_influences(&table, &influences, i, position);
        }
        *has_loose_vertices |= !pl_finish_influences(&influences, i, table.joint_count);
    }
    pl_release(load, table.firsts);
    pl_place place =
        pl_xml_place(&dae->xml, table.bad_count + table.dropped_count > 0 ? skin : NULL);
    return !pl_failed(load) && pl_warn_of_dropped_influences(load, place, table.dropped_count) &&
           (table.bad_count == 0 ||
            pl_warn_times(
                load, "bad-weight", place, table.bad_count,
                "a weight is missing, is no number or names no joint, so it is left out"));
}

/* ---- Joints -------------------------------------------------------------------------------- */

/* The attributes by which a skin may name a node. */
enum {
    BY_SID,
    BY_ID,
    BY_NAME,
    WAY_COUNT
};

/* Each copy of an instanced rig has joints of its own, so a name is listed within the node's copy.
 * A second list, with ANY_COPY, has them all. */
#define ANY_COPY (PL_NONE - 1)
#define LIST_COUNT ((size_t)2 * WAY_COUNT)

static uint64_t scope_of(uint32_t copy, size_t way) {
    return (uint64_t)copy * WAY_COUNT + way;
}

/* Chains the nodes that have the same name, in their order. */
static bool list_nodes(pl_dae *dae) {
    static const char *const attributes[WAY_COUNT] = {"sid", "id", "name"};
    dae->next_joints = pl_allocate(dae->load, dae->nodes.count, LIST_COUNT * sizeof(uint32_t));
    for (size_t i = dae->nodes.count * LIST_COUNT; dae->next_joints && i-- > 0;) {
        const pl_dae_node *node = &dae->nodes.items[i / LIST_COUNT];
        size_t list = i % LIST_COUNT;
        pl_span name = pl_dae_attribute(node->prototype ? node->prototype->element : NULL,
                                        attributes[list / 2]);
        uint64_t scope = scope_of(list % 2 == 0 ? node->copy : ANY_COPY, list / 2);
        uint32_t *first = name.size > 0 && pl_count_effort(dae->load, name.size / 8)
                              ? pl_table_place(dae->load, &dae->joints, scope, name)
                              : NULL;
        if (first) {
            dae->next_joints[i] = *first;
            *first = (uint32_t)(i / LIST_COUNT);
        }
    }
    return !pl_failed(dae->load);
}

typedef struct joint_search {
    pl_dae *dae;
    uint32_t copy;
    PL_ARRAY(uint32_t) roots; /* the nodes that the instance's <skeleton>s name */
} joint_search;

static bool is_in_skeleton(const joint_search *search, uint32_t node) {
    for (size_t i = 0; i < search->roots.count; i++) {
        uint32_t root = search->roots.items[i];
        if (root <= node && node < search->dae->nodes.items[root].end) {
            return true;
        }
    }
    return false;
}

/* Looks in the skin's own copy first. PL_NONE if there is no such node. */
static uint32_t find_node(const joint_search *search, size_t way, pl_span name,
                          bool within_skeleton) {
    const pl_dae *dae = search->dae;
    if (!pl_count_effort(dae->load, name.size)) {
        return PL_NONE;
    }
    for (size_t list = 2 * way; list < 2 * way + 2; list++) {
        uint32_t node = pl_table_find(&dae->joints,
                                      scope_of(list % 2 == 0 ? search->copy : ANY_COPY, way), name);
        for (; node != PL_NONE; node = dae->next_joints[node * LIST_COUNT + list]) {
            if (!within_skeleton || !pl_count_effort(dae->load, 1 + search->roots.count) ||
                is_in_skeleton(search, node)) {
                return node;
            }
        }
    }
    return PL_NONE;
}

/* A name should be a sid within the skeleton, or an id if its array says so. Exporters write any
 * of the three, and leave out skeletons. */
static uint32_t find_joint(const joint_search *search, pl_span name, bool is_id) {
    uint32_t node = is_id ? find_node(search, BY_ID, name, false) : PL_NONE;
    for (size_t i = search->roots.count > 0 ? 0 : WAY_COUNT; node == PL_NONE && i < LIST_COUNT;
         i++) {
        node = find_node(search, i % WAY_COUNT, name, i < WAY_COUNT);
    }
    return node;
}

static bool find_roots(joint_search *search, const pl_xml_element *instance) {
    PL_XML_EACH(skeleton, instance, "skeleton") {
        const pl_xml_element *element = pl_dae_find(search->dae, "node", pl_dae_text(skeleton));
        uint32_t root =
            element ? find_node(search, BY_ID, pl_dae_attribute(element, "id"), false) : PL_NONE;
        if (root != PL_NONE && !PL_APPEND(search->dae->load, &search->roots, root)) {
            return false;
        }
    }
    return true;
}

/* ---- Matrices ------------------------------------------------------------------------------ */

static pl_affine inverse_bind_matrix(pl_dae *dae, const pl_dae_accessor *matrices, size_t joint,
                                     const pl_xml_element *skin) {
    double rows[12];
    bool is_sound = matrices && joint < matrices->count && matrices->run_size >= 16;
    for (size_t i = 0; is_sound && i < 12; i++) {
        rows[i] = pl_dae_run_of(matrices, joint)[i];
        is_sound = !isnan(rows[i]);
    }
    if (!is_sound) {
        PL_DAE_WARN(dae, "bad-transform", skin,
                    "a joint's bind matrix is missing or is no number, so it is left out");
    }
    return is_sound ? pl_affine_from_rows(rows) : pl_affine_identity();
}

/* The bind shape matrix should lead to the world, but Blender's stops at the mesh's parent, and the
 * mesh's node has no transform of its own. This leads on from there. An animated armature is
 * written as it is in its last frame, so its top joint, which is at rest, must tell where it was
 * bound. */
static pl_affine parent_when_bound(const pl_dae *dae, const plinth_node *node,
                                   const plinth_node *top, const pl_affine *world_to_top) {
    const pl_dae_node *nodes = dae->nodes.items;
    pl_affine top_to_world, now_to_top;
    if (!dae->has_channels || !node->parent || top->index <= node->parent->index ||
        top->index >= nodes[node->parent->index].end ||
        !pl_affine_invert(world_to_top, &top_to_world) ||
        !pl_affine_invert(&nodes[top->index].to_world, &now_to_top)) {
        return nodes[node->index].to_world;
    }
    pl_affine parent_to_top = pl_affine_product(&now_to_top, &nodes[node->index].to_world);
    return pl_affine_product(&top_to_world, &parent_to_top);
}

/* A joint that is NULL so far becomes the mesh's own node. */
static void bind_joints(pl_dae *dae, const pl_xml_element *skin, const plinth_node *node,
                        const pl_new_skin *added) {
    const pl_dae_accessor *matrices =
        pl_dae_numbers_of(dae, joints_input(skin, "INV_BIND_MATRIX"), 16);
    size_t count = added->skin->joint_count, top = 0;
    for (size_t i = 0; i < count; i++) {
        top = added->joints[i] &&
                      (!added->joints[top] || added->joints[i]->index < added->joints[top]->index)
                  ? i
                  : top;
    }
    pl_dae_step step;
    bool has_shape = pl_dae_read_step(dae, pl_xml_child(skin, "bind_shape_matrix"), &step);
    const pl_affine bind_shape = pl_dae_multiply_steps(&step, has_shape);
    pl_affine mesh_to_world = bind_shape;
    if (dae->is_from_new_blender && added->joints[top]) {
        pl_affine world_to_top = inverse_bind_matrix(dae, matrices, top, skin);
        pl_affine parent = parent_when_bound(dae, node, added->joints[top], &world_to_top);
        mesh_to_world = pl_affine_product(&parent, &bind_shape);
    }
    for (size_t i = 0; i < count; i++) {
        pl_affine matrix = bind_shape;
        if (added->joints[i]) {
            pl_affine world_to_joint = inverse_bind_matrix(dae, matrices, i, skin);
            matrix = pl_affine_product(&world_to_joint, &mesh_to_world);
        }
        added->joints[i] = added->joints[i] ? added->joints[i] : node;
        matrix.translation =
            pl_minus(matrix.translation, dae->nodes.items[added->joints[i]->index].shift);
        pl_affine_store(&matrix, added->mesh_to_joint + 16 * i);
    }
}

bool pl_dae_give_skin(pl_dae *dae, plinth_node *node) {
    const pl_dae_node *holder = &dae->nodes.items[node->index];
    const pl_dae_instance *instance = holder->shape->instances;
    const pl_xml_element *skin = instance->skin;
    const pl_dae_accessor *names = pl_dae_names_of(dae, joints_input(skin, "JOINT"));
    size_t count = (names ? names->count : 0) + (size_t)holder->shape->has_loose_vertices;
    joint_search search = {.dae = dae, .copy = holder->copy};
    pl_new_skin added;
    if (!pl_count_effort(dae->load,
                         64 * count + pl_dae_cost_of(skin) + pl_dae_cost_of(instance->element)) ||
        (!dae->next_joints && !list_nodes(dae)) || !find_roots(&search, instance->element) ||
        !pl_add_skin(dae->builder, pl_dae_name(skin->parent), count, &added)) {
        return false;
    }
    for (size_t i = 0; names && i < names->count && !pl_failed(dae->load); i++) {
        pl_span name = pl_dae_word(names, i);
        uint32_t joint = find_joint(&search, name, pl_dae_is(names->array, "IDREF_array"));
        added.joints[i] = joint == PL_NONE ? NULL : dae->builder->nodes.items[joint];
        if (joint == PL_NONE) {
            PL_DAE_WARN(dae, "missing-node", skin,
                        "the joint '%.*s' has no node, so it stays with its mesh",
                        PL_SPAN_ARGS(name));
        }
    }
    bind_joints(dae, skin, node, &added);
    node->skin = added.skin;
    pl_release(dae->load, search.roots.items);
    return !pl_failed(dae->load);
}
