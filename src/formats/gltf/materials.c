/* Reads materials by the rows of the material table. */
#include "formats/gltf/extensions.h"
#include "formats/gltf/metadata.h"
#include "formats/gltf/stages.h"
#include "formats/gltf/textures.h"

/* A material while it is read. */
typedef struct draft {
    pl_gltf *gltf;
    pl_json groups[PL_GROUP_COUNT]; /* the objects that hold its values; most are absent */
    pl_json glossy;                 /* KHR_materials_pbrSpecularGlossiness, which replaces three */
    plinth_material *material;
} draft;

static bool find_groups(draft *made, pl_json stated) {
    pl_json extensions = pl_json_get(stated, "extensions");
    made->groups[PL_GROUP_MATERIAL] = stated;
    made->glossy = pl_json_get(extensions, "KHR_materials_pbrSpecularGlossiness");
    for (size_t group = PL_FIRST_EXTENSION_GROUP;
         pl_json_exists(extensions) && group < PL_GROUP_COUNT; group++) {
        made->groups[group] = pl_json_get(extensions, pl_group_names[group]);
        made->material->stated_groups |= (uint32_t)pl_json_exists(made->groups[group]) << group;
    }
    if (pl_json_exists(made->glossy)) {
        made->groups[PL_GROUP_IOR] = made->groups[PL_GROUP_SPECULAR] = (pl_json){0};
        return true;
    }
    return pl_json_object(stated, pl_group_names[PL_GROUP_PBR], &made->groups[PL_GROUP_PBR]);
}

/* ---- Values -------------------------------------------------------------------------------- */

/* Some exporters leave out the alpha. */
static bool read_base_color(pl_json owner, const char *key, plinth_material *material) {
    float color[4] = {1, 1, 1, 1};
    if (!pl_json_floats(owner, key, color, pl_json_count(pl_json_get(owner, key)) == 3 ? 3 : 4)) {
        return false;
    }
    memcpy(material->diffuse, color, sizeof material->diffuse);
    material->opacity = pl_clamp_to_range(color[3], PL_FROM_0_TO_1);
    return true;
}

static bool read_value(pl_json owner, const pl_material_value *value, plinth_material *material) {
    float *floats = pl_floats_of(material, &value->field);
    if (floats == material->diffuse) {
        return read_base_color(owner, value->key, material);
    }
    if (value->field.width == 1 ? !pl_json_float(owner, value->key, floats)
                                : !pl_json_floats(owner, value->key, floats, value->field.width)) {
        return false;
    }
    /* Exporters from before KHR_materials_emissive_strength state colours above 1. */
    for (size_t i = 0; i < value->field.width; i++) {
        floats[i] = pl_clamp_to_range(floats[i], floats == material->emissive_color ? PL_FROM_0
                                                                                    : value->range);
    }
    return true;
}

static bool read_values(const draft *made) {
    plinth_material *material = made->material;
    material->metallic = material->roughness = 1;
    for (const pl_material_value *value = pl_material_values;
         value < pl_material_values + PL_MATERIAL_VALUE_COUNT; value++) {
        pl_json owner = made->groups[value->group];
        if (value->key && pl_json_exists(owner) && !read_value(owner, value, material)) {
            return false;
        }
    }
    material->ior = material->surface_ior;
    pl_derive_older_forms(material);
    if (pl_brightest(material->emissive_color) > 1) {
        pl_split_emission(material);
    }
    pl_derive_phong(material);
    return true;
}

static bool read_modes(pl_json stated, plinth_material *material) {
    pl_span mode = pl_span_of("OPAQUE");
    material->double_sided = material->tints_rim = material->mixed_winding = false;
    if (!pl_json_string(stated, "alphaMode", &mode) ||
        !pl_json_bool(stated, "doubleSided", &material->double_sided)) {
        return false;
    }
    material->unlit = pl_json_exists(pl_json_extension(stated, "KHR_materials_unlit"));
    material->illumination = material->unlit ? 0 : material->illumination;
    material->alpha_mode = pl_span_is(mode, "BLEND")  ? PLINTH_ALPHA_BLEND
                           : pl_span_is(mode, "MASK") ? PLINTH_ALPHA_MASK
                                                      : PLINTH_ALPHA_OPAQUE;
    return material->alpha_mode != PLINTH_ALPHA_OPAQUE || pl_span_is(mode, "OPAQUE") ||
           pl_warn(pl_json_load(stated), "guessed-material-value", pl_json_place(stated),
                   "the alphaMode '%.*s' is unknown, so it is opaque", PL_SPAN_ARGS(mode));
}

/* ---- Maps ---------------------------------------------------------------------------------- */

static bool read_map(pl_gltf *gltf, pl_json reference, plinth_slot slot, plinth_texture *map) {
    const pl_material_slot *kind = &pl_material_slots[slot];
    *map = pl_default_texture(slot);
    map->channel = kind->channel;
    return pl_gltf_read_texture(gltf, reference, map) &&
           (!kind->strength_key || pl_json_float(reference, kind->strength_key, &map->strength));
}

/* Specular-glossiness is a non-metal whose reflectance is stated outright, so a tint expresses it.
 * Its roughness is 1 less the glossiness, which is the specular map's alpha. */
static bool read_specular_glossiness(const draft *made, plinth_texture maps[PL_SLOT_COUNT]) {
    plinth_material *material = made->material;
    pl_json stated = made->glossy;
    float glossiness = 1;
    material->metallic = 0;
    material->specular[0] = material->specular[1] = material->specular[2] = 1;
    if (!read_base_color(stated, "diffuseFactor", material) ||
        !pl_json_floats(stated, "specularFactor", material->specular, 3) ||
        !pl_json_float(stated, "glossinessFactor", &glossiness) ||
        !read_map(made->gltf, pl_json_get(stated, "diffuseTexture"), PLINTH_SLOT_DIFFUSE,
                  &maps[PLINTH_SLOT_DIFFUSE]) ||
        !read_map(made->gltf, pl_json_get(stated, "specularGlossinessTexture"),
                  PLINTH_SLOT_SPECULAR, &maps[PLINTH_SLOT_SPECULAR])) {
        return false;
    }
    for (size_t i = 0; i < 3; i++) {
        material->specular_tint[i] =
            pl_clamp_to_range(material->specular[i], PL_FROM_0_TO_1) / PL_USUAL_F0;
    }
    plinth_texture *map = &maps[PLINTH_SLOT_ROUGHNESS];
    *map = maps[PLINTH_SLOT_SPECULAR];
    map->slot = PLINTH_SLOT_ROUGHNESS;
    map->channel = PLINTH_CHANNEL_ALPHA;
    map->color_space = PLINTH_COLOR_SPACE_DATA;
    map->bias = 1;
    map->gain = -pl_clamp_to_range(glossiness, PL_FROM_0_TO_1);
    material->roughness = map->image && map->image->found ? 1 : 1 + map->gain;
    material->shininess = pl_shininess_from_roughness(1 + map->gain);
    return true;
}

static bool read_maps(const draft *made) {
    plinth_texture maps[PL_SLOT_COUNT];
    for (plinth_slot slot = 0; slot < PL_SLOT_COUNT; slot++) {
        const pl_material_slot *kind = &pl_material_slots[slot];
        pl_json owner = made->groups[kind->group];
        pl_json reference = pl_json_exists(owner) ? pl_json_get(owner, kind->key) : owner;
        maps[slot].image = NULL;
        if (slot == PLINTH_SLOT_METALLIC && pl_json_exists(reference)) {
            maps[slot] = maps[PLINTH_SLOT_ROUGHNESS];
            maps[slot].slot = slot;
            maps[slot].channel = kind->channel;
        } else if (pl_json_exists(reference) &&
                   !read_map(made->gltf, reference, slot, &maps[slot])) {
            return false;
        }
    }
    if (pl_json_exists(made->glossy) && !read_specular_glossiness(made, maps)) {
        return false;
    }
    size_t count = 0;
    for (size_t slot = 0; slot < PL_SLOT_COUNT; slot++) {
        if (maps[slot].image) {
            maps[count++] = maps[slot];
        }
    }
    return pl_set_textures(&made->gltf->builder->materials, made->material, maps, count);
}

static bool read_extension_textures(pl_gltf *gltf, pl_json extensions, plinth_material *material) {
    PL_ARRAY(const plinth_texture *) list = {0};
    for (pl_json name = pl_json_first(extensions); pl_json_exists(name);
         name = pl_json_next(name)) {
        pl_json within = pl_gltf_reads_extension(name) ? (pl_json){0} : pl_json_value_of(name);
        for (pl_json at = within; pl_json_exists(at); at = pl_json_step_into(within, at)) {
            plinth_texture map;
            if (pl_gltf_is_texture_reference(at) &&
                (!read_map(gltf, at, PLINTH_SLOT_DECAL, &map) ||
                 !PL_APPEND(gltf->load, &list,
                            map.image ? pl_publish_items(gltf->load, &map, 1, sizeof map)
                                      : NULL))) {
                return false;
            }
        }
    }
    material->extension_textures = PL_PUBLISH(gltf->load, &list);
    material->extension_texture_count = list.count;
    pl_release(gltf->load, (void *)list.items);
    return !pl_failed(gltf->load);
}

/* ---- Materials ----------------------------------------------------------------------------- */

/* The default material is one that states nothing. */
static plinth_material *make_material(pl_gltf *gltf, pl_json stated) {
    pl_span name;
    draft made = {.gltf = gltf};
    plinth_material *material = made.material =
        pl_gltf_name(stated, &name) ? pl_add_material(&gltf->builder->materials, name) : NULL;
    bool is_read = material && find_groups(&made, stated) && read_values(&made) &&
                   read_maps(&made) && read_modes(stated, material) &&
                   pl_gltf_keep_text(gltf, stated, &material->extras, &material->extensions) &&
                   (!material->extensions || !gltf->load->options.keep_all ||
                    read_extension_textures(gltf, pl_json_get(stated, "extensions"), material));
    return is_read ? material : NULL;
}

bool pl_gltf_read_materials(pl_gltf *gltf) {
    gltf->builder->materials.states_alpha_modes = true;
    gltf->builder->materials.states_gltf_forms = true;
    gltf->builder->materials.finder.ignores_tiles = true;
    gltf->made_materials =
        pl_scratch_record(gltf->load, (size_t)gltf->materials.count + 1, sizeof(void *));
    bool ok = pl_gltf_begin_textures(gltf);
    for (uint32_t i = 0; ok && i < gltf->materials.count; i++) {
        gltf->made_materials[i] = make_material(gltf, pl_json_item(&gltf->materials, i));
        ok = gltf->made_materials[i] != NULL;
    }
    return ok;
}

const plinth_material *pl_gltf_material(pl_gltf *gltf, uint32_t index) {
    plinth_material **material = &gltf->made_materials[PL_MIN(index, gltf->materials.count)];
    if (!*material) {
        *material = make_material(gltf, (pl_json){0});
    }
    return *material;
}
