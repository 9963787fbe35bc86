/* Turns what a definition states into a material: finds its images, mends exporters' habits and
 * derives the values that it leaves out. */
#include "formats/mtl/mtl.h"

#include <math.h>

/* MTL can't state it, and at glTF's default of 0 a sheen hardly shows. */
#define SHEEN_ROUGHNESS 0.5F

static bool is_stated(const pl_mtl_stated *stated, pl_mtl_key key) {
    return stated->values[key].line > 0;
}

static bool warn(const pl_mtl_stated *stated, const char *code, uint64_t line, const char *text) {
    return !stated->warns ||
           pl_warn(stated->load, code, pl_mtl_line(stated->library, line), "%s", text);
}

/* ---- Textures ------------------------------------------------------------------------------ */

static bool find_image(pl_materials *materials, const pl_mtl_stated *stated, pl_mtl_map *map) {
    pl_wanted wanted = {map->file_name, stated->library->found, .is_image = true};
    const pl_found *found = pl_find_file(stated->load, &materials->finder, wanted);
    map->texture.image = found ? pl_add_image(materials, map->file_name, found) : NULL;
    return map->texture.image &&
           (!stated->warns || pl_warn_of_find(&materials->finder, wanted, found, "missing-texture",
                                              pl_mtl_line(stated->library, map->line)));
}

static bool apply_maps(pl_materials *materials, pl_mtl_stated *stated, plinth_material *material) {
    plinth_texture textures[PL_SLOT_COUNT];
    size_t count = 0;
    for (uint32_t left = stated->maps.stated; left; left &= left - 1) {
        plinth_slot slot = pl_lowest_bit(left);
        pl_mtl_map *map = &stated->maps.in_slot[slot];
        if (!find_image(materials, stated, map) ||
            (map->is_cube_face && !warn(stated, "unsupported-material", map->line,
                                        "only the last face of a cube map is kept"))) {
            return false;
        }
        if (slot == PLINTH_SLOT_OPACITY && !map->states_channel) {
            map->texture.channel = PL_CHANNEL_UNSTATED;
        }
        textures[count++] = map->texture;
    }
    return pl_set_textures(materials, material, textures, count);
}

static bool has_image(const pl_mtl_stated *stated, plinth_slot slot) {
    return stated->maps.stated >> slot & 1 && stated->maps.in_slot[slot].texture.image->found;
}

/* A map multiplies its factor, so one that is left out must be 1. Not so if the image is missing:
 * the whole surface would glow, or turn to metal. */
static void imply_factors_of_maps(pl_mtl_stated *stated) {
    static const struct {
        plinth_slot slot;
        pl_mtl_key key;
    } factors[] = {
        {PLINTH_SLOT_AMBIENT, PL_MTL_KA},       {PLINTH_SLOT_SPECULAR, PL_MTL_KS},
        {PLINTH_SLOT_EMISSIVE, PL_MTL_KE},      {PLINTH_SLOT_ROUGHNESS, PL_MTL_PR},
        {PLINTH_SLOT_METALLIC, PL_MTL_PM},      {PLINTH_SLOT_SHEEN, PL_MTL_PS},
        {PLINTH_SLOT_CLEARCOAT, PL_MTL_PC},     {PLINTH_SLOT_CLEARCOAT_ROUGHNESS, PL_MTL_PCR},
        {PLINTH_SLOT_ANISOTROPY, PL_MTL_ANISO},
    };
    for (size_t i = 0; i < PL_COUNT_OF(factors); i++) {
        if (has_image(stated, factors[i].slot) && !is_stated(stated, factors[i].key)) {
            stated->values[factors[i].key] =
                (pl_mtl_value){{1, 1, 1}, stated->maps.in_slot[factors[i].slot].line};
        }
    }
}

/* ---- Exporters' habits --------------------------------------------------------------------- */

static bool looks_like_bytes(const float color[3]) {
    bool is_whole = color[0] == floorf(color[0]) && color[1] == floorf(color[1]) &&
                    color[2] == floorf(color[2]);
    return is_whole && pl_brightest(color) > 2 && pl_brightest(color) <= 255;
}

/* Ka and Ke are no evidence, since lamps are given large values in both. */
static bool mend_byte_colors(pl_mtl_stated *stated) {
    static const pl_mtl_key reflected[] = {PL_MTL_KD, PL_MTL_KA, PL_MTL_KS, PL_MTL_TF};
    pl_mtl_value *values = stated->values;
    pl_mtl_key evidence = pl_brightest(values[PL_MTL_KD].numbers) > 0 ? PL_MTL_KD : PL_MTL_KS;
    if (!looks_like_bytes(values[evidence].numbers)) {
        return true;
    }
    for (size_t i = 0; i < PL_COUNT_OF(reflected); i++) {
        float *color = values[reflected[i]].numbers;
        float full_scale = pl_brightest(color) > 1 ? 255.0F : 1.0F;
        for (size_t channel = 0; channel < 3; channel++) {
            color[channel] /= full_scale;
        }
    }
    return warn(stated, "guessed-material-value", values[evidence].line,
                "the colours seem to run from 0 to 255, so they are divided by 255");
}

static bool mend_black_under_map(pl_mtl_stated *stated) {
    pl_mtl_value *diffuse = &stated->values[PL_MTL_KD];
    if (!is_stated(stated, PL_MTL_KD) || pl_brightest(diffuse->numbers) > 0 ||
        !has_image(stated, PLINTH_SLOT_DIFFUSE)) {
        return true;
    }
    *diffuse = (pl_mtl_value){{1, 1, 1}, diffuse->line};
    return warn(stated, "guessed-material-value", diffuse->line,
                "a black Kd would hide its map_Kd, so white is used");
}

static bool imply_opacity(pl_mtl_stated *stated) {
    const pl_mtl_value *transparency = &stated->values[PL_MTL_TR];
    if (is_stated(stated, PL_MTL_D) || !is_stated(stated, PL_MTL_TR)) {
        return true;
    }
    if (transparency->numbers[0] == 1) {
        return warn(stated, "guessed-material-value", transparency->line,
                    "'Tr 1' with no 'd' is taken to mean opaque; write 'd 0' for invisible");
    }
    stated->values[PL_MTL_D] = (pl_mtl_value){{1 - transparency->numbers[0]}, transparency->line};
    return true;
}

/* ---- Values -------------------------------------------------------------------------------- */

static void copy_stated_values(const pl_mtl_stated *stated, plinth_material *material) {
    float illumination = (float)material->illumination;
    const struct {
        float *numbers;
        size_t count;
    } fields[PL_MTL_KEY_COUNT] = {
        [PL_MTL_KD] = {material->diffuse, 3},
        [PL_MTL_KA] = {material->ambient, 3},
        [PL_MTL_KS] = {material->specular, 3},
        [PL_MTL_KE] = {material->emissive, 3},
        [PL_MTL_TF] = {material->transmission_filter, 3},
        [PL_MTL_NS] = {&material->shininess, 1},
        [PL_MTL_NI] = {&material->ior, 1},
        [PL_MTL_D] = {&material->opacity, 1},
        [PL_MTL_ILLUM] = {&illumination, 1},
        [PL_MTL_PR] = {&material->roughness, 1},
        [PL_MTL_PM] = {&material->metallic, 1},
        [PL_MTL_PS] = {&material->sheen, 1},
        [PL_MTL_PC] = {&material->clearcoat, 1},
        [PL_MTL_PCR] = {&material->clearcoat_roughness, 1},
        [PL_MTL_ANISO] = {&material->anisotropy, 1},
        [PL_MTL_ANISOR] = {&material->anisotropy_rotation, 1},
    };
    for (size_t key = 0; key < PL_MTL_KEY_COUNT; key++) {
        if (fields[key].numbers && is_stated(stated, (pl_mtl_key)key)) {
            memcpy(fields[key].numbers, stated->values[key].numbers,
                   fields[key].count * sizeof(float));
        }
    }
    material->illumination = (int32_t)illumination;
}

static void derive_unstated_values(const pl_mtl_stated *stated, plinth_material *material) {
    if (!is_stated(stated, PL_MTL_PR)) {
        bool is_matte = material->illumination < 2 ||
                        (is_stated(stated, PL_MTL_KS) && pl_brightest(material->specular) == 0);
        material->roughness = is_matte ? 1 : pl_roughness_from_shininess(material->shininess);
    } else if (!is_stated(stated, PL_MTL_NS)) {
        material->shininess = pl_shininess_from_roughness(material->roughness);
    }
    bool is_physical = is_stated(stated, PL_MTL_PR) || is_stated(stated, PL_MTL_PM);
    for (size_t i = 0; is_physical && !is_stated(stated, PL_MTL_KS) && i < 3; i++) {
        material->specular[i] =
            PL_USUAL_F0 * (1 - material->metallic) + material->diffuse[i] * material->metallic;
    }
    material->sheen_roughness = material->sheen > 0 ? SHEEN_ROUGHNESS : 0;
    bool shows_through = material->opacity < 1 || has_image(stated, PLINTH_SLOT_OPACITY);
    material->alpha_mode = shows_through ? PLINTH_ALPHA_BLEND : PLINTH_ALPHA_OPAQUE;
    material->ignores_diffuse_alpha = is_stated(stated, PL_MTL_D) || is_stated(stated, PL_MTL_TR);
}

/* ---- Glass --------------------------------------------------------------------------------- */

/* Blender writes every physical value and never Tr. It adds Tf only for a transmission above 0. */
static bool is_blenders_physical(const pl_mtl_stated *stated) {
    return is_stated(stated, PL_MTL_PCR) && is_stated(stated, PL_MTL_ANISOR) &&
           !is_stated(stated, PL_MTL_TR);
}

/* Tf alone says nothing: 3ds Max writes "Tf 1 1 1" for everything, and Maya, with "illum 4", puts
 * the opacity there. Only models 6 and 7 refract, and a `d` beside them imitates that. */
static void derive_transmission(const pl_mtl_stated *stated, plinth_material *material) {
    const float *filter = material->transmission_filter;
    float amount = is_stated(stated, PL_MTL_TF) ? pl_brightest(filter) : 0;
    bool refracts = (material->illumination == 6 || material->illumination == 7) &&
                    is_stated(stated, PL_MTL_NI) && material->ior > 1;
    if (is_blenders_physical(stated)) {
        material->transmission = PL_MIN(amount, 1);
    } else if (refracts && amount > 0) {
        material->transmission = PL_MIN(amount, 1);
        const float tint[3] = {filter[0] / amount, filter[1] / amount, filter[2] / amount};
        pl_imitate_transmission(material, tint, 1);
        /* That colour dims what passes already, so this is only its share of all that is seen. */
        float diffuse = PL_MIN(pl_brightest(material->diffuse), 1) * (1 - material->transmission);
        material->transmission /= material->transmission + PL_MAX(diffuse, 0);
    }
}

bool pl_mtl_apply(pl_materials *materials, pl_mtl_stated *stated, plinth_material *material) {
    if (!apply_maps(materials, stated, material) || !mend_byte_colors(stated) ||
        !mend_black_under_map(stated) || !imply_opacity(stated)) {
        return false;
    }
    imply_factors_of_maps(stated);
    copy_stated_values(stated, material);
    derive_unstated_values(stated, material);
    derive_transmission(stated, material);
    return true;
}
