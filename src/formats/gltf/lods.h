/* MSFT_lod: a node lists other nodes as its coarser levels of detail. A level that has only other
 * indices is "folded": it becomes one of the `lods` of its finest node's parts, and needs no node
 * or mesh of its own. Any other level is never drawn beside its finest. */
#ifndef PL_FORMATS_GLTF_LODS_H
#define PL_FORMATS_GLTF_LODS_H

#include "formats/gltf/hierarchy.h"

typedef struct pl_gltf_lod_node {
    uint32_t finest; /* the node that it is a level of, or PL_NONE */
    bool is_listed;  /* by a scene, or as a child */
    bool is_folded;  /* as a level */
    bool has_levels; /* as a finest node */
    bool has_unfolded_levels;
} pl_gltf_lod_node;

typedef struct pl_gltf_lod_mesh {
    PL_ARRAY(uint32_t) levels; /* the meshes that are folded into it, from the finest down */
    bool is_folded;
    bool is_compared; /* with some node's levels */
} pl_gltf_lod_mesh;

/* Sets `lod_nodes` and `lod_meshes`, unless the file doesn't use the extension. */
bool pl_gltf_find_lods(pl_gltf *gltf, const pl_gltf_links *links);

/* Whether the file has this node or mesh for the sake of a folded level. */
static inline bool pl_gltf_is_folded_node(const pl_gltf *gltf, size_t node) {
    return gltf->lod_nodes && gltf->lod_nodes[node].is_folded && !gltf->lod_nodes[node].is_listed;
}

static inline bool pl_gltf_is_folded_mesh(const pl_gltf *gltf, size_t mesh) {
    return gltf->lod_meshes && gltf->lod_meshes[mesh].is_folded;
}

/* Once the nodes are made: hides the levels among them, and warns of those that aren't folded. */
bool pl_gltf_settle_lods(pl_gltf *gltf);

#endif
