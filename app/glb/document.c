#include "glb/document.h"

#include <string.h>

enum {
    GLTF_ARRAY_BUFFER = 34962,
    GLTF_ELEMENT_ARRAY_BUFFER = 34963
};

static const struct {
    const char *name;
    bool required; /* a reader that lacks it has nothing to fall back on */
} extensions[GLTF_EXTENSION_COUNT] = {
    [GLTF_EMISSIVE_STRENGTH] = {"KHR_materials_emissive_strength", false},
    [GLTF_IOR] = {"KHR_materials_ior", false},
    [GLTF_SPECULAR] = {"KHR_materials_specular", false},
    [GLTF_UNLIT] = {"KHR_materials_unlit", false},
    [GLTF_TEXTURE_TRANSFORM] = {"KHR_texture_transform", false},
    [GLTF_MESH_QUANTIZATION] = {"KHR_mesh_quantization", true},
    [GLTF_LIGHTS] = {"KHR_lights_punctual", false},
    [GLTF_VISIBILITY] = {"KHR_node_visibility", false},
};

void begin_gltf_extension(gltf_document *document, gltf_extension extension) {
    document->uses[extension] = true;
    pl_json_begin_object(document->json, extensions[extension].name);
}

void write_gltf_extras(pl_json_writer *json, const char *extras) {
    if (extras) {
        pl_json_put_verbatim(json, "extras", extras, strlen(extras));
    }
}

static void declare_extensions(const gltf_document *document, const char *key, bool only_required) {
    const char *names[GLTF_EXTENSION_COUNT];
    size_t count = 0;
    for (size_t i = 0; i < GLTF_EXTENSION_COUNT; i++) {
        if (document->uses[i] && (!only_required || extensions[i].required)) {
            names[count++] = extensions[i].name;
        }
    }
    size_t copied_count = only_required ? 0 : document->plan->copied_extension_count;
    if (count + copied_count == 0) {
        return;
    }
    pl_json_begin_array(document->json, key);
    for (size_t i = 0; i < count; i++) {
        pl_json_put_string(document->json, NULL, names[i]);
    }
    for (size_t i = 0; i < copied_count; i++) {
        const json_member *copied = &document->plan->copied_extensions[i];
        pl_json_put_verbatim(document->json, NULL, copied->start, copied->key_size);
    }
    pl_json_end_array(document->json);
}

static void write_view(pl_json_writer *json, const glb_view *view) {
    pl_json_begin_object(json, NULL);
    pl_json_put_integer(json, "buffer", 0);
    pl_json_put_integer(json, "byteOffset", view->offset);
    pl_json_put_integer(json, "byteLength", view->size);
    if (view->vertex_stride > 0) {
        pl_json_put_integer(json, "byteStride", view->vertex_stride);
        pl_json_put_integer(json, "target", GLTF_ARRAY_BUFFER);
    } else if (view->holds_indices) {
        pl_json_put_integer(json, "target", GLTF_ELEMENT_ARRAY_BUFFER);
    }
    pl_json_end_object(json);
}

static void write_binary_layout(pl_json_writer *json, const glb_plan *plan) {
    if (plan->view_count == 0) {
        return;
    }
    pl_json_begin_array(json, "bufferViews");
    for (size_t i = 0; i < plan->view_count; i++) {
        write_view(json, &plan->views[i]);
    }
    pl_json_end_array(json);
    pl_json_begin_array(json, "buffers");
    pl_json_begin_object(json, NULL);
    pl_json_put_integer(json, "byteLength", plan->binary_size);
    if (plan->binary_uri) {
        pl_json_put_string(json, "uri", plan->binary_uri);
    }
    pl_json_end_object(json);
    pl_json_end_array(json);
}

uint64_t write_gltf_document(FILE *stream, const glb_plan *plan) {
    pl_json_writer json = {.sink = stream ? pl_json_to_stream : NULL,
                           .user = stream,
                           .line_levels = plan->binary_uri ? 2 : 0};
    gltf_document document = {.plan = plan, .json = &json};
    pl_json_begin_object(&json, NULL);
    pl_json_begin_object(&json, "asset");
    pl_json_put_string(&json, "version", "2.0");
    pl_json_put_string(&json, "generator", "plinth " PLINTH_VERSION);
    pl_json_end_object(&json);
    write_gltf_nodes(&document);
    write_gltf_geometry(&document);
    write_gltf_materials(&document);
    write_gltf_textures(&document);
    write_gltf_cameras(&document);
    write_gltf_lights(&document);
    write_gltf_skins(&document);
    write_gltf_animations(&document);
    write_binary_layout(&json, plan);
    declare_extensions(&document, "extensionsUsed", false);
    declare_extensions(&document, "extensionsRequired", true);
    pl_json_end_object(&json);
    return pl_json_finish(&json);
}
