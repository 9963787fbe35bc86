/* Picks a slot's texture, and numbers the ways to sample one. */
#include "materials.h"

uint32_t pl_gpu_count_slots(uint32_t wanted) {
    return wanted > 0 && wanted < PL_SLOT_COUNT ? wanted : PL_SLOT_COUNT;
}

const plinth_texture *pl_gpu_texture_in_slot(const plinth_material *material, plinth_slot slot) {
    const plinth_texture *use = plinth_find_texture(material, slot);
    if (slot == PLINTH_SLOT_NORMAL && !pl_gpu_has_pixels(use)) {
        const plinth_texture *bump = plinth_find_texture(material, PLINTH_SLOT_BUMP);
        return pl_gpu_has_pixels(bump) && bump->image->relief == PLINTH_RELIEF_NORMALS ? bump : use;
    }
    return use;
}

pl_gpu_fill pl_gpu_fill_of(const plinth_image *image) {
    plinth_pixel_format format = image->format;
    bool is_signed = format == PLINTH_PIXELS_BC5_SIGNED;
    return (pl_gpu_fill){
        .is_grey = format == PLINTH_PIXELS_BC4 || format == PLINTH_PIXELS_BC4_SIGNED ||
                   format == PLINTH_PIXELS_EAC_R11,
        .has_two = is_signed || format == PLINTH_PIXELS_BC5 || format == PLINTH_PIXELS_EAC_RG11,
        .is_signed = is_signed,
        .is_opaque = format == PLINTH_PIXELS_BC1 && image->alpha == PLINTH_ALPHA_OPAQUE};
}

pl_gpu_sampler pl_gpu_sampler_of(const plinth_texture *use) {
    static const plinth_texture unused = {0};
    use = use ? use : &unused;
    bool nearest_min = use->min_filter == PLINTH_FILTER_NEAREST;
    bool nearest_mag = use->mag_filter == PLINTH_FILTER_NEAREST;
    size_t modes = ((size_t)use->wrap_u * 3 + (size_t)use->wrap_v) * 3 + (size_t)use->mip_filter;
    return (pl_gpu_sampler){.key = (modes * 2 + nearest_min) * 2 + nearest_mag,
                            .wrap_u = use->wrap_u,
                            .wrap_v = use->wrap_v,
                            .mip_filter = use->mip_filter,
                            .nearest_min = nearest_min,
                            .nearest_mag = nearest_mag,
                            .allows_anisotropy = !nearest_min && !nearest_mag &&
                                                 use->mip_filter != PLINTH_FILTER_NONE};
}
