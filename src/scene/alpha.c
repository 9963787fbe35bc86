#include "scene/alpha.h"

#include "scene/materials.h"

/* Naming the colour image again is how exporters ask for its alpha, even if it has none. */
static plinth_channel pick_opacity_channel(const plinth_image *image,
                                           const plinth_texture *diffuse) {
    bool uses_alpha = image->alpha != PLINTH_ALPHA_OPAQUE || (diffuse && diffuse->image == image);
#ifdef PL_HOST_DECODES
    /* Only the pixels can tell, so the host must. */
    if (!uses_alpha && image->width > 0 && !image->levels) {
        return PLINTH_CHANNEL_ALL;
    }
#endif
    return uses_alpha ? PLINTH_CHANNEL_ALPHA : PLINTH_CHANNEL_LUMINANCE;
}

static plinth_alpha_mode mode_of_opacity_map(const plinth_texture *map,
                                             const pl_image_batch *batch) {
    if (!map || !map->image->levels) {
        return PLINTH_ALPHA_OPAQUE;
    }
    if (map->bias != 0 || map->gain != 1) {
        return PLINTH_ALPHA_BLEND;
    }
    switch (map->channel) {
    case PLINTH_CHANNEL_ALPHA: return map->image->alpha;
    case PLINTH_CHANNEL_LUMINANCE: return batch->jobs[map->image->index].brightness_coverage;
    default: return PLINTH_ALPHA_BLEND;
    }
}

/* A map whose pixels weren't read may have any alpha. */
static bool may_have_alpha(const plinth_texture *map) {
    return map && map->image->found &&
           (!map->image->levels || map->image->alpha != PLINTH_ALPHA_OPAQUE);
}

static plinth_alpha_mode mode_by_option(plinth_alpha_use use, const plinth_material *material) {
    bool has_alpha = material->alpha_mode != PLINTH_ALPHA_OPAQUE ||
                     may_have_alpha(plinth_find_texture(material, PLINTH_SLOT_DIFFUSE)) ||
                     may_have_alpha(plinth_find_texture(material, PLINTH_SLOT_OPACITY));
    bool is_translucent = material->opacity < 1 && material->alpha_mode == PLINTH_ALPHA_BLEND;
    return use == PLINTH_ALPHA_USE_OPAQUE || !has_alpha      ? PLINTH_ALPHA_OPAQUE
           : use == PLINTH_ALPHA_USE_BLEND || is_translucent ? PLINTH_ALPHA_BLEND
                                                             : PLINTH_ALPHA_MASK;
}

bool pl_settle_alpha(plinth_material *material, bool is_stated, const pl_image_batch *batch) {
    pl_load *load = batch->load;
    const plinth_texture *diffuse = plinth_find_texture(material, PLINTH_SLOT_DIFFUSE);
    plinth_texture *opacity = (plinth_texture *)plinth_find_texture(material, PLINTH_SLOT_OPACITY);
    if (!is_stated && opacity && opacity->channel == PL_CHANNEL_UNSTATED) {
        opacity->channel = pick_opacity_channel(opacity->image, diffuse);
    }
    is_stated |= material->states_alpha_mode; /* as for one that a take fades */
    /* The diffuse map's alpha is the best stand-in for an opacity map that is lost. */
    bool has_own_map =
        opacity && opacity->image->found && (!diffuse || opacity->image != diffuse->image);
    bool has_option = load->options.alpha != PLINTH_ALPHA_USE_STATED;
    material->ignores_diffuse_alpha &= diffuse && !has_option && (!opacity || has_own_map);

    plinth_alpha_mode of_diffuse = diffuse ? diffuse->image->alpha : PLINTH_ALPHA_OPAQUE;
    if (!is_stated && load->options.images < PLINTH_IMAGES_HEADERS && material->opacity >= 1) {
        plinth_alpha_mode of_opacity = mode_of_opacity_map(opacity, batch);
        material->alpha_mode =
            material->ignores_diffuse_alpha ? of_opacity : PL_MAX(of_diffuse, of_opacity);
    }
    material->states_alpha_mode = is_stated || has_option || material->opacity < 1;
    if (has_option) {
        material->alpha_mode = mode_by_option(load->options.alpha, material);
    }
    return !material->ignores_diffuse_alpha || opacity || of_diffuse == PLINTH_ALPHA_OPAQUE ||
           pl_warn(load, "ignored-alpha", pl_whole_model(load),
                   "the alpha of '%.160s' is ignored, as the model doesn't use it for opacity; to "
                   "use it, set the alpha option (--alpha mask or --alpha blend)",
                   diffuse->image->path);
}
