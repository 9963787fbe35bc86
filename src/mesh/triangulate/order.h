/* A sequence that can be both walked and searched: a ring of nodes that is also a binary tree.
 * It holds no keys. The caller says where each node goes, and descends the tree to search. */
#ifndef PL_MESH_TRIANGULATE_ORDER_H
#define PL_MESH_TRIANGULATE_ORDER_H

#include <stdint.h>

/* This node stands before the first and after the last. As a child it means that there is none. */
#define PL_ORDER_END 0

typedef struct pl_order_node {
    uint32_t previous, next;
    uint32_t parent;
    uint32_t children[2]; /* earlier, later */
} pl_order_node;

typedef struct pl_order {
    pl_order_node *nodes;
    uint32_t newest;
} pl_order;

/* `nodes` has room for one more than will ever be inserted. */
static inline pl_order pl_empty_order(pl_order_node *nodes) {
    nodes[PL_ORDER_END] = (pl_order_node){0};
    return (pl_order){nodes, PL_ORDER_END};
}

static inline uint32_t pl_order_root(const pl_order *order) {
    return order->nodes[PL_ORDER_END].children[1];
}

/* Returns the new node. */
uint32_t pl_order_insert_after(pl_order *order, uint32_t previous);

void pl_order_remove(pl_order *order, uint32_t node);

#endif
