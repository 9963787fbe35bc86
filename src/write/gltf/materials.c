/* Writes materials by the rows of the material table. A file may state any value, so each is
 * brought into glTF's range. */
#include "write/gltf/materials.h"

#include "scene/material_forms.h"
#include "write/gltf/document.h"
#include "write/gltf/metadata.h"
#include "write/gltf/textures.h"

/* A bit for each slot whose map the geometry can't show. */
static uint32_t unusable_slots(const pl_material_plan *plan, const plinth_buffers *buffers) {
    const uint32_t need_tangents =
        1U << PLINTH_SLOT_ANISOTROPY | 1U << PLINTH_SLOT_CLEARCOAT_NORMAL;
    uint32_t all = 0, usable = 0;
    for (const pl_map *map = plan->maps; map < plan->maps + plan->map_count; map++) {
        all |= 1U << map->slot;
        usable |=
            plinth_find_attribute(buffers, PLINTH_UV, map->lead->uv_set) ? 1U << map->slot : 0;
    }
    /* A reader makes tangents for a normal map. */
    bool has_tangents =
        plinth_find_attribute(buffers, PLINTH_TANGENT, 0) || usable >> PLINTH_SLOT_NORMAL & 1;
    return all & ~(has_tangents ? usable : usable & ~need_tangents);
}

uint32_t pl_material_index_for(pl_writer *writer, const plinth_material *material,
                               const plinth_buffers *buffers) {
    pl_maps *maps = writer->maps;
    const pl_material_plan *plan = &maps->materials.items[material->index];
    uint32_t omitted = unusable_slots(plan, buffers);
    if (omitted == 0) {
        return (uint32_t)material->index;
    }
    if (plan->copy == 0) {
        pl_warn(writer->load, "texture-without-uvs", pl_whole_model(writer->load),
                "geometry with no uvs or tangents gets the material '%.160s' without the textures "
                "that need them",
                material->name);
        pl_material_plan copy = *plan;
        if (!PL_APPEND(writer->load, &maps->materials, copy)) {
            return 0;
        }
        maps->materials.items[material->index].copy = (uint32_t)maps->materials.count - 1;
    }
    uint32_t index = maps->materials.items[material->index].copy;
    maps->materials.items[index].omitted_slots |= omitted;
    return index;
}

/* ---- Values -------------------------------------------------------------------------------- */

static bool is_written(const plinth_material *material, const pl_material_value *value) {
    if (value == PL_MATERIAL_VALUE(alpha_cutoff)) {
        return material->alpha_mode == PLINTH_ALPHA_MASK;
    }
    if (value == PL_MATERIAL_VALUE(surface_ior) && material->surface_ior > 0 &&
        material->surface_ior < 1) {
        return false;
    }
    return value->group == PL_GROUP_PBR || !pl_is_initial(material, value);
}

static void write_value(pl_writer *writer, const plinth_material *material,
                        const pl_material_value *value) {
    static const float ones[4] = {1, 1, 1, 1};
    pl_json_writer *json = writer->json;
    size_t width = value == PL_MATERIAL_VALUE(diffuse) ? 4 : value->field.width;
    float floats[4] = {[3] = pl_clamp_to_range(material->opacity, PL_FROM_0_TO_1)};
    for (size_t i = 0; i < value->field.width; i++) {
        floats[i] = pl_clamp_to_range(pl_floats_of(material, &value->field)[i], value->range);
    }
    if (writer->cooking && value->group == PL_GROUP_PBR && pl_floats_equal(floats, ones, width)) {
        return; /* glTF's default */
    }
    if (width == 1) {
        pl_json_put_float(json, value->key, floats[0]);
    } else {
        pl_json_put_floats(json, value->key, floats, width);
    }
}

/* ---- Groups -------------------------------------------------------------------------------- */

static bool needs_group(const pl_material_plan *plan, pl_material_group group) {
    bool is_needed = (plan->material->stated_groups | plan->animated_groups) >> group & 1;
    for (const pl_map *map = plan->maps; map < plan->maps + plan->map_count; map++) {
        is_needed |= pl_material_slots[map->slot].group == group;
    }
    return is_needed || pl_group_has_effect(plan->material, group);
}

static void write_group(pl_writer *writer, const pl_material_plan *plan, pl_material_group group) {
    for (const pl_material_value *value = pl_first_value_in(group); value->group == group;
         value++) {
        if (value->key && is_written(plan->material, value)) {
            write_value(writer, plan->material, value);
        }
    }
    for (pl_map *map = plan->maps; map < plan->maps + plan->map_count; map++) {
        if (pl_material_slots[map->slot].group == group &&
            !(plan->omitted_slots >> map->slot & 1)) {
            pl_write_texture_reference(writer, map);
        }
    }
}

static void write_material(pl_writer *writer, const pl_material_plan *plan) {
    pl_json_writer *json = writer->json;
    const plinth_material *material = plan->material;
    pl_object object = pl_begin_item(writer, material->name);
    object.material = material;
    pl_json_begin_object(json, pl_group_names[PL_GROUP_PBR]);
    write_group(writer, plan, PL_GROUP_PBR);
    pl_json_end_object(json);
    write_group(writer, plan, PL_GROUP_MATERIAL);
    if (material->alpha_mode != PLINTH_ALPHA_OPAQUE) {
        pl_json_put_string(json, "alphaMode",
                           material->alpha_mode == PLINTH_ALPHA_MASK ? "MASK" : "BLEND");
    }
    if (material->double_sided) {
        pl_json_put_bool(json, "doubleSided", true);
    }
    if (material->unlit) {
        pl_begin_extension(&object, "KHR_materials_unlit");
        pl_json_end_object(json);
    }
    for (pl_material_group group = PL_FIRST_EXTENSION_GROUP; group < PL_GROUP_COUNT; group++) {
        if (pl_may_have_group(material, group) && needs_group(plan, group)) {
            pl_begin_extension(&object, pl_group_names[group]);
            write_group(writer, plan, group);
            pl_json_end_object(json);
        }
    }
    pl_end_with_text(&object, material->extensions, material->extras);
}

void pl_write_materials(pl_writer *writer) {
    const pl_maps *maps = writer->maps;
    if (maps->materials.count == 0) {
        return;
    }
    pl_json_begin_array(writer->json, "materials");
    for (size_t i = 0; i < maps->materials.count && !pl_failed(writer->load); i++) {
        pl_material_plan plan = maps->materials.items[i];
        plinth_material material = pl_without_imitation(plan.material);
        plan.material = &material;
        write_material(writer, &plan);
    }
    pl_json_end_array(writer->json);
}
