/* The rows of the material table. The defaults and ranges are those of glTF 2.0 and its
 * KHR_materials extensions, but that a material with no `metallic` is no metal. */
#include "scene/material_table.h"

#include "base/compiler.h"

#include <float.h>
#include <stdio.h>

const char *const pl_group_names[PL_GROUP_COUNT] = {
    [PL_GROUP_PBR] = "pbrMetallicRoughness",
    [PL_GROUP_EMISSIVE_STRENGTH] = "KHR_materials_emissive_strength",
    [PL_GROUP_IOR] = "KHR_materials_ior",
    [PL_GROUP_SPECULAR] = "KHR_materials_specular",
    [PL_GROUP_CLEARCOAT] = "KHR_materials_clearcoat",
    [PL_GROUP_SHEEN] = "KHR_materials_sheen",
    [PL_GROUP_TRANSMISSION] = "KHR_materials_transmission",
    [PL_GROUP_VOLUME] = "KHR_materials_volume",
    [PL_GROUP_DISPERSION] = "KHR_materials_dispersion",
    [PL_GROUP_IRIDESCENCE] = "KHR_materials_iridescence",
    [PL_GROUP_ANISOTROPY] = "KHR_materials_anisotropy",
    [PL_GROUP_DIFFUSE_TRANSMISSION] = "KHR_materials_diffuse_transmission",
};

#define FIELD(member) PL_FIELD(plinth_material, member)

/* baseColorFactor has four numbers, and `opacity` is the last. */
const pl_material_value pl_material_values[] = {
    {FIELD(diffuse), 1, PL_FROM_0_TO_1, PL_GROUP_PBR, "baseColorFactor"},
    {FIELD(opacity), 1, PL_FROM_0_TO_1, PL_GROUP_PBR, NULL},
    {FIELD(metallic), 0, PL_FROM_0_TO_1, PL_GROUP_PBR, "metallicFactor"},
    {FIELD(roughness), 1, PL_FROM_0_TO_1, PL_GROUP_PBR, "roughnessFactor"},
    {FIELD(alpha_cutoff), 0.5F, PL_FROM_0, PL_GROUP_MATERIAL, "alphaCutoff"},
    {FIELD(emissive_color), 0, PL_FROM_0_TO_1, PL_GROUP_MATERIAL, "emissiveFactor"},
    {FIELD(emissive_strength), 1, PL_FROM_0, PL_GROUP_EMISSIVE_STRENGTH, "emissiveStrength"},
    {FIELD(surface_ior), 1.5F, PL_FROM_0, PL_GROUP_IOR, "ior"},
    {FIELD(specular_weight), 1, PL_FROM_0_TO_1, PL_GROUP_SPECULAR, "specularFactor"},
    {FIELD(specular_tint), 1, PL_FROM_0, PL_GROUP_SPECULAR, "specularColorFactor"},
    {FIELD(clearcoat), 0, PL_FROM_0_TO_1, PL_GROUP_CLEARCOAT, "clearcoatFactor"},
    {FIELD(clearcoat_roughness), 0, PL_FROM_0_TO_1, PL_GROUP_CLEARCOAT, "clearcoatRoughnessFactor"},
    {FIELD(sheen_color), 0, PL_FROM_0_TO_1, PL_GROUP_SHEEN, "sheenColorFactor"},
    {FIELD(sheen_roughness), 0, PL_FROM_0_TO_1, PL_GROUP_SHEEN, "sheenRoughnessFactor"},
    {FIELD(transmission), 0, PL_FROM_0_TO_1, PL_GROUP_TRANSMISSION, "transmissionFactor"},
    {FIELD(thickness), 0, PL_FROM_0, PL_GROUP_VOLUME, "thicknessFactor"},
    {FIELD(attenuation_color), 1, PL_FROM_0_TO_1, PL_GROUP_VOLUME, "attenuationColor"},
    {FIELD(attenuation_distance), 0, PL_FROM_0, PL_GROUP_VOLUME, "attenuationDistance"},
    {FIELD(dispersion), 0, PL_FROM_0, PL_GROUP_DISPERSION, "dispersion"},
    {FIELD(iridescence), 0, PL_FROM_0_TO_1, PL_GROUP_IRIDESCENCE, "iridescenceFactor"},
    {FIELD(iridescence_ior), 1.3F, PL_FROM_1, PL_GROUP_IRIDESCENCE, "iridescenceIor"},
    {FIELD(iridescence_thickness_min), 100, PL_FROM_0, PL_GROUP_IRIDESCENCE,
     "iridescenceThicknessMinimum"},
    {FIELD(iridescence_thickness_max), 400, PL_FROM_0, PL_GROUP_IRIDESCENCE,
     "iridescenceThicknessMaximum"},
    {FIELD(anisotropy), 0, PL_FROM_0_TO_1, PL_GROUP_ANISOTROPY, "anisotropyStrength"},
    {FIELD(anisotropy_angle), 0, PL_ANY_NUMBER, PL_GROUP_ANISOTROPY, "anisotropyRotation"},
    {FIELD(diffuse_transmission), 0, PL_FROM_0_TO_1, PL_GROUP_DIFFUSE_TRANSMISSION,
     "diffuseTransmissionFactor"},
    {FIELD(diffuse_transmission_color), 1, PL_FROM_0_TO_1, PL_GROUP_DIFFUSE_TRANSMISSION,
     "diffuseTransmissionColorFactor"},
    /* Phong's values, and those that follow from the ones above. */
    {FIELD(ambient), 0, PL_FROM_0, PL_NOT_IN_GLTF, NULL},
    {FIELD(specular), 0, PL_FROM_0, PL_NOT_IN_GLTF, NULL},
    {FIELD(shininess), 10, PL_FROM_0, PL_NOT_IN_GLTF, NULL},
    {FIELD(emissive), 0, PL_FROM_0, PL_NOT_IN_GLTF, NULL},
    {FIELD(transmission_filter), 1, PL_FROM_0, PL_NOT_IN_GLTF, NULL},
    {FIELD(ior), 1.5F, PL_FROM_0, PL_NOT_IN_GLTF, NULL},
    {FIELD(sheen), 0, PL_FROM_0, PL_NOT_IN_GLTF, NULL},
    {FIELD(anisotropy_rotation), 0, PL_ANY_NUMBER, PL_NOT_IN_GLTF, NULL},
};

_Static_assert(PL_COUNT_OF(pl_material_values) == PL_MATERIAL_VALUE_COUNT, "count the rows again");

#define COLOR PLINTH_COLOR_SPACE_SRGB, PLINTH_CHANNEL_ALL
#define DATA(channel) PLINTH_COLOR_SPACE_DATA, PLINTH_CHANNEL_##channel

const pl_material_slot pl_material_slots[PL_SLOT_COUNT] = {
    [PLINTH_SLOT_DIFFUSE] = {"diffuse", COLOR, PL_NEUTRAL_WHITE, PL_GROUP_PBR, "baseColorTexture",
                             NULL},
    [PLINTH_SLOT_SPECULAR] = {"specular", COLOR, PL_NEUTRAL_WHITE, PL_GROUP_SPECULAR,
                              "specularColorTexture", NULL},
    [PLINTH_SLOT_NORMAL] = {"normal", DATA(ALL), PL_NEUTRAL_FLAT, PL_GROUP_MATERIAL,
                            "normalTexture", "scale"},
    [PLINTH_SLOT_BUMP] = {"bump", DATA(LUMINANCE), PL_NEUTRAL_WHITE, PL_NOT_IN_GLTF, NULL, NULL},
    [PLINTH_SLOT_EMISSIVE] = {"emissive", COLOR, PL_NEUTRAL_WHITE, PL_GROUP_MATERIAL,
                              "emissiveTexture", NULL},
    [PLINTH_SLOT_OPACITY] = {"opacity", DATA(LUMINANCE), PL_NEUTRAL_WHITE, PL_NOT_IN_GLTF, NULL,
                             NULL},
    [PLINTH_SLOT_ROUGHNESS] = {"roughness", DATA(GREEN), PL_NEUTRAL_WHITE, PL_GROUP_PBR,
                               "metallicRoughnessTexture", NULL},
    [PLINTH_SLOT_METALLIC] = {"metallic", DATA(BLUE), PL_NEUTRAL_WHITE, PL_GROUP_PBR,
                              "metallicRoughnessTexture", NULL},
    [PLINTH_SLOT_OCCLUSION] = {"occlusion", DATA(RED), PL_NEUTRAL_WHITE, PL_GROUP_MATERIAL,
                               "occlusionTexture", "strength"},
    [PLINTH_SLOT_AMBIENT] = {"ambient", COLOR, PL_NEUTRAL_WHITE, PL_NOT_IN_GLTF, NULL, NULL},
    [PLINTH_SLOT_SHININESS] = {"shininess", DATA(LUMINANCE), PL_NEUTRAL_WHITE, PL_NOT_IN_GLTF, NULL,
                               NULL},
    [PLINTH_SLOT_DISPLACEMENT] = {"displacement", DATA(LUMINANCE), PL_NEUTRAL_BLACK, PL_NOT_IN_GLTF,
                                  NULL, NULL},
    [PLINTH_SLOT_REFLECTION] = {"reflection", COLOR, PL_NEUTRAL_BLACK, PL_NOT_IN_GLTF, NULL, NULL},
    [PLINTH_SLOT_SHEEN] = {"sheen", COLOR, PL_NEUTRAL_WHITE, PL_GROUP_SHEEN, "sheenColorTexture",
                           NULL},
    [PLINTH_SLOT_DECAL] = {"decal", DATA(ALPHA), PL_NEUTRAL_CLEAR, PL_NOT_IN_GLTF, NULL, NULL},
    [PLINTH_SLOT_SPECULAR_WEIGHT] = {"specular_weight", DATA(ALPHA), PL_NEUTRAL_WHITE,
                                     PL_GROUP_SPECULAR, "specularTexture", NULL},
    [PLINTH_SLOT_CLEARCOAT] = {"clearcoat", DATA(RED), PL_NEUTRAL_WHITE, PL_GROUP_CLEARCOAT,
                               "clearcoatTexture", NULL},
    [PLINTH_SLOT_CLEARCOAT_ROUGHNESS] = {"clearcoat_roughness", DATA(GREEN), PL_NEUTRAL_WHITE,
                                         PL_GROUP_CLEARCOAT, "clearcoatRoughnessTexture", NULL},
    [PLINTH_SLOT_CLEARCOAT_NORMAL] = {"clearcoat_normal", DATA(ALL), PL_NEUTRAL_FLAT,
                                      PL_GROUP_CLEARCOAT, "clearcoatNormalTexture", "scale"},
    [PLINTH_SLOT_SHEEN_ROUGHNESS] = {"sheen_roughness", DATA(ALPHA), PL_NEUTRAL_WHITE,
                                     PL_GROUP_SHEEN, "sheenRoughnessTexture", NULL},
    [PLINTH_SLOT_TRANSMISSION] = {"transmission", DATA(RED), PL_NEUTRAL_WHITE,
                                  PL_GROUP_TRANSMISSION, "transmissionTexture", NULL},
    [PLINTH_SLOT_THICKNESS] = {"thickness", DATA(GREEN), PL_NEUTRAL_WHITE, PL_GROUP_VOLUME,
                               "thicknessTexture", NULL},
    [PLINTH_SLOT_IRIDESCENCE] = {"iridescence", DATA(RED), PL_NEUTRAL_WHITE, PL_GROUP_IRIDESCENCE,
                                 "iridescenceTexture", NULL},
    [PLINTH_SLOT_IRIDESCENCE_THICKNESS] = {"iridescence_thickness", DATA(GREEN), PL_NEUTRAL_WHITE,
                                           PL_GROUP_IRIDESCENCE, "iridescenceThicknessTexture",
                                           NULL},
    [PLINTH_SLOT_ANISOTROPY] = {"anisotropy", DATA(ALL), PL_NEUTRAL_ALONG_TANGENT,
                                PL_GROUP_ANISOTROPY, "anisotropyTexture", NULL},
    [PLINTH_SLOT_DIFFUSE_TRANSMISSION] = {"diffuse_transmission", DATA(ALPHA), PL_NEUTRAL_WHITE,
                                          PL_GROUP_DIFFUSE_TRANSMISSION,
                                          "diffuseTransmissionTexture", NULL},
    [PLINTH_SLOT_DIFFUSE_TRANSMISSION_COLOR] = {"diffuse_transmission_color", COLOR,
                                                PL_NEUTRAL_WHITE, PL_GROUP_DIFFUSE_TRANSMISSION,
                                                "diffuseTransmissionColorTexture", NULL},
};

const pl_material_value *pl_material_value_at(size_t offset) {
    const pl_material_value *value = pl_material_values;
    while (value->field.offset != offset) {
        value++;
    }
    return value;
}

bool pl_is_initial(const plinth_material *material, const pl_material_value *value) {
    bool is_initial = true;
    for (size_t i = 0; i < value->field.width; i++) {
        is_initial &= pl_floats_of(material, &value->field)[i] == value->initial;
    }
    return is_initial;
}

const pl_material_value *pl_first_value_in(pl_material_group group) {
    const pl_material_value *value = pl_material_values;
    while (value->group != group) {
        value++;
    }
    return value;
}

bool pl_group_has_effect(const plinth_material *material, pl_material_group group) {
    const pl_material_value *value = pl_first_value_in(group);
    bool has_weight = value->initial == 0;
    while (!has_weight && value[1].group == group && pl_is_initial(material, value)) {
        value++;
    }
    return !pl_is_initial(material, value);
}

pl_json_pointer pl_pointer_in_material(pl_material_group group, const char *key, const char *more) {
    const char *owner = pl_group_names[group];
    pl_json_pointer pointer;
    snprintf(pointer.text, sizeof pointer.text, "%s%s%s%s%s%s",
             group >= PL_FIRST_EXTENSION_GROUP ? "extensions/" : "", owner ? owner : "",
             owner ? "/" : "", key, more ? "/" : "", more ? more : "");
    return pointer;
}

float pl_clamp_to_range(float value, pl_value_range range) {
    float least = range == PL_ANY_NUMBER ? -FLT_MAX : range == PL_FROM_1 ? 1 : 0;
    float most = range == PL_FROM_0_TO_1 ? 1 : FLT_MAX;
    return value > least ? PL_MIN(value, most) : least;
}
