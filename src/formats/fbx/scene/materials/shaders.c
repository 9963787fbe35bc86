/* The physical shaders of Maya and 3ds Max. They differ mostly in what they call their inputs, so
 * each is a table, and is told by inputs that no other has. */
#include "formats/fbx/scene/materials/look.h"
#include "formats/fbx/scene/materials/names.h"

#include <float.h>
#include <stdio.h>

#define USUAL_REFLECTANCE 0.04
#define NITS_OF_WHITE 1000

typedef enum role {
    BASE_COLOR,
    METALLIC,
    ROUGHNESS,
    GLOSSY, /* 1 if ROUGHNESS holds its opposite */
    REFLECTANCE,
    SPECULAR_WEIGHT,
    SPECULAR_TINT,
    IOR,
    EMISSION_COLOR,
    EMISSION_WEIGHT,
    EMISSION_NITS,
    OPACITY,
    TRANSMISSION,
    TRANSMISSION_COLOR,
    SHEEN,
    COAT,
    COAT_ROUGHNESS,
    ANISOTROPY,
    ANISOTROPY_ROTATION,
    NORMAL, /* the values of these four are their maps' strengths */
    BUMP,
    OCCLUSION,
    DISPLACEMENT,
    ROLE_COUNT
} role;

typedef struct input {
    const char *value;
    const char *map;     /* the stem of its map's name, if that is not `value` */
    const char *enabler; /* an input that must not be 0 */
} input;

typedef struct shader {
    const char *signs[2];
    input inputs[ROLE_COUNT];
} shader;

static const shader open_pbr = {
    {"baseMetalness", "specularRoughness"},
    {
        [BASE_COLOR] = {.value = "baseColor"},
        [METALLIC] = {.value = "baseMetalness"},
        [ROUGHNESS] = {.value = "specularRoughness"},
        [SPECULAR_WEIGHT] = {.value = "specularWeight"},
        [SPECULAR_TINT] = {.value = "specularColor"},
        [IOR] = {.value = "specularIor"},
        [EMISSION_COLOR] = {.value = "emissionColor"},
        [EMISSION_WEIGHT] = {.value = "emissionWeight"},
        [EMISSION_NITS] = {.value = "emissionLuminance"},
        [OPACITY] = {.value = "geometryOpacity"},
        [TRANSMISSION] = {.value = "transmissionWeight"},
        [TRANSMISSION_COLOR] = {.value = "transmissionColor"},
        [SHEEN] = {.value = "fuzzWeight"},
        [COAT] = {.value = "coatWeight"},
        [COAT_ROUGHNESS] = {.value = "coatRoughness"},
        [ANISOTROPY] = {.value = "specularRoughnessAnisotropy"},
        [BUMP] = {.value = "bumpMapAmt", .map = "bump"},
        [DISPLACEMENT] = {.value = "displacementMapAmt", .map = "displacement"},
    }};

/* Also Arnold's aiStandardSurface. */
static const shader standard_surface = {{"metalness", "specularRoughness"},
                                        {
                                            [BASE_COLOR] = {.value = "baseColor"},
                                            [METALLIC] = {.value = "metalness"},
                                            [ROUGHNESS] = {.value = "specularRoughness"},
                                            [SPECULAR_WEIGHT] = {.value = "specular"},
                                            [SPECULAR_TINT] = {.value = "specularColor"},
                                            [IOR] = {.value = "specularIor"},
                                            [EMISSION_COLOR] = {.value = "emissionColor"},
                                            [EMISSION_WEIGHT] = {.value = "emission"},
                                            [OPACITY] = {.value = "opacity"},
                                            [TRANSMISSION] = {.value = "transmission"},
                                            [TRANSMISSION_COLOR] = {.value = "transmissionColor"},
                                            [SHEEN] = {.value = "sheen"},
                                            [COAT] = {.value = "coat"},
                                            [COAT_ROUGHNESS] = {.value = "coatRoughness"},
                                            [ANISOTROPY] = {.value = "specularAnisotropy"},
                                            [ANISOTROPY_ROTATION] = {.value = "specularRotation"},
                                            [BUMP] = {.map = "normal"},
                                        }};

static const shader stingray = {{"useColorMap", "baseColor"},
                                {
                                    [BASE_COLOR] = {.value = "baseColor", .map = "color"},
                                    [METALLIC] = {.value = "metallic"},
                                    [ROUGHNESS] = {.value = "roughness"},
                                    [EMISSION_COLOR] = {.value = "emissive"},
                                    [EMISSION_WEIGHT] = {.value = "emissiveIntensity"},
                                    [OPACITY] = {.value = "opacity"},
                                    [NORMAL] = {.map = "normal"},
                                    [OCCLUSION] = {.map = "ao"},
                                }};

static const shader max_physical = {
    {"transIor", "baseColor"},
    {
        [BASE_COLOR] = {.value = "baseColor"},
        [METALLIC] = {.value = "metalness"},
        [ROUGHNESS] = {.value = "roughness"},
        [GLOSSY] = {.value = "roughnessInv"},
        [SPECULAR_WEIGHT] = {.value = "reflectivity"},
        [SPECULAR_TINT] = {.value = "reflColor"},
        [IOR] = {.value = "transIor"},
        [EMISSION_COLOR] = {.value = "emitColor"},
        [EMISSION_WEIGHT] = {.value = "emission"},
        [OPACITY] = {.map = "cutout"},
        [TRANSMISSION] = {.value = "transparency"},
        [TRANSMISSION_COLOR] = {.value = "transColor"},
        [SHEEN] = {.value = "sheen"},
        [COAT] = {.value = "coating"},
        [COAT_ROUGHNESS] = {.value = "coatRoughness"},
        [BUMP] = {.value = "bumpMapAmt", .map = "bump"},
        [DISPLACEMENT] = {.value = "displacementMapAmt", .map = "displacement"},
    }};

static const shader max_metal_rough = {
    {"useGlossiness", "metalness"},
    {
        [BASE_COLOR] = {.value = "baseColor"},
        [METALLIC] = {.value = "metalness"},
        [ROUGHNESS] = {.value = "roughness"},
        [GLOSSY] = {.value = "useGlossiness"},
        [EMISSION_COLOR] = {.value = "emitColor"},
        [OPACITY] = {.map = "opacity"},
        [NORMAL] = {.value = "bumpMapAmt", .map = "norm"},
        [OCCLUSION] = {.map = "ao"},
        [DISPLACEMENT] = {.value = "displacementAmt", .map = "displacement"},
    }};

static const shader max_spec_gloss = {
    {"useGlossiness", "glossiness"},
    {
        [BASE_COLOR] = {.value = "baseColor"},
        [REFLECTANCE] = {.value = "specular"},
        [ROUGHNESS] = {.value = "glossiness"},
        [GLOSSY] = {.value = "useGlossiness"},
        [EMISSION_COLOR] = {.value = "emitColor"},
        [OPACITY] = {.map = "opacity"},
        [NORMAL] = {.value = "bumpMapAmt", .map = "norm"},
        [OCCLUSION] = {.map = "ao"},
        [DISPLACEMENT] = {.value = "displacementAmt", .map = "displacement"},
    }};

static const shader max_gltf = {
    {"alphaMode", "metalness"},
    {
        [BASE_COLOR] = {.value = "baseColor"},
        [METALLIC] = {.value = "metalness"},
        [ROUGHNESS] = {.value = "roughness"},
        [SPECULAR_WEIGHT] = {.value = "specular", .enabler = "enableSpecular"},
        [SPECULAR_TINT] = {.value = "specularColor", .enabler = "enableSpecular"},
        [IOR] = {.value = "indexOfRefraction", .enabler = "enableIndexOfRefraction"},
        [EMISSION_COLOR] = {.value = "emissionColor", .map = "emission"},
        [OPACITY] = {.map = "alpha"},
        [TRANSMISSION] = {.value = "transmission", .enabler = "enableTransmission"},
        [SHEEN] = {.value = "sheenColor", .enabler = "enableSheen"},
        [COAT] = {.value = "clearcoat", .enabler = "enableClearCoat"},
        [COAT_ROUGHNESS] = {.value = "clearcoatRoughness", .enabler = "enableClearCoat"},
        [NORMAL] = {.value = "normal"},
        [OCCLUSION] = {.value = "ambientOcclusion"},
    }};

static const shader *recognise(const pl_fbx_object *material) {
    static const shader *const shaders[] = {&open_pbr,     &standard_surface, &stingray,
                                            &max_physical, &max_metal_rough,  &max_spec_gloss,
                                            &max_gltf};
    for (size_t i = 0; i < PL_COUNT_OF(shaders); i++) {
        if (pl_fbx_find_input(material, shaders[i]->signs[0]).record &&
            pl_fbx_find_input(material, shaders[i]->signs[1]).record) {
            return shaders[i];
        }
    }
    return NULL;
}

/* ---- Values -------------------------------------------------------------------------------- */

typedef struct stated {
    const pl_fbx_object *material;
    const shader *shader;
} stated;

static bool is_enabled(stated from, role what) {
    return pl_fbx_input_number(from.material, from.shader->inputs[what].enabler, 1) != 0;
}

static pl_fbx_property find(stated from, role what) {
    const char *name = is_enabled(from, what) ? from.shader->inputs[what].value : NULL;
    return pl_fbx_find_input(from.material, name);
}

static float amount(stated from, role what, double fallback, double most) {
    pl_fbx_property property = find(from, what);
    return pl_fbx_clamp(pl_fbx_real(property.record, property.first, fallback), 0, most);
}

/* One number stands for a grey. */
static void read_color(stated from, role what, double fallback, double factor, float color[3]) {
    pl_fbx_property property = find(from, what);
    double red = pl_fbx_real(property.record, property.first, fallback);
    for (size_t i = 0; i < 3; i++) {
        color[i] = pl_fbx_clamp(factor * pl_fbx_real(property.record, property.first + i, red), 0,
                                FLT_MAX);
    }
}

static bool is_glossy(stated from) {
    return amount(from, GLOSSY, 0, FLT_MAX) == 1;
}

static void read_reflection(stated from, pl_fbx_look *look) {
    plinth_material *values = &look->values;
    float roughness = amount(from, ROUGHNESS, 0.5, 1);
    values->roughness = is_glossy(from) ? 1 - roughness : roughness;
    values->shininess = pl_shininess_from_roughness(values->roughness);
    values->metallic = amount(from, METALLIC, 0, 1);
    values->ior = amount(from, IOR, values->ior, FLT_MAX);
    values->specular_weight = amount(from, SPECULAR_WEIGHT, 1, 1);
    read_color(from, SPECULAR_TINT, 1, 1, values->specular_tint);
    look->states_reflectance = find(from, REFLECTANCE).record != NULL;
    if (look->states_reflectance) {
        read_color(from, REFLECTANCE, 0, 1, values->specular);
        read_color(from, REFLECTANCE, 0, 1 / USUAL_REFLECTANCE, values->specular_tint);
    }
    values->sheen = amount(from, SHEEN, 0, 1);
    values->clearcoat = amount(from, COAT, 0, 1);
    values->clearcoat_roughness = amount(from, COAT_ROUGHNESS, 0, 1);
    values->anisotropy = amount(from, ANISOTROPY, 0, 1);
    values->anisotropy_rotation = amount(from, ANISOTROPY_ROTATION, 0, 1);
}

static void read_body(stated from, pl_fbx_look *look) {
    plinth_material *values = &look->values;
    read_color(from, BASE_COLOR, 0.8, 1, values->diffuse);
    double brightness = amount(from, EMISSION_NITS, NITS_OF_WHITE, FLT_MAX) / NITS_OF_WHITE;
    look->emissive_factor =
        pl_fbx_clamp(brightness * amount(from, EMISSION_WEIGHT, 1, FLT_MAX), 0, FLT_MAX);
    read_color(from, EMISSION_COLOR, 0, look->emissive_factor, values->emissive);
    float opacity[3];
    read_color(from, OPACITY, 1, 1, opacity);
    values->opacity = pl_fbx_clamp(((double)opacity[0] + opacity[1] + opacity[2]) / 3, 0, 1);
    look->transmission = amount(from, TRANSMISSION, 0, 1) * (1 - values->metallic);
    read_color(from, TRANSMISSION_COLOR, 1, 1, values->transmission_filter);
}

/* ---- Maps ---------------------------------------------------------------------------------- */

/* Each program has its own name for an input's map, and for the switch beside it. */
static const pl_fbx_object *find_texture(const pl_fbx_object *material, const char *stem) {
    static const char *const switches[][2] = {{"", "MapOn"}, {"use", "Map"}, {"", "Connected"}};
    static const char *const maps[][2] = {{"", ""}, {"", "Map"}, {"tex", "Map"}, {"", "Shader"}};
    char name[64];
    const pl_fbx_object *texture = NULL;
    for (size_t i = 0; !texture && i < PL_COUNT_OF(maps); i++) {
        (void)snprintf(name, sizeof name, "%s%s%s", maps[i][0], stem, maps[i][1]);
        texture = pl_fbx_input_texture(material, name);
    }
    for (size_t i = 0; texture && i < PL_COUNT_OF(switches); i++) {
        (void)snprintf(name, sizeof name, "%s%s%s", switches[i][0], stem, switches[i][1]);
        texture = pl_fbx_input_number(material, name, 1) != 0 ? texture : NULL;
    }
    return texture;
}

static bool read_maps(pl_fbx *fbx, stated from, pl_fbx_look *look) {
    static const struct {
        role role;
        plinth_slot slot;
    } rows[] = {
        {BASE_COLOR, PLINTH_SLOT_DIFFUSE},
        {METALLIC, PLINTH_SLOT_METALLIC},
        {ROUGHNESS, PLINTH_SLOT_ROUGHNESS},
        {REFLECTANCE, PLINTH_SLOT_SPECULAR},
        {SPECULAR_TINT, PLINTH_SLOT_SPECULAR},
        {SPECULAR_WEIGHT, PLINTH_SLOT_SPECULAR_WEIGHT},
        {EMISSION_COLOR, PLINTH_SLOT_EMISSIVE},
        {OPACITY, PLINTH_SLOT_OPACITY},
        {SHEEN, PLINTH_SLOT_SHEEN},
        {NORMAL, PLINTH_SLOT_NORMAL},
        {BUMP, PLINTH_SLOT_BUMP},
        {OCCLUSION, PLINTH_SLOT_OCCLUSION},
        {DISPLACEMENT, PLINTH_SLOT_DISPLACEMENT},
    };
    for (size_t i = 0; i < PL_COUNT_OF(rows); i++) {
        role what = rows[i].role;
        const input *named = &from.shader->inputs[what];
        const char *stem = named->map ? named->map : named->value;
        double strength = what >= NORMAL ? pl_fbx_input_number(from.material, named->value, 1) : 1;
        if (stem && is_enabled(from, what) &&
            !pl_fbx_put_map(fbx, look, rows[i].slot, find_texture(from.material, stem), strength)) {
            return false;
        }
    }
    if (is_glossy(from)) {
        look->maps[PLINTH_SLOT_ROUGHNESS].texture.bias = 1;
        look->maps[PLINTH_SLOT_ROUGHNESS].texture.gain = -1;
    }
    return true;
}

/* Maya has one input for both kinds of relief. Its exporter folds a bump2d node into two more. */
static bool read_camera_normal(pl_fbx *fbx, const pl_fbx_object *material, pl_fbx_look *look) {
    bool holds_normals = pl_fbx_input_number(material, "normalCameraUsedAs", 0) == 1;
    double factor = pl_fbx_input_number(material, "normalCameraFactor", 0);
    return pl_fbx_put_map(fbx, look, holds_normals ? PLINTH_SLOT_NORMAL : PLINTH_SLOT_BUMP,
                          pl_fbx_input_texture(material, "normalCamera"), factor != 0 ? factor : 1);
}

/* Stingray moves all its maps at once. */
static void read_tiling(const pl_fbx_object *material, pl_fbx_look *look) {
    pl_fbx_property scales = pl_fbx_find_input(material, "uvScale");
    pl_fbx_property offsets = pl_fbx_find_input(material, "uvOffset");
    for (size_t axis = 0; axis < 2; axis++) {
        float scale =
            pl_fbx_clamp(pl_fbx_real(scales.record, scales.first + axis, 1), -FLT_MAX, FLT_MAX);
        float offset =
            pl_fbx_clamp(pl_fbx_real(offsets.record, offsets.first + axis, 0), -FLT_MAX, FLT_MAX);
        for (size_t slot = 0; (scale != 1 || offset != 0) && slot < PL_SLOT_COUNT; slot++) {
            plinth_texture *texture = &look->maps[slot].texture;
            texture->scale[axis] = texture->uv_transform[4 * axis] = scale;
            texture->offset[axis] = offset;
            texture->uv_transform[6 + axis] =
                pl_fbx_clamp(axis == 0 ? offset : 1.0 - scale - offset, -FLT_MAX, FLT_MAX);
        }
    }
}

bool pl_fbx_read_shader(pl_fbx *fbx, const pl_fbx_object *material, pl_fbx_look *look) {
    stated from = {material, recognise(material)};
    if (!from.shader) {
        return true;
    }
    look->is_physical = true;
    read_reflection(from, look);
    read_body(from, look);
    if (!read_maps(fbx, from, look) || !read_camera_normal(fbx, material, look)) {
        return false;
    }
    read_tiling(material, look);
    return true;
}
