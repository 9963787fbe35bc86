/* An accessor's items, as floats or as indices. */
#ifndef PL_FORMATS_GLTF_GEOMETRY_ITEMS_H
#define PL_FORMATS_GLTF_GEOMETRY_ITEMS_H

#include "formats/gltf/geometry/views.h"

/* With glTF's own numbers. */
typedef enum pl_gltf_component {
    PL_GLTF_INT8 = 5120,
    PL_GLTF_UINT8,
    PL_GLTF_INT16,
    PL_GLTF_UINT16,
    PL_GLTF_UINT32 = 5125,
    PL_GLTF_FLOAT
} pl_gltf_component;

/* 0 for a number that names no component type. */
static inline uint32_t pl_gltf_component_size(uint64_t component) {
    switch (component) {
    case PL_GLTF_INT8:
    case PL_GLTF_UINT8: return 1;
    case PL_GLTF_INT16:
    case PL_GLTF_UINT16: return 2;
    case PL_GLTF_UINT32:
    case PL_GLTF_FLOAT: return 4;
    default: return 0;
    }
}

/* Items in a view, all of which lie within it. */
typedef struct pl_gltf_items {
    pl_gltf_view *view; /* NULL if they are all zero */
    uint64_t offset;
    uint32_t count, stride;
    uint32_t width; /* the components in one */
    pl_gltf_component component;
    bool normalized;
} pl_gltf_items;

typedef struct pl_gltf_accessor {
    size_t index;
    pl_gltf_items items; /* their width is 0 until the accessor is first named */
    /* The items that a sparse accessor replaces, in ascending order, and with what. */
    pl_gltf_items sparse_places, sparse_values;
} pl_gltf_accessor;

/* Which items to take: those listed, or else the first ones. */
typedef struct pl_gltf_pick {
    const uint32_t *list;
    uint32_t count;
} pl_gltf_pick;

static inline uint32_t pl_gltf_item_size(const pl_gltf_items *items) {
    return items->width * pl_gltf_component_size(items->component);
}

/* The bytes from the start of one item to the end of the last of `count`. */
static inline uint64_t pl_gltf_extent(const pl_gltf_items *items, uint64_t count) {
    return count > 0 ? (count - 1) * items->stride + pl_gltf_item_size(items) : 0;
}

/* These take items that start at `bytes`. Each gives `width` floats: surplus components are left
 * out, and one that is missing, which can only be a colour's alpha, is 1. */
void pl_gltf_convert_floats(const pl_gltf_items *items, const char *bytes, pl_gltf_pick pick,
                            uint32_t width, float *out);
void pl_gltf_convert_indices(const pl_gltf_items *items, const char *bytes, size_t count,
                             uint32_t *out);

/* These take an accessor whose views are loaded. */
void pl_gltf_take_floats(const pl_gltf_accessor *accessor, pl_gltf_pick pick, uint32_t width,
                         float *out);
void pl_gltf_take_indices(const pl_gltf_accessor *accessor, uint32_t *out);

/* What a sparse accessor states, which needs no more than its own two views. */
void pl_gltf_take_sparse(const pl_gltf_accessor *accessor, uint32_t width, uint32_t *places,
                         float *values);

/* Whether the sparse places, which are loaded, ascend and lie within the accessor. */
bool pl_gltf_has_sound_places(const pl_gltf_accessor *accessor);

#endif
