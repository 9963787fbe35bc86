/* The JSON of accessors. */
#include "formats/gltf/geometry/tables.h"

/* How many zeros an accessor may stand for, beyond one for each byte of the input. */
#define FREE_ITEMS ((uint64_t)1 << 20)

/* The members of an accessor. Its sparse parts have some of the same. */
typedef struct item_members {
    pl_json object;
    pl_json at[7];
} item_members;

enum {
    VIEW_MEMBER,
    COMPONENT_MEMBER,
    COUNT_MEMBER,
    TYPE_MEMBER,
    OFFSET_MEMBER,
    NORMALIZED_MEMBER,
    SPARSE_MEMBER
};

static void pick_item_members(pl_json object, item_members *members) {
    static const pl_span keys[] = {PL_LITERAL("bufferView"), PL_LITERAL("componentType"),
                                   PL_LITERAL("count"),      PL_LITERAL("type"),
                                   PL_LITERAL("byteOffset"), PL_LITERAL("normalized"),
                                   PL_LITERAL("sparse")};
    members->object = object;
    pl_json_pick(object, keys, PL_COUNT_OF(keys), members->at);
}

static uint32_t width_of_type(pl_json type) {
    static const struct {
        const char *name;
        uint32_t width;
    } types[] = {{"VEC3", 3},  {"VEC2", 2}, {"SCALAR", 1}, {"VEC4", 4},
                 {"MAT4", 16}, {"MAT3", 9}, {"MAT2", 4}};
    for (size_t i = 0; i < PL_COUNT_OF(types); i++) {
        if (pl_json_is(type, types[i].name)) {
            return types[i].width;
        }
    }
    return 0;
}

uint32_t pl_gltf_width_of(const pl_gltf *gltf, size_t accessor) {
    return width_of_type(pl_json_get(pl_json_item(&gltf->accessors, accessor), "type"));
}

static bool read_component(const item_members *members, pl_gltf_items *items) {
    pl_json json = members->object;
    uint64_t component = 0;
    if (!pl_json_size(members->at[COMPONENT_MEMBER], NULL, &component)) {
        return false;
    }
    if (pl_gltf_component_size(component) == 0) {
        return pl_json_fail(json, "has a missing or unknown componentType");
    }
    items->component = (pl_gltf_component)component;
    return true;
}

static bool read_count(pl_json json, pl_json stated, pl_gltf_items *items) {
    uint64_t count = 0;
    if (!(pl_json_exists(stated) ? pl_json_size(stated, NULL, &count)
                                 : pl_json_require(json, "count"))) {
        return false;
    }
    items->count = (uint32_t)count;
    return count < PL_NONE ||
           pl_json_fail(json, "has a count of %llu, which is more than the file could hold",
                        (unsigned long long)count);
}

/* Finds the bytes of items whose type and count are set. */
static bool place_items(pl_gltf *gltf, const item_members *members, pl_gltf_items *items) {
    pl_json json = members->object;
    uint32_t index = PL_NONE;
    items->offset = 0;
    if (!pl_json_index(members->at[VIEW_MEMBER], NULL, &gltf->views, &index) ||
        !pl_json_size(members->at[OFFSET_MEMBER], NULL, &items->offset)) {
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

static bool place_sparse_items(pl_gltf *gltf, const item_members *members, pl_gltf_items *items) {
    return pl_json_require(members->object, "bufferView") && place_items(gltf, members, items) &&
           pl_gltf_want_view(&gltf->geometry->loader, items->view);
}

static bool read_sparse(pl_gltf *gltf, pl_json json, pl_gltf_accessor *accessor) {
    if (gltf->geometry->stage == PL_GLTF_TRYING_ACCESSORS) {
        return false;
    }
    pl_gltf_items *places = &accessor->sparse_places;
    item_members indices;
    item_members values;
    if (!pl_json_require(json, "indices") || !pl_json_object(json, "indices", &indices.object) ||
        !pl_json_require(json, "values") || !pl_json_object(json, "values", &values.object)) {
        return false;
    }
    pick_item_members(indices.object, &indices);
    pick_item_members(values.object, &values);
    if (!read_count(json, pl_json_get(json, "count"), places) ||
        !read_component(&indices, places)) {
        return false;
    }
    places->width = 1;
    accessor->sparse_values = accessor->items;
    accessor->sparse_values.count = places->count;
    return place_sparse_items(gltf, &indices, places) &&
           place_sparse_items(gltf, &values, &accessor->sparse_values) &&
           pl_gltf_load_views(&gltf->geometry->loader) &&
           (pl_gltf_has_sound_places(accessor) ||
            pl_json_fail(indices.object, "are out of range, or don't ascend"));
}

const pl_gltf_accessor *pl_gltf_accessor_at(pl_gltf *gltf, size_t index) {
    pl_gltf_accessor *accessor = &gltf->geometry->accessors[index];
    pl_gltf_items *items = &accessor->items;
    PL_PREFETCH(accessor + PL_MIN(8, gltf->accessors.count - index));
    if (items->width > 0) {
        return accessor;
    }
    pl_json json = pl_json_item_in_turn(&gltf->accessors, index);
    pl_json sparse;
    accessor->index = index;
    item_members members;
    pick_item_members(json, &members);
    items->width = width_of_type(members.at[TYPE_MEMBER]);
    bool done = (items->width > 0 || pl_json_fail(json, "has a missing or unknown type")) &&
                read_component(&members, items) &&
                read_count(json, members.at[COUNT_MEMBER], items) &&
                pl_json_bool(members.at[NORMALIZED_MEMBER], NULL, &items->normalized) &&
                place_items(gltf, &members, items) &&
                pl_json_object(members.at[SPARSE_MEMBER], NULL, &sparse) &&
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
