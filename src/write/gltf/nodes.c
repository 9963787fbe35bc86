/* glTF's scenes, nodes and skins. Transforms are always a translation, a rotation and a scale: a
 * matrix may be neither animated nor flat, and validators refuse one that rounding has skewed. */
#include "base/math/transform.h"
#include "write/gltf/custom_attributes.h"
#include "write/gltf/document.h"
#include "write/gltf/hierarchy.h"
#include "write/gltf/levels.h"
#include "write/gltf/lights.h"

/* ---- Scenes -------------------------------------------------------------------------------- */

/* Lists the top of the node's tree, unless the scene has it already. */
static void write_root(pl_writer *writer, size_t node, uint32_t scene_number, bool *is_open) {
    pl_hierarchy *tree = writer->hierarchy;
    uint32_t root = tree->places[tree->places[node].root].outer;
    root = tree->nodes.items[root].parent != PL_NONE ? tree->nodes.items[root].parent : root;
    if (tree->nodes.items[root].last_scene == scene_number) {
        return;
    }
    if (!*is_open) {
        pl_json_begin_array(writer->json, "nodes");
    }
    *is_open = true;
    tree->nodes.items[root].last_scene = scene_number;
    pl_json_put_integer(writer->json, NULL, pl_node_number(writer, root));
}

static void write_scene(pl_writer *writer, const plinth_listed_scene *listed, uint32_t number,
                        bool is_chosen) {
    pl_object object = pl_begin_item(writer, listed->name);
    bool is_open = false;
    for (size_t i = 0; i < listed->root_count; i++) {
        write_root(writer, listed->roots[i]->index, number, &is_open);
    }
    for (size_t i = 0; is_chosen && i < writer->scene->node_count; i++) {
        if (writer->hierarchy->places[i].is_chosen) {
            write_root(writer, i, number, &is_open);
        }
    }
    if (is_open) {
        pl_json_end_array(writer->json);
    }
    pl_end_with_text(&object, listed->extensions, listed->extras);
}

void pl_write_scenes(pl_writer *writer) {
    const plinth_scene *scene = writer->scene;
    uint32_t count = 0, chosen = 0;
    pl_json_begin_array(writer->json, "scenes");
    for (size_t i = 0; i < scene->scene_count; i++) {
        const plinth_listed_scene *listed = scene->listed_scenes[i];
        chosen = i == scene->scene_index ? count : chosen;
        if (listed->loaded) {
            write_scene(writer, listed, ++count, i == scene->scene_index);
        } else {
            pl_warn(writer->load, "scene-left-out", pl_whole_model(writer->load),
                    "the scene %zu, '%.160s', is left out, as it was not loaded", i, listed->name);
        }
    }
    if (scene->asset->is_partly_loaded && count == scene->scene_count) {
        pl_warn(writer->load, "data-left-out", pl_whole_model(writer->load),
                "nodes, meshes or images that the scene doesn't show are left out, as they were "
                "not loaded");
    }
    if (count == 0) {
        const char *extras = scene->extras != scene->asset->file_extras ? scene->extras : NULL;
        write_scene(writer, &(plinth_listed_scene){.extras = extras}, 1, true);
    }
    pl_json_end_array(writer->json);
    pl_json_put_integer(writer->json, "scene", chosen);
}

/* ---- Nodes --------------------------------------------------------------------------------- */

static void write_unless(pl_json_writer *json, const char *key, const float *values,
                         const float *defaults, size_t count) {
    if (!pl_floats_equal(values, defaults, count)) {
        pl_json_put_floats(json, key, values, count);
    }
}

/* JSON numbers are not bound to float precision, so a translation holds the origin exactly. */
static void write_transform(pl_writer *writer, const pl_gltf_node *node) {
    const plinth_transform identity = pl_identity_transform();
    if (!node->source) {
        pl_json_begin_array(writer->json, "translation");
        for (size_t axis = 0; axis < 3; axis++) {
            pl_json_put_double(writer->json, NULL, node->origin[axis]);
        }
        pl_json_end_array(writer->json);
    }
    write_unless(writer->json, "translation", node->transform.translation, identity.translation, 3);
    write_unless(writer->json, "rotation", node->transform.rotation, identity.rotation, 4);
    write_unless(writer->json, "scale", node->transform.scale, identity.scale, 3);
}

static void write_children(pl_writer *writer, const pl_gltf_node *node) {
    if (node->first_child == PL_NONE) {
        return;
    }
    pl_json_begin_array(writer->json, "children");
    for (uint32_t i = node->first_child; i != PL_NONE;
         i = writer->hierarchy->nodes.items[i].next_sibling) {
        pl_json_put_integer(writer->json, NULL, pl_node_number(writer, i));
    }
    pl_json_end_array(writer->json);
}

/* The accessors of the translations, rotations and scales, and then of the custom attributes. NULL
 * if the write failed. */
static const uint32_t *add_instances(pl_writer *writer, const plinth_node *source) {
    size_t count = source->instance_count;
    float *translations = pl_scratch_record(writer->load, count, (3 + 4 + 3) * sizeof(float));
    uint32_t *accessors =
        pl_scratch_record(writer->load, 3 + source->instance_attribute_count, sizeof *accessors);
    if (!translations || !accessors) {
        return NULL;
    }
    float *rotations = translations + 3 * count, *scales = rotations + 4 * count;
    for (size_t i = 0; i < count; i++) {
        const plinth_transform transform = pl_decompose(source->mesh_to_node + 16 * i);
        memcpy(translations + 3 * i, transform.translation, sizeof transform.translation);
        memcpy(rotations + 4 * i, transform.rotation, sizeof transform.rotation);
        memcpy(scales + 3 * i, transform.scale, sizeof transform.scale);
    }
    accessors[0] = pl_add_floats(writer, translations, count, 3, PL_PLAIN_DATA);
    accessors[1] = pl_add_floats(writer, rotations, count, 4, PL_PLAIN_DATA);
    accessors[2] = pl_add_floats(writer, scales, count, 3, PL_PLAIN_DATA);
    for (size_t i = 0; i < source->instance_attribute_count; i++) {
        accessors[3 + i] =
            pl_add_custom_attribute(writer, source->instance_attributes[i], count, PL_PLAIN_DATA);
    }
    return accessors;
}

static void write_instances(pl_object *object, const pl_gltf_node *node) {
    pl_writer *writer = object->writer;
    const uint32_t *accessors = node->instance_accessors;
    pl_begin_extension(object, "EXT_mesh_gpu_instancing");
    pl_use_extension(writer, "EXT_mesh_gpu_instancing", true);
    pl_json_begin_object(writer->json, "attributes");
    pl_json_put_integer(writer->json, "TRANSLATION", accessors[0]);
    pl_json_put_integer(writer->json, "ROTATION", accessors[1]);
    pl_json_put_integer(writer->json, "SCALE", accessors[2]);
    pl_write_custom_attributes(writer, node->source->instance_attributes,
                               node->source->instance_attribute_count, accessors + 3);
    pl_json_end_object(writer->json);
    pl_json_end_object(writer->json);
}

static void write_mesh(pl_writer *writer, const plinth_node *source, size_t level) {
    const plinth_mesh *mesh = source->mesh;
    pl_json_put_integer(writer->json, "mesh",
                        level == 0 ? mesh->index : writer->levels[mesh->index].first + level - 1);
    if (source->morph_weights) {
        write_unless(writer->json, "weights", source->morph_weights,
                     writer->hierarchy->mesh_weights[mesh->index], mesh->morph_count);
    }
    if (source->skin) {
        pl_json_put_integer(writer->json, "skin", source->skin->index);
    }
}

static void write_contents(pl_object *object, const pl_gltf_node *node, size_t level) {
    pl_writer *writer = object->writer;
    const plinth_node *source = node->source;
    if (node->has_mesh) {
        write_mesh(writer, source, level);
    }
    if (node->has_camera) {
        pl_json_put_integer(writer->json, "camera", source->camera->index);
    }
    if (node->instance_accessors) {
        write_instances(object, node);
    }
    if (node->has_light) {
        pl_begin_extension(object, "KHR_lights_punctual");
        pl_json_put_integer(writer->json, "light",
                            writer->lights->plans[source->light->index].index);
        pl_json_end_object(writer->json);
    }
    if (node->hiding.is_hidden || node->hiding.animated_by) {
        pl_begin_extension(object, "KHR_node_visibility");
        pl_json_put_bool(writer->json, "visible", !node->hiding.is_hidden);
        pl_json_end_object(writer->json);
    }
}

static size_t level_count_of(const pl_writer *writer, const pl_gltf_node *node) {
    return node->source && node->has_mesh ? writer->levels[node->source->mesh->index].count : 0;
}

/* The nodes of its levels of detail are numbered from `first_level`. */
static void write_node(pl_writer *writer, pl_gltf_node *node, size_t first_level) {
    const plinth_node *own = node->role ? NULL : node->source;
    const char *extras = own ? own->extras : NULL;
    pl_object object = pl_begin_item(writer, own ? own->name : node->role);
    write_transform(writer, node);
    write_children(writer, node);
    if (node->source) {
        node->instance_accessors = node->has_instances ? add_instances(writer, node->source) : NULL;
        write_contents(&object, node, 0);
    }
    if (level_count_of(writer, node) > 0) {
        pl_end_with_levels(&object, node->source->mesh, first_level, own ? own->extensions : NULL,
                           extras);
    } else {
        pl_end_with_text(&object, own ? own->extensions : NULL, extras);
    }
}

void pl_write_nodes(pl_writer *writer) {
    const pl_hierarchy *tree = writer->hierarchy;
    if (tree->nodes.count == 0) {
        return;
    }
    pl_json_begin_array(writer->json, "nodes");
    for (size_t i = 0, next = tree->nodes.count; i < tree->nodes.count && !pl_failed(writer->load);
         i++) {
        pl_gltf_node *node = &tree->nodes.items[tree->order[i]];
        write_node(writer, node, next);
        next += level_count_of(writer, node);
    }
    for (size_t i = 0; i < tree->nodes.count && !pl_failed(writer->load); i++) {
        const pl_gltf_node *node = &tree->nodes.items[tree->order[i]];
        for (size_t level = 1; level <= level_count_of(writer, node); level++) {
            pl_object object = pl_begin_item(writer, NULL);
            write_transform(writer, node);
            write_contents(&object, node, level);
            pl_end_with_text(&object, NULL, NULL);
        }
    }
    pl_json_end_array(writer->json);
}

/* ---- Skins --------------------------------------------------------------------------------- */

/* The last row must be exact, and the inverse of a matrix of floats seldom leaves it so. */
static uint32_t add_bind_matrices(pl_writer *writer, const plinth_skin *skin) {
    float *matrices = pl_scratch_record(writer->load, skin->joint_count, 16 * sizeof(float));
    for (size_t i = 0; matrices && i < 16 * skin->joint_count; i++) {
        matrices[i] = i % 4 < 3 ? skin->mesh_to_joint[i] : (float)(i % 16 == 15);
    }
    return pl_add_floats(writer, matrices, skin->joint_count, 16, PL_PLAIN_DATA);
}

void pl_write_skins(pl_writer *writer) {
    const plinth_scene *scene = writer->scene;
    const uint32_t *joint = writer->hierarchy->joints.items;
    if (scene->skin_count == 0) {
        return;
    }
    pl_json_begin_array(writer->json, "skins");
    for (size_t i = 0; i < scene->skin_count; i++) {
        const plinth_skin *skin = scene->skins[i];
        pl_object object = pl_begin_item(writer, skin->name);
        pl_json_put_integer(writer->json, "inverseBindMatrices", add_bind_matrices(writer, skin));
        pl_json_begin_array(writer->json, "joints");
        for (size_t k = 0; k < skin->joint_count; k++) {
            pl_json_put_integer(writer->json, NULL, pl_node_number(writer, *joint++));
        }
        pl_json_end_array(writer->json);
        if (skin->skeleton) {
            pl_json_put_integer(writer->json, "skeleton",
                                pl_node_number(writer, skin->skeleton->index));
        }
        pl_end_with_text(&object, skin->extensions, skin->extras);
    }
    pl_json_end_array(writer->json);
}
