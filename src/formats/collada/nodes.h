/* The tree of nodes. <instance_node> may place one <node> many times, so what it says is read once,
 * as a prototype, and each place gets a node of the scene. */
#ifndef PL_FORMATS_COLLADA_NODES_H
#define PL_FORMATS_COLLADA_NODES_H

#include "formats/collada/instances.h"
#include "formats/collada/transforms.h"

typedef struct pl_dae_child {
    pl_xml_element *element;
    bool is_instance;
} pl_dae_child;

/* The `user` of a <node> or <visual_scene>. */
typedef struct pl_dae_prototype {
    pl_xml_element *element;
    pl_span name;
    const char *extras;
    pl_dae_step *steps;
    pl_dae_child *children;
    pl_dae_shape *shapes;
    pl_xml_element **attachments; /* its cameras and lights */
    size_t step_count, child_count, shape_count, attachment_count;
    double visibility; /* which an animation plays into */
    bool is_joint;
    bool is_counted;                     /* false while its descendants are read */
    uint64_t node_count, instance_count; /* in its whole tree */
} pl_dae_prototype;

typedef struct pl_dae_node {
    /* NULL for a node that only holds its parent's second mesh, camera or light. */
    const pl_dae_prototype *prototype;
    pl_dae_shape *shape; /* or NULL */
    uint32_t end;        /* its descendants are the nodes after it, up to this one */
    uint32_t copy; /* the top node of the nearest <instance_node> that it is part of, or PL_NONE */
    pl_affine to_world; /* at rest, as the file states it */
    pl_vector shift;    /* where its zero is in the file's space for it; see origin.c */
} pl_dae_node;

/* Adds the nodes with their cameras and lights, but doesn't place them. */
bool pl_dae_add_nodes(pl_dae *dae);

/* Chooses the origin, and gives each node its transform. */
bool pl_dae_place_nodes(pl_dae *dae);

/* A node's node_to_parent, from its steps' numbers as they are now. */
void pl_dae_evaluate_node(const pl_dae *dae, const plinth_node *node, float matrix[16]);

#endif
