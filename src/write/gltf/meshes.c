/* glTF's meshes: the scene's, and then those of their levels of detail. A part is a primitive. */
#include "scene/corners.h"
#include "write/gltf/custom_attributes.h"
#include "write/gltf/document.h"
#include "write/gltf/hierarchy.h"
#include "write/gltf/layout.h"
#include "write/gltf/levels.h"
#include "write/gltf/materials.h"
#include "write/gltf/metadata.h"
#include "write/gltf/primitives.h"

#include <stdlib.h>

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

static bool has_uv_set(const plinth_buffers *buffers, const pl_primitive *accessors, uint32_t set) {
    for (size_t i = 0; i < buffers->attribute_count; i++) {
        if (buffers->attributes[i]->semantic == PLINTH_UV && buffers->attributes[i]->set == set) {
            return accessors->attributes[i] != PL_NONE;
        }
    }
    return false;
}

static void write_attributes(pl_writer *writer, const plinth_part *part,
                             const pl_primitive *accessors) {
    const plinth_buffers *buffers = part->buffers;
    pl_json_begin_object(writer->json, "attributes");
    for (size_t i = 0; i < buffers->attribute_count; i++) {
        plinth_semantic semantic = buffers->attributes[i]->semantic;
        uint32_t set = buffers->attributes[i]->set;
        /* Sets may have no gaps. Textures name uv sets by number, so the next one fills a gap too.
         */
        for (bool is_due = accessors->attributes[i] != PL_NONE; is_due;
             is_due = semantic == PLINTH_UV && set > 0 && !has_uv_set(buffers, accessors, --set)) {
            pl_json_put_integer(writer->json, pl_name_gltf_attribute(buffers, semantic, set).text,
                                accessors->attributes[i]);
        }
    }
    pl_write_custom_attributes(writer, part->custom_attributes, part->custom_attribute_count,
                               accessors->attributes + buffers->attribute_count);
    pl_json_end_object(writer->json);
}

/* Every target names the same attributes, since three.js fills a gap with the vertices themselves.
 */
static void write_morph_targets(pl_json_writer *json, const plinth_part *part,
                                const pl_primitive *accessors) {
    const uint32_t *next = accessors->deltas;
    pl_json_begin_array(json, "targets");
    for (size_t target = 0; target < part->morph_count; target++) {
        pl_json_begin_object(json, NULL);
        for (uint64_t left = accessors->morphed; left; left &= left - 1) {
            const plinth_attribute *attribute = part->buffers->attributes[pl_lowest_bit(left)];
            pl_json_put_integer(
                json,
                pl_name_gltf_attribute(part->buffers, attribute->semantic, attribute->set).text,
                *next++);
        }
        pl_json_end_object(json);
    }
    pl_json_end_array(json);
}

/* Past its last level, a part repeats that one. */
static void write_primitive(pl_writer *writer, const plinth_part *part,
                            const pl_primitive *accessors, size_t level) {
    static const unsigned modes[] = {
        [PLINTH_POINTS] = 0, [PLINTH_LINES] = 1, [PLINTH_TRIANGLES] = 4};
    size_t own_level = PL_MIN(level, part->lod_count);
    pl_object primitive = pl_begin_item(writer, NULL);
    write_attributes(writer, part, accessors);
    if (accessors->indices) {
        pl_json_put_integer(writer->json, "indices", accessors->indices[own_level]);
    }
    pl_json_put_integer(writer->json, "material",
                        pl_material_index_for(writer, part->material, part->buffers));
    pl_put_unless_default(writer, "mode", modes[part->topology], modes[PLINTH_TRIANGLES]);
    if (part->morph_count > 0) {
        write_morph_targets(writer->json, part, accessors);
    }
    if (part->variant_materials) {
        write_variant_mappings(&primitive, part);
    }
    pl_write_text(&primitive, level == 0 ? part->extensions : NULL,
                  level == 0 ? part->extras : NULL);
    if (level > 0) {
        pl_json_begin_object(writer->json, "extras");
        pl_json_put_float(writer->json, "lodError", pl_level_of(part, own_level).error);
        pl_json_end_object(writer->json);
    }
    pl_json_end_object(writer->json);
}

/* ---- Meshes -------------------------------------------------------------------------------- */

/* By custom, the names of the morph targets are among the extras, where a glTF file had them. */
static bool lacks_target_names(const plinth_mesh *mesh) {
    bool has_names = false;
    for (size_t i = 0; i < mesh->morph_count; i++) {
        has_names |= *mesh->morph_names[i] != '\0';
    }
    return has_names && pl_may_add_to_extras(mesh->extras, "\"targetNames\":");
}

static void write_extras_with_names(pl_json_writer *json, const plinth_mesh *mesh) {
    pl_open_extras(json, mesh->extras);
    pl_json_begin_array(json, "targetNames");
    for (size_t i = 0; i < mesh->morph_count; i++) {
        pl_json_put_string(json, NULL, mesh->morph_names[i]);
    }
    pl_json_end_array(json);
    pl_json_end_object(json);
}

static void write_mesh(pl_writer *writer, const plinth_mesh *mesh, const pl_primitive *primitives,
                       size_t level) {
    const float *weights = writer->hierarchy->mesh_weights[mesh->index];
    pl_object object = pl_begin_item(writer, level == 0 ? mesh->name : NULL);
    pl_json_begin_array(writer->json, "primitives");
    for (size_t i = 0; i < mesh->part_count && !pl_failed(writer->load); i++) {
        write_primitive(writer, mesh->parts[i], &primitives[i], level);
    }
    pl_json_end_array(writer->json);
    if (weights) {
        pl_json_put_floats(writer->json, "weights", weights, mesh->morph_count);
    }
    bool adds_names = level == 0 && lacks_target_names(mesh);
    pl_write_text(&object, level == 0 ? mesh->extensions : NULL,
                  level == 0 && !adds_names ? mesh->extras : NULL);
    if (adds_names) {
        write_extras_with_names(writer->json, mesh);
    }
    pl_json_end_object(writer->json);
}

void pl_write_meshes(pl_writer *writer) {
    const plinth_scene *scene = writer->scene;
    const pl_primitive *primitives = scene->mesh_count > 0 ? pl_add_primitives(writer) : NULL;
    if (!primitives) {
        return;
    }
    pl_json_begin_array(writer->json, "meshes");
    for (size_t i = 0, first = 0; i < scene->mesh_count; first += scene->meshes[i++]->part_count) {
        write_mesh(writer, scene->meshes[i], primitives + first, 0);
    }
    for (size_t i = 0, first = 0; i < scene->mesh_count; first += scene->meshes[i++]->part_count) {
        for (size_t level = 1; level <= writer->levels[i].count; level++) {
            write_mesh(writer, scene->meshes[i], primitives + first, level);
        }
    }
    pl_json_end_array(writer->json);
}
