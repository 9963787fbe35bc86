/* What the parts of the material reader share. Functions that return bool, or a pointer that is not
 * said to be optional, give false or NULL if the load failed. */
#ifndef PL_FORMATS_FBX_SCENE_MATERIALS_LOOK_H
#define PL_FORMATS_FBX_SCENE_MATERIALS_LOOK_H

#include "formats/fbx/scene/conversion.h"

/* A texture for a slot, still without its uv set's number. There is none if it has no image. */
typedef struct pl_fbx_map {
    plinth_texture texture;
    const pl_fbx_object *file; /* the texture that names the image */
    bool is_normal_map;        /* a node on the way says so */
} pl_fbx_map;

/* A material as its object states it, before any mesh has had its say. */
typedef struct pl_fbx_look {
    plinth_material values;
    pl_fbx_map maps[PL_SLOT_COUNT];
    float specular_factor, emissive_factor, ambient_factor; /* what scales those colours' maps */
    float transmission;
    bool is_physical;
    bool states_reflectance; /* `specular` is not to be derived from the metallic value */
} pl_fbx_look;

/* Version 6's textures for one material of one model. */
typedef struct pl_fbx_layers {
    const pl_fbx_object *textures[PL_SLOT_COUNT];
} pl_fbx_layers;

/* What is known of one object, so that none is read twice. */
typedef struct pl_fbx_notes {
    const pl_fbx_look *look;   /* of a material */
    const pl_fbx_map *map;     /* of a texture */
    const plinth_image *image; /* of a video */
    const pl_span *uv_names;   /* of a geometry */
    bool has_read_layers;      /* of a model */
} pl_fbx_notes;

typedef struct pl_fbx_materials {
    pl_fbx_notes *notes; /* for each object */
    pl_table variants;   /* to the scene's materials */
    pl_table videos;     /* from file names to the first object that has their bytes */
    pl_table layers_by_use;
    PL_ARRAY(pl_fbx_layers) layers;
    bool is_principled; /* from Blender 2.80 or later, which gives Phong's values new meanings */
} pl_fbx_materials;

static inline float pl_fbx_clamp(double value, double least, double most) {
    return (float)(value > least ? PL_MIN(value, most) : least);
}

/* phong.c */
bool pl_fbx_read_phong(pl_fbx *fbx, const pl_fbx_object *material, pl_fbx_look *look);
/* Fills the slots that are still empty. */
bool pl_fbx_read_phong_maps(pl_fbx *fbx, const pl_fbx_object *material, pl_fbx_look *look);

/* shaders.c. Sets `is_physical` if it knows the shader, and otherwise does nothing. */
bool pl_fbx_read_shader(pl_fbx *fbx, const pl_fbx_object *material, pl_fbx_look *look);

/* vray.c. Fills the slots that are still empty. */
bool pl_fbx_read_vray_maps(pl_fbx *fbx, const pl_fbx_object *material, pl_fbx_look *look);

/* textures.c. Leaves a slot that is taken as it is, and takes NULL for no texture. */
bool pl_fbx_put_map(pl_fbx *fbx, pl_fbx_look *look, plinth_slot slot, const pl_fbx_object *texture,
                    double strength);

/* images.c */
bool pl_fbx_index_videos(pl_fbx *fbx);
/* The image is NULL if the texture names no file. */
bool pl_fbx_find_image(pl_fbx *fbx, const pl_fbx_object *texture, const plinth_image **image);

/* layers.c */
bool pl_fbx_find_layers(pl_fbx *fbx, const pl_fbx_object *model, const pl_fbx_object *geometry,
                        const pl_fbx_object *material, pl_fbx_layers *layers);

#endif
