/* Works out, for each channel of a glTF map, which texture of the material supplies it. */
#include "write/images/recipe.h"

#include <math.h>
#include <string.h>

/* From black to white, a height map of strength 1 rises this share of its width. */
#define RELIEF_DEPTH 0.02F

static const float same_uvs[6] = {1, 0, 0, 1, 0, 0};

/* The textures that a map may draw on. */
typedef struct candidates {
    const plinth_material *material;
    bool needs_pixels;
} candidates;

static const plinth_texture *usable_texture(const candidates *from, plinth_slot slot) {
    const plinth_texture *texture = plinth_find_texture(from->material, slot);
    bool is_usable =
        texture && (from->needs_pixels ? pl_has_rgba(texture->image)
                                       : texture->image->found || texture->source_count > 1);
    return is_usable ? texture : NULL;
}

static float determinant(const plinth_texture *texture) {
    const float *m = texture->uv_transform;
    return m[0] * m[4] - m[1] * m[3];
}

/* The texture that repeats least often, since one tile of it can hold several of the other. */
static const plinth_texture *coarser(const plinth_texture *first, const plinth_texture *second) {
    if (!first || !second) {
        return first ? first : second;
    }
    return fabsf(determinant(second)) < fabsf(determinant(first)) ? second : first;
}

/* The texture's transform after the inverse of the lead's. */
static void relate(const plinth_texture *lead, const plinth_texture *texture, float related[6]) {
    const float *l = lead->uv_transform;
    const float *t = texture->uv_transform;
    float scale = determinant(lead);
    bool differs = false;
    for (size_t i = 0; i < 9; i++) {
        differs |= l[i] != t[i];
    }
    memcpy(related, same_uvs, sizeof same_uvs);
    for (size_t row = 0; differs && scale != 0 && row < 2; row++) {
        related[row] = (t[row] * l[4] - t[3 + row] * l[1]) / scale;
        related[2 + row] = (t[3 + row] * l[0] - t[row] * l[3]) / scale;
        related[4 + row] = t[6 + row] - related[row] * l[6] - related[2 + row] * l[7];
    }
}

static bool repeats_with(const plinth_texture *lead, const plinth_texture *texture,
                         const float related[6]) {
    bool whole = true;
    for (size_t i = 0; i < 4; i++) {
        whole &= fabsf(related[i] - roundf(related[i])) < 1e-3F;
    }
    return whole && lead->uv_set == texture->uv_set;
}

static pl_transfer transfer_for(const plinth_texture *texture, plinth_channel channel) {
    bool wants_srgb = pl_material_slots[texture->slot].color_space == PLINTH_COLOR_SPACE_SRGB;
    bool is_srgb = texture->color_space == PLINTH_COLOR_SPACE_SRGB;
    if (is_srgb && wants_srgb && channel != PLINTH_CHANNEL_ALPHA &&
        (texture->bias != 0 || texture->gain != 1)) {
        return PL_TRANSFER_THROUGH_LINEAR;
    }
    if (wants_srgb && channel == PLINTH_CHANNEL_ALPHA && channel == texture->channel) {
        return PL_TRANSFER_TO_SRGB; /* the alpha is shown as a grey */
    }
    /* A glTF file's own image is as glTF wants it, whatever its header says. */
    return channel == PLINTH_CHANNEL_ALPHA || is_srgb == wants_srgb ||
                   (texture->source_count > 0 && !pl_has_rgba(texture->image))
               ? PL_TRANSFER_NONE
           : wants_srgb ? PL_TRANSFER_TO_SRGB
                        : PL_TRANSFER_TO_LINEAR;
}

static void take(pl_map_source *source, size_t into, const plinth_texture *texture,
                 plinth_channel channel) {
    if (!texture) {
        return;
    }
    pl_ingredient *taken = &source->recipe.channels[into];
    *taken = (pl_ingredient){.image_number = (uint32_t)texture->image->index + 1,
                             .channel = channel,
                             .bias = texture->bias,
                             .gain = texture->gain,
                             .transfer = transfer_for(texture, channel)};
    relate(source->lead, texture, taken->from_map);
    if (texture->image != source->lead->image) {
        taken->wrap_u = texture->wrap_u;
        taken->wrap_v = texture->wrap_v;
    }
    source->slots |= 1U << texture->slot;
    source->is_approximate |= !repeats_with(source->lead, texture, taken->from_map);
}

static void take_scalar(pl_map_source *source, size_t into, const plinth_texture *texture) {
    if (texture) {
        bool has_one = texture->channel != PLINTH_CHANNEL_ALL;
        take(source, into, texture, has_one ? texture->channel : PLINTH_CHANNEL_LUMINANCE);
    }
}

static void take_color(pl_map_source *source, const plinth_texture *texture) {
    for (size_t i = 0; texture && i < 3; i++) {
        bool is_grey = texture->channel != PLINTH_CHANNEL_ALL && texture->slot != PLINTH_SLOT_BUMP;
        take(source, i, texture,
             is_grey ? texture->channel : (plinth_channel)(PLINTH_CHANNEL_RED + i));
    }
}

static pl_map_source color_source(const plinth_texture *texture) {
    pl_map_source source = {.lead = texture};
    take_color(&source, texture);
    if (texture && texture->inverts_green) {
        source.recipe.channels[1].bias = 1 - texture->bias;
        source.recipe.channels[1].gain = -texture->gain;
    }
    return source;
}

/* Bias and gain apply only to a colour map's colours. */
static void take_alpha(pl_map_source *source, size_t into, const plinth_texture *texture) {
    take(source, into, texture, PLINTH_CHANNEL_ALPHA);
    source->recipe.channels[into].bias = 0;
    source->recipe.channels[into].gain = 1;
}

static pl_map_source base_color_source(const candidates *from) {
    const plinth_texture *diffuse = usable_texture(from, PLINTH_SLOT_DIFFUSE);
    const plinth_texture *opacity = usable_texture(from, PLINTH_SLOT_OPACITY);
    pl_map_source source = {.lead = coarser(diffuse, opacity)};
    take_color(&source, diffuse);
    bool has_alpha = diffuse && diffuse->image->alpha != PLINTH_ALPHA_OPAQUE;
    if (opacity) {
        take_scalar(&source, 3, opacity);
        if (has_alpha && diffuse->image != opacity->image &&
            !from->material->ignores_diffuse_alpha) {
            take_alpha(&source, PL_ALPHA_FACTOR, diffuse);
        }
    } else if (diffuse) {
        take_alpha(&source, 3, diffuse);
        /* glTF ignores alpha only in an opaque material. */
        if (has_alpha && from->material->ignores_diffuse_alpha &&
            from->material->alpha_mode != PLINTH_ALPHA_OPAQUE) {
            source.recipe.channels[3].bias = 1;
            source.recipe.channels[3].gain = 0;
        }
    }
    /* With no diffuse map the colour must be white, not just any value. */
    for (size_t i = 0; opacity && !diffuse && i < 3; i++) {
        source.recipe.channels[i] = source.recipe.channels[3];
        source.recipe.channels[i].bias = 1;
        source.recipe.channels[i].gain = 0;
    }
    return source;
}

static pl_map_source metallic_roughness_source(const candidates *from) {
    const plinth_texture *roughness = usable_texture(from, PLINTH_SLOT_ROUGHNESS);
    const plinth_texture *metallic = usable_texture(from, PLINTH_SLOT_METALLIC);
    pl_map_source source = {.lead = coarser(roughness, metallic)};
    take_scalar(&source, 1, roughness);
    take_scalar(&source, 2, metallic);
    /* The factor that has no map must be multiplied by 1. */
    if (source.lead && !(roughness && metallic)) {
        pl_ingredient *lacking = &source.recipe.channels[roughness ? 2 : 1];
        *lacking = source.recipe.channels[roughness ? 1 : 2];
        lacking->bias = 1;
        lacking->gain = 0;
    }
    return source;
}

static pl_map_source normal_source(const candidates *from) {
    const plinth_texture *normal = usable_texture(from, PLINTH_SLOT_NORMAL);
    const plinth_texture *bump = usable_texture(from, PLINTH_SLOT_BUMP);
    if (normal || !bump || bump->image->relief == PLINTH_RELIEF_NORMALS) {
        pl_map_source source = color_source(normal ? normal : bump);
        source.slots |= normal && bump && bump->image == normal->image ? 1U << bump->slot : 0;
        return source;
    }
    pl_map_source source = {.lead = bump, .slots = 1U << PLINTH_SLOT_BUMP};
    if (bump->strength == 0) {
        source.lead = NULL;
        return source;
    }
    take_scalar(&source, 0, bump);
    source.recipe.channels[0].wrap_u = bump->wrap_u;
    source.recipe.channels[0].wrap_v = bump->wrap_v;
    source.recipe.steepness = RELIEF_DEPTH * bump->strength;
    return source;
}

/* glTF's map holds a direction as well as a strength, and a grey map only the strength. */
static pl_map_source anisotropy_source(const plinth_texture *texture) {
    pl_map_source source = color_source(texture);
    for (size_t i = 0; texture && texture->channel != PLINTH_CHANNEL_ALL && i < 2; i++) {
        source.recipe.channels[i].bias = i == 0 ? 1 : 0.5F;
        source.recipe.channels[i].gain = 0;
    }
    return source;
}

static pl_map_source source_of(const candidates *from, plinth_slot slot) {
    const plinth_texture *texture = usable_texture(from, slot);
    plinth_channel channel = pl_material_slots[slot].channel;
    switch (slot) {
    case PLINTH_SLOT_DIFFUSE: return base_color_source(from);
    case PLINTH_SLOT_ROUGHNESS: return metallic_roughness_source(from);
    case PLINTH_SLOT_NORMAL: return normal_source(from);
    case PLINTH_SLOT_ANISOTROPY: return anisotropy_source(texture);
    default: break;
    }
    if (channel == PLINTH_CHANNEL_ALL) {
        return color_source(texture);
    }
    pl_map_source source = {.lead = texture};
    take_scalar(&source, channel - PLINTH_CHANNEL_RED, texture);
    return source;
}

pl_map_source pl_find_map_source(const plinth_scene *scene, const plinth_material *material,
                                 plinth_slot slot) {
    pl_map_source source = source_of(&(candidates){material, false}, slot);
    return !source.lead || pl_unchanged_image(scene, &source.recipe)
               ? source
               : source_of(&(candidates){material, true}, slot);
}

/* Only a normal's direction counts. So where x and y would grow out of range, z shrinks instead. A
 * channel's zero is at one half. */
void pl_scale_normals(pl_recipe *recipe, float strength) {
    for (size_t i = 0; i < 3; i++) {
        float factor = (i < 2 ? strength : 1) / fmaxf(fabsf(strength), 1);
        pl_ingredient *taken = &recipe->channels[i];
        taken->bias = taken->bias * factor + (1 - factor) / 2;
        taken->gain *= factor;
    }
}

static bool is_unchanged(const pl_ingredient *taken, size_t into) {
    bool same = taken->channel == PLINTH_CHANNEL_RED + into && taken->bias == 0 &&
                taken->gain == 1 && taken->transfer == PL_TRANSFER_NONE;
    for (size_t i = 0; i < 6; i++) {
        same &= taken->from_map[i] == same_uvs[i];
    }
    return same;
}

const plinth_image *pl_unchanged_image(const plinth_scene *scene, const pl_recipe *wanted) {
    uint32_t number = 0;
    for (size_t i = 0; i < 4; i++) {
        const pl_ingredient *taken = &wanted->channels[i];
        if (taken->image_number == 0) {
            continue;
        }
        if (!is_unchanged(taken, i) || (number != 0 && number != taken->image_number)) {
            return NULL;
        }
        number = taken->image_number;
    }
    return wanted->steepness == 0 ? scene->images[number - 1] : NULL;
}
