/* Settles glTF's nodes. Each of the scene's keeps its index here, and what it can't express alone
 * goes into extra nodes above or below it, which follow all those in the list. */
#ifndef PL_WRITE_GLTF_HIERARCHY_H
#define PL_WRITE_GLTF_HIERARCHY_H

#include "write/gltf/writer.h"
#include "write/visibility.h"

/* The links are indices, or PL_NONE. */
typedef struct pl_gltf_node {
    const plinth_node *source;  /* NULL for an extra root */
    const double *origin;       /* which such a root holds */
    const char *role;           /* names an extra node; NULL for the source itself */
    plinth_transform transform; /* with no outer_scale */
    uint32_t parent, first_child, next_sibling;
    bool has_mesh, has_instances, has_camera, has_light; /* those of its source */
    const uint32_t *instance_accessors;                  /* once it is written */
    pl_hiding hiding;
    uint32_t next_follower; /* of the same visibility tracks */
    uint32_t last_scene;    /* plus 1, that has listed it as a root */
    uint32_t number;        /* its index in the document */
} pl_gltf_node;

/* Where the properties of one of the scene's nodes went. */
typedef struct pl_node_places {
    uint32_t outer; /* takes translation and outer scale; often the node itself */
    uint32_t first_holder, holder_end; /* the nodes in this range that have a mesh have its mesh */
    uint32_t first_follower;           /* of its visibility tracks */
    uint32_t root;                     /* the scene's node at the top of its tree */
    bool is_chosen; /* of a root: its tree belongs to the scene that was loaded */
} pl_node_places;

typedef struct pl_hierarchy {
    PL_ARRAY(pl_gltf_node) nodes;
    pl_node_places *places;     /* for each of the scene's nodes */
    PL_ARRAY(uint32_t) joints;  /* of all skins, one after another */
    uint32_t *order;            /* of `nodes` in the document */
    const float **mesh_weights; /* for each mesh: its own, or those of its first node, or NULL */
} pl_hierarchy;

static inline uint32_t pl_node_number(const pl_writer *writer, size_t index) {
    return writer->hierarchy->nodes.items[index].number;
}

/* Sets writer->hierarchy, once the lights are planned. */
bool pl_plan_hierarchy(pl_writer *writer);

#endif
