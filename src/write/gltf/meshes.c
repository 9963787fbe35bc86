/* glTF's meshes. A part becomes a primitive, whose accessors point into the scene's buffers as they
 * are. */
#include "base/math/bounds.h"
#include "mesh/layout/encode.h"
#include "write/gltf/custom_attributes.h"
#include "write/gltf/document.h"
#include "write/gltf/hierarchy.h"
#include "write/gltf/layout.h"
#include "write/gltf/materials.h"
#include "write/gltf/metadata.h"
#include "write/gltf/morphs.h"

#include <math.h>
#include <stdlib.h>

/* The views of one set of the scene's buffers. */
typedef struct buffer_views {
    uint32_t streams[PLINTH_MAX_STREAMS], indices;
} buffer_views;

static buffer_views add_views(pl_writer *writer, const plinth_buffers *buffers) {
    buffer_views views;
    memset(&views, 0xFF, sizeof views);
    for (size_t i = 0; i < buffers->attribute_count; i++) {
        uint32_t index = buffers->attributes[i]->stream;
        const plinth_stream *stream = buffers->streams[index];
        if (buffers->attributes[i]->semantic != PLINTH_CUSTOM && views.streams[index] == PL_NONE) {
            views.streams[index] = pl_add_view(
                writer, (pl_view){{stream->vertices, buffers->vertex_count * stream->stride},
                                  stream->stride,
                                  false});
        }
    }
    if (buffers->index_size > 0) {
        views.indices = pl_add_view(
            writer,
            (pl_view){{buffers->indices, buffers->index_count * buffers->index_size}, 0, true});
    }
    return views;
}

/* ---- Attributes ---------------------------------------------------------------------------- */

static pl_gltf_component component_of(plinth_component_type type) {
    switch (type) {
    case PLINTH_SNORM8: return PL_GLTF_INT8;
    case PLINTH_UINT8:
    case PLINTH_UNORM8: return PL_GLTF_UINT8;
    case PLINTH_SNORM16: return PL_GLTF_INT16;
    case PLINTH_UINT16:
    case PLINTH_UNORM16: return PL_GLTF_UINT16;
    default: return PL_GLTF_FLOAT; /* layout.c refuses the other types */
    }
}

/* glTF wants the extremes as they are stored, so for a normalised type they are integers. */
static plinth_bounds stored_range(const plinth_part *part, plinth_component_type type) {
    if (type == PLINTH_FLOAT32) {
        return part->bounds;
    }
    plinth_bounds range = pl_empty_bounds();
    for (size_t i = 0; i < part->vertex_count; i++) {
        float point[4];
        plinth_read_attribute(part->buffers, PLINTH_POSITION, 0, part->first_vertex + i, 1, 4,
                              point);
        pl_include_point(&range, point);
    }
    for (size_t axis = 0; axis < 3; axis++) {
        range.min[axis] = (float)round(range.min[axis] * pl_component_kind_of(type)->one);
        range.max[axis] = (float)round(range.max[axis] * pl_component_kind_of(type)->one);
    }
    return range;
}

/* glTF has no base vertex, so the accessor starts at the part's first. */
static void write_attribute(pl_writer *writer, const plinth_part *part, const buffer_views *views,
                            const plinth_attribute *attribute) {
    const plinth_buffers *buffers = part->buffers;
    bool is_position = attribute->semantic == PLINTH_POSITION;
    const plinth_bounds range =
        is_position ? stored_range(part, attribute->type) : (plinth_bounds){0};
    uint32_t accessor = pl_add_accessor(
        writer, (pl_accessor){.view = views->streams[attribute->stream],
                              .offset = (uint64_t)part->first_vertex *
                                            buffers->streams[attribute->stream]->stride +
                                        attribute->offset,
                              .component = component_of(attribute->type),
                              .is_normalized = attribute->type != PLINTH_FLOAT32 &&
                                               attribute->semantic != PLINTH_JOINTS,
                              .count = part->vertex_count,
                              .width = pl_gltf_component_count(attribute),
                              .range = is_position ? &range : NULL});
    if (pl_needs_quantization(attribute)) {
        pl_use_extension(writer, "KHR_mesh_quantization", true);
    }
    /* Sets may have no gaps. Textures name uv sets by number, so the next one fills a gap too. */
    uint32_t set = attribute->set;
    do {
        pl_json_put_integer(
            writer->json, pl_name_gltf_attribute(buffers, attribute->semantic, set).text, accessor);
    } while (attribute->semantic == PLINTH_UV && set > 0 &&
             !plinth_find_attribute(buffers, PLINTH_UV, --set));
}

/* For a scene with absolute_indices: a copy of the part's, counted from its first vertex. */
static uint32_t add_relative_indices(pl_writer *writer, const plinth_part *part) {
    size_t size = part->buffers->index_size;
    char *copy = pl_scratch_record(writer->load, part->index_count, size);
    for (size_t i = 0; copy && i < part->index_count; i++) {
        uint32_t index = 0;
        memcpy(&index, (const char *)part->buffers->indices + (part->first_index + i) * size, size);
        index -= part->first_vertex;
        memcpy(copy + i * size, &index, size);
    }
    return pl_add_view(writer, (pl_view){{copy, part->index_count * size}, 0, true});
}

static void write_indices(pl_writer *writer, const plinth_part *part, const buffer_views *views) {
    size_t size = part->buffers->index_size;
    bool is_relative = part->base_vertex == part->first_vertex;
    pl_accessor accessor = {.view =
                                is_relative ? views->indices : add_relative_indices(writer, part),
                            .offset = is_relative ? (uint64_t)part->first_index * size : 0,
                            .component = size == sizeof(uint16_t) ? PL_GLTF_UINT16 : PL_GLTF_UINT32,
                            .count = part->index_count,
                            .width = 1};
    pl_json_put_integer(writer->json, "indices", pl_add_accessor(writer, accessor));
}

/* ---- Primitives ---------------------------------------------------------------------------- */

typedef struct mapping {
    uint32_t material, variant;
} mapping;

static int compare_mappings(const void *first, const void *second) {
    const mapping *a = first, *b = second;
    return a->material != b->material ? PL_COMPARE(a->material, b->material)
                                      : PL_COMPARE(a->variant, b->variant);
}

/* Lists the variants by material. Returns how many there are. */
static size_t list_mappings(pl_writer *writer, const plinth_part *part, mapping *list) {
    size_t count = 0;
    for (uint32_t i = 0; i < writer->scene->variant_count; i++) {
        /* If the options chose a variant, its material has taken the default's place. */
        const plinth_material *material = plinth_variant_material(part, writer->scene->variants[i]);
        if (part->variant_materials[i] || material != part->material) {
            list[count++] = (mapping){pl_material_index_for(writer, material, part->buffers), i};
        }
    }
    qsort(list, count, sizeof *list, compare_mappings);
    return count;
}

static void write_variant_mappings(pl_object *primitive, const plinth_part *part) {
    pl_writer *writer = primitive->writer;
    mapping *list = pl_allocate(writer->load, writer->scene->variant_count, sizeof *list);
    size_t count = list ? list_mappings(writer, part, list) : 0;
    pl_begin_extension(primitive, "KHR_materials_variants");
    pl_json_begin_array(writer->json, "mappings");
    for (size_t i = 0; i < count;) {
        uint32_t material = list[i].material;
        pl_json_begin_object(writer->json, NULL);
        pl_json_put_integer(writer->json, "material", material);
        pl_json_begin_array(writer->json, "variants");
        for (; i < count && list[i].material == material; i++) {
            pl_json_put_integer(writer->json, NULL, list[i].variant);
        }
        pl_json_end_array(writer->json);
        pl_json_end_object(writer->json);
    }
    pl_json_end_array(writer->json);
    pl_json_end_object(writer->json);
    pl_release(writer->load, list);
}

static void write_primitive(pl_writer *writer, const plinth_part *part, const buffer_views *views) {
    static const unsigned modes[] = {
        [PLINTH_POINTS] = 0, [PLINTH_LINES] = 1, [PLINTH_TRIANGLES] = 4};
    const plinth_buffers *buffers = part->buffers;
    pl_object primitive = pl_begin_item(writer, NULL);
    pl_json_begin_object(writer->json, "attributes");
    for (size_t i = 0; i < buffers->attribute_count; i++) {
        if (buffers->attributes[i]->semantic != PLINTH_CUSTOM) {
            write_attribute(writer, part, views, buffers->attributes[i]);
        }
    }
    pl_write_custom_attributes(writer, part->custom_attributes, part->custom_attribute_count,
                               part->vertex_count, PL_PER_VERTEX);
    pl_json_end_object(writer->json);
    if (buffers->index_size > 0) {
        write_indices(writer, part, views);
    }
    pl_json_put_integer(writer->json, "material",
                        pl_material_index_for(writer, part->material, buffers));
    pl_json_put_integer(writer->json, "mode", modes[part->topology]);
    pl_write_morph_targets(writer, part);
    if (part->variant_materials) {
        write_variant_mappings(&primitive, part);
    }
    pl_end_with_text(&primitive, part->extensions, part->extras);
}

/* ---- Meshes -------------------------------------------------------------------------------- */

/* By custom, the names of the morph targets are among the extras, where a glTF file had them. */
static bool lacks_target_names(const plinth_mesh *mesh) {
    bool has_names = false;
    for (size_t i = 0; i < mesh->morph_count; i++) {
        has_names |= *mesh->morph_names[i] != '\0';
    }
    return has_names &&
           (!mesh->extras || (mesh->extras[0] == '{' && !strstr(mesh->extras, "\"targetNames\":")));
}

static void write_extras_with_names(pl_json_writer *json, const plinth_mesh *mesh) {
    pl_json_begin_object(json, "extras");
    if (mesh->extras && strlen(mesh->extras) > strlen("{}")) {
        pl_json_put_verbatim(json, NULL, mesh->extras + 1, strlen(mesh->extras) - strlen("{}"));
    }
    pl_json_begin_array(json, "targetNames");
    for (size_t i = 0; i < mesh->morph_count; i++) {
        pl_json_put_string(json, NULL, mesh->morph_names[i]);
    }
    pl_json_end_array(json);
    pl_json_end_object(json);
}

static void write_mesh(pl_writer *writer, const plinth_mesh *mesh, const buffer_views *views) {
    const float *weights = writer->hierarchy->mesh_weights[mesh->index];
    pl_object object = pl_begin_item(writer, mesh->name);
    pl_json_begin_array(writer->json, "primitives");
    for (size_t i = 0; i < mesh->part_count && !pl_failed(writer->load); i++) {
        write_primitive(writer, mesh->parts[i], &views[mesh->parts[i]->buffers->index]);
    }
    pl_json_end_array(writer->json);
    if (weights) {
        pl_json_put_floats(writer->json, "weights", weights, mesh->morph_count);
    }
    bool adds_names = lacks_target_names(mesh);
    if (adds_names) {
        write_extras_with_names(writer->json, mesh);
    }
    pl_end_with_text(&object, mesh->extensions, adds_names ? NULL : mesh->extras);
}

void pl_write_meshes(pl_writer *writer) {
    const plinth_scene *scene = writer->scene;
    buffer_views *views = pl_scratch_record(writer->load, scene->buffers_count, sizeof *views);
    if (!views || scene->mesh_count == 0) {
        return;
    }
    for (size_t i = 0; i < scene->buffers_count; i++) {
        views[i] = add_views(writer, scene->buffers[i]);
    }
    pl_json_begin_array(writer->json, "meshes");
    for (size_t i = 0; i < scene->mesh_count; i++) {
        write_mesh(writer, scene->meshes[i], views);
    }
    pl_json_end_array(writer->json);
}
