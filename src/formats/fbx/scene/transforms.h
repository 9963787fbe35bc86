/* A model's place in its parent, from the properties that FBX spreads it over. */
#ifndef PL_FORMATS_FBX_SCENE_TRANSFORMS_H
#define PL_FORMATS_FBX_SCENE_TRANSFORMS_H

#include "formats/fbx/graph/graph.h"

/* The values of InheritType. In FBX's names for them, capitals stand for the parent's rotation and
 * scale, and small letters for the child's. */
typedef enum pl_fbx_inheritance {
    PL_FBX_INHERIT_OWN_AXES, /* RrSs: the parent's scale acts along the child's axes */
    PL_FBX_INHERIT_MATRIX,   /* RSrs: the ordinary product of matrices */
    PL_FBX_INHERIT_NO_SCALE  /* Rrs: the parent's own scale is left out, as for Maya's joints */
} pl_fbx_inheritance;

/* Angles are in degrees. */
typedef struct pl_fbx_placement {
    double translation[3], rotation[3], scaling[3];
    double pre_rotation[3], post_rotation[3];
    double rotation_offset[3], rotation_pivot[3], scaling_offset[3], scaling_pivot[3];
    uint8_t rotation_axes[3]; /* in the order in which they act */
    bool has_rotation_space;  /* without which pre- and post-rotation don't count */
    pl_fbx_inheritance inheritance;
} pl_fbx_placement;

/* The properties that a curve may drive, each three doubles in a pl_fbx_placement. The first three
 * are the translation, the rotation and the scaling. */
typedef struct pl_fbx_placement_property {
    const char *name;
    size_t offset;
} pl_fbx_placement_property;

#define PL_FBX_PLACEMENT_PROPERTY_COUNT 9
extern const pl_fbx_placement_property pl_fbx_placement_properties[PL_FBX_PLACEMENT_PROPERTY_COUNT];

/* What a model hands down to those of its children that don't inherit its matrix. */
typedef struct pl_fbx_heritage {
    double scale[3];    /* that acts along its own axes */
    double received[3]; /* the part of that which came from above */
} pl_fbx_heritage;

pl_fbx_placement pl_fbx_read_placement(const pl_fbx_object *model);

/* The transform in the parent, in the file's axes and units, and always finite. `parent` is NULL
 * for a root, whose translation is taken from `origin`, the builder's. */
plinth_transform pl_fbx_evaluate_placement(const pl_fbx_placement *placement,
                                           const pl_fbx_heritage *parent, const double origin[3],
                                           pl_fbx_heritage *for_children);

/* The translation of that transform, in full precision. */
void pl_fbx_find_position(const pl_fbx_placement *placement, double position[3]);

/* What places a model's mesh in it, and not its children. */
plinth_transform pl_fbx_read_geometric_transform(const pl_fbx_object *model);

#endif
