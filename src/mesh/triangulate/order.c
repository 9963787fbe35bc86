/* The tree is a treap: parents outrank their children, and ranks are as good as random, so its
 * depth is logarithmic whatever the order of insertion. It hangs from the end node's later side. */
#include "mesh/triangulate/order.h"

#include "base/table.h"

static uint64_t rank_of(uint32_t node) {
    return pl_hash_mix(node);
}

static unsigned side_of(const pl_order_node *nodes, uint32_t node) {
    return nodes[nodes[node].parent].children[1] == node;
}

static void attach(pl_order_node *nodes, uint32_t parent, unsigned side, uint32_t child) {
    nodes[parent].children[side] = child;
    nodes[child].parent = parent;
}

static void rotate_above_parent(pl_order_node *nodes, uint32_t node) {
    uint32_t parent = nodes[node].parent;
    unsigned side = side_of(nodes, node);
    attach(nodes, nodes[parent].parent, side_of(nodes, parent), node);
    attach(nodes, parent, side, nodes[node].children[!side]);
    attach(nodes, node, !side, parent);
}

uint32_t pl_order_insert_after(pl_order *order, uint32_t previous) {
    pl_order_node *nodes = order->nodes;
    uint32_t node = ++order->newest;
    uint32_t next = nodes[previous].next;
    nodes[node] = (pl_order_node){.previous = previous, .next = next};
    nodes[previous].next = node;
    nodes[next].previous = node;

    /* Of two neighbours, one always has no child on the side that faces the other. */
    if (nodes[previous].children[1] == PL_ORDER_END) {
        attach(nodes, previous, 1, node);
    } else {
        attach(nodes, next, 0, node);
    }
    while (nodes[node].parent != PL_ORDER_END && rank_of(node) > rank_of(nodes[node].parent)) {
        rotate_above_parent(nodes, node);
    }
    return node;
}

void pl_order_remove(pl_order *order, uint32_t node) {
    pl_order_node *nodes = order->nodes;
    const uint32_t *children = nodes[node].children;
    while (children[0] != PL_ORDER_END && children[1] != PL_ORDER_END) {
        rotate_above_parent(nodes, children[rank_of(children[1]) > rank_of(children[0])]);
    }
    attach(nodes, nodes[node].parent, side_of(nodes, node), children[children[0] == PL_ORDER_END]);
    nodes[nodes[node].previous].next = nodes[node].next;
    nodes[nodes[node].next].previous = nodes[node].previous;
}
