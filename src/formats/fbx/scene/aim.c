/* Directions toward a camera's or a light's targets, in its node's space. */
#include "formats/fbx/scene/aim.h"

#include <math.h>

/* The rows of a matrix's inverse are cross products of its columns, over its determinant. */
bool pl_fbx_direction_in_node(const plinth_node *node, pl_vector world, float direction[3]) {
    pl_vector x = pl_vector_at(node->node_to_world, 0);
    pl_vector y = pl_vector_at(node->node_to_world + 4, 0);
    pl_vector z = pl_vector_at(node->node_to_world + 8, 0);
    pl_vector local = {pl_dot(pl_cross(y, z), world), pl_dot(pl_cross(z, x), world),
                       pl_dot(pl_cross(x, y), world)};
    double length = copysign(sqrt(pl_dot(local, local)), pl_dot(x, pl_cross(y, z)));
    if (!isnormal(length)) {
        return false;
    }
    direction[0] = (float)(local.x / length);
    direction[1] = (float)(local.y / length);
    direction[2] = (float)(local.z / length);
    return true;
}

const plinth_node *pl_fbx_target_of(const pl_fbx *fbx, const pl_fbx_object *model,
                                    const char *property) {
    for (size_t i = 0; i < model->source_count; i++) {
        const pl_fbx_link *link = &model->sources[i];
        if (pl_span_is(link->property, property) && pl_fbx_is(link->object, "Model", NULL)) {
            return fbx->made[link->object->index].node;
        }
    }
    return NULL;
}

bool pl_fbx_find_target(const pl_fbx *fbx, const pl_fbx_object *model, const char *property,
                        float direction[3]) {
    const plinth_node *node = fbx->made[model->index].node;
    const plinth_node *target = pl_fbx_target_of(fbx, model, property);
    return target && pl_fbx_direction_in_node(node,
                                              pl_minus(pl_vector_at(target->node_to_world + 12, 0),
                                                       pl_vector_at(node->node_to_world + 12, 0)),
                                              direction);
}
