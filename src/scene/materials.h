/* The scene's materials and images while a reader fills them in. */
#ifndef PL_SCENE_MATERIALS_H
#define PL_SCENE_MATERIALS_H

#include "base/array.h"
#include "base/span.h"
#include "files/find/find.h"
#include "scene/material_forms.h"
#include "scene/material_table.h"

/* For an opacity map whose file leaves the channel open. The image's pixels settle it. */
#define PL_CHANNEL_UNSTATED PLINTH_CHANNEL_ALL

/* An image whose name may stand for a set of UDIM tiles. See tiles/tiles.h. */
typedef struct pl_tile_name {
    const plinth_image *image;
    pl_span name;
    const pl_found *found; /* NULL if the image is embedded */
} pl_tile_name;

/* Zero, with `load` set, is an empty set. */
typedef struct pl_materials {
    pl_load *load;
    PL_ARRAY(plinth_material *) list;
    PL_ARRAY(plinth_image *) images;
    pl_table images_by_file;
    PL_ARRAY(pl_tile_name) tile_names;
    pl_finder finder;
    plinth_material initial; /* pl_default_material, once there is a material */
    bool states_alpha_modes; /* the format does, so the images' pixels have no say */
    bool states_gltf_forms;  /* see material_forms.h */
} pl_materials;

/* Default values, with no name or index yet. */
plinth_material pl_default_material(void);

/* Adds a material with default values. NULL if the load failed. */
plinth_material *pl_add_material(pl_materials *materials, pl_span name);

/* A texture with its slot's usual colour space and channel, and no image yet. */
plinth_texture pl_default_texture(plinth_slot slot);

/* The image for the answer to a search for `name`, added if it is new. For a pattern of tiles it is
 * only a placeholder, which counts as found and has no index. NULL if the load failed. */
const plinth_image *pl_add_image(pl_materials *materials, pl_span name, const pl_found *found);

/* A new image from bytes within the model, which are copied. NULL if the load failed. */
const plinth_image *pl_add_embedded_image(pl_materials *materials, pl_span name, pl_span bytes);

/* The same for bytes that start a block, which it takes over. */
const plinth_image *pl_adopt_embedded_image(pl_materials *materials, pl_span name, void *block,
                                            size_t size);

/* Gives a material copies of `textures`, which are in slot order. */
bool pl_set_textures(pl_materials *materials, plinth_material *material,
                     const plinth_texture *textures, size_t count);

/* Puts the materials, their images and the named files into the scene. */
bool pl_publish_materials(pl_materials *materials, plinth_scene *scene);

#endif
