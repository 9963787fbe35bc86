/* What the parts of the material reader share. Functions that return bool, or a pointer that is not
 * said to be optional, give false or NULL if the load failed. */
#ifndef PL_FORMATS_FBX_SCENE_MATERIALS_MATERIAL_H
#define PL_FORMATS_FBX_SCENE_MATERIALS_MATERIAL_H

#include "formats/fbx/scene/conversion.h"

/* A texture for a slot, still without its uv set's number. There is none if it has no image. */
typedef struct pl_fbx_map {
    plinth_texture texture;
    const pl_fbx_object *file; /* the texture that names the image */
    bool is_normal_map;        /* a node on the way says so */
} pl_fbx_map;

/* A material as its object states it, before any mesh has had its say. */
typedef struct pl_fbx_material {
    plinth_material values;
    pl_fbx_map maps[PL_SLOT_COUNT];
    float specular_factor, emissive_factor, ambient_factor; /* what scales those colours' maps */
    float sheen_factor; /* is yet to scale sheen_color, since a map may replace either */
    float transmission_tint[3];
    const struct pl_fbx_shader *shader; /* NULL unless it is a vendor's */
    bool is_physical;                   /* its Phong values are only a stand-in */
    bool states_reflectance; /* `specular` is not to be derived from the metallic value */
    bool tints_transmission; /* by transmission_tint, and not by its base colour */
    bool guesses_opacity;
} pl_fbx_material;

/* Version 6's textures for one material of one model. */
typedef struct pl_fbx_layers {
    const pl_fbx_object *textures[PL_SLOT_COUNT];
} pl_fbx_layers;

/* What is known of one object, so that none is read twice. */
typedef struct pl_fbx_cache {
    const pl_fbx_material *material; /* of a material */
    const pl_fbx_map *map;           /* of a texture */
    const plinth_image *image;       /* of a video */
    const pl_span *uv_names;         /* of a geometry */
    const pl_fbx_object *user;       /* of a texture: the last material that had a place for it */
    bool has_read_layers;            /* of a model */
} pl_fbx_cache;

typedef struct pl_fbx_materials {
    pl_fbx_cache *cache; /* for each object */
    pl_table variants;   /* to the scene's materials */
    pl_table videos;     /* from file names to the first object that has their bytes */
    PL_ARRAY(const pl_fbx_object *) objects; /* for each of the scene's materials; may be NULL */
    pl_table layers_by_use;
    PL_ARRAY(pl_fbx_layers) layers;
    bool is_principled; /* from Blender 2.80 or later, which gives Phong's values new meanings */
} pl_fbx_materials;

static inline float pl_fbx_clamp(double value, double least, double most) {
    return (float)(value > least ? PL_MIN(value, most) : least);
}

/* Values are read apart from maps and without the load, so that a take can read them again for each
 * of its samples. Each reader of maps fills the slots that are still empty. */

/* phong.c */
void pl_fbx_read_phong(const pl_fbx_object *object, bool is_principled, pl_fbx_material *material);
bool pl_fbx_read_phong_maps(pl_fbx *fbx, const pl_fbx_object *object, pl_fbx_material *material);

/* physical.c. Both need the material's `shader`. */
void pl_fbx_read_shader(const pl_fbx_object *object, pl_fbx_material *material);
bool pl_fbx_read_shader_maps(pl_fbx *fbx, const pl_fbx_object *object, pl_fbx_material *material);

/* vray.c */
bool pl_fbx_read_vray_maps(pl_fbx *fbx, const pl_fbx_object *object, pl_fbx_material *material);

/* textures.c. Leaves a slot that is taken as it is, and takes NULL for no texture. */
bool pl_fbx_put_map(pl_fbx *fbx, pl_fbx_material *material, plinth_slot slot,
                    const pl_fbx_object *texture, double strength);

/* Notes that the material has a place for the texture, which may be NULL or switched off. */
void pl_fbx_claim_texture(pl_fbx *fbx, const pl_fbx_object *object, const pl_fbx_object *texture);
bool pl_fbx_warn_of_unclaimed(pl_fbx *fbx, const pl_fbx_object *object);

/* For a slot that holds a colour or a direction in glTF, and only an amount in this map. */
static inline void pl_fbx_read_as_amount(plinth_texture *texture) {
    texture->color_space = PLINTH_COLOR_SPACE_DATA;
    texture->channel = PLINTH_CHANNEL_LUMINANCE;
}

/* For a glossiness map in a slot for roughness. */
static inline void pl_fbx_invert(plinth_texture *texture) {
    texture->bias = 1;
    texture->gain = -1;
}

/* images.c */
bool pl_fbx_index_videos(pl_fbx *fbx);
/* The image is NULL if the texture names no file. */
bool pl_fbx_find_image(pl_fbx *fbx, const pl_fbx_object *texture, const plinth_image **image);

/* layers.c */
bool pl_fbx_find_layers(pl_fbx *fbx, const pl_fbx_object *model, const pl_fbx_object *geometry,
                        const pl_fbx_object *object, pl_fbx_layers *layers);

#endif
