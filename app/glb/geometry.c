/* glTF's meshes and accessors. A part becomes a primitive, with an accessor for each attribute and
 * then one for its indices, all pointing into the scene's buffers as they are. */
#include "glb/document.h"

#include <inttypes.h>

enum {
    GLTF_UNSIGNED_INT = 5125,
    GLTF_FLOAT = 5126
};

static unsigned primitive_mode(plinth_topology topology) {
    static const unsigned modes[] = {
        [PLINTH_POINTS] = 0, [PLINTH_LINES] = 1, [PLINTH_TRIANGLES] = 4};
    return modes[topology];
}

static void write_attribute(json_writer *json, const plinth_attribute *attribute, size_t accessor) {
    char numbered[32];
    const char *name = numbered;
    switch (attribute->semantic) {
    case PLINTH_POSITION: name = "POSITION"; break;
    case PLINTH_NORMAL: name = "NORMAL"; break;
    case PLINTH_TANGENT: name = "TANGENT"; break;
    case PLINTH_UV: snprintf(numbered, sizeof numbered, "TEXCOORD_%" PRIu32, attribute->set); break;
    case PLINTH_COLOR: snprintf(numbered, sizeof numbered, "COLOR_%" PRIu32, attribute->set); break;
    }
    json_integer(json, name, accessor);
}

static void write_primitive(gltf_document *document, const plinth_part *part,
                            size_t *next_accessor) {
    json_writer *json = document->json;
    json_begin_object(json, NULL);
    json_begin_object(json, "attributes");
    for (size_t i = 0; i < part->buffers->attribute_count; i++) {
        write_attribute(json, part->buffers->attributes[i], (*next_accessor)++);
    }
    json_end_object(json);
    json_integer(json, "indices", (*next_accessor)++);
    json_integer(json, "material", planned_material(document->plan, part));
    json_integer(json, "mode", primitive_mode(part->topology));
    json_end_object(json);
}

static void write_mesh(gltf_document *document, const plinth_mesh *mesh, size_t *next_accessor) {
    json_writer *json = document->json;
    json_begin_object(json, NULL);
    json_string(json, "name", mesh->name);
    json_begin_array(json, "primitives");
    for (size_t i = 0; i < mesh->part_count; i++) {
        write_primitive(document, mesh->parts[i], next_accessor);
    }
    json_end_array(json);
    json_end_object(json);
}

/* glTF has no base vertex, so the accessor starts there and the indices stay as they are. */
static void write_attribute_accessor(json_writer *json, const plinth_part *part,
                                     const plinth_attribute *attribute) {
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    uint64_t first_vertex = (uint64_t)part->base_vertex * part->buffers->vertex_stride;
    json_begin_object(json, NULL);
    json_integer(json, "bufferView", planned_vertex_view(part->buffers));
    json_integer(json, "byteOffset", first_vertex + attribute->offset);
    json_integer(json, "componentType", GLTF_FLOAT);
    json_integer(json, "count", part->vertex_count);
    json_string(json, "type", types[attribute->component_count - 1]);
    if (attribute->semantic == PLINTH_POSITION) {
        json_floats(json, "min", part->bounds.min, 3);
        json_floats(json, "max", part->bounds.max, 3);
    }
    json_end_object(json);
}

static void write_index_accessor(json_writer *json, const plinth_part *part) {
    json_begin_object(json, NULL);
    json_integer(json, "bufferView", planned_index_view(part->buffers));
    json_integer(json, "byteOffset", (uint64_t)part->first_index * part->buffers->index_size);
    json_integer(json, "componentType", GLTF_UNSIGNED_INT);
    json_integer(json, "count", part->index_count);
    json_string(json, "type", "SCALAR");
    json_end_object(json);
}

static void write_accessors(json_writer *json, const plinth_mesh *mesh) {
    for (size_t i = 0; i < mesh->part_count; i++) {
        const plinth_part *part = mesh->parts[i];
        for (size_t j = 0; j < part->buffers->attribute_count; j++) {
            write_attribute_accessor(json, part, part->buffers->attributes[j]);
        }
        write_index_accessor(json, part);
    }
}

void write_gltf_geometry(gltf_document *document) {
    json_writer *json = document->json;
    const plinth_scene *scene = document->plan->scene;
    if (scene->mesh_count == 0) {
        return;
    }
    size_t next_accessor = 0;
    json_begin_array(json, "meshes");
    for (size_t i = 0; i < scene->mesh_count; i++) {
        write_mesh(document, scene->meshes[i], &next_accessor);
    }
    json_end_array(json);
    json_begin_array(json, "accessors");
    for (size_t i = 0; i < scene->mesh_count; i++) {
        write_accessors(json, scene->meshes[i]);
    }
    json_end_array(json);
}
