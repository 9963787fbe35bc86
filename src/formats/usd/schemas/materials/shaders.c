/* The names and fallbacks are those of the UsdPreviewSurface specification, and of MaterialX's
 * definitions of its nodes. */
#include "formats/usd/schemas/materials/shaders.h"

#include "base/compiler.h"

#define MEMBER(member) offsetof(plinth_material, member)
#define INPUT(name, member, slot, fallback)                                                        \
    { name, MEMBER(member), PLINTH_SLOT_##slot, fallback, false }
#define WEIGHT(name, member, slot, fallback)                                                       \
    { name, MEMBER(member), PLINTH_SLOT_##slot, fallback, true }
#define VALUE(name, member, fallback)                                                              \
    { name, MEMBER(member), PL_SLOT_COUNT, fallback, false }
#define MAP(name, slot)                                                                            \
    { name, PL_USD_NO_VALUE, PLINTH_SLOT_##slot, 0, false }

/* It reads only one of the last two, by its workflow. */
static const pl_usd_shader_input preview_inputs[] = {
    INPUT("diffuseColor", diffuse, DIFFUSE, 0.18F),
    INPUT("emissiveColor", emissive_color, EMISSIVE, 0),
    INPUT("roughness", roughness, ROUGHNESS, 0.5F),
    INPUT("clearcoat", clearcoat, CLEARCOAT, 0),
    INPUT("clearcoatRoughness", clearcoat_roughness, CLEARCOAT_ROUGHNESS, 0.01F),
    INPUT("opacity", opacity, OPACITY, 1),
    VALUE("ior", surface_ior, 1.5F),
    MAP("normal", NORMAL),
    MAP("displacement", DISPLACEMENT),
    MAP("occlusion", OCCLUSION),
    INPUT("metallic", metallic, METALLIC, 0),
    INPUT("specularColor", specular_tint, SPECULAR, 0),
};

static const pl_usd_shader_input standard_inputs[] = {
    INPUT("base_color", diffuse, DIFFUSE, 0.8F),
    WEIGHT("base", diffuse, DIFFUSE, 1),
    INPUT("metalness", metallic, METALLIC, 0),
    INPUT("specular", specular_weight, SPECULAR_WEIGHT, 1),
    INPUT("specular_color", specular_tint, SPECULAR, 1),
    INPUT("specular_roughness", roughness, ROUGHNESS, 0.2F),
    VALUE("specular_IOR", surface_ior, 1.5F),
    VALUE("specular_anisotropy", anisotropy, 0),
    INPUT("transmission", transmission, TRANSMISSION, 0),
    INPUT("sheen_color", sheen_color, SHEEN, 1),
    WEIGHT("sheen", sheen_color, SHEEN, 0),
    INPUT("sheen_roughness", sheen_roughness, SHEEN_ROUGHNESS, 0.3F),
    INPUT("coat", clearcoat, CLEARCOAT, 0),
    INPUT("coat_roughness", clearcoat_roughness, CLEARCOAT_ROUGHNESS, 0.1F),
    MAP("coat_normal", CLEARCOAT_NORMAL),
    VALUE("thin_film_thickness", iridescence, 0),
    VALUE("thin_film_thickness", iridescence_thickness_max, 400),
    VALUE("thin_film_IOR", iridescence_ior, 1.5F),
    INPUT("emission_color", emissive_color, EMISSIVE, 1),
    WEIGHT("emission", emissive_color, EMISSIVE, 0),
    INPUT("opacity", opacity, OPACITY, 1),
    MAP("normal", NORMAL),
};

static const pl_usd_shader_input gltf_inputs[] = {
    INPUT("base_color", diffuse, DIFFUSE, 1),
    INPUT("metallic", metallic, METALLIC, 1),
    INPUT("roughness", roughness, ROUGHNESS, 1),
    MAP("normal", NORMAL),
    MAP("occlusion", OCCLUSION),
    INPUT("transmission", transmission, TRANSMISSION, 0),
    INPUT("specular", specular_weight, SPECULAR_WEIGHT, 1),
    INPUT("specular_color", specular_tint, SPECULAR, 1),
    VALUE("ior", surface_ior, 1.5F),
    INPUT("alpha", opacity, OPACITY, 1),
    INPUT("iridescence", iridescence, IRIDESCENCE, 0),
    VALUE("iridescence_ior", iridescence_ior, 1.3F),
    VALUE("iridescence_thickness", iridescence_thickness_max, 100),
    INPUT("sheen_color", sheen_color, SHEEN, 0),
    INPUT("sheen_roughness", sheen_roughness, SHEEN_ROUGHNESS, 0),
    INPUT("clearcoat", clearcoat, CLEARCOAT, 0),
    INPUT("clearcoat_roughness", clearcoat_roughness, CLEARCOAT_ROUGHNESS, 0),
    MAP("clearcoat_normal", CLEARCOAT_NORMAL),
    INPUT("emissive", emissive_color, EMISSIVE, 0),
    WEIGHT("emissive_strength", emissive_color, EMISSIVE, 1),
    INPUT("thickness", thickness, THICKNESS, 0),
    VALUE("attenuation_distance", attenuation_distance, 0),
    VALUE("attenuation_color", attenuation_color, 1),
    VALUE("anisotropy_strength", anisotropy, 0),
    VALUE("anisotropy_rotation", anisotropy_angle, 0),
    VALUE("dispersion", dispersion, 0),
};

static const pl_usd_shader_input open_pbr_inputs[] = {
    INPUT("base_color", diffuse, DIFFUSE, 0.8F),
    WEIGHT("base_weight", diffuse, DIFFUSE, 1),
    INPUT("base_metalness", metallic, METALLIC, 0),
    INPUT("specular_weight", specular_weight, SPECULAR_WEIGHT, 1),
    INPUT("specular_color", specular_tint, SPECULAR, 1),
    INPUT("specular_roughness", roughness, ROUGHNESS, 0.3F),
    VALUE("specular_ior", surface_ior, 1.5F),
    VALUE("specular_roughness_anisotropy", anisotropy, 0),
    INPUT("transmission_weight", transmission, TRANSMISSION, 0),
    INPUT("fuzz_color", sheen_color, SHEEN, 1),
    WEIGHT("fuzz_weight", sheen_color, SHEEN, 0),
    INPUT("fuzz_roughness", sheen_roughness, SHEEN_ROUGHNESS, 0.5F),
    INPUT("coat_weight", clearcoat, CLEARCOAT, 0),
    INPUT("coat_roughness", clearcoat_roughness, CLEARCOAT_ROUGHNESS, 0),
    MAP("geometry_coat_normal", CLEARCOAT_NORMAL),
    INPUT("emission_color", emissive_color, EMISSIVE, 1),
    WEIGHT("emission_luminance", emissive_color, EMISSIVE, 0),
    INPUT("geometry_opacity", opacity, OPACITY, 1),
    MAP("geometry_normal", NORMAL),
};

_Static_assert(PL_COUNT_OF(gltf_inputs) <= PL_USD_MOST_INPUTS, "make room for the longest table");

#define TABLE(inputs) inputs, PL_COUNT_OF(inputs)

const pl_usd_shader pl_usd_shaders[PL_USD_SHADER_COUNT] = {
    {"UsdPreviewSurface", TABLE(preview_inputs), NULL, NULL},
    {"standard_surface", TABLE(standard_inputs), "transmission_color", "subsurface"},
    {"gltf_pbr", TABLE(gltf_inputs), NULL, NULL},
    {"open_pbr_surface", TABLE(open_pbr_inputs), "transmission_color", "subsurface_weight"},
};
