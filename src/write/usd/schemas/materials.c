/* Each of a surface's inputs is a value, or is connected to a chain of shaders:
 *
 *     UsdPrimvarReader_float2 -> UsdTransform2d -> UsdUVTexture -> UsdPreviewSurface
 *
 * A connected input has no value of its own, so the material's goes into the texture's `scale`. */
#include "write/usd/schemas/materials.h"

#include "base/math/numbers.h"
#include "scene/material_forms.h"
#include "write/placement.h"

#include <stdio.h>

#define BIT(slot) (1U << PLINTH_SLOT_##slot)

/* A preview surface has no transmission, so clear glass keeps this much of its opacity instead. */
#define GLASS_OPACITY 0.25F

/* With a precision of 0, a zero has no digits. */
pl_usdz_name pl_usdz_name_uvs(const char *prefix, uint32_t set) {
    pl_usdz_name name;
    snprintf(name.text, sizeof name.text, "%sst%.0u", prefix, (unsigned)set);
    return name;
}

pl_package_name pl_usdz_name_image(const pl_image_plan *image) {
    pl_package_name name;
    snprintf(name.text, sizeof name.text, "textures/%u.%s", (unsigned)image->number,
             strcmp(image->media_type, "image/png") == 0 ? "png" : "jpg");
    return name;
}

/* ---- What can be kept ---------------------------------------------------------------------- */

static void warn_of_effect(pl_load *load, const plinth_material *material, const char *effect) {
    pl_warn(load, "material-changed", pl_whole_model(load),
            "the material '%.160s' loses %s: USDZ has no place for that", material->name, effect);
}

/* The specular workflow states a reflectance outright, in place of metalness and the index of
 * refraction. */
static bool suits_specular_workflow(const plinth_material *material) {
    return pl_may_have_group(material, PL_GROUP_SPECULAR) &&
           pl_group_has_effect(material, PL_GROUP_SPECULAR) && material->metallic == 0 &&
           material->surface_ior == 1.5F && material->specular_weight == 1 &&
           !plinth_find_texture(material, PLINTH_SLOT_SPECULAR_WEIGHT);
}

static void warn_of_effects(pl_load *load, const plinth_material *material) {
    for (pl_material_group group = PL_GROUP_SPECULAR; group < PL_GROUP_COUNT; group++) {
        bool is_kept = group == PL_GROUP_CLEARCOAT ||
                       (group == PL_GROUP_SPECULAR && suits_specular_workflow(material));
        if (!is_kept && pl_may_have_group(material, group) &&
            pl_group_has_effect(material, group)) {
            char effect[64];
            snprintf(effect, sizeof effect, "its %s",
                     pl_group_names[group] + strlen("KHR_materials_"));
            warn_of_effect(load, material, effect);
        }
    }
    if (material->unlit) {
        warn_of_effect(load, material, "its unlit shading");
    }
}

bool pl_usdz_plan_maps(pl_usdz_stage *stage) {
    const plinth_scene *scene = stage->scene;
    bool *is_used = pl_scratch_record(stage->load, scene->material_count, sizeof *is_used);
    for (size_t i = 0; is_used && i < scene->mesh_count; i++) {
        for (size_t k = 0; stage->meshes[i].is_placed && k < scene->meshes[i]->part_count; k++) {
            const plinth_part *part = scene->meshes[i]->parts[k];
            if (part->topology != PLINTH_LINES && !is_used[part->material->index]) {
                is_used[part->material->index] = true;
                warn_of_effects(stage->load, part->material);
            }
        }
    }
    const pl_map_rules rules = {.format = "USDZ",
                                .omitted_slots = ~(BIT(DIFFUSE) | BIT(ROUGHNESS) | BIT(NORMAL) |
                                                   BIT(EMISSIVE) | BIT(OCCLUSION) | BIT(SPECULAR) |
                                                   BIT(CLEARCOAT) | BIT(CLEARCOAT_ROUGHNESS)),
                                .is_used = is_used,
                                .is_png_or_jpeg = true,
                                .lacks_normal_strength = true,
                                .options = stage->options};
    stage->maps = is_used ? pl_plan_maps(stage->load, scene, &rules) : NULL;
    return stage->maps != NULL;
}

/* The map under this slot's key, unless the part lacks its uvs. */
static const pl_map *map_for(const pl_usdz_stage *stage, const plinth_part *part,
                             plinth_slot slot) {
    const pl_map *map = pl_find_map(&stage->maps->materials.items[part->material->index], slot);
    return map && plinth_find_attribute(part->buffers, PLINTH_UV, map->lead->uv_set) ? map : NULL;
}

static float within_0_and_1(float value) {
    return pl_clamp_to_range(value, PL_FROM_0_TO_1);
}

/* Glass from MTL or FBX has such an opacity already. One that a map makes clear only in places is
 * left solid. */
static float clearness_of(const plinth_material *material) {
    bool is_glass = !material->imitates_transmission && material->alpha_mode != PLINTH_ALPHA_MASK &&
                    !plinth_find_texture(material, PLINTH_SLOT_TRANSMISSION);
    return is_glass ? within_0_and_1(material->transmission) * (1 - GLASS_OPACITY) : 0;
}

/* In USD a threshold of 0 means blending, and in plinth that nothing is cut out. */
static bool uses_alpha(const plinth_material *material) {
    return material->alpha_mode == PLINTH_ALPHA_BLEND ||
           (material->alpha_mode == PLINTH_ALPHA_MASK && material->alpha_cutoff > 0);
}

static void find_base_color(const plinth_material *material, float color[4]) {
    for (size_t i = 0; i < 3; i++) {
        color[i] = within_0_and_1(material->diffuse[i]);
    }
    color[3] = (uses_alpha(material) ? within_0_and_1(material->opacity) : 1) *
               (1 - clearness_of(material));
}

pl_usdz_paint pl_usdz_tint_colors(pl_usdz_stage *stage, const plinth_part *part,
                                  float (*colors)[4]) {
    static const float white[3] = {1, 1, 1};
    pl_usdz_paint paint = {0};
    for (size_t i = 0; i < part->vertex_count; i++) {
        paint.has_colors |= !pl_floats_equal(colors[i], white, 3);
        paint.has_alphas |= colors[i][3] < 1 && uses_alpha(part->material);
    }
    paint.has_colors |= paint.has_alphas;
    if (paint.has_colors && map_for(stage, part, PLINTH_SLOT_DIFFUSE)) {
        warn_of_effect(stage->load, part->material, "the vertex colours that tint its map");
        return (pl_usdz_paint){0};
    }
    float tint[4];
    find_base_color(part->material, tint);
    for (size_t i = 0; paint.has_colors && i < 4 * (size_t)part->vertex_count; i++) {
        colors[i / 4][i % 4] *= tint[i % 4];
    }
    return paint;
}

/* ---- Shaders ------------------------------------------------------------------------------- */

typedef struct network {
    pl_usdz_stage *stage;
    const plinth_part *part;
    uint32_t prim, surface;
    uint32_t uv_set, uvs; /* the last set that was read, and its reader's output */
} network;

static uint32_t add_shader(const network *work, const char *name, const char *id) {
    uint32_t shader = pl_usdz_add_helper(work->stage, work->prim, "Shader", name);
    pl_usdz_set_uniform(work->stage, shader, "token", "info:id",
                        pl_usdc_token(work->stage->file, id));
    return shader;
}

static uint32_t add_output(const network *work, uint32_t shader, const char *type,
                           const char *name) {
    return pl_usdz_set(work->stage, shader, type, name, PL_USDC_NO_VALUE);
}

static void set_floats(const network *work, uint32_t shader, const char *type, const char *name,
                       pl_crate_type encoding, const float *floats) {
    pl_usdz_set(work->stage, shader, type, name, pl_usdc_item(work->stage->file, encoding, floats));
}

/* Returns the output that has its value. */
static uint32_t read_primvar(const network *work, const char *type, const char *name) {
    char id[32];
    snprintf(id, sizeof id, "UsdPrimvarReader_%s", type);
    uint32_t reader = add_shader(work, name, id);
    pl_usdz_set(work->stage, reader, "string", "inputs:varname",
                pl_usdc_string(work->stage->file, name));
    return add_output(work, reader, type, "outputs:result");
}

/* With v upward, the scale and the turn stay the same. The offset is where the bottom left corner
 * goes. */
static uint32_t place_uvs(network *work, const plinth_texture *given) {
    static const float identity[9] = {1, 0, 0, 0, 1, 0, 0, 0, 1};
    const float *matrix = given->uv_transform;
    if (work->uvs == PL_USDC_ROOT || work->uv_set != given->uv_set) {
        work->uv_set = given->uv_set;
        work->uvs = read_primvar(work, "float2", pl_usdz_name_uvs("", given->uv_set).text);
    }
    if (pl_floats_equal(matrix, identity, 9)) {
        return work->uvs;
    }
    const plinth_texture use = pl_with_uv_placement(given);
    const float offset[2] = {matrix[3] + matrix[6], 1 - (matrix[4] + matrix[7])};
    uint32_t shader = add_shader(work, "placement", "UsdTransform2d");
    pl_usdz_connect(work->stage, shader, "float2", "inputs:in", work->uvs);
    set_floats(work, shader, "float2", "inputs:scale", PL_CRATE_VEC2F, use.scale);
    set_floats(work, shader, "float2", "inputs:translation", PL_CRATE_VEC2F, offset);
    pl_usdz_set_float(work->stage, shader, "inputs:rotation",
                      pl_tidy_float(use.rotation / PL_RADIANS_PER_DEGREE));
    return add_output(work, shader, "float2", "outputs:result");
}

/* A texel becomes texel * scale + bias. PL_USDC_ROOT if the part has no such map. */
static uint32_t add_texture(network *work, plinth_slot slot, const float scale[4], float bias) {
    static const char *const wraps[] = {[PLINTH_WRAP_REPEAT] = "repeat",
                                        [PLINTH_WRAP_CLAMP] = "clamp",
                                        [PLINTH_WRAP_MIRROR] = "mirror"};
    pl_usdz_stage *stage = work->stage;
    const pl_map *map = map_for(stage, work->part, slot);
    if (!map) {
        return PL_USDC_ROOT;
    }
    pl_use_image(stage->load, stage->maps, map->images[0]);
    uint32_t uvs = place_uvs(work, map->lead);
    uint32_t shader = add_shader(work, plinth_slot_name(slot), "UsdUVTexture");
    uint32_t file = pl_usdc_token_index(stage->file, pl_usdz_name_image(map->images[0]).text);
    bool is_color = pl_material_slots[slot].color_space == PLINTH_COLOR_SPACE_SRGB;
    pl_usdz_set(stage, shader, "asset", "inputs:file", pl_usdc_inlined(PL_CRATE_ASSET, file));
    pl_usdz_connect(stage, shader, "float2", "inputs:st", uvs);
    pl_usdz_set_token(stage, shader, "inputs:sourceColorSpace", is_color ? "sRGB" : "raw");
    pl_usdz_set_token(stage, shader, "inputs:wrapS", wraps[map->lead->wrap_u]);
    pl_usdz_set_token(stage, shader, "inputs:wrapT", wraps[map->lead->wrap_v]);
    set_floats(work, shader, "float4", "inputs:scale", PL_CRATE_VEC4F, scale);
    if (bias != 0) {
        set_floats(work, shader, "float4", "inputs:bias", PL_CRATE_VEC4F,
                   (const float[]){bias, bias, bias, 0});
    }
    return shader;
}

/* ---- The surface's inputs ------------------------------------------------------------------ */

/* `texture` may be PL_USDC_ROOT in these two, and the input then has the value. */

static void write_number(const network *work, const char *name, float value, uint32_t texture,
                         const char *channel) {
    if (texture == PL_USDC_ROOT) {
        pl_usdz_set_float(work->stage, work->surface, name, value);
    } else {
        pl_usdz_connect(work->stage, work->surface, "float", name,
                        add_output(work, texture, "float", channel));
    }
}

static void write_vector(const network *work, const char *type, const char *name,
                         const float value[3], uint32_t texture) {
    if (texture == PL_USDC_ROOT) {
        set_floats(work, work->surface, type, name, PL_CRATE_VEC3F, value);
    } else {
        pl_usdz_connect(work->stage, work->surface, type, name,
                        add_output(work, texture, "float3", "outputs:rgb"));
    }
}

static void write_base_color(network *work, pl_usdz_paint paint) {
    const plinth_material *material = work->part->material;
    float color[4];
    find_base_color(material, color);
    uint32_t texture = add_texture(work, PLINTH_SLOT_DIFFUSE, color, 0);
    if (paint.has_colors) {
        pl_usdz_connect(work->stage, work->surface, "color3f", "inputs:diffuseColor",
                        read_primvar(work, "float3", "displayColor"));
    } else {
        write_vector(work, "color3f", "inputs:diffuseColor", color, texture);
    }
    if (paint.has_alphas) {
        pl_usdz_connect(work->stage, work->surface, "float", "inputs:opacity",
                        read_primvar(work, "float", "displayOpacity"));
    } else {
        write_number(work, "inputs:opacity", color[3],
                     uses_alpha(material) ? texture : PL_USDC_ROOT, "outputs:a");
    }
    if (uses_alpha(material) && material->alpha_mode == PLINTH_ALPHA_MASK) {
        pl_usdz_set_float(work->stage, work->surface, "inputs:opacityThreshold",
                          material->alpha_cutoff);
    }
}

/* The two share a map, which may take in only one of them. */
static void write_roughness_and_metallic(network *work) {
    const plinth_material *material = work->part->material;
    const pl_map *map = map_for(work->stage, work->part, PLINTH_SLOT_ROUGHNESS);
    const uint32_t slots = map ? map->slots : 0;
    const float scale[4] = {1, within_0_and_1(material->roughness),
                            within_0_and_1(material->metallic), 1};
    uint32_t texture = add_texture(work, PLINTH_SLOT_ROUGHNESS, scale, 0);
    write_number(work, "inputs:roughness", scale[1],
                 slots & BIT(ROUGHNESS) ? texture : PL_USDC_ROOT, "outputs:g");
    write_number(work, "inputs:metallic", scale[2], slots & BIT(METALLIC) ? texture : PL_USDC_ROOT,
                 "outputs:b");
}

/* For a number that has a map to itself. */
static void write_factor(network *work, const char *name, plinth_slot slot, float value,
                         float bias) {
    const float scale[4] = {value, value, value, 1};
    write_number(work, name, value, add_texture(work, slot, scale, bias),
                 pl_material_slots[slot].channel == PLINTH_CHANNEL_RED ? "outputs:r" : "outputs:g");
}

/* usdchecker allows a normal map no other scale, so its strength is in its pixels. */
static void write_normal_and_occlusion(network *work) {
    static const float to_signed[4] = {2, 2, 2, 1};
    const pl_map *normals = map_for(work->stage, work->part, PLINTH_SLOT_NORMAL);
    const pl_map *occlusion = map_for(work->stage, work->part, PLINTH_SLOT_OCCLUSION);
    if (normals) {
        write_vector(work, "normal3f", "inputs:normal", (const float[]){0, 0, 1},
                     add_texture(work, PLINTH_SLOT_NORMAL, to_signed, -1));
    }
    if (normals && !normals->has_baked_strength && normals->lead->strength != 1) {
        warn_of_effect(work->stage->load, work->part->material,
                       "the strength of a normal map that was not decoded");
    }
    if (occlusion) {
        float strength = within_0_and_1(occlusion->lead->strength);
        write_factor(work, "inputs:occlusion", PLINTH_SLOT_OCCLUSION, strength, 1 - strength);
    }
}

static void write_reflectance(network *work) {
    float color[4] = {[3] = 1};
    for (size_t i = 0; i < 3; i++) {
        color[i] = within_0_and_1(work->part->material->specular_tint[i] * PL_USUAL_F0);
    }
    pl_usdz_set(work->stage, work->surface, "int", "inputs:useSpecularWorkflow",
                pl_usdc_inlined(PL_CRATE_INT, 1));
    write_vector(work, "color3f", "inputs:specularColor", color,
                 add_texture(work, PLINTH_SLOT_SPECULAR, color, 0));
}

static void write_surface(network *work, pl_usdz_paint paint) {
    const plinth_material *material = work->part->material;
    float emission[4] = {[3] = 1};
    for (size_t i = 0; i < 3; i++) {
        emission[i] = pl_clamp_to_range(material->emissive[i], PL_FROM_0);
    }
    write_base_color(work, paint);
    write_roughness_and_metallic(work);
    if (suits_specular_workflow(material)) {
        write_reflectance(work);
    }
    write_normal_and_occlusion(work);
    write_vector(work, "color3f", "inputs:emissiveColor", emission,
                 add_texture(work, PLINTH_SLOT_EMISSIVE, emission, 0));
    if (material->surface_ior >= 1) {
        pl_usdz_set_float(work->stage, work->surface, "inputs:ior", material->surface_ior);
    }
    if (material->clearcoat > 0) {
        write_factor(work, "inputs:clearcoat", PLINTH_SLOT_CLEARCOAT,
                     within_0_and_1(material->clearcoat), 0);
        write_factor(work, "inputs:clearcoatRoughness", PLINTH_SLOT_CLEARCOAT_ROUGHNESS,
                     within_0_and_1(material->clearcoat_roughness), 0);
    }
}

static uint32_t write_material(pl_usdz_stage *stage, const plinth_part *part, pl_usdz_paint paint) {
    if (stage->materials == PL_USDC_ROOT) {
        stage->materials = pl_usdz_add_helper(stage, stage->model, "Scope", "Materials");
    }
    network work = {
        stage, part,
        .prim = pl_usdz_add_prim(stage, stage->materials, "Material", part->material->name)};
    work.surface = add_shader(&work, "surface", "UsdPreviewSurface");
    pl_usdz_connect(stage, work.prim, "token", "outputs:surface",
                    add_output(&work, work.surface, "token", "outputs:surface"));
    write_surface(&work, paint);
    return work.prim;
}

uint32_t pl_usdz_material_for(pl_usdz_stage *stage, const plinth_part *part, pl_usdz_paint paint) {
    const pl_material_plan *plan = &stage->maps->materials.items[part->material->index];
    uint32_t omitted_slots = 0;
    for (size_t i = 0; i < plan->map_count; i++) {
        plinth_slot slot = plan->maps[i].slot;
        omitted_slots |= map_for(stage, part, slot) ? 0 : 1U << slot;
    }
    const uint32_t use[] = {omitted_slots, paint.has_colors, paint.has_alphas};
    uint32_t *prim = pl_table_place(stage->load, &stage->materials_by_use, part->material->index,
                                    PL_KEY_OF(use));
    if (prim && *prim == PL_NONE) {
        *prim = write_material(stage, part, paint);
        if (omitted_slots != 0) {
            pl_warn(stage->load, "texture-without-uvs", pl_whole_model(stage->load),
                    "geometry with no uvs gets the material '%.160s' without the textures that "
                    "need them",
                    part->material->name);
        }
    }
    return prim ? *prim : PL_USDC_ROOT;
}
