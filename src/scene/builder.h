/* What a reader fills in. The builder turns it into the scene, the same way for every format. */
#ifndef PL_SCENE_BUILDER_H
#define PL_SCENE_BUILDER_H

#include "mesh/origins.h"
#include "scene/materials.h"

typedef struct pl_mesh_part {
    plinth_mesh *mesh;
    plinth_part *part;
    const pl_source *source;
    const pl_geometry *geometry;       /* once it is refined */
    const pl_part_details *details;    /* or NULL */
    size_t whole;                      /* which of the reader's parts this is, or is a submesh of */
    const struct pl_part_order *order; /* see file_order.h */
} pl_mesh_part;

typedef PL_ARRAY(pl_mesh_part) pl_mesh_parts;

/* See sharing.h. */
typedef struct pl_sharer {
    plinth_mesh *mesh;
    const plinth_material *material;
    size_t original, parts_before;
    const pl_part_details *details;
} pl_sharer;

/* What the options `up`, `scale` and `fit` have done to a scene, but not `left_handed`. */
typedef struct pl_placement {
    plinth_axis up;
    float scale;    /* 0: 1 */
    double zero[3]; /* where the file's zero has gone */
} pl_placement;

/* Zero, with both `load` pointers set, is an empty scene. */
typedef struct pl_builder {
    pl_load *load;
    pl_materials materials;
    struct pl_image_batch *images; /* from when they start to be read */
    const char *format;            /* a string literal */
    double origin[3];
    pl_placement placement;
    PL_ARRAY(plinth_node *) nodes;
    PL_ARRAY(plinth_mesh *) meshes;
    pl_mesh_parts parts;
    PL_ARRAY(pl_sharer) sharers;
    PL_ARRAY(pl_source *) sources;
    pl_origins origins;
    PL_ARRAY(struct pl_position_list *) position_lists; /* see file_order.h */
    const struct pl_part_order **part_orders;
    PL_ARRAY(plinth_camera *) cameras; /* see cameras_and_lights.h */
    PL_ARRAY(plinth_light *) lights;
    PL_ARRAY(plinth_skin *) skins; /* see rigs.h */
    PL_ARRAY(plinth_animation *) animations;
    PL_ARRAY(plinth_track *) tracks, value_tracks;
    PL_ARRAY(plinth_hold) holds;
    /* The reader may set these, to the scene's memory. */
    const char *const *scene_names;
    size_t scene_count, scene_index;
    const char *extras;
    plinth_asset asset;
    const plinth_listed_scene *const *listed_scenes;
    const plinth_variant *const *variants;
    size_t variant_count;
    const plinth_variant *variant;
    bool has_skeleton; /* the file marks nodes as bones, whether or not a skin uses them */
} pl_builder;

/* These return NULL if the load failed. */

/* The reader may then place the node through transform.h, and set its `mesh`, `skin`,
 * `morph_weights`, `mesh_to_node` with `instance_count`, and `extras`. What they point to is from
 * pl_record. Nodes may share a mesh or a skin, but not those arrays. It may also set `hidden`,
 * `inherits_visibility` and `in_scene`, from which the builder works out `visible`. */
plinth_node *pl_add_node(pl_builder *builder, pl_span name, plinth_node *parent);

/* The reader may then set its `morph_count`, `morph_names` and `extras`. */
plinth_mesh *pl_add_mesh(pl_builder *builder, pl_span name);

/* One source may hold the faces of any number of meshes. */
pl_source *pl_add_source(pl_builder *builder);

/* Returns the part's number in the source, for its runs, or PL_NONE if the load failed. Every mesh
 * must get a part, and every part a face. The part lists the source's `customs`. */
uint32_t pl_add_part(pl_builder *builder, pl_source *source, plinth_mesh *mesh,
                     const plinth_material *material, plinth_topology topology);

/* Works out every node's `node_to_world`. */
void pl_place_nodes(const pl_builder *builder);

/* A reader may say that it will add no more materials or images, and change none. Other threads can
 * then read the images while it goes on with the geometry. */
bool pl_end_materials(pl_builder *builder);

/* It must be called after the reader has failed too, and then only waits for those threads. */
bool pl_build_scene(pl_builder *builder, plinth_scene *scene);

#endif
