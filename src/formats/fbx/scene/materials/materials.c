/* A material object is read once. The scene gets one material for each set of uv numbers and
 * version 6 textures that meshes give it, which is nearly always one. */
#include "formats/fbx/scene/materials/materials.h"

#include "formats/fbx/scene/extras.h"
#include "formats/fbx/scene/geometry/geometry.h"
#include "formats/fbx/scene/materials/material.h"
#include "formats/fbx/scene/materials/shaders.h"

#include <float.h>

/* Blending can't refract, so clear glass keeps this much, lest it vanish. */
#define OPACITY_OF_GLASS 0.25F

static bool is_from_principled_blender(const pl_fbx_document *document) {
    static const char prefix[] = "Blender (stable FBX IO) - ";
    static const char first_version[] = "2.80";
    const pl_fbx_record *header = pl_fbx_child(&document->root, "FBXHeaderExtension");
    pl_span creator = pl_fbx_text(pl_fbx_child(header, "Creator"), 0);
    size_t size = sizeof prefix - 1;
    if (creator.size < size + sizeof first_version - 1 ||
        memcmp(creator.start, prefix, size) != 0) {
        return false;
    }
    const char *version = creator.start + size;
    return version[1] != '.' || memcmp(version, first_version, sizeof first_version - 1) >= 0;
}

static bool begin(pl_fbx *fbx) {
    pl_fbx_materials *all = fbx->materials = pl_scratch_record(fbx->load, 1, sizeof *all);
    if (!all) {
        return false;
    }
    all->is_principled = is_from_principled_blender(fbx->document);
    all->cache = pl_allocate_zeroed(fbx->load, fbx->graph->object_count + 1, sizeof *all->cache);
    return all->cache && pl_fbx_index_videos(fbx);
}

static pl_fbx_material default_material(void) {
    return (pl_fbx_material){.values = pl_default_material(),
                             .specular_factor = 1,
                             .emissive_factor = 1,
                             .ambient_factor = 1,
                             .sheen_factor = 1};
}

static void read_values(const pl_fbx *fbx, const pl_fbx_object *object, const pl_fbx_shader *shader,
                        pl_fbx_material *material) {
    *material = default_material();
    material->shader = shader;
    material->is_physical = shader && !shader->is_over_phong;
    if (!material->is_physical) {
        pl_fbx_read_phong(object, fbx->materials->is_principled, material);
    }
    if (shader) {
        pl_fbx_read_shader(object, material);
    }
}

static const pl_fbx_material *read_material(pl_fbx *fbx, const pl_fbx_object *object) {
    pl_fbx_cache *cache = &fbx->materials->cache[object->index];
    if (cache->material) {
        return cache->material;
    }
    pl_fbx_material *material = pl_scratch_record(fbx->load, 1, sizeof *material);
    if (!material) {
        return NULL;
    }
    read_values(fbx, object, pl_fbx_recognise_shader(object), material);
    cache->material = material;
    bool ok =
        (!material->guesses_opacity ||
         pl_warn(fbx->load, "guessed-material-value", pl_fbx_place(fbx->document, object->record),
                 "'%.*s' is taken to be opaque; state Opacity 0 and TransparencyFactor 1 for "
                 "invisible",
                 PL_SPAN_ARGS(object->name))) &&
        (!material->shader || pl_fbx_read_shader_maps(fbx, object, material)) &&
        pl_fbx_read_phong_maps(fbx, object, material) &&
        pl_fbx_read_vray_maps(fbx, object, material) && pl_fbx_warn_of_unclaimed(fbx, object);
    return ok ? material : NULL;
}

/* ---- What the mesh decides ----------------------------------------------------------------- */

static bool add_layers(pl_fbx *fbx, const pl_fbx_layers *layers, pl_fbx_material *material) {
    for (size_t slot = 0; slot < PL_SLOT_COUNT; slot++) {
        if (!pl_fbx_put_map(fbx, material, (plinth_slot)slot, layers->textures[slot], 1)) {
            return false;
        }
    }
    return true;
}

static const pl_span *read_uv_names(pl_fbx *fbx, const pl_fbx_object *geometry) {
    pl_fbx_cache *cache = &fbx->materials->cache[geometry->index];
    if (!cache->uv_names) {
        pl_span *names = pl_scratch_record(fbx->load, PL_FBX_MOST_UV_SETS, sizeof *names);
        const pl_fbx_record *sets[PL_FBX_MOST_UV_SETS];
        size_t count = names ? pl_fbx_find_uv_sets(geometry, sets) : 0;
        for (size_t i = 0; i < count; i++) {
            names[i] = pl_fbx_text(pl_fbx_child(sets[i], "Name"), 0);
        }
        cache->uv_names = names;
    }
    return cache->uv_names;
}

/* A name that the mesh lacks, such as "default", means its first set. */
static bool number_uv_sets(pl_fbx *fbx, const pl_fbx_object *geometry, pl_fbx_material *material) {
    for (size_t slot = 0; geometry && slot < PL_SLOT_COUNT; slot++) {
        pl_fbx_map *map = &material->maps[slot];
        pl_span wanted = pl_fbx_string(map->file, "UVSet");
        const pl_span *names = wanted.size > 0 ? read_uv_names(fbx, geometry) : NULL;
        for (uint32_t set = 0; names && set < PL_FBX_MOST_UV_SETS; set++) {
            if (pl_span_equals(names[set], wanted)) {
                map->texture.uv_set = set;
                break;
            }
        }
    }
    return !pl_failed(fbx->load);
}

/* ---- The record ---------------------------------------------------------------------------- */

static bool has_image(const plinth_material *values, plinth_slot slot) {
    const plinth_texture *texture = plinth_find_texture(values, slot);
    return texture && texture->image->found;
}

/* A map replaces either the sheen's weight or its colour. */
static void weigh_sheen(pl_fbx_material *material) {
    plinth_material *values = &material->values;
    bool has_map = has_image(values, PLINTH_SLOT_SHEEN);
    bool maps_color =
        has_map && plinth_find_texture(values, PLINTH_SLOT_SHEEN)->channel == PLINTH_CHANNEL_ALL;
    for (size_t i = 0; i < 3; i++) {
        values->sheen_color[i] = maps_color ? material->sheen_factor
                                 : has_map  ? values->sheen_color[i]
                                            : values->sheen_color[i] * material->sheen_factor;
    }
}

/* In FBX a texture takes a value's place, and in the record it multiplies it. The stated value
 * stays if the image is missing. */
static void make_way_for_maps(pl_fbx_material *material) {
    plinth_material *values = &material->values;
    float tint = material->states_reflectance ? 1 / PL_USUAL_F0 : 1;
    const struct {
        float *numbers;
        size_t count;
        plinth_slot slot;
        float value;
    } rows[] = {
        {values->diffuse, 3, PLINTH_SLOT_DIFFUSE, 1},
        {values->specular, 3, PLINTH_SLOT_SPECULAR, material->specular_factor},
        {values->specular_tint, 3, PLINTH_SLOT_SPECULAR, tint},
        {values->emissive, 3, PLINTH_SLOT_EMISSIVE, material->emissive_factor},
        {values->ambient, 3, PLINTH_SLOT_AMBIENT, material->ambient_factor},
        {&values->opacity, 1, PLINTH_SLOT_OPACITY, 1},
        {&values->roughness, 1, PLINTH_SLOT_ROUGHNESS, 1},
        {&values->metallic, 1, PLINTH_SLOT_METALLIC, 1},
        {&values->sheen_roughness, 1, PLINTH_SLOT_SHEEN_ROUGHNESS, 1},
        {&values->clearcoat, 1, PLINTH_SLOT_CLEARCOAT, 1},
        {&values->clearcoat_roughness, 1, PLINTH_SLOT_CLEARCOAT_ROUGHNESS, 1},
        {&values->transmission, 1, PLINTH_SLOT_TRANSMISSION, 1},
        {&values->iridescence, 1, PLINTH_SLOT_IRIDESCENCE, 1},
        {&values->anisotropy, 1, PLINTH_SLOT_ANISOTROPY, 1},
        {values->diffuse_transmission_color, 3, PLINTH_SLOT_DIFFUSE_TRANSMISSION_COLOR, 1},
        {&values->specular_weight, 1, PLINTH_SLOT_SPECULAR_WEIGHT, 1},
    };
    for (size_t row = 0; row < PL_COUNT_OF(rows); row++) {
        for (size_t i = 0; has_image(values, rows[row].slot) && i < rows[row].count; i++) {
            rows[row].numbers[i] = rows[row].value;
        }
    }
    weigh_sheen(material);
}

static void derive_specular(plinth_material *values, float metallic) {
    for (size_t i = 0; i < 3; i++) {
        double plain = PL_USUAL_F0 * values->specular_tint[i] * values->specular_weight;
        values->specular[i] = pl_fbx_clamp(
            plain * (1 - metallic) + (double)values->diffuse[i] * metallic, 0, FLT_MAX);
    }
}

static float clearness_of(const pl_fbx_material *material) {
    return material->values.transmission * (1 - material->values.metallic);
}

/* The values that depend on which maps there are, which `values` must have by now. */
static void finish_values(pl_fbx_material *material, float stated_clearness) {
    plinth_material *values = &material->values;
    float stated_metallic = values->metallic;
    make_way_for_maps(material);
    if (material->is_physical && !material->states_reflectance) {
        derive_specular(values, stated_metallic);
    }
    /* Where glass is only a map's part, the rest must keep its colour. */
    bool is_all_glass = values->metallic == 0 && !has_image(values, PLINTH_SLOT_TRANSMISSION);
    if (stated_clearness > 0) {
        pl_imitate_transmission(values,
                                material->tints_transmission && is_all_glass
                                    ? material->transmission_tint
                                    : values->diffuse,
                                material->is_physical ? values->opacity : 1);
    }
    if (material->is_physical) {
        values->opacity *= 1 - stated_clearness * (1 - OPACITY_OF_GLASS);
    }
    bool shows_through = values->opacity < 1 || has_image(values, PLINTH_SLOT_OPACITY);
    values->alpha_mode = shows_through ? PLINTH_ALPHA_BLEND : PLINTH_ALPHA_OPAQUE;
    values->ignores_diffuse_alpha = true; /* unless it is linked to transparency too */
}

static const plinth_material *publish(pl_fbx *fbx, const pl_fbx_object *object,
                                      pl_fbx_material *material) {
    plinth_texture textures[PL_SLOT_COUNT];
    size_t count = 0;
    for (size_t slot = 0; slot < PL_SLOT_COUNT; slot++) {
        if (material->maps[slot].file) {
            textures[count++] = material->maps[slot].texture;
        }
    }
    pl_materials *all = &fbx->builder->materials;
    plinth_material *added = pl_add_material(all, object ? object->name : pl_span_of(""));
    if (!added || !pl_set_textures(all, &material->values, textures, count) ||
        !PL_APPEND(fbx->load, &fbx->materials->objects, object)) {
        return NULL;
    }
    finish_values(material, clearness_of(material));
    material->values.index = added->index;
    material->values.name = added->name;
    *added = material->values;
    return pl_fbx_read_extras(fbx, object, &added->extras) ? added : NULL;
}

static const plinth_material *find_variant(pl_fbx *fbx, const pl_fbx_object *object,
                                           pl_fbx_material *material) {
    uint32_t key[PL_SLOT_COUNT][3];
    size_t count = 0;
    for (uint32_t slot = 0; slot < PL_SLOT_COUNT; slot++) {
        const pl_fbx_map *map = &material->maps[slot];
        if (map->file) {
            key[count][0] = slot;
            key[count][1] = (uint32_t)map->file->index;
            key[count++][2] = map->texture.uv_set;
        }
    }
    pl_materials *made = &fbx->builder->materials;
    uint32_t *index =
        pl_table_place(fbx->load, &fbx->materials->variants, object ? object->index : PL_NONE,
                       (pl_span){(const char *)key, count * sizeof *key});
    if (!index || *index != PL_NONE) {
        return index ? made->list.items[*index] : NULL;
    }
    *index = (uint32_t)made->list.count;
    return publish(fbx, object, material);
}

const plinth_material *pl_fbx_scene_material(pl_fbx *fbx, const pl_fbx_object *model,
                                             const pl_fbx_object *geometry,
                                             const pl_fbx_object *object) {
    if (!fbx->materials && !begin(fbx)) {
        return NULL;
    }
    const pl_fbx_material *stated = object ? read_material(fbx, object) : NULL;
    pl_fbx_material material = stated ? *stated : default_material();
    pl_fbx_layers layers;
    bool ok = !pl_failed(fbx->load) && pl_fbx_find_layers(fbx, model, geometry, object, &layers) &&
              add_layers(fbx, &layers, &material) && number_uv_sets(fbx, geometry, &material);
    return ok ? find_variant(fbx, object, &material) : NULL;
}

const pl_fbx_object *pl_fbx_material_object(const pl_fbx *fbx, const plinth_material *material) {
    return fbx->materials->objects.items[material->index];
}

/* The imitation of glass stays as it is at rest, where the record can own up to it. */
plinth_material pl_fbx_reread_material(const pl_fbx *fbx, const plinth_material *rest,
                                       const pl_fbx_object *object) {
    const pl_fbx_material *stated = fbx->materials->cache[object->index].material;
    pl_fbx_material material;
    read_values(fbx, object, stated->shader, &material);
    material.values.textures = rest->textures;
    material.values.texture_count = rest->texture_count;
    finish_values(&material, clearness_of(stated));
    pl_derive_gltf_forms(&material.values);
    if (material.is_physical) { /* Phong's values only follow from the others */
        memcpy(material.values.specular, rest->specular, sizeof rest->specular);
        material.values.shininess = rest->shininess;
    }
    return material.values;
}
