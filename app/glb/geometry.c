/* glTF's meshes and accessors. A part becomes a primitive, with an accessor for each attribute and
 * then one for any indices, all pointing into the scene's buffers as they are. The planned
 * arrays come before all those. */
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
    case PLINTH_UINT8:
    case PLINTH_UNORM8: return GLTF_UNSIGNED_BYTE;
    case PLINTH_SNORM16: return GLTF_SHORT;
    case PLINTH_UINT16:
    case PLINTH_UNORM16: return GLTF_UNSIGNED_SHORT;
    default: return GLTF_FLOAT; /* layout.c refuses the other types */
    }
}

static unsigned primitive_mode(plinth_topology topology) {
    static const unsigned modes[] = {
        [PLINTH_POINTS] = 0, [PLINTH_LINES] = 1, [PLINTH_TRIANGLES] = 4};
    return modes[topology];
}

/* The next accessor of each kind, which are numbered in the order of their use. */
typedef struct numbering {
    size_t of_buffers, of_morphs;
} numbering;

static void write_set(pl_json_writer *json, const char *prefix, uint32_t set, size_t accessor) {
    char name[32];
    snprintf(name, sizeof name, "%s_%" PRIu32, prefix, set);
    pl_json_put_integer(json, name, accessor);
}

/* Sets may have no gaps. Textures name uv sets by number, so the next one fills a gap too. */
static void write_uv_set(pl_json_writer *json, const plinth_buffers *buffers, uint32_t set,
                         size_t accessor) {
    do {
        write_set(json, "TEXCOORD", set, accessor);
    } while (set > 0 && !plinth_find_attribute(buffers, PLINTH_UV, --set));
}

static uint32_t count_colors_before(const plinth_buffers *buffers, uint32_t set) {
    uint32_t count = 0;
    for (size_t i = 0; i < buffers->attribute_count; i++) {
        count +=
            buffers->attributes[i]->semantic == PLINTH_COLOR && buffers->attributes[i]->set < set;
    }
    return count;
}

static void write_attribute(pl_json_writer *json, const plinth_buffers *buffers,
                            const plinth_attribute *attribute, size_t accessor) {
    switch (attribute->semantic) {
    case PLINTH_CUSTOM:
    case PLINTH_POSITION: pl_json_put_integer(json, "POSITION", accessor); break;
    case PLINTH_NORMAL: pl_json_put_integer(json, "NORMAL", accessor); break;
    case PLINTH_TANGENT: pl_json_put_integer(json, "TANGENT", accessor); break;
    case PLINTH_JOINTS: write_set(json, "JOINTS", attribute->set, accessor); break;
    case PLINTH_WEIGHTS: write_set(json, "WEIGHTS", attribute->set, accessor); break;
    case PLINTH_UV: write_uv_set(json, buffers, attribute->set, accessor); break;
    case PLINTH_COLOR:
        write_set(json, "COLOR", count_colors_before(buffers, attribute->set), accessor);
        break;
    }
}

static void write_targets(pl_json_writer *json, const plinth_part *part, numbering *next) {
    static const char *const names[MORPH_ATTRIBUTES] = {"POSITION", "NORMAL", "TANGENT"};
    pl_json_begin_array(json, "targets");
    for (size_t target = 0; target < part->morph_count; target++) {
        glb_array arrays[MORPH_ATTRIBUTES];
        describe_morph(part, target, arrays);
        pl_json_begin_object(json, NULL);
        for (size_t i = 0; i < MORPH_ATTRIBUTES; i++) {
            if (arrays[i].count > 0) {
                pl_json_put_integer(json, names[i], next->of_morphs++);
            }
        }
        pl_json_end_object(json);
    }
    pl_json_end_array(json);
}

static void write_primitive(gltf_document *document, const plinth_part *part, numbering *next) {
    pl_json_writer *json = document->json;
    pl_json_begin_object(json, NULL);
    pl_json_begin_object(json, "attributes");
    for (size_t i = 0; i < part->buffers->attribute_count; i++) {
        write_attribute(json, part->buffers, part->buffers->attributes[i], next->of_buffers++);
    }
    pl_json_end_object(json);
    if (part->buffers->index_size > 0) {
        pl_json_put_integer(json, "indices", next->of_buffers++);
    }
    pl_json_put_integer(json, "material", planned_material(document->plan, part));
    pl_json_put_integer(json, "mode", primitive_mode(part->topology));
    if (part->morph_count > 0) {
        write_targets(json, part, next);
    }
    pl_json_end_object(json);
}

/* By custom, the names of the morph targets are among the extras. */
static void write_mesh_extras(pl_json_writer *json, const plinth_mesh *mesh) {
    bool has_names = false;
    for (size_t i = 0; i < mesh->morph_count; i++) {
        has_names |= *mesh->morph_names[i] != '\0';
    }
    if (!has_names || (mesh->extras && !is_json_object(mesh->extras))) {
        write_gltf_extras(json, mesh->extras);
        return;
    }
    pl_json_begin_object(json, "extras");
    for (json_member each = {0}; next_member(mesh->extras, &each);) {
        if (!member_is(&each, "targetNames")) {
            pl_json_put_verbatim(json, NULL, each.start, each.size);
        }
    }
    pl_json_begin_array(json, "targetNames");
    for (size_t i = 0; i < mesh->morph_count; i++) {
        pl_json_put_string(json, NULL, mesh->morph_names[i]);
    }
    pl_json_end_array(json);
    pl_json_end_object(json);
}

static void write_mesh(gltf_document *document, const plinth_mesh *mesh, numbering *next) {
    pl_json_writer *json = document->json;
    pl_json_begin_object(json, NULL);
    pl_json_put_string(json, "name", mesh->name);
    pl_json_begin_array(json, "primitives");
    for (size_t i = 0; i < mesh->part_count; i++) {
        write_primitive(document, mesh->parts[i], next);
    }
    pl_json_end_array(json);
    write_mesh_extras(json, mesh);
    pl_json_end_object(json);
}

static const char *accessor_type(size_t width) {
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    return width <= 4 ? types[width - 1] : "MAT4";
}

static void write_array_range(pl_json_writer *json, const glb_array *array) {
    plinth_bounds range = {{0}, {0}};
    for (size_t i = 0; array->values && i < array->count; i++) {
        for (size_t axis = 0; axis < array->width; axis++) {
            float value = array->values[i * array->width + axis];
            range.min[axis] = i == 0 || value < range.min[axis] ? value : range.min[axis];
            range.max[axis] = i == 0 || value > range.max[axis] ? value : range.max[axis];
        }
    }
    pl_json_put_floats(json, "min", range.min, array->width);
    pl_json_put_floats(json, "max", range.max, array->width);
}

/* One with no view reads as zeros. */
static void write_array_accessor(pl_json_writer *json, const glb_array *array) {
    pl_json_begin_object(json, NULL);
    if (array->values) {
        pl_json_put_integer(json, "bufferView", array->view);
    }
    pl_json_put_integer(json, "componentType", GLTF_FLOAT);
    pl_json_put_integer(json, "count", array->count);
    pl_json_put_string(json, "type", accessor_type(array->width));
    if (array->has_range) {
        write_array_range(json, array);
    }
    pl_json_end_object(json);
}

/* glTF wants the extremes as they are stored, so for a normalised type they are integers. */
static void write_position_range(pl_json_writer *json, const plinth_part *part,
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
    pl_json_put_floats(json, "min", range.min, 3);
    pl_json_put_floats(json, "max", range.max, 3);
}

/* glTF has no base vertex, so the accessor starts there and the indices stay as they are. */
static void write_attribute_accessor(gltf_document *document, const plinth_part *part,
                                     const plinth_attribute *attribute) {
    pl_json_writer *json = document->json;
    const plinth_buffers *buffers = part->buffers;
    uint64_t start = (uint64_t)part->base_vertex * buffers->streams[attribute->stream]->stride;
    pl_json_begin_object(json, NULL);
    pl_json_put_integer(json, "bufferView",
                        planned_vertex_view(document->plan, buffers, attribute->stream));
    pl_json_put_integer(json, "byteOffset", start + attribute->offset);
    pl_json_put_integer(json, "componentType", component_type(attribute->type));
    if (attribute->type != PLINTH_FLOAT32 && attribute->semantic != PLINTH_JOINTS) {
        pl_json_put_bool(json, "normalized", true);
    }
    pl_json_put_integer(json, "count", part->vertex_count);
    pl_json_put_string(json, "type", accessor_type(gltf_component_count(attribute)));
    if (attribute->semantic == PLINTH_POSITION) {
        write_position_range(json, part, attribute->type);
    }
    pl_json_end_object(json);
    if (needs_quantization(attribute)) {
        document->uses[GLTF_MESH_QUANTIZATION] = true;
    }
}

static void write_index_accessor(gltf_document *document, const plinth_part *part) {
    pl_json_writer *json = document->json;
    bool is_short = part->buffers->index_size == sizeof(uint16_t);
    pl_json_begin_object(json, NULL);
    pl_json_put_integer(json, "bufferView", planned_index_view(document->plan, part->buffers));
    pl_json_put_integer(json, "byteOffset",
                        (uint64_t)part->first_index * part->buffers->index_size);
    pl_json_put_integer(json, "componentType", is_short ? GLTF_UNSIGNED_SHORT : GLTF_UNSIGNED_INT);
    pl_json_put_integer(json, "count", part->index_count);
    pl_json_put_string(json, "type", "SCALAR");
    pl_json_end_object(json);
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
    pl_json_writer *json = document->json;
    const plinth_scene *scene = document->plan->scene;
    const glb_arrays *arrays = &document->plan->arrays;
    if (scene->mesh_count > 0) {
        numbering next = {.of_buffers = arrays->count};
        pl_json_begin_array(json, "meshes");
        for (size_t i = 0; i < scene->mesh_count; i++) {
            write_mesh(document, scene->meshes[i], &next);
        }
        pl_json_end_array(json);
    } else if (arrays->count == 0) {
        return;
    }
    pl_json_begin_array(json, "accessors");
    for (size_t i = 0; i < arrays->count; i++) {
        write_array_accessor(json, &arrays->items[i]);
    }
    for (size_t i = 0; i < scene->mesh_count; i++) {
        write_accessors(document, scene->meshes[i]);
    }
    pl_json_end_array(json);
}
