/* Blend shapes. Each shape becomes a morph target, and a channel blends through one or more of
 * them: its in-betweens, and then its full shape. */
#ifndef PL_FORMATS_FBX_SCENE_SHAPES_H
#define PL_FORMATS_FBX_SCENE_SHAPES_H

#include "formats/fbx/scene/conversion.h"

typedef struct pl_fbx_blend_channel {
    /* What animates it: a channel's "DeformPercent", or in version 6 the property of the model that
     * has the shape's name. */
    const pl_fbx_object *object;
    const char *property;
    double percent;                      /* when it is not animated */
    uint32_t first_target, target_count; /* of the mesh; at least one */
    /* The percent at which each target has weight 1, in rising order. The weights are linear in
     * the percent between these and 0. */
    const double *full_percents;
} pl_fbx_blend_channel;

typedef struct pl_fbx_blend_channels {
    const pl_fbx_blend_channel *items;
    size_t count;
} pl_fbx_blend_channels;

/* Gives a mesh the targets of its geometry, and the nodes of `models` their weights. The source's
 * positions must still be the geometry's control points. */
bool pl_fbx_add_shapes(pl_fbx *fbx, const pl_fbx_object *geometry, plinth_mesh *mesh,
                       pl_source *source, const pl_fbx_object *const *models, size_t model_count);

/* Once the meshes are made: those of a node, which together cover its mesh's targets in order. */
pl_fbx_blend_channels pl_fbx_channels_of(const pl_fbx *fbx, const plinth_node *node);

/* `weights` has one for each target of the mesh. Sets the channel's own, to finite values. */
void pl_fbx_weigh_targets(const pl_fbx_blend_channel *channel, double percent, float *weights);

#endif
