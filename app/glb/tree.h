/* Settles glTF's nodes. Each of the scene's keeps its index, and what it can't express alone goes
 * into extra nodes above or below it, which follow all those in the list. */
#ifndef APP_GLB_TREE_H
#define APP_GLB_TREE_H

#include "glb/pieces.h"

#define NO_NODE SIZE_MAX

typedef struct glb_node {
    const plinth_node *source; /* NULL for the extra root */
    const char *role;          /* names an extra node; NULL for the source itself */
    trs transform;
    size_t parent, first_child, next_sibling;
    bool has_mesh, has_camera, has_light; /* those of its source */
    bool is_hidden;                       /* and with it all that lies below it */
} glb_node;

/* Where the properties of one of the scene's nodes went. */
typedef struct node_places {
    size_t outer;                    /* takes translation and outer scale; often the node itself */
    size_t first_holder, holder_end; /* the nodes in this range that have a mesh have its mesh */
} node_places;

typedef struct glb_tree {
    glb_node *nodes;
    size_t count, capacity;
    size_t first_root;
    node_places *places; /* for each of the scene's nodes */
    size_t *joints;      /* of all skins, one after another */
} glb_tree;

/* False if memory ran out. Free the tree in either case. */
bool make_glb_tree(glb_tree *tree, const plinth_scene *scene);
void free_glb_tree(glb_tree *tree);

#endif
