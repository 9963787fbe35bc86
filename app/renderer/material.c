/* Picks a shader variant for a material, and sets its uniforms. */
#include "renderer/material.h"

#include "renderer/motion.h"

#include <math.h>

#define MAP(slot) (1U << PLINTH_SLOT_##slot)

enum {
    BASE_COLOR_MAPS = MAP(DIFFUSE) | MAP(OPACITY),
    NORMAL_MAPS = MAP(NORMAL) | MAP(BUMP),
    LIGHT_MAPS = BASE_COLOR_MAPS | NORMAL_MAPS | MAP(SPECULAR) | MAP(EMISSIVE) | MAP(SHININESS)
};

static const unsigned maps_read[SHADING_COUNT] = {
    [SHADING_LIT] =
        LIGHT_MAPS | MAP(ROUGHNESS) | MAP(METALLIC) | MAP(OCCLUSION) | MAP(SPECULAR_WEIGHT),
    [SHADING_PHONG] = LIGHT_MAPS | MAP(AMBIENT),
    [SHADING_UNLIT] = BASE_COLOR_MAPS,
    [SHADING_NORMALS] = BASE_COLOR_MAPS | NORMAL_MAPS,
};

static const float channel_weights[][4] = {
    [PLINTH_CHANNEL_ALL] = {0.2126F, 0.7152F, 0.0722F, 0},
    [PLINTH_CHANNEL_RED] = {1, 0, 0, 0},
    [PLINTH_CHANNEL_GREEN] = {0, 1, 0, 0},
    [PLINTH_CHANNEL_BLUE] = {0, 0, 1, 0},
    [PLINTH_CHANNEL_ALPHA] = {0, 0, 0, 1},
    [PLINTH_CHANNEL_LUMINANCE] = {0.2126F, 0.7152F, 0.0722F, 0},
};

/* The texture to shade with on this slot's unit, or NULL. */
static const plinth_texture *texture_on(const plinth_gl_model *model,
                                        const plinth_material *material, plinth_slot slot) {
    const plinth_gl_material *uploaded = model->materials[material->index];
    if ((size_t)slot >= uploaded->unit_count) {
        return NULL;
    }
    plinth_gl_content content = uploaded->textures[slot]->content;
    if (content == PLINTH_GL_EMPTY || content == PLINTH_GL_UNSUITABLE) {
        return NULL;
    }
    if (slot == PLINTH_SLOT_NORMAL && uploaded->normal_from_bump) {
        return plinth_find_texture(material, PLINTH_SLOT_BUMP);
    }
    const plinth_texture *texture = plinth_find_texture(material, slot);
    bool misplaced = slot == PLINTH_SLOT_BUMP && texture->image->relief == PLINTH_RELIEF_NORMALS;
    return misplaced ? NULL : texture;
}

static unsigned map_features(const plinth_material *material,
                             const plinth_texture *const maps[MAP_COUNT]) {
    unsigned features = 0;
    const plinth_texture *diffuse = maps[PLINTH_SLOT_DIFFUSE];
    const plinth_texture *opacity = maps[PLINTH_SLOT_OPACITY];
    if (diffuse &&
        (material->ignores_diffuse_alpha || (opacity && diffuse->image == opacity->image))) {
        features |= SKIPS_DIFFUSE_ALPHA;
    }
    switch (maps[PLINTH_SLOT_NORMAL] ? maps[PLINTH_SLOT_NORMAL]->image->format : 0) {
    case PLINTH_PIXELS_BC5_SIGNED: return features | NORMAL_IS_SIGNED | NORMAL_LACKS_Z;
    case PLINTH_PIXELS_BC5:
    case PLINTH_PIXELS_EAC_RG11: return features | NORMAL_LACKS_Z;
    default: return features;
    }
}

static unsigned alpha_features(const plinth_material *material, shading mode) {
    if (material->alpha_mode == PLINTH_ALPHA_OPAQUE || !(maps_read[mode] & BASE_COLOR_MAPS)) {
        return 0;
    }
    bool blends = material->alpha_mode == PLINTH_ALPHA_BLEND && mode != SHADING_NORMALS;
    return blends ? CUTS_OUT | BLENDS : CUTS_OUT;
}

static bool morphs_uvs_or_colors(const plinth_part *part) {
    for (size_t target = 0; target < part->morph_count; target++) {
        for (size_t i = 0; i < part->morphs[target]->deltas_count; i++) {
            plinth_semantic semantic = part->morphs[target]->deltas[i]->semantic;
            if (semantic == PLINTH_UV || semantic == PLINTH_COLOR) {
                return true;
            }
        }
    }
    return false;
}

uint32_t count_units(const plinth_scene *scene) {
    for (size_t i = 0; i < scene->material_count; i++) {
        if (plinth_find_texture(scene->materials[i], PLINTH_SLOT_SPECULAR_WEIGHT)) {
            return MAP_COUNT;
        }
    }
    return PLINTH_SLOT_SHININESS + 1; /* which spares uploading the maps that are never drawn */
}

program_key choose_program(const plinth_gl_model *model, const plinth_draw *draw,
                           const plinth_material *material, program_key picture) {
    program_key key = picture;
    shading mode = picture.shading;
    key.features |= alpha_features(material, mode);
    key.features |= material->tints_rim ? TINTS_RIM : 0;
    key.features |= material->mixed_winding ? MIXED_WINDING : 0;
    key.features |= pl_is_deformed(draw) ? IS_DEFORMED : 0;
    key.features |= morphs_uvs_or_colors(draw->part) ? MORPHS_UVS_OR_COLORS : 0;
    key.features |= draw->topology == PLINTH_TRIANGLES ? IS_TRIANGLE : 0;
    key.features |= plinth_find_attribute(draw->buffers, PLINTH_NORMAL, 0) ? HAS_VERTEX_NORMALS : 0;
    bool faces_a_way = key.features & (IS_TRIANGLE | HAS_VERTEX_NORMALS);
    if ((material->unlit || !faces_a_way) && (mode == SHADING_LIT || mode == SHADING_PHONG)) {
        key.shading = SHADING_UNLIT;
    }
    const plinth_texture *maps[MAP_COUNT] = {0};
    for (plinth_slot slot = 0; slot < (plinth_slot)MAP_COUNT; slot++) {
        if (maps_read[key.shading] >> slot & 1) {
            maps[slot] = texture_on(model, material, slot);
        }
        if (maps[slot]) {
            key.maps |= 1U << slot;
            key.uv_sets[slot] = maps[slot]->uv_set < UV_SET_COUNT ? (uint8_t)maps[slot]->uv_set : 0;
        }
    }
    if (key.maps & NORMAL_MAPS && plinth_find_attribute(draw->buffers, PLINTH_TANGENT, 0)) {
        key.features |= HAS_VERTEX_TANGENTS;
    }
    key.features |= map_features(material, maps);
    return key;
}

static void use_map(const shader_program *program, plinth_slot slot, const plinth_texture *map) {
    glUniform1i(map_uniform(program, slot, "_image"), (GLint)slot);
    glUniformMatrix3fv(map_uniform(program, slot, "_map.uv_transform"), 1, GL_FALSE,
                       map->uv_transform);
    glUniform4fv(map_uniform(program, slot, "_map.channel"), 1, channel_weights[map->channel]);
    glUniform2f(map_uniform(program, slot, "_map.range"), map->bias, map->gain);
    glUniform1f(map_uniform(program, slot, "_map.strength"), map->strength);
}

void use_material(const shader_program *program, const plinth_gl_model *model,
                  const plinth_material *material) {
    plinth_gl_bind_material(model, material->index);
    for (plinth_slot slot = 0; slot < (plinth_slot)MAP_COUNT; slot++) {
        if (program->key.maps >> slot & 1) {
            use_map(program, slot, texture_on(model, material, slot));
        }
    }
    glUniform3fv(uniform(program, "diffuse"), 1, material->diffuse);
    glUniform3fv(uniform(program, "ambient"), 1, material->ambient);
    glUniform3fv(uniform(program, "specular"), 1, material->specular);
    glUniform3fv(uniform(program, "emissive"), 1, material->emissive);
    glUniform1f(uniform(program, "opacity"), material->opacity);
    glUniform1f(uniform(program, "shininess"), material->shininess);
    glUniform1f(uniform(program, "roughness"), material->roughness);
    glUniform1f(uniform(program, "metallic"), material->metallic);
    glUniform1f(uniform(program, "ior"), material->surface_ior);
    glUniform1f(uniform(program, "specular_weight"), material->specular_weight);
    glUniform3fv(uniform(program, "specular_tint"), 1, material->specular_tint);
    glUniform1i(uniform(program, "illumination"), material->illumination);
}
