/* The file names its variants, and each primitive maps lists of them to materials. */
#include "formats/gltf/variants.h"

#include "formats/gltf/metadata.h"

bool pl_gltf_read_variants(pl_gltf *gltf) {
    if (!pl_json_list_of(pl_json_extension(gltf->root, "KHR_materials_variants"), "variants",
                         &gltf->variants)) {
        return false;
    }
    plinth_variant *variants = pl_record(gltf->load, gltf->variants.count, sizeof *variants);
    const plinth_variant **list = pl_record(gltf->load, gltf->variants.count, sizeof(void *));
    for (uint32_t i = 0; !pl_failed(gltf->load) && i < gltf->variants.count; i++) {
        pl_json stated = pl_json_item(&gltf->variants, i);
        pl_span name;
        if (pl_gltf_name(stated, &name)) {
            variants[i] = (plinth_variant){.index = i, .name = pl_scene_string(gltf->load, name)};
            list[i] = &variants[i];
            pl_gltf_keep_text(gltf, stated, &variants[i].extras, &variants[i].extensions);
        }
    }
    gltf->builder->variants = list;
    gltf->builder->variant_count = gltf->variants.count;
    return !pl_failed(gltf->load);
}

static bool read_mapping(pl_gltf *gltf, pl_json mapping, const plinth_material **materials) {
    uint32_t material = PL_NONE;
    pl_json variants;
    if (!pl_json_index(mapping, "material", &gltf->materials, &material) ||
        !pl_json_array(mapping, "variants", &variants)) {
        return false;
    }
    if (gltf->load->options.keep_all && pl_json_exists(pl_json_get(mapping, "name"))) {
        pl_warn(gltf->load, "dropped-metadata", pl_json_place(mapping),
                "the name of a variant's mapping is left out: there is no place for it");
    }
    for (pl_json item = pl_json_first(variants); pl_json_exists(item); item = pl_json_next(item)) {
        uint32_t variant = PL_NONE;
        if (!pl_json_index(item, NULL, &gltf->variants, &variant)) {
            return false;
        }
        if (variant != PL_NONE && material != PL_NONE) {
            materials[variant] = gltf->made_materials[material];
        }
    }
    return true;
}

static bool read_mappings(pl_gltf *gltf, pl_json mappings, pl_part_details *details) {
    const plinth_material **materials = pl_record(gltf->load, gltf->variants.count, sizeof(void *));
    for (pl_json item = pl_json_first(mappings); materials && pl_json_exists(item);
         item = pl_json_next(item)) {
        materials = read_mapping(gltf, item, materials) ? materials : NULL;
    }
    for (uint32_t i = 0; materials && i < gltf->variants.count; i++) {
        details->variant_materials = materials[i] ? materials : details->variant_materials;
    }
    return materials != NULL;
}

bool pl_gltf_read_part_details(pl_gltf *gltf, pl_json primitive, bool has_normals,
                               const plinth_material **material, const pl_part_details **details) {
    uint32_t index = PL_NONE;
    pl_part_details found = {.implies_normals = !has_normals};
    pl_json mappings = {0};
    *material = found.default_material =
        pl_json_index(primitive, "material", &gltf->materials, &index)
            ? pl_gltf_material(gltf, index)
            : NULL;
    if (!*material || !pl_gltf_keep_text(gltf, primitive, &found.extras, &found.extensions) ||
        (gltf->variants.count > 0 &&
         !pl_json_array(pl_json_extension(primitive, "KHR_materials_variants"), "mappings",
                        &mappings)) ||
        (pl_json_count(mappings) > 0 && !read_mappings(gltf, mappings, &found))) {
        return false;
    }
    bool is_plain = has_normals && !found.extras && !found.extensions && !found.variant_materials;
    *details = is_plain ? NULL : pl_publish_items(gltf->load, &found, 1, sizeof found);
    return !pl_failed(gltf->load);
}
