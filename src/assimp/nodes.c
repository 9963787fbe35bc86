#include "assimp/import.h"

#include "base/math/matrix.h"
#include "base/math/transform.h"

typedef struct pending_node {
    const struct aiNode *from;
    plinth_node *parent;
} pending_node;

bool pl_assimp_read_matrix(pl_load *load, const struct aiMatrix4x4 *rows, float matrix[16]) {
    const float columns[16] = {rows->a1, rows->b1, rows->c1, 0, rows->a2, rows->b2, rows->c2, 0,
                               rows->a3, rows->b3, rows->c3, 0, rows->a4, rows->b4, rows->c4, 1};
    bool is_finite = pl_are_finite(columns, 16);
    memcpy(matrix, is_finite ? columns : pl_identity, sizeof columns);
    return is_finite || pl_warn(load, "bad-transform", pl_whole_model(load),
                                "a transform holds what is no number, so it is left out");
}

static plinth_node *add_node(pl_assimp_import *import, pending_node next) {
    float matrix[16];
    plinth_node *node =
        pl_add_node(import->builder, pl_assimp_span(&next.from->mName), next.parent);
    if (!node || !PL_APPEND(import->load, &import->nodes, next.from) ||
        !pl_assimp_read_matrix(import->load, &next.from->mTransformation, matrix)) {
        return NULL;
    }
    pl_set_node_matrix(node, matrix);
    return node;
}

static bool index_names(pl_assimp_import *import) {
    import->next_namesakes = pl_allocate(import->load, import->nodes.count, sizeof(uint32_t));
    for (size_t i = import->nodes.count; import->next_namesakes && i-- > 0;) {
        uint32_t *first = pl_table_place(import->load, &import->nodes_by_name, 0,
                                         pl_assimp_span(&import->nodes.items[i]->mName));
        if (!first) {
            return false;
        }
        import->next_namesakes[i] = *first;
        *first = (uint32_t)i;
    }
    return import->next_namesakes != NULL;
}

bool pl_assimp_add_nodes(pl_assimp_import *import) {
    PL_ARRAY(pending_node) stack = {0};
    bool going = PL_APPEND(import->load, &stack, (pending_node){import->scene->mRootNode, NULL});
    while (going && stack.count > 0) {
        pending_node next = stack.items[--stack.count];
        plinth_node *node = add_node(import, next);
        going = node != NULL;
        for (unsigned i = next.from->mNumChildren; going && i-- > 0;) {
            const struct aiNode *child = next.from->mChildren[i];
            going = PL_APPEND(import->load, &stack, (pending_node){child, node});
        }
    }
    return going && index_names(import);
}

plinth_node *pl_assimp_find_node(const pl_assimp_import *import, const struct aiString *name) {
    uint32_t index = pl_table_find(&import->nodes_by_name, 0, pl_assimp_span(name));
    return index == PL_NONE ? NULL : import->builder->nodes.items[index];
}

plinth_node *pl_assimp_claim_node(const pl_assimp_import *import, pl_table *claims,
                                  const struct aiString *name) {
    uint32_t *last = pl_table_place(import->load, claims, 0, pl_assimp_span(name));
    if (!last) {
        return NULL;
    }
    uint32_t index = *last == PL_NONE
                         ? pl_table_find(&import->nodes_by_name, 0, pl_assimp_span(name))
                         : import->next_namesakes[*last];
    if (index == PL_NONE) {
        return NULL;
    }
    *last = index;
    return import->builder->nodes.items[index];
}
