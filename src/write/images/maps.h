/* Settles which maps each material has in the output, and makes the images for them. They have
 * glTF's channels and colour spaces, which USD can read too. */
#ifndef PL_WRITE_IMAGES_MAPS_H
#define PL_WRITE_IMAGES_MAPS_H

#include "write/common.h"
#include "write/images/encode.h"

/* A PNG or JPEG, and one for each of pl_gltf_encodings. */
#define PL_MOST_SOURCES 5

/* One of a material's references to a texture. */
typedef struct pl_map {
    plinth_slot slot;                       /* the first that has its key */
    uint32_t slots;                         /* a bit for each that it takes in */
    const plinth_texture *lead;             /* gives it its uv set, transform and sampler */
    pl_image_plan *images[PL_MOST_SOURCES]; /* the same picture, each in another encoding */
    size_t image_count;
    bool has_baked_strength; /* in its pixels, as a normal map that is made from heights has */
    bool is_animated;
} pl_map;

typedef struct pl_material_plan {
    const plinth_material *material;
    pl_map *maps; /* each has an image */
    size_t map_count;
    pl_map *extension_maps;   /* for each of its extension_textures; these may have none */
    uint32_t animated_groups; /* a bit for each that a track points into */
    uint32_t copy;            /* the index of its copy, or 0: see gltf/materials.h */
    uint32_t omitted_slots;   /* of such a copy, a bit for each */
} pl_material_plan;

typedef struct pl_maps {
    PL_ARRAY(pl_material_plan) materials;
    PL_ARRAY(pl_image_plan *) used_images; /* see pl_use_image */
} pl_maps;

/* What a format can hold. */
typedef struct pl_map_rules {
    const char *format;         /* its name, for messages */
    uint32_t omitted_slots;     /* a bit for each map that it lacks */
    const bool *is_used;        /* for each material; NULL: all are */
    bool is_png_or_jpeg;        /* it takes no other encoding */
    bool lacks_normal_strength; /* so that goes into the pixels */
    const plinth_write_options *options;
} pl_map_rules;

/* Warns of what is left out. NULL if the write failed. */
pl_maps *pl_plan_maps(pl_load *load, const plinth_scene *scene, const pl_map_rules *rules);

/* The image's index in used_images, where its first use puts it. */
uint32_t pl_use_image(pl_load *load, pl_maps *maps, pl_image_plan *image);

/* KHR_materials_unlit overrules the other extensions, so only those that a file stated stay. */
static inline bool pl_may_have_group(const plinth_material *material, pl_material_group group) {
    return group != PL_NOT_IN_GLTF && (!material->unlit || group < PL_FIRST_EXTENSION_GROUP ||
                                       material->stated_groups >> group & 1);
}

/* NULL if the material has no map under this slot's key. */
pl_map *pl_find_map(const pl_material_plan *plan, plinth_slot slot);

#endif
