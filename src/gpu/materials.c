/* Works out a material's shader values, textures and samplers. */
#include "materials.h"

#include <string.h>

pl_gpu_material_values pl_gpu_values_of(const plinth_material *material) {
    pl_gpu_material_values values = {
        .uv_transform = {1, 0, 0, 0, 1, 0, 0, 0, 1},
        .shininess = material->shininess,
        .opacity = material->opacity,
        .roughness = material->roughness,
        .metallic = material->metallic,
        .alpha_cutoff = material->alpha_mode == PLINTH_ALPHA_MASK ? material->alpha_cutoff : 0};
    memcpy(values.diffuse, material->diffuse, sizeof values.diffuse);
    memcpy(values.ambient, material->ambient, sizeof values.ambient);
    memcpy(values.specular, material->specular, sizeof values.specular);
    memcpy(values.emissive, material->emissive, sizeof values.emissive);
    const plinth_texture *diffuse = plinth_find_texture(material, PLINTH_SLOT_DIFFUSE);
    if (diffuse) {
        memcpy(values.uv_transform, diffuse->uv_transform, sizeof values.uv_transform);
    }
    return values;
}

uint32_t pl_gpu_count_slots(uint32_t wanted) {
    uint32_t count = 0;
    while (count < PL_GPU_MOST_SLOTS && (!wanted || count < wanted) &&
           plinth_slot_name((plinth_slot)count)) {
        count++;
    }
    return count;
}

const plinth_texture *pl_gpu_texture_in_slot(const plinth_material *material, plinth_slot slot) {
    const plinth_texture *use = plinth_find_texture(material, slot);
    if (slot == PLINTH_SLOT_NORMAL && !pl_gpu_has_pixels(use)) {
        const plinth_texture *bump = plinth_find_texture(material, PLINTH_SLOT_BUMP);
        return pl_gpu_has_pixels(bump) && bump->image->relief == PLINTH_RELIEF_NORMALS ? bump : use;
    }
    return use;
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
