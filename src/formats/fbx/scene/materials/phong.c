/* Lambert and Phong, the format's own materials, as each exporter fills them in. */
#include "formats/fbx/scene/materials/material.h"
#include "formats/fbx/scene/materials/names.h"

#include <float.h>
#include <math.h>

/* Each colour is stated as a colour and a factor, and often again as their product. */
typedef struct color_names {
    const char *color, *factor, *product;
} color_names;

static bool is_own(const pl_fbx_object *object, const char *name) {
    return pl_fbx_find_property(object, name).is_own;
}

static bool changes(const pl_fbx_object *object, const char *name) {
    return object->overrides && pl_fbx_find_property(object, name).changes;
}

/* Returns the factor, which is not applied. */
static float read_color(const pl_fbx_object *object, color_names names, double fallback,
                        float color[3]) {
    double stated[3] = {fallback, fallback, fallback};
    bool only_product = is_own(object, names.product) && !is_own(object, names.color) &&
                        !is_own(object, names.factor);
    if (only_product || !pl_fbx_vector(object, names.color, stated)) {
        pl_fbx_vector(object, names.product, stated);
    }
    for (size_t i = 0; i < 3; i++) {
        color[i] = pl_fbx_clamp(stated[i], 0, FLT_MAX);
    }
    return only_product ? 1 : pl_fbx_clamp(pl_fbx_number(object, names.factor, 1), 0, FLT_MAX);
}

static float read_scaled_color(const pl_fbx_object *object, color_names names, double fallback,
                               float color[3]) {
    float factor = read_color(object, names, fallback, color);
    for (size_t i = 0; i < 3; i++) {
        color[i] = pl_fbx_clamp((double)color[i] * factor, 0, FLT_MAX);
    }
    return factor;
}

/* The factor is left out, as Maya's default is 0.8. But a take may dim the colour by it. */
static void read_diffuse(const pl_fbx_object *object, float color[3]) {
    static const color_names names = {"DiffuseColor", "DiffuseFactor", "Diffuse"};
    double factor = read_color(object, names, 0.8, color);
    if (changes(object, names.factor)) {
        pl_fbx_object at_rest = *object;
        at_rest.overrides = NULL;
        double usual = pl_fbx_number(&at_rest, names.factor, 1);
        for (size_t i = 0; i < 3; i++) {
            color[i] = pl_fbx_clamp(color[i] * factor / (usual > 0 ? usual : 1), 0, FLT_MAX);
        }
    }
}

static void read_highlight(const pl_fbx_object *object, pl_fbx_material *material) {
    static const color_names names = {"SpecularColor", "SpecularFactor", "Specular"};
    plinth_material *values = &material->values;
    /* A file has one template for all its materials, so a Lambert may inherit a Phong's values. */
    pl_span model = pl_fbx_text(pl_fbx_child(object->record, "ShadingModel"), 0);
    if (pl_span_is(model, "lambert") && !is_own(object, names.color)) {
        values->illumination = 1;
        values->roughness = 1;
        return;
    }
    material->specular_factor = read_scaled_color(object, names, 0.2, values->specular);
    bool only_old_name = is_own(object, "Shininess") && !is_own(object, "ShininessExponent");
    double exponent = pl_fbx_number(object, only_old_name ? "Shininess" : "ShininessExponent", 20);
    values->shininess = pl_fbx_clamp(exponent, 0, FLT_MAX);
    bool is_matte = values->specular[0] + values->specular[1] + values->specular[2] == 0;
    values->roughness = is_matte ? 1 : pl_roughness_from_shininess(values->shininess);
}

/* Blender writes (10 - 10 * roughness) squared, and a quarter for the usual reflectance. */
static void read_principled(const pl_fbx_object *object, pl_fbx_material *material) {
    plinth_material *values = &material->values;
    values->roughness = pl_fbx_clamp(1 - sqrt((double)values->shininess) / 10, 0, 1);
    values->metallic = pl_fbx_clamp(pl_fbx_number(object, "ReflectionFactor", 0), 0, 1);
    values->specular_weight = pl_fbx_clamp(4.0 * material->specular_factor, 0, 1);
}

/* Transparency is a colour times a factor. Maya leaves the factor at 1 and 3ds Max the colour at
 * white; others state the factor alone. Most add the result as Opacity. */
static float opacity_from_transparency(const pl_fbx_object *object, double factor) {
    double color[3] = {0};
    pl_fbx_vector(object, "TransparentColor", color);
    bool only_factor = !is_own(object, "TransparentColor") && factor < 1;
    return pl_fbx_clamp(1 - factor * (only_factor ? 1 : (color[0] + color[1] + color[2]) / 3), 0,
                        1);
}

static void read_opacity(const pl_fbx_object *object, pl_fbx_material *material) {
    double factor = pl_fbx_number(object, "TransparencyFactor", 0);
    float opacity = opacity_from_transparency(object, factor);
    /* A take that fades a material leaves that result as it is at rest. */
    bool fades = changes(object, "TransparencyFactor") || changes(object, "TransparentColor");
    bool means_it = opacity > 0 || fades;
    if (changes(object, "Opacity") || (!fades && is_own(object, "Opacity"))) {
        opacity = pl_fbx_clamp(pl_fbx_number(object, "Opacity", 1), 0, 1);
        means_it = opacity > 0 || factor > 0 || !is_own(object, "TransparencyFactor") ||
                   changes(object, "Opacity");
    }
    material->guesses_opacity = !means_it;
    material->values.opacity = means_it ? opacity : 1;
}

void pl_fbx_read_phong(const pl_fbx_object *object, bool is_principled, pl_fbx_material *material) {
    plinth_material *values = &material->values;
    read_diffuse(object, values->diffuse);
    material->ambient_factor = read_scaled_color(
        object, (color_names){"AmbientColor", "AmbientFactor", "Ambient"}, 0, values->ambient);
    material->emissive_factor = read_scaled_color(
        object, (color_names){"EmissiveColor", "EmissiveFactor", "Emissive"}, 0, values->emissive);
    read_highlight(object, material);
    if (is_principled) {
        read_principled(object, material);
    }
    read_opacity(object, material);
}

bool pl_fbx_read_phong_maps(pl_fbx *fbx, const pl_fbx_object *object, pl_fbx_material *material) {
    static const struct {
        const char *property;
        plinth_slot slot, principled_slot;
        const char *strength;
    } rows[] = {
        {"DiffuseColor", PLINTH_SLOT_DIFFUSE, PLINTH_SLOT_DIFFUSE, NULL},
        {"Diffuse", PLINTH_SLOT_DIFFUSE, PLINTH_SLOT_DIFFUSE, NULL},
        {"SpecularColor", PLINTH_SLOT_SPECULAR, PLINTH_SLOT_SPECULAR, NULL},
        {"SpecularFactor", PLINTH_SLOT_SPECULAR, PLINTH_SLOT_SPECULAR, NULL},
        {"EmissiveColor", PLINTH_SLOT_EMISSIVE, PLINTH_SLOT_EMISSIVE, NULL},
        {"EmissiveFactor", PLINTH_SLOT_EMISSIVE, PLINTH_SLOT_EMISSIVE, NULL},
        {"AmbientColor", PLINTH_SLOT_AMBIENT, PLINTH_SLOT_AMBIENT, NULL},
        {"NormalMap", PLINTH_SLOT_NORMAL, PLINTH_SLOT_NORMAL, "BumpFactor"},
        {"Bump", PLINTH_SLOT_BUMP, PLINTH_SLOT_BUMP, "BumpFactor"},
        {"TransparencyFactor", PLINTH_SLOT_OPACITY, PLINTH_SLOT_OPACITY, NULL},
        {"TransparentColor", PLINTH_SLOT_OPACITY, PLINTH_SLOT_OPACITY, NULL},
        {"ShininessExponent", PLINTH_SLOT_SHININESS, PLINTH_SLOT_ROUGHNESS, NULL},
        {"Shininess", PLINTH_SLOT_SHININESS, PLINTH_SLOT_ROUGHNESS, NULL},
        {"ReflectionColor", PLINTH_SLOT_REFLECTION, PLINTH_SLOT_REFLECTION, NULL},
        {"ReflectionFactor", PLINTH_SLOT_REFLECTION, PLINTH_SLOT_METALLIC, NULL},
        {"DisplacementColor", PLINTH_SLOT_DISPLACEMENT, PLINTH_SLOT_DISPLACEMENT,
         "DisplacementFactor"},
    };
    for (size_t row = 0; row < PL_COUNT_OF(rows); row++) {
        plinth_slot slot =
            fbx->materials->is_principled ? rows[row].principled_slot : rows[row].slot;
        double strength = rows[row].strength ? pl_fbx_number(object, rows[row].strength, 1) : 1;
        for (size_t i = 0; i < object->source_count; i++) {
            const pl_fbx_link *link = &object->sources[i];
            if (!pl_span_is(link->property, rows[row].property) ||
                !pl_fbx_is_texture(link->object)) {
                continue;
            }
            pl_fbx_claim_texture(fbx, object, link->object);
            if (!pl_fbx_put_map(fbx, material, slot, link->object, strength)) {
                return false;
            }
        }
    }
    return true;
}
