/* The JSON of accessors. */
#include "formats/gltf/geometry/tables.h"

/* How many zeros an accessor may stand for, beyond one for each byte of the input. */
#define FREE_ITEMS ((uint64_t)1 << 20)

uint32_t pl_gltf_width_of(const pl_gltf *gltf, size_t accessor) {
    static const struct {
        const char *name;
        uint32_t width;
    } types[] = {{"VEC3", 3},  {"SCALAR", 1}, {"VEC2", 2}, {"VEC4", 4},
                 {"MAT4", 16}, {"MAT3", 9},   {"MAT2", 4}};
    pl_json type = pl_json_get(pl_json_item(&gltf->accessors, accessor), "type");
    for (size_t i = 0; i < PL_COUNT_OF(types); i++) {
        if (pl_json_is(type, types[i].name)) {
            return types[i].width;
        }
    }
    return 0;
}

static bool read_component(pl_json json, pl_gltf_items *items) {
    uint64_t component = 0;
    if (!pl_json_size(json, "componentType", &component)) {
        return false;
    }
    if (pl_gltf_component_size(component) == 0) {
        return pl_json_fail(json, "has a missing or unknown componentType");
    }
    items->component = (pl_gltf_component)component;
    return true;
}

static bool read_count(pl_json json, pl_gltf_items *items) {
    uint64_t count = 0;
    if (!pl_json_require(json, "count") || !pl_json_size(json, "count", &count)) {
        return false;
    }
    items->count = (uint32_t)count;
    return count < PL_NONE ||
           pl_json_fail(json, "has a count of %llu, which is more than the file could hold",
                        (unsigned long long)count);
}

/* Finds the bytes of items whose type and count are set. */
static bool place_items(pl_gltf *gltf, pl_json json, pl_gltf_items *items) {
    uint32_t index = PL_NONE;
    items->offset = 0;
    if (!pl_json_index(json, "bufferView", &gltf->views, &index) ||
        !pl_json_size(json, "byteOffset", &items->offset)) {
        return false;
    }
    items->view = index == PL_NONE ? NULL : pl_gltf_view_at(gltf, index);
    if (!items->view) {
        return index == PL_NONE;
    }
    items->stride = items->view->stride ? items->view->stride : pl_gltf_item_size(items);
    if (items->stride < pl_gltf_item_size(items)) {
        return pl_json_fail(json, "has items of %u bytes, but bufferViews[%u] has a stride of %u",
                            pl_gltf_item_size(items), index, items->stride);
    }
    uint64_t end = items->offset + pl_gltf_extent(items, items->count);
    return end <= items->view->size ||
           pl_json_fail(json,
                        "lies outside bufferViews[%u]: with a count of %u it ends at byte %llu, "
                        "and the view has %llu bytes",
                        index, items->count, (unsigned long long)end,
                        (unsigned long long)items->view->size);
}

static bool place_sparse_items(pl_gltf *gltf, pl_json json, pl_gltf_items *items) {
    return pl_json_require(json, "bufferView") && place_items(gltf, json, items) &&
           pl_gltf_want_view(&gltf->geometry->loader, items->view);
}

static bool read_sparse(pl_gltf *gltf, pl_json json, pl_gltf_accessor *accessor) {
    pl_gltf_items *places = &accessor->sparse_places;
    pl_json indices;
    pl_json values;
    if (!pl_json_require(json, "indices") || !pl_json_object(json, "indices", &indices) ||
        !pl_json_require(json, "values") || !pl_json_object(json, "values", &values) ||
        !read_count(json, places) || !read_component(indices, places)) {
        return false;
    }
    places->width = 1;
    accessor->sparse_values = accessor->items;
    accessor->sparse_values.count = places->count;
    return place_sparse_items(gltf, indices, places) &&
           place_sparse_items(gltf, values, &accessor->sparse_values) &&
           pl_gltf_load_views(&gltf->geometry->loader) &&
           (pl_gltf_has_sound_places(accessor) ||
            pl_json_fail(indices, "are out of range, or don't ascend"));
}

const pl_gltf_accessor *pl_gltf_accessor_at(pl_gltf *gltf, size_t index) {
    pl_gltf_accessor *accessor = &gltf->geometry->accessors[index];
    pl_gltf_items *items = &accessor->items;
    if (items->width > 0) {
        return accessor;
    }
    pl_json json = pl_json_item(&gltf->accessors, index);
    pl_json sparse;
    accessor->index = index;
    items->width = pl_gltf_width_of(gltf, index);
    bool done = (items->width > 0 || pl_json_fail(json, "has a missing or unknown type")) &&
                read_component(json, items) && read_count(json, items) &&
                pl_json_bool(json, "normalized", &items->normalized) &&
                place_items(gltf, json, items) && pl_json_object(json, "sparse", &sparse) &&
                (!pl_json_exists(sparse) || read_sparse(gltf, sparse, accessor));
    return done ? accessor : NULL;
}

bool pl_gltf_check_count(pl_gltf *gltf, const pl_gltf_accessor *accessor) {
    const pl_gltf_items *items = &accessor->items;
    return items->view || items->count <= FREE_ITEMS + atomic_load(&gltf->load->input_size) ||
           pl_json_fail(pl_json_item(&gltf->accessors, accessor->index),
                        "has no bufferView and a count of %u, which is more than the file could "
                        "hold",
                        items->count);
}
