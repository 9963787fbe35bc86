/* glTF's scene and nodes. */
#include "glb/document.h"
#include "inspect/measure.h"

static bool is_identity(const float matrix[16]) {
    for (size_t i = 0; i < 16; i++) {
        if (matrix[i] != (i % 5 == 0 ? 1.0F : 0.0F)) {
            return false;
        }
    }
    return true;
}

static void write_node(json_writer *json, const plinth_node *node) {
    json_begin_object(json, NULL);
    json_string(json, "name", node->name);
    if (node->mesh) {
        json_integer(json, "mesh", node->mesh->index);
    }
    if (!is_identity(node->node_to_parent)) {
        json_floats(json, "matrix", node->node_to_parent, 16);
    }
    if (node->child_count > 0) {
        json_begin_array(json, "children");
        for (size_t i = 0; i < node->child_count; i++) {
            json_integer(json, NULL, node->children[i]->index);
        }
        json_end_array(json);
    }
    json_end_object(json);
}

static void write_roots(json_writer *json, const char *key, const plinth_scene *scene) {
    json_begin_array(json, key);
    for (size_t i = 0; i < scene->node_count; i++) {
        if (!scene->nodes[i]->parent) {
            json_integer(json, NULL, i);
        }
    }
    json_end_array(json);
}

/* JSON numbers are not bound to float precision, so a translation holds the origin exactly. */
static void write_origin_node(json_writer *json, const plinth_scene *scene) {
    json_begin_object(json, NULL);
    json_string(json, "name", "origin");
    json_begin_array(json, "translation");
    for (size_t axis = 0; axis < 3; axis++) {
        json_double(json, NULL, scene->origin[axis]);
    }
    json_end_array(json);
    write_roots(json, "children", scene);
    json_end_object(json);
}

static void write_scene(json_writer *json, const plinth_scene *scene) {
    json_integer(json, "scene", 0);
    json_begin_array(json, "scenes");
    json_begin_object(json, NULL);
    if (has_origin(scene)) {
        json_begin_array(json, "nodes");
        json_integer(json, NULL, scene->node_count); /* the origin's node comes last */
        json_end_array(json);
    } else {
        write_roots(json, "nodes", scene);
    }
    json_end_object(json);
    json_end_array(json);
}

void write_gltf_nodes(gltf_document *document) {
    json_writer *json = document->json;
    const plinth_scene *scene = document->plan->scene;
    if (scene->node_count == 0) {
        return;
    }
    write_scene(json, scene);
    json_begin_array(json, "nodes");
    for (size_t i = 0; i < scene->node_count; i++) {
        write_node(json, scene->nodes[i]);
    }
    if (has_origin(scene)) {
        write_origin_node(json, scene);
    }
    json_end_array(json);
}
