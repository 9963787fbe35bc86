/* Decodes a Draco primitive into arrays, and points its accessors at them. */
#include "formats/gltf/geometry/draco.h"

#include "base/diagnostics.h"
#include "base/limits.h"
#include "formats/gltf/geometry/draco_decoder.h"

typedef struct pl_gltf_array {
    pl_gltf_accessor accessor;
    pl_gltf_view view;
} pl_gltf_array;

void pl_gltf_release_unpacked(pl_load *load, pl_gltf_unpacked *unpacked) {
    for (size_t i = 0; i < unpacked->count; i++) {
        pl_release(load, (void *)unpacked->arrays[i].view.bytes);
    }
    pl_release(load, unpacked->arrays);
}

#ifdef PL_HAS_DRACO
static bool refuse(pl_gltf_unpacked *unpacked, const char *fault) {
    unpacked->fault = fault;
    return false;
}

/* Returns the memory for the items. */
static void *begin_array(pl_load *load, pl_gltf_array *array, pl_gltf_items items) {
    items.view = &array->view;
    items.stride = pl_gltf_item_size(&items);
    void *bytes = pl_allocate(load, items.count, items.stride);
    array->accessor.items = items;
    array->view.bytes = bytes;
    return bytes;
}

static bool unpack_attribute(pl_load *load, const pl_draco *draco, pl_gltf_attribute *attribute,
                             pl_gltf_unpacked *unpacked, pl_gltf_array *array) {
    pl_draco_attribute stored = pl_draco_describe(draco, attribute->draco_id);
    pl_gltf_items items = {.count = pl_draco_point_count(draco),
                           .width = stored.width,
                           .component = (pl_gltf_component)stored.component,
                           .normalized = attribute->accessor->items.normalized};
    if (stored.component == 0 || stored.width != attribute->accessor->items.width) {
        return refuse(unpacked, "lacks an attribute, or has it in another type");
    }
    void *bytes = begin_array(load, array, items);
    array->accessor.index = attribute->accessor->index;
    attribute->accessor = &array->accessor;
    return bytes && (pl_draco_copy_attribute(draco, attribute->draco_id, bytes) ||
                     refuse(unpacked, "is damaged"));
}

/* Draco gives a strip back as separate triangles. */
static bool unpack_indices(pl_load *load, const pl_draco *draco, pl_gltf_primitive *primitive,
                           pl_gltf_unpacked *unpacked, pl_gltf_array *array) {
    uint32_t faces = pl_draco_face_count(draco);
    if (faces == 0 && primitive->mode == PL_GLTF_POINTS) {
        primitive->indices = NULL;
        return true;
    }
    if (faces == 0 || faces > UINT32_MAX / 3) {
        return refuse(unpacked, "has no triangles, or too many");
    }
    pl_gltf_items items = {.count = 3 * faces, .width = 1, .component = PL_GLTF_UINT32};
    uint32_t *indices = begin_array(load, array, items);
    if (indices) {
        pl_draco_copy_indices(draco, indices);
    }
    primitive->indices = &array->accessor;
    primitive->mode = PL_GLTF_TRIANGLES;
    return indices != NULL;
}

static bool covers(const pl_gltf_accessor *accessor, const pl_gltf_primitive *primitive) {
    return !accessor || accessor->items.count >= pl_gltf_vertex_count(primitive);
}

/* Draco may give other counts than the JSON does. */
static bool has_enough_items(const pl_gltf_primitive *primitive) {
    bool has_enough = pl_gltf_vertex_count(primitive) > 0;
    for (size_t i = 0; i < pl_gltf_attribute_count(primitive); i++) {
        has_enough &= covers(primitive->attributes[i].accessor, primitive);
    }
    for (size_t i = 0; i < primitive->deltas_count; i++) {
        has_enough &= covers(primitive->deltas[i].accessor, primitive);
    }
    return has_enough;
}

/* As the JSON has it, which is all that is known before Draco sets to work. */
static uint64_t stated_size(const pl_gltf_primitive *primitive) {
    uint64_t size = primitive->indices ? UINT64_C(4) * primitive->indices->items.count : 0;
    for (size_t i = 0; i < pl_gltf_attribute_count(primitive); i++) {
        const pl_gltf_accessor *accessor = primitive->attributes[i].accessor;
        size +=
            accessor ? (uint64_t)accessor->items.count * pl_gltf_item_size(&accessor->items) : 0;
    }
    return size;
}

bool pl_gltf_unpack_draco(pl_load *load, pl_gltf_primitive *primitive, pl_gltf_unpacked *unpacked) {
    if (!pl_count_inflated(load, pl_whole_model(load), stated_size(primitive))) {
        return false;
    }
    size_t count = pl_gltf_attribute_count(primitive);
    pl_gltf_array *arrays = pl_allocate_zeroed(load, count + 1, sizeof *arrays);
    if (!arrays) {
        return false;
    }
    *unpacked = (pl_gltf_unpacked){arrays, count + 1, NULL};
    pl_draco *draco = pl_draco_decode(primitive->draco->bytes, (size_t)primitive->draco->size);
    bool done = draco ? unpack_indices(load, draco, primitive, unpacked, &arrays[count])
                      : refuse(unpacked, "is damaged");
    for (size_t i = 0; done && i < count; i++) {
        pl_gltf_attribute *attribute = &primitive->attributes[i];
        done = !attribute->accessor || attribute->draco_id == PL_NONE ||
               unpack_attribute(load, draco, attribute, unpacked, &arrays[i]);
    }
    pl_draco_free(draco);
    return done && (has_enough_items(primitive) ||
                    refuse(unpacked, "has another number of vertices than its accessors"));
}
#else
bool pl_gltf_unpack_draco(pl_load *load, pl_gltf_primitive *primitive, pl_gltf_unpacked *unpacked) {
    (void)load, (void)primitive, (void)unpacked;
    return false;
}
#endif
