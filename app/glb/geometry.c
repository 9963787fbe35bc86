/* glTF's meshes and accessors. A part becomes a primitive, with an accessor for each attribute and
 * then one for any indices, all pointing into the scene's buffers as they are. */
#include "glb/document.h"
#include "glb/layout.h"
#include "inspect/corners.h"
#include "inspect/measure.h"

#include <inttypes.h>
#include <math.h>

enum {
    GLTF_BYTE = 5120,
    GLTF_UNSIGNED_BYTE = 5121,
    GLTF_SHORT = 5122,
    GLTF_UNSIGNED_SHORT = 5123,
    GLTF_UNSIGNED_INT = 5125,
    GLTF_FLOAT = 5126
};

static unsigned component_type(plinth_component_type type) {
    switch (type) {
    case PLINTH_SNORM8: return GLTF_BYTE;
    case PLINTH_UNORM8: return GLTF_UNSIGNED_BYTE;
    case PLINTH_SNORM16: return GLTF_SHORT;
    case PLINTH_UNORM16: return GLTF_UNSIGNED_SHORT;
    default: return GLTF_FLOAT; /* layout.c refuses the other types */
    }
}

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
    case PLINTH_JOINTS: name = "JOINTS_0"; break;
    case PLINTH_WEIGHTS: name = "WEIGHTS_0"; break;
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
    if (part->buffers->index_size > 0) {
        json_integer(json, "indices", (*next_accessor)++);
    }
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

/* glTF wants the extremes as they are stored, so for a normalised type they are integers. */
static void write_position_range(json_writer *json, const plinth_part *part,
                                 plinth_component_type type) {
    plinth_bounds range = part->bounds;
    if (type != PLINTH_FLOAT32) {
        static const float identity[16] = {[0] = 1, [5] = 1, [10] = 1, [15] = 1};
        extent stored = measure_positions(part, identity);
        for (size_t axis = 0; axis < 3; axis++) {
            range.min[axis] = (float)round(stored.min[axis] * component_unit(type));
            range.max[axis] = (float)round(stored.max[axis] * component_unit(type));
        }
    }
    json_floats(json, "min", range.min, 3);
    json_floats(json, "max", range.max, 3);
}

/* glTF has no base vertex, so the accessor starts there and the indices stay as they are. */
static void write_attribute_accessor(gltf_document *document, const plinth_part *part,
                                     const plinth_attribute *attribute) {
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    json_writer *json = document->json;
    const plinth_buffers *buffers = part->buffers;
    uint64_t start = (uint64_t)part->base_vertex * buffers->streams[attribute->stream]->stride;
    json_begin_object(json, NULL);
    json_integer(json, "bufferView",
                 planned_vertex_view(document->plan, buffers, attribute->stream));
    json_integer(json, "byteOffset", start + attribute->offset);
    json_integer(json, "componentType", component_type(attribute->type));
    if (attribute->type != PLINTH_FLOAT32) {
        json_bool(json, "normalized", true);
    }
    json_integer(json, "count", part->vertex_count);
    json_string(json, "type", types[gltf_component_count(attribute) - 1]);
    if (attribute->semantic == PLINTH_POSITION) {
        write_position_range(json, part, attribute->type);
    }
    json_end_object(json);
    if (needs_quantization(attribute)) {
        document->uses[GLTF_MESH_QUANTIZATION] = true;
    }
}

static void write_index_accessor(gltf_document *document, const plinth_part *part) {
    json_writer *json = document->json;
    bool is_short = part->buffers->index_size == sizeof(uint16_t);
    json_begin_object(json, NULL);
    json_integer(json, "bufferView", planned_index_view(document->plan, part->buffers));
    json_integer(json, "byteOffset", (uint64_t)part->first_index * part->buffers->index_size);
    json_integer(json, "componentType", is_short ? GLTF_UNSIGNED_SHORT : GLTF_UNSIGNED_INT);
    json_integer(json, "count", part->index_count);
    json_string(json, "type", "SCALAR");
    json_end_object(json);
}

static void write_accessors(gltf_document *document, const plinth_mesh *mesh) {
    for (size_t i = 0; i < mesh->part_count; i++) {
        const plinth_part *part = mesh->parts[i];
        for (size_t j = 0; j < part->buffers->attribute_count; j++) {
            write_attribute_accessor(document, part, part->buffers->attributes[j]);
        }
        if (part->buffers->index_size > 0) {
            write_index_accessor(document, part);
        }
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
        write_accessors(document, scene->meshes[i]);
    }
    json_end_array(json);
}
