/* glTF's scene and nodes. Transforms are always in pieces: a matrix may be neither animated nor
 * flat, and validators refuse one that rounding has skewed. */
#include "glb/document.h"

static void write_unless(pl_json_writer *json, const char *key, const float *values,
                         const float *defaults, size_t count) {
    if (!floats_equal(values, defaults, count)) {
        pl_json_put_floats(json, key, values, count);
    }
}

static void write_siblings(pl_json_writer *json, const char *key, const glb_tree *tree,
                           size_t first) {
    if (first == NO_NODE) {
        return;
    }
    pl_json_begin_array(json, key);
    for (size_t i = first; i != NO_NODE; i = tree->nodes[i].next_sibling) {
        pl_json_put_integer(json, NULL, i);
    }
    pl_json_end_array(json);
}

/* JSON numbers are not bound to float precision, so a translation holds the origin exactly. */
static void write_origin(pl_json_writer *json, const plinth_scene *scene) {
    pl_json_begin_array(json, "translation");
    for (size_t axis = 0; axis < 3; axis++) {
        pl_json_put_double(json, NULL, scene->origin[axis]);
    }
    pl_json_end_array(json);
}

static void write_extensions(gltf_document *document, const glb_node *node) {
    pl_json_writer *json = document->json;
    pl_json_begin_object(json, "extensions");
    if (node->has_light) {
        begin_gltf_extension(document, GLTF_LIGHTS);
        pl_json_put_integer(json, "light",
                            document->plan->light_indices[node->source->light->index]);
        pl_json_end_object(json);
    }
    if (node->is_hidden) {
        begin_gltf_extension(document, GLTF_VISIBILITY);
        pl_json_put_bool(json, "visible", false);
        pl_json_end_object(json);
    }
    pl_json_end_object(json);
}

static void write_contents(gltf_document *document, const glb_node *node) {
    pl_json_writer *json = document->json;
    const plinth_node *source = node->source;
    if (node->has_mesh) {
        pl_json_put_integer(json, "mesh", source->mesh->index);
    }
    if (node->has_mesh && source->morph_weights && source->mesh->morph_count > 0) {
        pl_json_put_floats(json, "weights", source->morph_weights, source->mesh->morph_count);
    }
    if (node->has_mesh && source->skin) {
        pl_json_put_integer(json, "skin", source->skin->index);
    }
    if (node->has_camera) {
        pl_json_put_integer(json, "camera", source->camera->index);
    }
    if (node->has_light || node->is_hidden) {
        write_extensions(document, node);
    }
    write_gltf_extras(json, node->role ? NULL : source->extras);
}

static void write_node(gltf_document *document, const glb_node *node) {
    pl_json_writer *json = document->json;
    pl_json_begin_object(json, NULL);
    pl_json_put_string(json, "name", node->role ? node->role : node->source->name);
    if (node->source) {
        write_contents(document, node);
    } else {
        write_origin(json, document->plan->scene);
    }
    write_unless(json, "translation", node->transform.translation, identity_trs.translation, 3);
    write_unless(json, "rotation", node->transform.rotation, identity_trs.rotation, 4);
    write_unless(json, "scale", node->transform.scale, identity_trs.scale, 3);
    write_siblings(json, "children", &document->plan->tree, node->first_child);
    pl_json_end_object(json);
}

static void write_scene(pl_json_writer *json, const glb_plan *plan) {
    const plinth_scene *scene = plan->scene;
    pl_json_put_integer(json, "scene", 0);
    pl_json_begin_array(json, "scenes");
    pl_json_begin_object(json, NULL);
    if (scene->scene_index < scene->scene_count) {
        pl_json_put_string(json, "name", scene->scene_names[scene->scene_index]);
    }
    write_siblings(json, "nodes", &plan->tree, plan->tree.first_root);
    write_gltf_extras(json, scene->extras);
    pl_json_end_object(json);
    pl_json_end_array(json);
}

void write_gltf_nodes(gltf_document *document) {
    const glb_tree *tree = &document->plan->tree;
    write_scene(document->json, document->plan);
    if (tree->count == 0) {
        return;
    }
    pl_json_begin_array(document->json, "nodes");
    for (size_t i = 0; i < tree->count; i++) {
        write_node(document, &tree->nodes[i]);
    }
    pl_json_end_array(document->json);
}
