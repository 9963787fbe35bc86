/* glTF's materials. A file may state any value, so each is brought into glTF's range. */
#include "glb/document.h"

#include <math.h>

static const float default_ior = 1.5F;

static float clamp_to_unit(float value) {
    return fminf(fmaxf(value, 0), 1);
}

/* glTF's emissive colour ends at 1, and an extension holds the factor beyond that. */
static float emissive_strength(const plinth_material *material) {
    const float *color = material->emissive;
    return fmaxf(fmaxf(color[0], color[1]), fmaxf(color[2], 1));
}

static void write_metallic_roughness(gltf_document *document, const plinth_material *material) {
    pl_json_writer *json = document->json;
    const float *diffuse = material->diffuse;
    const float base_color[] = {clamp_to_unit(diffuse[0]), clamp_to_unit(diffuse[1]),
                                clamp_to_unit(diffuse[2]), clamp_to_unit(material->opacity)};
    pl_json_begin_object(json, "pbrMetallicRoughness");
    pl_json_put_floats(json, "baseColorFactor", base_color, 4);
    write_gltf_texture_use(document, "baseColorTexture", material, MAP_BASE_COLOR);
    write_gltf_texture_use(document, "metallicRoughnessTexture", material, MAP_METALLIC_ROUGHNESS);
    pl_json_put_float(json, "metallicFactor", clamp_to_unit(material->metallic));
    pl_json_put_float(json, "roughnessFactor", clamp_to_unit(material->roughness));
    pl_json_end_object(json);
}

static void write_emissive_color(pl_json_writer *json, const plinth_material *material) {
    float color[3];
    for (size_t i = 0; i < 3; i++) {
        color[i] = clamp_to_unit(material->emissive[i] / emissive_strength(material));
    }
    if (color[0] > 0 || color[1] > 0 || color[2] > 0) {
        pl_json_put_floats(json, "emissiveFactor", color, 3);
    }
}

static void write_coverage(pl_json_writer *json, const plinth_material *material) {
    if (material->alpha_mode == PLINTH_ALPHA_BLEND) {
        pl_json_put_string(json, "alphaMode", "BLEND");
    } else if (material->alpha_mode == PLINTH_ALPHA_MASK) {
        pl_json_put_string(json, "alphaMode", "MASK");
        pl_json_put_float(json, "alphaCutoff", fmaxf(material->alpha_cutoff, 0));
    }
    if (material->double_sided) {
        pl_json_put_bool(json, "doubleSided", true);
    }
}

static bool has_specular_values(const gltf_document *document, const plinth_material *material) {
    static const float white[3] = {1, 1, 1};
    const glb_map *maps = document->plan->maps.of_material[material->index];
    return maps[MAP_SPECULAR_COLOR].lead || maps[MAP_SPECULAR_WEIGHT].lead ||
           material->specular_weight != 1 || !floats_equal(material->specular_tint, white, 3);
}

static void write_specular(gltf_document *document, const plinth_material *material) {
    const float *given = material->specular_tint;
    const float tint[] = {fmaxf(given[0], 0), fmaxf(given[1], 0), fmaxf(given[2], 0)};
    begin_gltf_extension(document, GLTF_SPECULAR);
    pl_json_put_float(document->json, "specularFactor", clamp_to_unit(material->specular_weight));
    pl_json_put_floats(document->json, "specularColorFactor", tint, 3);
    write_gltf_texture_use(document, "specularTexture", material, MAP_SPECULAR_WEIGHT);
    write_gltf_texture_use(document, "specularColorTexture", material, MAP_SPECULAR_COLOR);
    pl_json_end_object(document->json);
}

static bool next_portable_extension(const plinth_material *material, json_member *extension) {
    while (next_member(material->extensions, extension)) {
        if (is_portable_extension(extension)) {
            return true;
        }
    }
    return false;
}

static void write_extensions(gltf_document *document, const plinth_material *material) {
    pl_json_writer *json = document->json;
    /* Unlit rules out the others. An index below 1 is an exporter's way to say "not set". */
    bool unlit = material->illumination == 0;
    bool bright = !unlit && emissive_strength(material) > 1;
    bool has_ior = !unlit && material->ior >= 1 && material->ior != default_ior;
    bool has_specular = !unlit && has_specular_values(document, material);
    json_member copied = {0};
    bool has_copy = next_portable_extension(material, &copied);
    if (!unlit && !bright && !has_ior && !has_specular && !has_copy) {
        return;
    }
    pl_json_begin_object(json, "extensions");
    if (unlit) {
        begin_gltf_extension(document, GLTF_UNLIT);
        pl_json_end_object(json);
    }
    if (bright) {
        begin_gltf_extension(document, GLTF_EMISSIVE_STRENGTH);
        pl_json_put_float(json, "emissiveStrength", emissive_strength(material));
        pl_json_end_object(json);
    }
    if (has_specular) {
        write_specular(document, material);
    }
    for (; has_copy; has_copy = next_portable_extension(material, &copied)) {
        pl_json_put_verbatim(json, NULL, copied.start, copied.size);
    }
    if (has_ior) {
        begin_gltf_extension(document, GLTF_IOR);
        pl_json_put_float(json, "ior", material->ior);
        pl_json_end_object(json);
    }
    pl_json_end_object(json);
}

static void write_material(gltf_document *document, const plinth_material *material,
                           uint32_t omitted_maps) {
    document->omitted_maps = omitted_maps;
    pl_json_begin_object(document->json, NULL);
    pl_json_put_string(document->json, "name", material->name);
    write_metallic_roughness(document, material);
    write_gltf_texture_use(document, "normalTexture", material, MAP_NORMAL);
    write_gltf_texture_use(document, "occlusionTexture", material, MAP_OCCLUSION);
    write_gltf_texture_use(document, "emissiveTexture", material, MAP_EMISSIVE);
    write_emissive_color(document->json, material);
    write_coverage(document->json, material);
    write_extensions(document, material);
    write_gltf_extras(document->json, material->extras);
    pl_json_end_object(document->json);
}

void write_gltf_materials(gltf_document *document) {
    const glb_plan *plan = document->plan;
    if (plan->scene->material_count == 0) {
        return;
    }
    pl_json_begin_array(document->json, "materials");
    for (size_t i = 0; i < plan->scene->material_count; i++) {
        write_material(document, plan->scene->materials[i], 0);
    }
    for (size_t i = 0; i < plan->bare_copy_count; i++) {
        write_material(document, plan->bare_copies[i].material, plan->bare_copies[i].omitted_maps);
    }
    pl_json_end_array(document->json);
}
