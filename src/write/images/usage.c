/* Reads an image's usage from the material table. */
#include "write/images/usage.h"

#include "scene/material_table.h"

static pl_image_role role_of(const pl_material_slot *slot, const plinth_image *image) {
    /* Alpha is linear in any role. So a map of alpha alone can share an image with a colour map. */
    plinth_color_space space =
        slot->channel == PLINTH_CHANNEL_ALPHA ? image->color_space : slot->color_space;
    return space == PLINTH_COLOR_SPACE_SRGB   ? PL_ROLE_COLOR
           : slot->neutral == PL_NEUTRAL_FLAT ? PL_ROLE_NORMALS
                                              : PL_ROLE_DATA;
}

pl_image_usage pl_usage_of_map(const plinth_material *material, plinth_slot slot,
                               const plinth_texture *lead) {
    bool is_coverage = slot == PLINTH_SLOT_DIFFUSE && material->alpha_mode != PLINTH_ALPHA_OPAQUE;
    return (pl_image_usage){.role = role_of(&pl_material_slots[slot], lead->image),
                            .reads_alpha = is_coverage ||
                                           pl_material_slots[slot].channel == PLINTH_CHANNEL_ALPHA,
                            .reads_hidden_color = !is_coverage,
                            .is_pixelated = lead->mag_filter == PLINTH_FILTER_NEAREST,
                            .wrap_u = lead->wrap_u,
                            .wrap_v = lead->wrap_v};
}

void pl_merge_usage(pl_image_usage *usage, pl_image_usage other) {
    usage->role = usage->role == other.role ? usage->role : PL_ROLE_DATA;
    usage->reads_alpha |= other.reads_alpha;
    usage->reads_hidden_color |= other.reads_hidden_color;
    usage->is_pixelated |= other.is_pixelated;
    usage->wrap_u = usage->wrap_u == other.wrap_u ? usage->wrap_u : PLINTH_WRAP_CLAMP;
    usage->wrap_v = usage->wrap_v == other.wrap_v ? usage->wrap_v : PLINTH_WRAP_CLAMP;
}
