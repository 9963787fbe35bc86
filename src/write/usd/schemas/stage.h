/* A USD stage while it is written: what all the schemas share, and how they add prims and their
 * properties. Those are known by their specs' indices, and PL_USDC_ROOT also stands for none. */
#ifndef PL_WRITE_USD_SCHEMAS_STAGE_H
#define PL_WRITE_USD_SCHEMAS_STAGE_H

#include "write/images/maps.h"
#include "write/usd/crate/layer.h"

/* What becomes of one of the scene's nodes. It may be a prim, a joint, both or neither. */
typedef struct pl_usdz_node {
    const plinth_track *tracks[PLINTH_PROPERTY_VISIBILITY + 1]; /* of the clip, by property */
    const plinth_track **weight_tracks; /* for each morph target that has its own; or NULL */
    bool is_prim, is_joint;
    bool is_needed; /* as a prim: it or a descendant places a mesh, a camera or a skeleton */
    uint32_t prim;
    struct pl_usdz_rig *rig;       /* that has it as a joint */
    uint32_t joint;                /* its index there */
    struct pl_usdz_rig *rig_below; /* whose Skeleton is a child of its prim, or NULL */
} pl_usdz_node;

/* The parts of a mesh that go into one prim. Their vertices are its points, one part after another.
 */
typedef struct pl_usdz_shape {
    const char *type; /* "Mesh" or "Points" */
    const plinth_part *const *parts;
    size_t part_count, point_count, corner_count;
} pl_usdz_shape;

typedef PL_ARRAY(pl_usdz_shape) pl_usdz_shapes;

typedef struct pl_usdz_mesh {
    bool is_placed; /* in the loaded scene */
    pl_usdz_shapes shapes;
    uint64_t rigid_uses; /* how often it is placed with no skin or morph target */
    uint32_t prototype;  /* the prim that its instances refer to, once there is one */
} pl_usdz_mesh;

typedef struct pl_usdz_stage {
    pl_load *load;
    const plinth_scene *scene;
    const plinth_write_options *options;
    const plinth_animation *clip; /* or NULL */
    pl_usdc_layer layer;
    pl_usdc_file *file; /* that of `layer` */
    pl_table taken_names;

    uint32_t model;                 /* the default prim, which is above all others */
    uint32_t materials, prototypes; /* the scopes for those, once they are needed */
    pl_usdz_node *nodes;
    pl_usdz_mesh *meshes;
    struct pl_usdz_skin *skins;
    PL_ARRAY(struct pl_usdz_rig *) rigs;
    pl_maps *maps;
    pl_table materials_by_use;
    uint64_t joint_path_bytes; /* so far */
    bool has_time_samples;
} pl_usdz_stage;

/* ---- Names --------------------------------------------------------------------------------- */

typedef struct pl_usdz_name {
    char text[80];
} pl_usdz_name;

/* An identifier like `wanted`, or else like `fallback`, that is new in this scope of `taken`. So
 * "2nd wheel" gives "_2nd_wheel", and then "_2nd_wheel_1". */
pl_usdz_name pl_usdz_make_name(pl_load *load, pl_table *taken, uint64_t scope, const char *wanted,
                               const char *fallback);

/* For a list whose tokens may be any text, but must differ: `wanted`, unless that is empty or taken
 * in scope 0, and then the identifier that was made from it there. */
const char *pl_usdz_make_label(pl_load *load, pl_table *taken, const char *wanted,
                               const pl_usdz_name *identifier);

/* ---- Prims and properties ------------------------------------------------------------------ */

/* The name may be any text: if the prim can't have it, it becomes its displayName. */
uint32_t pl_usdz_add_prim(pl_usdz_stage *stage, uint32_t parent, const char *type,
                          const char *name);

/* For a prim whose name only says its role, such as a shader: it gets no displayName. */
uint32_t pl_usdz_add_helper(pl_usdz_stage *stage, uint32_t parent, const char *type,
                            const char *role);

/* The same for a scope that is not drawn, nor is anything below it. */
uint32_t pl_usdz_add_class(pl_usdz_stage *stage, uint32_t parent, const char *role);

/* `type` is as a .usda file spells it, such as "point3f[]". The value may be PL_USDC_NO_VALUE. */
uint32_t pl_usdz_set(pl_usdz_stage *stage, uint32_t prim, const char *type, const char *name,
                     pl_usdc_value value);

/* For an attribute that its schema calls uniform, as it can't change with time. */
void pl_usdz_set_uniform(pl_usdz_stage *stage, uint32_t prim, const char *type, const char *name,
                         pl_usdc_value value);

void pl_usdz_set_float(pl_usdz_stage *stage, uint32_t prim, const char *name, float value);
void pl_usdz_set_token(pl_usdz_stage *stage, uint32_t prim, const char *name, const char *token);

/* An attribute that takes its value from another. */
void pl_usdz_connect(pl_usdz_stage *stage, uint32_t prim, const char *type, const char *name,
                     uint32_t source);

void pl_usdz_relate(pl_usdz_stage *stage, uint32_t prim, const char *name, const uint32_t *targets,
                    size_t count);

/* Applies API schemas, such as "MaterialBindingAPI". Once for each prim. */
void pl_usdz_apply(pl_usdz_stage *stage, uint32_t prim, const char *const *schemas, size_t count);

/* Gives the prim a transform that never changes. The identity needs none. */
void pl_usdz_place(pl_usdz_stage *stage, uint32_t prim, const float matrix[16]);

/* Lists the attributes that make up the prim's transform, outermost first. */
void pl_usdz_order_transform(pl_usdz_stage *stage, uint32_t prim, const char *const *names,
                             size_t count);

#endif
