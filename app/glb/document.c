#include "glb/document.h"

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
};

void begin_gltf_extension(gltf_document *document, gltf_extension extension) {
    document->uses[extension] = true;
    json_begin_object(document->json, extensions[extension].name);
}

static void declare_extensions(const gltf_document *document, const char *key, bool only_required) {
    bool any = false;
    for (size_t i = 0; i < GLTF_EXTENSION_COUNT; i++) {
        if (!document->uses[i] || (only_required && !extensions[i].required)) {
            continue;
        }
        if (!any) {
            json_begin_array(document->json, key);
            any = true;
        }
        json_string(document->json, NULL, extensions[i].name);
    }
    if (any) {
        json_end_array(document->json);
    }
}

static void write_view(json_writer *json, const glb_view *view) {
    json_begin_object(json, NULL);
    json_integer(json, "buffer", 0);
    json_integer(json, "byteOffset", view->offset);
    json_integer(json, "byteLength", view->size);
    if (view->vertex_stride > 0) {
        json_integer(json, "byteStride", view->vertex_stride);
        json_integer(json, "target", GLTF_ARRAY_BUFFER);
    } else if (view->holds_indices) {
        json_integer(json, "target", GLTF_ELEMENT_ARRAY_BUFFER);
    }
    json_end_object(json);
}

static void write_binary_layout(json_writer *json, const glb_plan *plan) {
    if (plan->view_count == 0) {
        return;
    }
    json_begin_array(json, "bufferViews");
    for (size_t i = 0; i < plan->view_count; i++) {
        write_view(json, &plan->views[i]);
    }
    json_end_array(json);
    json_begin_array(json, "buffers");
    json_begin_object(json, NULL);
    json_integer(json, "byteLength", plan->binary_size);
    json_end_object(json);
    json_end_array(json);
}

uint64_t write_gltf_document(FILE *stream, const glb_plan *plan) {
    json_writer json = {.stream = stream};
    gltf_document document = {.plan = plan, .json = &json};
    json_begin_object(&json, NULL);
    json_begin_object(&json, "asset");
    json_string(&json, "version", "2.0");
    json_string(&json, "generator", "plinth " PLINTH_VERSION);
    json_end_object(&json);
    write_gltf_nodes(&document);
    write_gltf_geometry(&document);
    write_gltf_materials(&document);
    write_gltf_textures(&document);
    write_binary_layout(&json, plan);
    declare_extensions(&document, "extensionsUsed", false);
    declare_extensions(&document, "extensionsRequired", true);
    json_end_object(&json);
    return json_finish(&json);
}
