/* The file's nodes as trees, which can be walked with no recursion and no stack. */
#ifndef PL_FORMATS_GLTF_HIERARCHY_H
#define PL_FORMATS_GLTF_HIERARCHY_H

#include "formats/gltf/gltf.h"

/* Indices of nodes, or PL_NONE. */
typedef struct pl_gltf_links {
    uint32_t parent, first_child, next_sibling, root;
} pl_gltf_links;

/* A block with the links of each node. NULL if the load failed, as it does for a cycle or for a
 * node with two parents. */
pl_gltf_links *pl_gltf_link_nodes(const pl_gltf *gltf);

/* The node after this one in a walk of its tree that takes parents first, or PL_NONE. */
uint32_t pl_gltf_next_in_tree(const pl_gltf_links *links, uint32_t node);

#endif
