/* A material object is read once, into a look. The scene gets one material for each set of uv
 * numbers and version 6 textures that meshes give that look, which is nearly always one. */
#include "formats/fbx/scene/materials.h"

#include "formats/fbx/scene/geometry/geometry.h"
#include "formats/fbx/scene/materials/look.h"

#include <float.h>

#define USUAL_REFLECTANCE 0.04F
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
    all->notes = pl_allocate_zeroed(fbx->load, fbx->graph->object_count + 1, sizeof *all->notes);
    return all->notes && pl_fbx_index_videos(fbx);
}

static pl_fbx_look plain_look(void) {
    return (pl_fbx_look){.values = pl_default_material(),
                         .specular_factor = 1,
                         .emissive_factor = 1,
                         .ambient_factor = 1};
}

static const pl_fbx_look *read_look(pl_fbx *fbx, const pl_fbx_object *material) {
    pl_fbx_notes *notes = &fbx->materials->notes[material->index];
    if (notes->look) {
        return notes->look;
    }
    pl_fbx_look *look = pl_scratch_record(fbx->load, 1, sizeof *look);
    if (!look) {
        return NULL;
    }
    *look = plain_look();
    notes->look = look;
    bool ok = pl_fbx_read_shader(fbx, material, look) &&
              (look->is_physical || pl_fbx_read_phong(fbx, material, look)) &&
              pl_fbx_read_phong_maps(fbx, material, look) &&
              pl_fbx_read_vray_maps(fbx, material, look);
    return ok ? look : NULL;
}

/* ---- What the mesh decides ----------------------------------------------------------------- */

static bool add_layers(pl_fbx *fbx, const pl_fbx_layers *layers, pl_fbx_look *look) {
    for (size_t slot = 0; slot < PL_SLOT_COUNT; slot++) {
        if (!pl_fbx_put_map(fbx, look, (plinth_slot)slot, layers->textures[slot], 1)) {
            return false;
        }
    }
    return true;
}

static const pl_span *read_uv_names(pl_fbx *fbx, const pl_fbx_object *geometry) {
    pl_fbx_notes *notes = &fbx->materials->notes[geometry->index];
    if (!notes->uv_names) {
        pl_span *names = pl_scratch_record(fbx->load, PL_FBX_MOST_UV_SETS, sizeof *names);
        const pl_fbx_record *sets[PL_FBX_MOST_UV_SETS];
        size_t count = names ? pl_fbx_find_uv_sets(geometry, sets) : 0;
        for (size_t i = 0; i < count; i++) {
            names[i] = pl_fbx_text(pl_fbx_child(sets[i], "Name"), 0);
        }
        notes->uv_names = names;
    }
    return notes->uv_names;
}

/* A name that the mesh lacks, such as "default", means its first set. */
static bool number_uv_sets(pl_fbx *fbx, const pl_fbx_object *geometry, pl_fbx_look *look) {
    for (size_t slot = 0; geometry && slot < PL_SLOT_COUNT; slot++) {
        pl_fbx_map *map = &look->maps[slot];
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

static bool has_image(const pl_fbx_look *look, plinth_slot slot) {
    return look->maps[slot].file && look->maps[slot].texture.image->found;
}

/* In FBX a texture takes a value's place, and in the record it multiplies it. The stated value
 * stays if the image is missing. */
static void make_way_for_maps(pl_fbx_look *look) {
    plinth_material *values = &look->values;
    float tint = look->states_reflectance ? 1 / USUAL_REFLECTANCE : 1;
    const struct {
        float *numbers;
        size_t count;
        plinth_slot slot;
        float value;
    } rows[] = {
        {values->diffuse, 3, PLINTH_SLOT_DIFFUSE, 1},
        {values->specular, 3, PLINTH_SLOT_SPECULAR, look->specular_factor},
        {values->specular_tint, 3, PLINTH_SLOT_SPECULAR, tint},
        {values->emissive, 3, PLINTH_SLOT_EMISSIVE, look->emissive_factor},
        {values->ambient, 3, PLINTH_SLOT_AMBIENT, look->ambient_factor},
        {&values->opacity, 1, PLINTH_SLOT_OPACITY, 1},
        {&values->roughness, 1, PLINTH_SLOT_ROUGHNESS, 1},
        {&values->metallic, 1, PLINTH_SLOT_METALLIC, 1},
        {&values->sheen, 1, PLINTH_SLOT_SHEEN, 1},
        {&values->specular_weight, 1, PLINTH_SLOT_SPECULAR_WEIGHT, 1},
    };
    for (size_t row = 0; row < PL_COUNT_OF(rows); row++) {
        for (size_t i = 0; has_image(look, rows[row].slot) && i < rows[row].count; i++) {
            rows[row].numbers[i] = rows[row].value;
        }
    }
}

static void derive_specular(plinth_material *values, float metallic) {
    for (size_t i = 0; i < 3; i++) {
        double plain = USUAL_REFLECTANCE * values->specular_tint[i] * values->specular_weight;
        values->specular[i] = pl_fbx_clamp(
            plain * (1 - metallic) + (double)values->diffuse[i] * metallic, 0, FLT_MAX);
    }
}

static const plinth_material *publish(pl_fbx *fbx, pl_span name, pl_fbx_look *look) {
    plinth_material *values = &look->values;
    float stated_metallic = values->metallic;
    make_way_for_maps(look);
    if (look->is_physical && !look->states_reflectance) {
        derive_specular(values, stated_metallic);
    }
    values->opacity *= 1 - look->transmission * (1 - OPACITY_OF_GLASS);
    bool shows_through = values->opacity < 1 || has_image(look, PLINTH_SLOT_OPACITY);
    values->alpha_mode = shows_through ? PLINTH_ALPHA_BLEND : PLINTH_ALPHA_OPAQUE;
    values->ignores_diffuse_alpha = true; /* unless it is linked to transparency too */

    plinth_material *material = pl_add_material(&fbx->builder->materials, name);
    if (!material) {
        return NULL;
    }
    values->index = material->index;
    values->name = material->name;
    *material = *values;
    plinth_texture textures[PL_SLOT_COUNT];
    size_t count = 0;
    for (size_t slot = 0; slot < PL_SLOT_COUNT; slot++) {
        if (look->maps[slot].file) {
            textures[count++] = look->maps[slot].texture;
        }
    }
    return pl_set_textures(&fbx->builder->materials, material, textures, count) ? material : NULL;
}

static const plinth_material *find_variant(pl_fbx *fbx, const pl_fbx_object *material,
                                           pl_fbx_look *look) {
    uint32_t key[PL_SLOT_COUNT][2];
    for (size_t slot = 0; slot < PL_SLOT_COUNT; slot++) {
        const pl_fbx_map *map = &look->maps[slot];
        key[slot][0] = map->file ? (uint32_t)map->file->index : PL_NONE;
        key[slot][1] = map->texture.uv_set;
    }
    pl_materials *made = &fbx->builder->materials;
    uint32_t *index =
        pl_table_place(fbx->load, &fbx->materials->variants, material ? material->index : PL_NONE,
                       (pl_span){(const char *)key, sizeof key});
    if (!index || *index != PL_NONE) {
        return index ? made->list.items[*index] : NULL;
    }
    *index = (uint32_t)made->list.count;
    return publish(fbx, material ? material->name : pl_span_of(""), look);
}

const plinth_material *pl_fbx_material(pl_fbx *fbx, const pl_fbx_object *model,
                                       const pl_fbx_object *geometry,
                                       const pl_fbx_object *material) {
    if (!fbx->materials && !begin(fbx)) {
        return NULL;
    }
    const pl_fbx_look *stated = material ? read_look(fbx, material) : NULL;
    pl_fbx_look look = stated ? *stated : plain_look();
    pl_fbx_layers layers;
    bool ok = !pl_failed(fbx->load) &&
              pl_fbx_find_layers(fbx, model, geometry, material, &layers) &&
              add_layers(fbx, &layers, &look) && number_uv_sets(fbx, geometry, &look);
    return ok ? find_variant(fbx, material, &look) : NULL;
}
