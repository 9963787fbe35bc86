/* Tangents by Morten Mikkelsen's method, MikkTSpace, which normal maps are baked against. */
#ifndef PL_MESH_REFINE_TANGENTS_TANGENTS_H
#define PL_MESH_REFINE_TANGENTS_TANGENTS_H

#include "mesh/geometry.h"
#include "mesh/source.h"

/* The first of its maps that is read in tangent space, or NULL. */
static inline const plinth_texture *pl_tangent_map(const plinth_material *material) {
    static const plinth_slot slots[] = {PLINTH_SLOT_NORMAL, PLINTH_SLOT_BUMP,
                                        PLINTH_SLOT_CLEARCOAT_NORMAL, PLINTH_SLOT_ANISOTROPY};
    const plinth_texture *map = NULL;
    for (size_t i = 0; !map && material->texture_count > 0 && i < PL_COUNT_OF(slots); i++) {
        map = plinth_find_texture(material, slots[i]);
    }
    return map;
}

static inline bool pl_needs_tangents(const plinth_material *material) {
    return material->anisotropy != 0 || pl_tangent_map(material);
}

/* The channel of the uvs that its tangents follow, or PL_NONE if it needs none. Nothing else about
 * a material has a say in the vertices. */
uint32_t pl_tangent_uvs_wanted_by(const plinth_material *material);

/* Whether some part of a source that is yet to be welded will be given tangents. */
bool pl_will_get_tangents(const plinth_options *options, const pl_source *source);

/* Makes them if they are wanted. A vertex that needs several is copied to the end. */
bool pl_add_tangents(pl_load *load, pl_geometry *geometry);

#endif
