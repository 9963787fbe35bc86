/* Assimp's material properties as plinth's values. */
#include "assimp/import.h"

#include "assimp/properties.h"

/* What Assimp makes up where a file has no material. */
#define ASSIMP_GREY 0.6F

static void fill(float color[3], float value) {
    color[0] = color[1] = color[2] = value;
}

static bool is_grey(const float color[3], float value) {
    return color[0] == value && color[1] == value && color[2] == value;
}

static float clamp_to_unit(float value) {
    return PL_MIN(PL_MAX(value, 0), 1);
}

static bool has_image(const plinth_material *material, plinth_slot slot) {
    const plinth_texture *texture = plinth_find_texture(material, slot);
    return texture && texture->image->found;
}

static void read_colors(const struct aiMaterial *from, plinth_material *material) {
    pl_assimp_floats(from, material->diffuse, 3, AI_MATKEY_COLOR_DIFFUSE);
    pl_assimp_floats(from, material->diffuse, 3, AI_MATKEY_BASE_COLOR);
    pl_assimp_floats(from, material->ambient, 3, AI_MATKEY_COLOR_AMBIENT);
    pl_assimp_floats(from, material->specular, 3, AI_MATKEY_COLOR_SPECULAR);
    pl_assimp_floats(from, material->emissive, 3, AI_MATKEY_COLOR_EMISSIVE);
    float strength = 1;
    pl_assimp_floats(from, &strength, 1, AI_MATKEY_SHININESS_STRENGTH);
    for (size_t i = 0; i < 3; i++) {
        material->specular[i] *= clamp_to_unit(strength);
    }
    if (strcmp(material->name, AI_DEFAULT_MATERIAL_NAME) == 0 &&
        is_grey(material->diffuse, ASSIMP_GREY)) {
        fill(material->diffuse, 1);
    }
}

/* In plinth a map multiplies its colour. In 3DS it takes the colour's place. */
static void let_maps_show(const pl_assimp_import *import, plinth_material *material) {
    bool replaces = pl_assimp_is(import, "3ds");
    const struct {
        plinth_slot slot;
        float *color;
    } colors[] = {{PLINTH_SLOT_DIFFUSE, material->diffuse},
                  {PLINTH_SLOT_SPECULAR, material->specular},
                  {PLINTH_SLOT_EMISSIVE, material->emissive}};
    for (size_t i = 0; i < PL_COUNT_OF(colors); i++) {
        if (has_image(material, colors[i].slot) && (replaces || is_grey(colors[i].color, 0))) {
            fill(colors[i].color, 1);
        }
    }
}

static void read_shading(const struct aiMaterial *from, plinth_material *material) {
    int model = pl_assimp_integer(from, aiShadingMode_Phong, AI_MATKEY_SHADING_MODEL);
    material->illumination = model == aiShadingMode_NoShading ? 0
                             : model == aiShadingMode_Gouraud ? 1
                                                              : 2;
    material->unlit = material->illumination == 0;
    material->double_sided = pl_assimp_integer(from, 1, AI_MATKEY_TWOSIDED) != 0;
    float ior = 0;
    pl_assimp_floats(from, &ior, 1, AI_MATKEY_REFRACTI);
    material->ior = ior > 1 ? ior : material->ior; /* 1 is Assimp's word for unstated */

    bool has_shininess = pl_assimp_floats(from, &material->shininess, 1, AI_MATKEY_SHININESS);
    material->shininess = PL_MAX(material->shininess, 0);
    bool is_matte = material->illumination < 2 || is_grey(material->specular, 0);
    material->roughness = is_matte ? 1 : pl_roughness_from_shininess(material->shininess);
    if (pl_assimp_floats(from, &material->roughness, 1, AI_MATKEY_ROUGHNESS_FACTOR)) {
        material->roughness = clamp_to_unit(material->roughness);
        material->shininess =
            has_shininess ? material->shininess : pl_shininess_from_roughness(material->roughness);
    }
    pl_assimp_floats(from, &material->metallic, 1, AI_MATKEY_METALLIC_FACTOR);
    material->metallic = clamp_to_unit(material->metallic);
}

static void read_extension_values(const struct aiMaterial *from, plinth_material *material) {
    static const struct {
        size_t offset;
        const char *key;
        unsigned type, index;
    } rows[] = {
        {offsetof(plinth_material, clearcoat), AI_MATKEY_CLEARCOAT_FACTOR},
        {offsetof(plinth_material, clearcoat_roughness), AI_MATKEY_CLEARCOAT_ROUGHNESS_FACTOR},
        {offsetof(plinth_material, sheen_color), AI_MATKEY_SHEEN_COLOR_FACTOR},
        {offsetof(plinth_material, sheen_roughness), AI_MATKEY_SHEEN_ROUGHNESS_FACTOR},
        {offsetof(plinth_material, transmission), AI_MATKEY_TRANSMISSION_FACTOR},
        {offsetof(plinth_material, thickness), AI_MATKEY_VOLUME_THICKNESS_FACTOR},
        {offsetof(plinth_material, attenuation_color), AI_MATKEY_VOLUME_ATTENUATION_COLOR},
        {offsetof(plinth_material, attenuation_distance), AI_MATKEY_VOLUME_ATTENUATION_DISTANCE},
        {offsetof(plinth_material, anisotropy), AI_MATKEY_ANISOTROPY_FACTOR},
    };
    for (size_t row = 0; row < PL_COUNT_OF(rows); row++) {
        const pl_material_value *value = pl_material_value_at(rows[row].offset);
        float *numbers = pl_floats_of(material, &value->field);
        pl_assimp_floats(from, numbers, (unsigned)value->field.width, rows[row].key, rows[row].type,
                         rows[row].index);
        for (size_t i = 0; i < value->field.width; i++) {
            numbers[i] = pl_clamp_to_range(numbers[i], value->range);
        }
    }
}

/* Exporters disagree on which end of transparency is opaque. */
static bool read_opacity(pl_load *load, const struct aiMaterial *from, plinth_material *material) {
    float stated = 1;
    pl_assimp_floats(from, &stated, 1, AI_MATKEY_OPACITY);
    material->opacity = stated > 0 ? PL_MIN(stated, 1) : 1;
    bool shows_through = material->opacity < 1 || has_image(material, PLINTH_SLOT_OPACITY);
    material->alpha_mode = shows_through ? PLINTH_ALPHA_BLEND : PLINTH_ALPHA_OPAQUE;
    return stated > 0 || shows_through ||
           pl_warn(load, "guessed-material-value", pl_whole_model(load),
                   "'%.160s' would be invisible, so it is taken to be opaque", material->name);
}

/* These light a model as Direct3D's and OpenGL's fixed functions did: emission is added to the
 * diffuse light, the sum stops at 1, and the map multiplies it. So emission never hides a map, and
 * files often have it white, to turn shading off. */
static bool lights_before_texturing(const pl_assimp_import *import) {
    return pl_span_is_among(pl_span_of(import->builder->format), "x ms3d ac ac3d acc mdl");
}

static bool keep_emission_under_map(pl_materials *materials, plinth_material *material) {
    if (!has_image(material, PLINTH_SLOT_DIFFUSE) ||
        plinth_find_texture(material, PLINTH_SLOT_EMISSIVE)) {
        return true;
    }
    for (size_t i = 0; i < 3; i++) {
        material->emissive[i] =
            clamp_to_unit(PL_MIN(material->emissive[i], 1 - material->diffuse[i]));
    }
    if (is_grey(material->emissive, 0)) {
        return true;
    }
    plinth_texture textures[PL_SLOT_COUNT];
    size_t count = 0;
    for (plinth_slot slot = 0; slot < PL_SLOT_COUNT; slot++) {
        const plinth_texture *texture = plinth_find_texture(
            material, slot == PLINTH_SLOT_EMISSIVE ? PLINTH_SLOT_DIFFUSE : slot);
        if (texture) {
            textures[count] = *texture;
            textures[count++].slot = slot;
        }
    }
    return pl_set_textures(materials, material, textures, count);
}

static const plinth_material *add_material(pl_assimp_import *import, const struct aiMesh *mesh,
                                           const struct aiMaterial *from) {
    plinth_material *material =
        pl_add_material(&import->builder->materials, pl_assimp_text(from, AI_MATKEY_NAME));
    if (!material || !pl_assimp_add_textures(import, mesh, from, material)) {
        return NULL;
    }
    read_colors(from, material);
    let_maps_show(import, material);
    if (lights_before_texturing(import) &&
        !keep_emission_under_map(&import->builder->materials, material)) {
        return NULL;
    }
    read_shading(from, material);
    read_extension_values(from, material);
    /* 3DS has a map of its own for opacity. */
    material->ignores_diffuse_alpha = pl_assimp_is(import, "3ds");
    return read_opacity(import->load, from, material) ? material : NULL;
}

/* The place past Assimp's own materials serves the meshes that name none of them. */
const plinth_material *pl_assimp_material_of(pl_assimp_import *import, const struct aiMesh *mesh) {
    const struct aiScene *scene = import->scene;
    unsigned index = PL_MIN(mesh->mMaterialIndex, scene->mNumMaterials);
    const struct aiMaterial *stated =
        index < scene->mNumMaterials ? scene->mMaterials[index] : NULL;
    if (!import->materials[index]) {
        import->materials[index] =
            stated ? add_material(import, mesh, stated)
                   : pl_add_material(&import->builder->materials, pl_span_of("default"));
    }
    return import->materials[index];
}
