/* The tables of Maya's and 3ds Max's shaders, and telling which a material has. */
#include "formats/fbx/scene/materials/shaders.h"

#include "formats/fbx/scene/materials/names.h"

static const pl_fbx_shader open_pbr = {
    .signs = {"baseMetalness", "specularRoughness"},
    .inputs =
        {
            [PL_FBX_BASE_COLOR] = {.value = "baseColor"},
            [PL_FBX_METALLIC] = {.value = "baseMetalness"},
            [PL_FBX_ROUGHNESS] = {.value = "specularRoughness"},
            [PL_FBX_SPECULAR_WEIGHT] = {.value = "specularWeight"},
            [PL_FBX_SPECULAR_TINT] = {.value = "specularColor"},
            [PL_FBX_IOR] = {.value = "specularIor"},
            [PL_FBX_EMISSION_COLOR] = {.value = "emissionColor"},
            [PL_FBX_EMISSION_WEIGHT] = {.value = "emissionWeight"},
            [PL_FBX_EMISSION_NITS] = {.value = "emissionLuminance"},
            [PL_FBX_OPACITY] = {.value = "geometryOpacity"},
            [PL_FBX_TRANSMISSION] = {.value = "transmissionWeight"},
            [PL_FBX_TRANSMISSION_COLOR] = {.value = "transmissionColor"},
            [PL_FBX_TRANSMISSION_DEPTH] = {.value = "transmissionDepth"},
            [PL_FBX_THIN_WALLED] = {.value = "geometryThinWalled"},
            [PL_FBX_ABBE_NUMBER] = {.value = "transmissionDispersionAbbeNumber"},
            [PL_FBX_DISPERSION_WEIGHT] = {.value = "transmissionDispersionScale"},
            [PL_FBX_SUBSURFACE] = {.value = "subsurfaceWeight"},
            [PL_FBX_SUBSURFACE_COLOR] = {.value = "subsurfaceColor"},
            [PL_FBX_SHEEN] = {.value = "fuzzWeight"},
            [PL_FBX_SHEEN_COLOR] = {.value = "fuzzColor"},
            [PL_FBX_SHEEN_ROUGHNESS] = {.value = "fuzzRoughness"},
            [PL_FBX_COAT] = {.value = "coatWeight"},
            [PL_FBX_COAT_ROUGHNESS] = {.value = "coatRoughness"},
            [PL_FBX_COAT_COLOR] = {.value = "coatColor"},
            [PL_FBX_COAT_NORMAL] = {.map = "geometryCoatNormal"},
            [PL_FBX_FILM] = {.value = "thinFilmWeight"},
            [PL_FBX_FILM_MICROMETRES] = {.value = "thinFilmThickness"},
            [PL_FBX_FILM_IOR] = {.value = "thinFilmIor"},
            [PL_FBX_ANISOTROPY] = {.value = "specularRoughnessAnisotropy"},
            [PL_FBX_BUMP] = {.value = "bumpMapAmt", .map = "bump"},
            [PL_FBX_DISPLACEMENT] = {.value = "displacementMapAmt", .map = "displacement"},
        },
};

/* Also Arnold's aiStandardSurface. */
static const pl_fbx_shader standard_surface = {
    .signs = {"metalness", "specularRoughness"},
    .inputs =
        {
            [PL_FBX_BASE_COLOR] = {.value = "baseColor"},
            [PL_FBX_METALLIC] = {.value = "metalness"},
            [PL_FBX_ROUGHNESS] = {.value = "specularRoughness"},
            [PL_FBX_SPECULAR_WEIGHT] = {.value = "specular"},
            [PL_FBX_SPECULAR_TINT] = {.value = "specularColor"},
            [PL_FBX_IOR] = {.value = "specularIor"},
            [PL_FBX_EMISSION_COLOR] = {.value = "emissionColor"},
            [PL_FBX_EMISSION_WEIGHT] = {.value = "emission"},
            [PL_FBX_OPACITY] = {.value = "opacity"},
            [PL_FBX_TRANSMISSION] = {.value = "transmission"},
            [PL_FBX_TRANSMISSION_COLOR] = {.value = "transmissionColor"},
            [PL_FBX_TRANSMISSION_DEPTH] = {.value = "transmissionDepth"},
            [PL_FBX_THIN_WALLED] = {.value = "thinWalled"},
            [PL_FBX_ABBE_NUMBER] = {.value = "transmissionDispersion"},
            [PL_FBX_SUBSURFACE] = {.value = "subsurface"},
            [PL_FBX_SUBSURFACE_COLOR] = {.value = "subsurfaceColor"},
            [PL_FBX_SHEEN] = {.value = "sheen"},
            [PL_FBX_SHEEN_COLOR] = {.value = "sheenColor"},
            [PL_FBX_SHEEN_ROUGHNESS] = {.value = "sheenRoughness"},
            [PL_FBX_COAT] = {.value = "coat"},
            [PL_FBX_COAT_ROUGHNESS] = {.value = "coatRoughness"},
            [PL_FBX_COAT_COLOR] = {.value = "coatColor"},
            [PL_FBX_COAT_NORMAL] = {.map = "coatNormal"},
            [PL_FBX_FILM_NANOMETRES] = {.value = "thinFilmThickness"},
            [PL_FBX_FILM_IOR] = {.value = "thinFilmIor"},
            [PL_FBX_ANISOTROPY] = {.value = "specularAnisotropy"},
            [PL_FBX_ANISOTROPY_TURNS] = {.value = "specularRotation"},
            [PL_FBX_BUMP] = {.map = "normal"},
        },
};

static const pl_fbx_shader stingray = {
    .signs = {"useColorMap", "baseColor"},
    .inputs =
        {
            [PL_FBX_BASE_COLOR] = {.value = "baseColor", .map = "color"},
            [PL_FBX_METALLIC] = {.value = "metallic"},
            [PL_FBX_ROUGHNESS] = {.value = "roughness"},
            [PL_FBX_EMISSION_COLOR] = {.value = "emissive"},
            [PL_FBX_EMISSION_WEIGHT] = {.value = "emissiveIntensity"},
            [PL_FBX_OPACITY] = {.value = "opacity"},
            [PL_FBX_NORMAL] = {.map = "normal"},
            [PL_FBX_OCCLUSION] = {.map = "ao"},
        },
};

static const pl_fbx_shader max_physical = {
    .signs = {"transIor", "baseColor"},
    .inputs =
        {
            [PL_FBX_BASE_COLOR] = {.value = "baseColor"},
            [PL_FBX_METALLIC] = {.value = "metalness"},
            [PL_FBX_ROUGHNESS] = {.value = "roughness"},
            [PL_FBX_GLOSSY] = {.value = "roughnessInv"},
            [PL_FBX_SPECULAR_WEIGHT] = {.value = "reflectivity"},
            [PL_FBX_SPECULAR_TINT] = {.value = "reflColor"},
            [PL_FBX_IOR] = {.value = "transIor"},
            [PL_FBX_EMISSION_COLOR] = {.value = "emitColor"},
            [PL_FBX_EMISSION_WEIGHT] = {.value = "emission"},
            [PL_FBX_OPACITY] = {.map = "cutout"},
            [PL_FBX_TRANSMISSION] = {.value = "transparency"},
            [PL_FBX_TRANSMISSION_COLOR] = {.value = "transColor"},
            [PL_FBX_TRANSMISSION_DEPTH] = {.value = "transDepth"},
            [PL_FBX_THIN_WALLED] = {.value = "thinWalled"},
            [PL_FBX_SUBSURFACE] = {.value = "scattering"},
            [PL_FBX_SUBSURFACE_COLOR] = {.value = "sssColor"},
            [PL_FBX_SHEEN] = {.value = "sheen"},
            [PL_FBX_SHEEN_COLOR] = {.value = "sheenColor"},
            [PL_FBX_SHEEN_ROUGHNESS] = {.value = "sheenRoughness", .map = "sheenRough"},
            [PL_FBX_COAT] = {.value = "coating", .map = "coat"},
            [PL_FBX_COAT_ROUGHNESS] = {.value = "coatRoughness", .map = "coatRough"},
            [PL_FBX_COAT_GLOSSY] = {.value = "coatRoughnessInv"},
            [PL_FBX_COAT_COLOR] = {.value = "coatColor"},
            [PL_FBX_FILM] = {.value = "thinFilm"},
            [PL_FBX_FILM_NANOMETRES] = {.value = "thinFilmThickness"},
            [PL_FBX_FILM_IOR] = {.value = "thinFilmIor"},
            [PL_FBX_ANISOTROPY_RATIO] = {.value = "anisotropy"},
            [PL_FBX_ANISOTROPY_TURNS] = {.value = "anisoangle"},
            [PL_FBX_BUMP] = {.value = "bumpMapAmt", .map = "bump"},
            [PL_FBX_DISPLACEMENT] = {.value = "displacementMapAmt", .map = "displacement"},
        },
};

static const pl_fbx_shader max_metal_rough = {
    .signs = {"useGlossiness", "metalness"},
    .inputs =
        {
            [PL_FBX_BASE_COLOR] = {.value = "baseColor"},
            [PL_FBX_METALLIC] = {.value = "metalness"},
            [PL_FBX_ROUGHNESS] = {.value = "roughness"},
            [PL_FBX_GLOSSY] = {.value = "useGlossiness"},
            [PL_FBX_EMISSION_COLOR] = {.value = "emitColor"},
            [PL_FBX_OPACITY] = {.map = "opacity"},
            [PL_FBX_NORMAL] = {.value = "bumpMapAmt", .map = "norm"},
            [PL_FBX_OCCLUSION] = {.map = "ao"},
            [PL_FBX_DISPLACEMENT] = {.value = "displacementAmt", .map = "displacement"},
        },
};

static const pl_fbx_shader max_spec_gloss = {
    .signs = {"useGlossiness", "glossiness"},
    .inputs =
        {
            [PL_FBX_BASE_COLOR] = {.value = "baseColor"},
            [PL_FBX_REFLECTANCE] = {.value = "specular"},
            [PL_FBX_ROUGHNESS] = {.value = "glossiness"},
            [PL_FBX_GLOSSY] = {.value = "useGlossiness"},
            [PL_FBX_EMISSION_COLOR] = {.value = "emitColor"},
            [PL_FBX_OPACITY] = {.map = "opacity"},
            [PL_FBX_NORMAL] = {.value = "bumpMapAmt", .map = "norm"},
            [PL_FBX_OCCLUSION] = {.map = "ao"},
            [PL_FBX_DISPLACEMENT] = {.value = "displacementAmt", .map = "displacement"},
        },
};

static const pl_fbx_shader max_gltf = {
    .signs = {"alphaMode", "metalness"},
    .inputs =
        {
            [PL_FBX_BASE_COLOR] = {.value = "baseColor"},
            [PL_FBX_METALLIC] = {.value = "metalness"},
            [PL_FBX_ROUGHNESS] = {.value = "roughness"},
            [PL_FBX_SPECULAR_WEIGHT] = {.value = "specular", .enabler = "enableSpecular"},
            [PL_FBX_SPECULAR_TINT] = {.value = "specularColor", .enabler = "enableSpecular"},
            [PL_FBX_IOR] = {.value = "indexOfRefraction", .enabler = "enableIndexOfRefraction"},
            [PL_FBX_EMISSION_COLOR] = {.value = "emissionColor", .map = "emission"},
            [PL_FBX_OPACITY] = {.map = "alpha"},
            [PL_FBX_TRANSMISSION] = {.value = "transmission", .enabler = "enableTransmission"},
            [PL_FBX_TRANSMISSION_COLOR] = {.value = "volumeColor", .enabler = "enableVolume"},
            [PL_FBX_TRANSMISSION_DEPTH] = {.value = "volumeDistance", .enabler = "enableVolume"},
            [PL_FBX_THICKNESS] = {.value = "volumeThickness", .enabler = "enableVolume"},
            [PL_FBX_SHEEN_COLOR] = {.value = "sheenColor", .enabler = "enableSheen"},
            [PL_FBX_SHEEN_ROUGHNESS] = {.value = "sheenRoughness", .enabler = "enableSheen"},
            [PL_FBX_COAT] = {.value = "clearcoat", .enabler = "enableClearCoat"},
            [PL_FBX_COAT_ROUGHNESS] = {.value = "clearcoatRoughness", .enabler = "enableClearCoat"},
            [PL_FBX_NORMAL] = {.value = "normal"},
            [PL_FBX_COAT_NORMAL] = {.value = "clearcoatNormal", .enabler = "enableClearCoat"},
            [PL_FBX_UNLIT] = {.value = "unlit"},
            [PL_FBX_OCCLUSION] = {.value = "ambientOcclusion"},
        },
};

/* V-Ray's VRayMtl, in 3ds Max. vray.c has its maps. */
static const pl_fbx_shader vray = {
    .signs = {"refractionIor", "reflectionGlossiness"},
    .inputs =
        {
            [PL_FBX_IOR] = {.value = "refractionIor"},
            [PL_FBX_TRANSMISSION] = {.value = "refraction"},
            [PL_FBX_TRANSMISSION_COLOR] = {.value = "refractionFogColor"},
            [PL_FBX_TRANSMISSION_DEPTH] = {.value = "refractionFogDepth"},
            [PL_FBX_THIN_WALLED] = {.value = "refractionThinWalled"},
            [PL_FBX_ABBE_NUMBER] = {.value = "refractionDispersion",
                                    .enabler = "refractionDispersionOn"},
            [PL_FBX_SHEEN_COLOR] = {.value = "sheenColor"},
            [PL_FBX_SHEEN_ROUGHNESS] = {.value = "sheenGlossiness"},
            [PL_FBX_COAT] = {.value = "coatAmount"},
            [PL_FBX_COAT_COLOR] = {.value = "coatColor"},
            [PL_FBX_COAT_ROUGHNESS] = {.value = "coatGlossiness"},
            [PL_FBX_GLOSSY] = {.value = "brdfUseRoughness"},
            [PL_FBX_FILM] = {.value = "thinFilmOn"},
            [PL_FBX_FILM_NANOMETRES] = {.value = "thinFilmThicknessMin"},
            [PL_FBX_FILM_IOR] = {.value = "thinFilmIor"},
            [PL_FBX_ANISOTROPY] = {.value = "anisotropy"},
            [PL_FBX_ANISOTROPY_DEGREES] = {.value = "anisotropyRotation"},
        },
    .is_over_phong = true,
};

const pl_fbx_shader *pl_fbx_recognise_shader(const pl_fbx_object *material) {
    static const pl_fbx_shader *const shaders[] = {
        &open_pbr,        &standard_surface, &stingray, &max_physical,
        &max_metal_rough, &max_spec_gloss,   &max_gltf, &vray};
    for (size_t i = 0; i < PL_COUNT_OF(shaders); i++) {
        if (pl_fbx_find_input(material, shaders[i]->signs[0]).record &&
            pl_fbx_find_input(material, shaders[i]->signs[1]).record) {
            return shaders[i];
        }
    }
    return NULL;
}
