#include "formats/gltf/stages.h"
#include "formats/gltf/textures.h"

#include <float.h>

/* What an index of refraction of 1.5 reflects, head on. */
#define USUAL_REFLECTANCE 0.04F

/* A material while it is read. */
typedef struct draft {
    pl_gltf_textures *textures;
    pl_json stated;
    plinth_material *material;
    plinth_texture maps[PL_SLOT_COUNT]; /* those with an image are in use */
} draft;

static float clamped(float value, float most) {
    return PL_MAX(0, PL_MIN(value, most));
}

static bool read_map(draft *made, pl_json owner, const char *key, plinth_slot slot) {
    made->maps[slot] = pl_default_texture(slot);
    made->maps[slot].channel = pl_material_slots[slot].channel;
    return pl_gltf_read_texture(made->textures, owner, key, &made->maps[slot]);
}

static bool read_channel(draft *made, pl_json owner, const char *key, plinth_slot slot,
                         plinth_channel channel) {
    bool ok = read_map(made, owner, key, slot);
    made->maps[slot].channel = channel;
    return ok;
}

/* Gives another slot one channel of the same texture. */
static plinth_texture *share_map(draft *made, plinth_slot from, plinth_slot slot,
                                 plinth_channel channel) {
    plinth_texture *map = &made->maps[slot];
    *map = made->maps[from];
    map->slot = slot;
    map->channel = channel;
    map->color_space = PLINTH_COLOR_SPACE_DATA;
    return map;
}

static bool read_color(draft *made, pl_json owner, const char *factor, const char *texture) {
    float color[4] = {1, 1, 1, 1};
    size_t count = pl_json_count(pl_json_get(owner, factor)) == 3 ? 3 : 4;
    if (!pl_json_floats(owner, factor, color, count)) {
        return false;
    }
    memcpy(made->material->diffuse, color, sizeof made->material->diffuse);
    made->material->opacity = clamped(color[3], 1);
    return read_map(made, owner, texture, PLINTH_SLOT_DIFFUSE);
}

/* ---- The two ways to state a surface ------------------------------------------------------- */

/* Phong's highlight has the colour that the surface reflects head on. */
static void derive_specular(plinth_material *material) {
    float root = (material->ior - 1) / (material->ior + 1);
    for (size_t i = 0; i < 3; i++) {
        float plain = clamped(root * root * material->specular_tint[i], 1);
        material->specular[i] = plain * material->specular_weight * (1 - material->metallic) +
                                material->diffuse[i] * material->metallic;
    }
}

static bool read_metallic_roughness(draft *made) {
    plinth_material *material = made->material;
    pl_json specular = pl_json_extension(made->stated, "KHR_materials_specular");
    pl_json pbr;
    material->metallic = material->roughness = 1;
    if (!pl_json_object(made->stated, "pbrMetallicRoughness", &pbr) ||
        !read_color(made, pbr, "baseColorFactor", "baseColorTexture") ||
        !pl_json_float(pbr, "metallicFactor", &material->metallic) ||
        !pl_json_float(pbr, "roughnessFactor", &material->roughness) ||
        !read_channel(made, pbr, "metallicRoughnessTexture", PLINTH_SLOT_ROUGHNESS,
                      PLINTH_CHANNEL_GREEN) ||
        !pl_json_float(pl_json_extension(made->stated, "KHR_materials_ior"), "ior",
                       &material->ior) ||
        !pl_json_float(specular, "specularFactor", &material->specular_weight) ||
        !pl_json_floats(specular, "specularColorFactor", material->specular_tint, 3) ||
        !read_map(made, specular, "specularTexture", PLINTH_SLOT_SPECULAR_WEIGHT) ||
        !read_map(made, specular, "specularColorTexture", PLINTH_SLOT_SPECULAR)) {
        return false;
    }
    share_map(made, PLINTH_SLOT_ROUGHNESS, PLINTH_SLOT_METALLIC, PLINTH_CHANNEL_BLUE);
    material->metallic = clamped(material->metallic, 1);
    material->roughness = clamped(material->roughness, 1);
    material->specular_weight = clamped(material->specular_weight, 1);
    material->ior = clamped(material->ior, FLT_MAX);
    material->surface_ior = material->ior;
    derive_specular(material);
    return true;
}

/* This is a non-metal whose reflectance is stated outright, so a tint expresses it. */
static bool read_specular_glossiness(draft *made, pl_json stated) {
    plinth_material *material = made->material;
    float glossiness = 1;
    material->specular[0] = material->specular[1] = material->specular[2] = 1;
    if (!read_color(made, stated, "diffuseFactor", "diffuseTexture") ||
        !pl_json_floats(stated, "specularFactor", material->specular, 3) ||
        !pl_json_float(stated, "glossinessFactor", &glossiness) ||
        !read_map(made, stated, "specularGlossinessTexture", PLINTH_SLOT_SPECULAR)) {
        return false;
    }
    for (size_t i = 0; i < 3; i++) {
        material->specular_tint[i] = clamped(material->specular[i], 1) / USUAL_REFLECTANCE;
    }
    plinth_texture *map =
        share_map(made, PLINTH_SLOT_SPECULAR, PLINTH_SLOT_ROUGHNESS, PLINTH_CHANNEL_ALPHA);
    map->bias = 1;
    map->gain = -clamped(glossiness, 1);
    material->roughness = map->image && map->image->found ? 1 : 1 + map->gain;
    material->shininess = pl_shininess_from_roughness(1 + map->gain);
    return true;
}

static bool read_surface(draft *made) {
    pl_json glossy = pl_json_extension(made->stated, "KHR_materials_pbrSpecularGlossiness");
    if (pl_json_exists(glossy)) {
        return read_specular_glossiness(made, glossy);
    }
    bool ok = read_metallic_roughness(made);
    made->material->shininess = pl_shininess_from_roughness(made->material->roughness);
    return ok;
}

/* ---- The rest ------------------------------------------------------------------------------ */

static bool read_emission(draft *made) {
    float *emissive = made->material->emissive;
    float strength = 1;
    if (!pl_json_floats(made->stated, "emissiveFactor", emissive, 3) ||
        !pl_json_float(pl_json_extension(made->stated, "KHR_materials_emissive_strength"),
                       "emissiveStrength", &strength)) {
        return false;
    }
    for (size_t i = 0; i < 3; i++) {
        emissive[i] = clamped(emissive[i] * strength, FLT_MAX);
    }
    return read_map(made, made->stated, "emissiveTexture", PLINTH_SLOT_EMISSIVE);
}

static bool read_relief(draft *made) {
    pl_json stated = made->stated;
    return read_map(made, stated, "normalTexture", PLINTH_SLOT_NORMAL) &&
           pl_json_float(pl_json_get(stated, "normalTexture"), "scale",
                         &made->maps[PLINTH_SLOT_NORMAL].strength) &&
           read_channel(made, stated, "occlusionTexture", PLINTH_SLOT_OCCLUSION,
                        PLINTH_CHANNEL_RED) &&
           pl_json_float(pl_json_get(stated, "occlusionTexture"), "strength",
                         &made->maps[PLINTH_SLOT_OCCLUSION].strength);
}

static bool read_modes(pl_json stated, plinth_material *material) {
    pl_span mode = pl_span_of("OPAQUE");
    material->double_sided = material->tints_rim = material->mixed_winding = false;
    if (!pl_json_string(stated, "alphaMode", &mode) ||
        !pl_json_float(stated, "alphaCutoff", &material->alpha_cutoff) ||
        !pl_json_bool(stated, "doubleSided", &material->double_sided)) {
        return false;
    }
    if (pl_json_exists(pl_json_extension(stated, "KHR_materials_unlit"))) {
        material->illumination = 0;
        material->unlit = true;
    }
    material->alpha_mode = pl_span_is(mode, "BLEND")  ? PLINTH_ALPHA_BLEND
                           : pl_span_is(mode, "MASK") ? PLINTH_ALPHA_MASK
                                                      : PLINTH_ALPHA_OPAQUE;
    return material->alpha_mode != PLINTH_ALPHA_OPAQUE || pl_span_is(mode, "OPAQUE") ||
           pl_warn(pl_json_load(stated), "guessed-material-value", pl_json_place(stated),
                   "the alphaMode '%.*s' is unknown, so it is opaque", PL_SPAN_ARGS(mode));
}

static bool keep_text(pl_json stated, plinth_material *material) {
    static const char *const understood[] = {"KHR_materials_emissive_strength",
                                             "KHR_materials_ior",
                                             "KHR_materials_pbrSpecularGlossiness",
                                             "KHR_materials_specular",
                                             "KHR_materials_unlit",
                                             NULL};
    return pl_json_text_without(pl_json_get(stated, "extensions"), understood,
                                &material->extensions) &&
           pl_json_text(stated, "extras", &material->extras);
}

/* The default material is one that states nothing. */
static plinth_material *make_material(pl_gltf *gltf, pl_gltf_textures *textures, pl_json stated) {
    pl_materials *materials = &gltf->builder->materials;
    pl_span name;
    draft made = {.textures = textures, .stated = stated};
    made.material = pl_gltf_name(stated, &name) ? pl_add_material(materials, name) : NULL;
    if (!made.material || !read_surface(&made) || !read_emission(&made) || !read_relief(&made) ||
        !read_modes(stated, made.material) || !keep_text(stated, made.material)) {
        return NULL;
    }
    size_t count = 0;
    for (size_t slot = 0; slot < PL_SLOT_COUNT; slot++) {
        if (made.maps[slot].image) {
            made.maps[count++] = made.maps[slot];
        }
    }
    return pl_set_textures(materials, made.material, made.maps, count) ? made.material : NULL;
}

bool pl_gltf_read_materials(pl_gltf *gltf) {
    pl_gltf_textures textures;
    gltf->builder->materials.states_alpha_modes = true;
    gltf->builder->materials.states_gltf_forms = true;
    gltf->made_materials =
        pl_scratch_record(gltf->load, (size_t)gltf->materials.count + 1, sizeof(void *));
    bool ok = pl_gltf_begin_textures(gltf, &textures);
    for (uint32_t i = 0; ok && i < gltf->materials.count; i++) {
        gltf->made_materials[i] = make_material(gltf, &textures, pl_json_item(&gltf->materials, i));
        ok = gltf->made_materials[i] != NULL;
    }
    return ok;
}

const plinth_material *pl_gltf_material(pl_gltf *gltf, uint32_t index) {
    plinth_material **material = &gltf->made_materials[PL_MIN(index, gltf->materials.count)];
    if (!*material) {
        *material = make_material(gltf, &(pl_gltf_textures){.gltf = gltf}, (pl_json){0});
    }
    return *material;
}
