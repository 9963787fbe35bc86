/* Settles which maps each material has in glTF, and makes the images for them. */
#ifndef PL_WRITE_IMAGES_MAPS_H
#define PL_WRITE_IMAGES_MAPS_H

#include "write/images/encode.h"
#include "write/writer.h"

/* A PNG or JPEG, and one for each of pl_gltf_encodings. */
#define PL_MOST_SOURCES 5

/* One of a glTF material's references to a texture. */
typedef struct pl_map {
    plinth_slot slot;                       /* the first that has its key */
    const plinth_texture *lead;             /* gives it its uv set, transform and sampler */
    pl_image_plan *images[PL_MOST_SOURCES]; /* the same picture, each in another encoding */
    size_t image_count;
    bool is_from_heights; /* so its strength is in its pixels */
    bool is_animated;
} pl_map;

typedef struct pl_material_plan {
    const plinth_material *material;
    pl_map *maps; /* each has an image */
    size_t map_count;
    pl_map *extension_maps;   /* for each of its extension_textures; these may have none */
    uint32_t animated_groups; /* a bit for each that a track points into */
    uint32_t copy;            /* the index of its copy, or 0: see materials.h */
    uint32_t omitted_slots;   /* of such a copy, a bit for each */
} pl_material_plan;

typedef struct pl_texture {
    pl_image_plan *images[PL_MOST_SOURCES];
    size_t image_count;
    uint32_t sampler;
    const plinth_metadata *metadata;
} pl_texture;

typedef struct pl_maps {
    PL_ARRAY(pl_material_plan) materials;
    /* What the document has referred to so far: see textures.h. */
    PL_ARRAY(pl_texture) textures;
    PL_ARRAY(const plinth_texture *) samplers;
    PL_ARRAY(pl_image_plan *) used_images;
    pl_table textures_by_key, samplers_by_key;
} pl_maps;

/* Sets writer->maps, and warns of what is left out. */
bool pl_plan_maps(pl_writer *writer);

/* KHR_materials_unlit overrules the other extensions, so only those that a file stated stay. */
static inline bool pl_may_have_group(const plinth_material *material, pl_material_group group) {
    return group != PL_NOT_IN_GLTF && (!material->unlit || group < PL_FIRST_EXTENSION_GROUP ||
                                       material->stated_groups >> group & 1);
}

/* NULL if the material has no map under this slot's key. */
pl_map *pl_find_map(const pl_material_plan *plan, plinth_slot slot);

#endif
