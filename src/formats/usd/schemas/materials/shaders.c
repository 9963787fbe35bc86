/* The names and fallbacks are those of the UsdPreviewSurface specification, and of MaterialX's
 * definitions of its nodes. */
#include "formats/usd/schemas/materials/shaders.h"

#include "base/compiler.h"

#define MEMBER(member) offsetof(plinth_material, member)
#define INPUT(name, member, slot, fallback)                                                        \
    { name, MEMBER(member), PLINTH_SLOT_##slot, fallback, PL_USD_SETS }
#define WEIGHT(name, member, slot, fallback)                                                       \
    { name, MEMBER(member), PLINTH_SLOT_##slot, fallback, PL_USD_WEIGHS }
#define COAT_COLOR(name)                                                                           \
    { name, MEMBER(diffuse), PLINTH_SLOT_DIFFUSE, 1, PL_USD_TINTS_BELOW }
#define VALUE(name, member, fallback)                                                              \
    { name, MEMBER(member), PL_SLOT_COUNT, fallback, PL_USD_SETS }
#define MAP(name, slot)                                                                            \
    { name, PL_USD_NO_VALUE, PLINTH_SLOT_##slot, 0, PL_USD_SETS }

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
    COAT_COLOR("coat_color"),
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
    COAT_COLOR("coat_color"),
    INPUT("coat_roughness", clearcoat_roughness, CLEARCOAT_ROUGHNESS, 0),
    MAP("geometry_coat_normal", CLEARCOAT_NORMAL),
    INPUT("emission_color", emissive_color, EMISSIVE, 1),
    WEIGHT("emission_luminance", emissive_color, EMISSIVE, 0),
    INPUT("geometry_opacity", opacity, OPACITY, 1),
    MAP("geometry_normal", NORMAL),
};

static const pl_usd_shader_input unlit_inputs[] = {
    INPUT("emission_color", diffuse, DIFFUSE, 1),
    WEIGHT("emission", diffuse, DIFFUSE, 1),
    INPUT("opacity", opacity, OPACITY, 1),
};

/* RealityKit's fallbacks are taken to be the preview surface's. */
static const pl_usd_shader_input realitykit_inputs[] = {
    INPUT("baseColor", diffuse, DIFFUSE, 0.18F),
    INPUT("emissiveColor", emissive_color, EMISSIVE, 0),
    INPUT("roughness", roughness, ROUGHNESS, 0.5F),
    INPUT("metallic", metallic, METALLIC, 0),
    INPUT("clearcoat", clearcoat, CLEARCOAT, 0),
    INPUT("clearcoatRoughness", clearcoat_roughness, CLEARCOAT_ROUGHNESS, 0.01F),
    INPUT("opacity", opacity, OPACITY, 1),
    MAP("normal", NORMAL),
    MAP("clearcoatNormal", CLEARCOAT_NORMAL),
    MAP("ambientOcclusion", OCCLUSION),
};

static const pl_usd_shader_input realitykit_unlit_inputs[] = {
    INPUT("color", diffuse, DIFFUSE, 0.18F),
    INPUT("opacity", opacity, OPACITY, 1),
};

_Static_assert(PL_COUNT_OF(gltf_inputs) <= PL_USD_MOST_INPUTS, "make room for the longest table");

#define TABLE(table) .inputs = (table), .input_count = PL_COUNT_OF(table)
#define SCATTERS(weight) .transmission_color = "transmission_color", .subsurface = (weight)

const pl_usd_shader pl_usd_shaders[PL_USD_SHADER_COUNT] = {
    {.id = "UsdPreviewSurface", TABLE(preview_inputs)},
    {.id = "standard_surface", TABLE(standard_inputs), SCATTERS("subsurface")},
    {.id = "gltf_pbr", TABLE(gltf_inputs)},
    {.id = "open_pbr_surface", TABLE(open_pbr_inputs), SCATTERS("subsurface_weight")},
    {.id = "OpenPBRSurface", TABLE(open_pbr_inputs), SCATTERS("subsurface_weight")},
    {.id = "surface_unlit", TABLE(unlit_inputs), .is_unlit = true},
    {.id = "realitykit_pbr_surfaceshader", TABLE(realitykit_inputs)},
    {.id = "realitykit_unlit_surfaceshader", TABLE(realitykit_unlit_inputs), .is_unlit = true},
};
