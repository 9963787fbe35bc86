/* Reads a physical shader's values and maps, by its table in shaders.c. */
#include "formats/fbx/scene/materials/material.h"
#include "formats/fbx/scene/materials/names.h"
#include "formats/fbx/scene/materials/shaders.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

#define NITS_OF_WHITE 1000

/* ---- Values -------------------------------------------------------------------------------- */

typedef struct stated {
    const pl_fbx_object *object;
    const pl_fbx_shader *shader;
} stated;

static bool is_enabled(stated from, pl_fbx_role what) {
    return pl_fbx_input_number(from.object, from.shader->inputs[what].enabler, 1) != 0;
}

static pl_fbx_property find(stated from, pl_fbx_role what) {
    const char *name = is_enabled(from, what) ? from.shader->inputs[what].value : NULL;
    return pl_fbx_find_input(from.object, name);
}

static double number(stated from, pl_fbx_role what, double fallback) {
    pl_fbx_property property = find(from, what);
    return pl_fbx_real(property.record, property.first, fallback);
}

static float amount(stated from, pl_fbx_role what, double fallback, double most) {
    return pl_fbx_clamp(number(from, what, fallback), 0, most);
}

/* One number stands for a grey. */
static void read_color(stated from, pl_fbx_role what, double fallback, double factor,
                       float color[3]) {
    pl_fbx_property property = find(from, what);
    double red = pl_fbx_real(property.record, property.first, fallback);
    for (size_t i = 0; i < 3; i++) {
        color[i] = pl_fbx_clamp(factor * pl_fbx_real(property.record, property.first + i, red), 0,
                                FLT_MAX);
    }
}

static bool holds_glossiness(stated from, pl_fbx_role what) {
    if (from.shader->is_over_phong) {
        return number(from, PL_FBX_GLOSSY, 0) == 0;
    }
    return what != PL_FBX_SHEEN_ROUGHNESS &&
           number(from, what == PL_FBX_ROUGHNESS ? PL_FBX_GLOSSY : PL_FBX_COAT_GLOSSY, 0) == 1;
}

static float read_roughness(stated from, pl_fbx_role what, double fallback) {
    bool inverts = holds_glossiness(from, what);
    float value = amount(from, what, inverts ? 1 - fallback : fallback, 1);
    return inverts ? 1 - value : value;
}

static void read_base(stated from, pl_fbx_material *material) {
    plinth_material *values = &material->values;
    read_color(from, PL_FBX_BASE_COLOR, 0.8, 1, values->diffuse);
    values->roughness = read_roughness(from, PL_FBX_ROUGHNESS, 0.5);
    values->shininess = pl_shininess_from_roughness(values->roughness);
    values->metallic = amount(from, PL_FBX_METALLIC, 0, 1);
    values->specular_weight = amount(from, PL_FBX_SPECULAR_WEIGHT, 1, 1);
    read_color(from, PL_FBX_SPECULAR_TINT, 1, 1, values->specular_tint);
    material->states_reflectance = find(from, PL_FBX_REFLECTANCE).record != NULL;
    if (material->states_reflectance) {
        read_color(from, PL_FBX_REFLECTANCE, 0, 1, values->specular);
        read_color(from, PL_FBX_REFLECTANCE, 0, 1 / PL_USUAL_F0, values->specular_tint);
    }
    double brightness = amount(from, PL_FBX_EMISSION_NITS, NITS_OF_WHITE, FLT_MAX) / NITS_OF_WHITE;
    material->emissive_factor =
        pl_fbx_clamp(brightness * amount(from, PL_FBX_EMISSION_WEIGHT, 1, FLT_MAX), 0, FLT_MAX);
    read_color(from, PL_FBX_EMISSION_COLOR, 0, material->emissive_factor, values->emissive);
    float opacity[3];
    read_color(from, PL_FBX_OPACITY, 1, 1, opacity);
    values->opacity = pl_fbx_clamp(((double)opacity[0] + opacity[1] + opacity[2]) / 3, 0, 1);
    values->unlit = number(from, PL_FBX_UNLIT, 0) != 0;
    values->illumination = values->unlit ? 0 : values->illumination;
}

/* 3ds Max's Physical material stated a ratio until the version that gave it sheen. */
static void read_anisotropy(stated from, plinth_material *values) {
    double strength = fabs(number(from, PL_FBX_ANISOTROPY, 0));
    double ratio = number(from, PL_FBX_ANISOTROPY_RATIO, 0);
    if (ratio > 0) {
        strength = find(from, PL_FBX_SHEEN).record ? ratio : 1 - PL_MIN(ratio, 1 / ratio);
    }
    values->anisotropy = pl_fbx_clamp(strength, 0, 1);
    values->anisotropy_rotation = pl_fbx_clamp(
        number(from, PL_FBX_ANISOTROPY_TURNS, number(from, PL_FBX_ANISOTROPY_DEGREES, 0) / 360), -1,
        1);
}

/* A shader with no weight for its film has one wherever the thickness is above 0. */
static void read_film(stated from, plinth_material *values) {
    float thickness = amount(from, PL_FBX_FILM_NANOMETRES,
                             1000 * number(from, PL_FBX_FILM_MICROMETRES, 0), FLT_MAX);
    values->iridescence = thickness > 0 ? amount(from, PL_FBX_FILM, 1, 1) : 0;
    if (values->iridescence > 0) {
        values->iridescence_thickness_min = values->iridescence_thickness_max = thickness;
        values->iridescence_ior = pl_fbx_clamp(number(from, PL_FBX_FILM_IOR, 1.5), 1, FLT_MAX);
    }
}

static void read_layers(stated from, pl_fbx_material *material) {
    plinth_material *values = &material->values;
    bool has_weight = from.shader->inputs[PL_FBX_SHEEN].value != NULL;
    material->sheen_factor = amount(from, PL_FBX_SHEEN, !has_weight, 1);
    read_color(from, PL_FBX_SHEEN_COLOR, has_weight, 1, values->sheen_color);
    values->sheen_roughness = read_roughness(from, PL_FBX_SHEEN_ROUGHNESS, 0);
    values->clearcoat = amount(from, PL_FBX_COAT, 0, 1);
    values->clearcoat_roughness = read_roughness(from, PL_FBX_COAT_ROUGHNESS, 0);
    read_anisotropy(from, values);
    read_film(from, values);
}

/* Where a shader has no thickness, the depth of its colour is the one length that it states. */
static void read_interior(stated from, pl_fbx_material *material) {
    plinth_material *values = &material->values;
    bool is_thin = number(from, PL_FBX_THIN_WALLED, 0) != 0;
    float weight[3];
    read_color(from, PL_FBX_TRANSMISSION, 0, 1, weight);
    values->transmission = pl_fbx_clamp(pl_brightest(weight), 0, 1);
    values->ior = amount(from, PL_FBX_IOR, values->ior, FLT_MAX);
    read_color(from, PL_FBX_TRANSMISSION_COLOR, 1, 1, values->transmission_filter);
    bool is_solid = !is_thin && values->transmission > 0;
    float depth = is_solid ? amount(from, PL_FBX_TRANSMISSION_DEPTH, 0, FLT_MAX) : 0;
    values->attenuation_distance = depth;
    values->thickness = amount(from, PL_FBX_THICKNESS, depth, FLT_MAX);
    material->tints_transmission = !from.shader->inputs[PL_FBX_THICKNESS].value;
    for (size_t i = 0; i < 3; i++) {
        float color = PL_MIN(values->transmission_filter[i], 1);
        float share = values->transmission > 0 ? PL_MIN(weight[i], 1) / values->transmission : 1;
        values->attenuation_color[i] = depth > 0 ? color : 1;
        material->transmission_tint[i] = depth > 0 ? share : share * color;
    }
    float abbe_number = is_solid ? amount(from, PL_FBX_ABBE_NUMBER, 0, FLT_MAX) : 0;
    if (abbe_number > 0) {
        values->dispersion = pl_fbx_clamp(
            20.0 * amount(from, PL_FBX_DISPERSION_WEIGHT, 1, 1) / abbe_number, 0, FLT_MAX);
    }
    /* In a thin wall, half of what scatters leaves by the far side. */
    values->diffuse_transmission = is_thin ? amount(from, PL_FBX_SUBSURFACE, 0, 1) / 2 : 0;
    if (values->diffuse_transmission > 0) {
        read_color(from, PL_FBX_SUBSURFACE_COLOR, 1, 1, values->diffuse_transmission_color);
    }
}

void pl_fbx_read_shader(const pl_fbx_object *object, pl_fbx_material *material) {
    stated from = {object, material->shader};
    if (material->is_physical) {
        read_base(from, material);
    }
    read_layers(from, material);
    read_interior(from, material);
}

/* ---- Maps ---------------------------------------------------------------------------------- */

/* Each program has its own name for an input's map, and for the switch beside it. */
static const pl_fbx_object *find_texture(pl_fbx *fbx, stated from, pl_fbx_role what) {
    static const char *const switches[][2] = {{"", "MapOn"}, {"use", "Map"}, {"", "Connected"}};
    static const char *const maps[][2] = {{"", ""}, {"", "Map"}, {"tex", "Map"}, {"", "Shader"}};
    const pl_fbx_input *named = &from.shader->inputs[what];
    const char *stem = named->map ? named->map : named->value;
    char name[64];
    const pl_fbx_object *texture = NULL;
    for (size_t i = 0; stem && !texture && i < PL_COUNT_OF(maps); i++) {
        (void)snprintf(name, sizeof name, "%s%s%s", maps[i][0], stem, maps[i][1]);
        texture = pl_fbx_input_texture(from.object, name);
    }
    pl_fbx_claim_texture(fbx, from.object, texture);
    for (size_t i = 0; texture && i < PL_COUNT_OF(switches); i++) {
        (void)snprintf(name, sizeof name, "%s%s%s", switches[i][0], stem, switches[i][1]);
        texture = pl_fbx_input_number(from.object, name, 1) != 0 ? texture : NULL;
    }
    return texture && is_enabled(from, what) ? texture : NULL;
}

static bool read_map(pl_fbx *fbx, stated from, pl_fbx_role what, plinth_slot slot,
                     pl_fbx_material *material) {
    const pl_fbx_object *texture = material->maps[slot].file ? NULL : find_texture(fbx, from, what);
    if (!texture) {
        return true;
    }
    double strength = what >= PL_FBX_NORMAL ? number(from, what, 1) : 1;
    if (!pl_fbx_put_map(fbx, material, slot, texture, strength)) {
        return false;
    }
    plinth_texture *placed = &material->maps[slot].texture;
    if (what == PL_FBX_SHEEN || what == PL_FBX_ANISOTROPY) {
        pl_fbx_read_as_amount(placed);
    } else if ((what == PL_FBX_ROUGHNESS || what == PL_FBX_COAT_ROUGHNESS) &&
               holds_glossiness(from, what)) {
        pl_fbx_invert(placed);
    }
    return true;
}

static bool read_maps(pl_fbx *fbx, stated from, pl_fbx_material *material) {
    static const struct {
        pl_fbx_role role;
        plinth_slot slot;
    } rows[] = {
        {PL_FBX_BASE_COLOR, PLINTH_SLOT_DIFFUSE},
        {PL_FBX_METALLIC, PLINTH_SLOT_METALLIC},
        {PL_FBX_ROUGHNESS, PLINTH_SLOT_ROUGHNESS},
        {PL_FBX_REFLECTANCE, PLINTH_SLOT_SPECULAR},
        {PL_FBX_SPECULAR_TINT, PLINTH_SLOT_SPECULAR},
        {PL_FBX_SPECULAR_WEIGHT, PLINTH_SLOT_SPECULAR_WEIGHT},
        {PL_FBX_EMISSION_COLOR, PLINTH_SLOT_EMISSIVE},
        {PL_FBX_OPACITY, PLINTH_SLOT_OPACITY},
        {PL_FBX_TRANSMISSION, PLINTH_SLOT_TRANSMISSION},
        {PL_FBX_THICKNESS, PLINTH_SLOT_THICKNESS},
        {PL_FBX_SHEEN, PLINTH_SLOT_SHEEN},
        {PL_FBX_SHEEN_COLOR, PLINTH_SLOT_SHEEN},
        {PL_FBX_SHEEN_ROUGHNESS, PLINTH_SLOT_SHEEN_ROUGHNESS},
        {PL_FBX_COAT, PLINTH_SLOT_CLEARCOAT},
        {PL_FBX_COAT_ROUGHNESS, PLINTH_SLOT_CLEARCOAT_ROUGHNESS},
        {PL_FBX_COAT_NORMAL, PLINTH_SLOT_CLEARCOAT_NORMAL},
        {PL_FBX_FILM, PLINTH_SLOT_IRIDESCENCE},
        {PL_FBX_ANISOTROPY, PLINTH_SLOT_ANISOTROPY},
        {PL_FBX_NORMAL, PLINTH_SLOT_NORMAL},
        {PL_FBX_BUMP, PLINTH_SLOT_BUMP},
        {PL_FBX_OCCLUSION, PLINTH_SLOT_OCCLUSION},
        {PL_FBX_DISPLACEMENT, PLINTH_SLOT_DISPLACEMENT},
    };
    for (size_t i = 0; i < PL_COUNT_OF(rows); i++) {
        if (!read_map(fbx, from, rows[i].role, rows[i].slot, material)) {
            return false;
        }
    }
    return material->values.diffuse_transmission == 0 ||
           read_map(fbx, from, PL_FBX_SUBSURFACE_COLOR, PLINTH_SLOT_DIFFUSE_TRANSMISSION_COLOR,
                    material);
}

/* Maya has one input for both kinds of relief. Its exporter folds a bump2d node into two more. */
static bool read_camera_normal(pl_fbx *fbx, const pl_fbx_object *object,
                               pl_fbx_material *material) {
    bool holds_normals = pl_fbx_input_number(object, "normalCameraUsedAs", 0) == 1;
    double factor = pl_fbx_input_number(object, "normalCameraFactor", 0);
    const pl_fbx_object *texture = pl_fbx_input_texture(object, "normalCamera");
    pl_fbx_claim_texture(fbx, object, texture);
    return pl_fbx_put_map(fbx, material, holds_normals ? PLINTH_SLOT_NORMAL : PLINTH_SLOT_BUMP,
                          texture, factor != 0 ? factor : 1);
}

/* Stingray moves all its maps at once. */
static void read_tiling(const pl_fbx_object *object, pl_fbx_material *material) {
    pl_fbx_property scales = pl_fbx_find_input(object, "uvScale");
    pl_fbx_property offsets = pl_fbx_find_input(object, "uvOffset");
    for (size_t axis = 0; axis < 2; axis++) {
        float scale =
            pl_fbx_clamp(pl_fbx_real(scales.record, scales.first + axis, 1), -FLT_MAX, FLT_MAX);
        float offset =
            pl_fbx_clamp(pl_fbx_real(offsets.record, offsets.first + axis, 0), -FLT_MAX, FLT_MAX);
        for (size_t slot = 0; (scale != 1 || offset != 0) && slot < PL_SLOT_COUNT; slot++) {
            plinth_texture *texture = &material->maps[slot].texture;
            texture->scale[axis] = texture->uv_transform[4 * axis] = scale;
            texture->offset[axis] = offset;
            texture->uv_transform[6 + axis] =
                pl_fbx_clamp(axis == 0 ? offset : 1.0 - scale - offset, -FLT_MAX, FLT_MAX);
        }
    }
}

static bool warn_of_losses(pl_fbx *fbx, stated from, const plinth_material *values) {
    float coat[3];
    read_color(from, PL_FBX_COAT_COLOR, 1, 1, coat);
    const char *const losses[] = {
        values->diffuse_transmission == 0 && number(from, PL_FBX_SUBSURFACE, 0) > 0
            ? "subsurface scattering"
            : NULL,
        values->clearcoat > 0 && coat[0] + coat[1] + coat[2] < 3 ? "coat's colour" : NULL};
    for (size_t i = 0; i < PL_COUNT_OF(losses); i++) {
        if (losses[i] && !pl_warn(fbx->load, "unsupported-material",
                                  pl_fbx_place(fbx->document, from.object->record),
                                  "a material's %s is left out", losses[i])) {
            return false;
        }
    }
    return true;
}

bool pl_fbx_read_shader_maps(pl_fbx *fbx, const pl_fbx_object *object, pl_fbx_material *material) {
    stated from = {object, material->shader};
    if (material->is_physical) {
        if (!read_maps(fbx, from, material) || !read_camera_normal(fbx, object, material)) {
            return false;
        }
        read_tiling(object, material);
    }
    return warn_of_losses(fbx, from, &material->values);
}
