/* Which nodes are hidden at rest, by their own say or as coarser levels of detail. */
#include "formats/fbx/scene/visibility.h"

/* What a model and its descendants hold. */
typedef struct subtree {
    uint64_t corner_count;
    const plinth_node *finest_child; /* the first of those with the most corners */
} subtree;

static bool is_lod_group(const pl_fbx_object *model) {
    return pl_fbx_is(model, "Model", "LodGroup") ||
           pl_fbx_source(model, "NodeAttribute", "LodGroup");
}

static uint64_t corner_count_of(const pl_fbx_object *model) {
    const pl_fbx_object *geometry = pl_fbx_source(model, "Geometry", "Mesh");
    return pl_fbx_count(pl_fbx_child((geometry ? geometry : model)->record, "PolygonVertexIndex"));
}

/* Levels should come finest first, but a program that rewrites a file may not keep their order. */
static subtree *measure_subtrees(const pl_fbx *fbx) {
    subtree *subtrees = pl_scratch_record(fbx->load, fbx->models.count, sizeof *subtrees);
    for (size_t i = fbx->models.count; subtrees && i-- > 0;) {
        const plinth_node *node = fbx->builder->nodes.items[i];
        subtrees[i].corner_count += corner_count_of(fbx->models.items[i]);
        if (node->parent) {
            subtree *parent = &subtrees[node->parent->index];
            const plinth_node *rival = parent->finest_child;
            if (!rival || subtrees[i].corner_count >= subtrees[rival->index].corner_count) {
                parent->finest_child = node;
            }
            parent->corner_count += subtrees[i].corner_count;
        }
    }
    return subtrees;
}

/* A level's own Visibility says only how far away the artist's camera was. Blender hides
 * each object by itself, though its files say that visibility is inherited. */
bool pl_fbx_read_visibility(const pl_fbx *fbx) {
    bool inherits = !pl_fbx_is_made_by(fbx->document, "Blender");
    const subtree *subtrees = NULL;
    bool *is_group = pl_scratch_record(fbx->load, fbx->models.count, sizeof *is_group);
    for (size_t i = 0; is_group && i < fbx->models.count; i++) {
        const pl_fbx_object *model = fbx->models.items[i];
        plinth_node *node = fbx->builder->nodes.items[i];
        const plinth_node *parent = node->parent;
        is_group[i] = is_lod_group(model);
        subtrees = is_group[i] && !subtrees ? measure_subtrees(fbx) : subtrees;
        if (is_group[i] && !subtrees) {
            return false;
        }
        bool is_level = subtrees && parent && is_group[parent->index];
        fbx->made[model->index].is_level_of_detail = is_level;
        node->hidden = is_level ? subtrees[parent->index].finest_child != node
                                : pl_fbx_number(model, "Visibility", 1) <= 0;
        node->inherits_visibility =
            inherits && pl_fbx_number(model, "Visibility Inheritance", 1) != 0;
    }
    return is_group != NULL;
}
