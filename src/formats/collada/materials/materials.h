/* The materials that instances bind to their faces. */
#ifndef PL_FORMATS_COLLADA_MATERIALS_MATERIALS_H
#define PL_FORMATS_COLLADA_MATERIALS_MATERIALS_H

#include "formats/collada/instances.h"

/* A texture before an instance says which uv set its `texcoord` is. */
typedef struct pl_dae_map {
    plinth_texture texture;
    pl_span texcoord;
} pl_dae_map;

/* An <effect> with the parameters that one <material> gives it. It is that material's `user`. */
typedef struct pl_dae_effect {
    const pl_xml_element *material;
    pl_xml_element *element;      /* or NULL */
    const pl_xml_element *shader; /* such as <phong>, or NULL */
    const pl_dae_map *maps;       /* in slot order */
    size_t map_count;
    bool is_double_sided;
} pl_dae_effect;

/* materials.c: NULL if the load failed. */
const plinth_material *pl_dae_material_for(pl_dae *dae, const pl_dae_instance *instance,
                                           const pl_dae_face_set *faces);

/* shading.c: sets a material's values as they are now. It has its textures. Returns false if the
 * file makes it invisible, in which case it is opaque. */
bool pl_dae_read_shading(pl_dae *dae, const pl_dae_effect *effect, plinth_material *material);

/* Says how an opacity map is read. `diffuse` may be NULL. */
void pl_dae_read_opacity_map(pl_dae *dae, const pl_dae_effect *effect,
                             const plinth_texture *diffuse, plinth_texture *map);

/* The parameter that has this sid: the material's, or else the effect's. */
const pl_xml_element *pl_dae_parameter(const pl_dae *dae, const pl_dae_effect *effect, pl_span sid);

/* The first element of this name in the <extra>s of the shader or of what holds it. */
const pl_xml_element *pl_dae_effect_extra(const pl_dae_effect *effect, const char *name);

/* textures.c */
bool pl_dae_read_maps(pl_dae *dae, pl_dae_effect *effect);

/* Lists every image among the named files, if the options ask for those. */
bool pl_dae_mention_images(pl_dae *dae);

#endif
