#include "formats/gltf/hierarchy.h"

uint32_t pl_gltf_next_in_tree(const pl_gltf_links *links, uint32_t node) {
    if (links[node].first_child != PL_NONE) {
        return links[node].first_child;
    }
    while (node != PL_NONE && links[node].next_sibling == PL_NONE) {
        node = links[node].parent;
    }
    return node == PL_NONE ? PL_NONE : links[node].next_sibling;
}

/* One parent may list a child twice, which is harmless. */
static bool link_children(const pl_gltf *gltf, pl_gltf_links *links, uint32_t parent) {
    pl_json children;
    if (!pl_json_array(pl_json_item(&gltf->nodes, parent), "children", &children)) {
        return false;
    }
    uint32_t *end = &links[parent].first_child;
    for (pl_json item = pl_json_first(children); pl_json_exists(item); item = pl_json_next(item)) {
        uint32_t child = 0;
        if (!pl_json_index(item, NULL, &gltf->nodes, &child)) {
            return false;
        }
        if (links[child].parent == PL_NONE) {
            links[child].parent = parent;
            *end = child;
            end = &links[child].next_sibling;
        } else if (links[child].parent != parent) {
            return pl_json_fail(pl_json_item(&gltf->nodes, child),
                                "is a child of both nodes[%lu] and nodes[%lu], but nodes must form "
                                "trees, with one parent each and no cycle",
                                (unsigned long)links[child].parent, (unsigned long)parent);
        }
    }
    return true;
}

/* A node that no root leads to is in a cycle or below one, so climbing from it ends up in it. */
static bool find_roots(const pl_gltf *gltf, pl_gltf_links *links) {
    uint32_t count = gltf->nodes.count;
    for (uint32_t root = 0; root < count; root++) {
        for (uint32_t node = root; links[root].parent == PL_NONE && node != PL_NONE;
             node = pl_gltf_next_in_tree(links, node)) {
            links[node].root = root;
        }
    }
    uint32_t node = 0;
    while (node < count && links[node].root != PL_NONE) {
        node++;
    }
    if (node == count) {
        return true;
    }
    for (uint32_t i = 0; i < count; i++) {
        node = links[node].parent;
    }
    return pl_json_fail(pl_json_item(&gltf->nodes, node),
                        "is its own ancestor: the nodes form a cycle");
}

pl_gltf_links *pl_gltf_link_nodes(const pl_gltf *gltf) {
    pl_gltf_links *links = pl_allocate(gltf->load, gltf->nodes.count, sizeof *links);
    if (!links) {
        return NULL;
    }
    memset(links, 0xFF, gltf->nodes.count * sizeof *links);
    for (uint32_t i = 0; i < gltf->nodes.count; i++) {
        if (!link_children(gltf, links, i)) {
            return NULL;
        }
    }
    return find_roots(gltf, links) ? links : NULL;
}
