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
static bool fail(pl_load *load, const pl_gltf_primitive *primitive, const char *cause) {
    return pl_fail(load, PLINTH_ERROR_DATA, pl_whole_model(load),
                   PL_GLTF_PRIMITIVE ": its KHR_draco_mesh_compression data %s",
                   PL_GLTF_PRIMITIVE_ARGS(primitive), cause);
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

static bool unpack_attribute(pl_load *load, const pl_draco *draco, pl_gltf_primitive *primitive,
                             pl_gltf_attribute *attribute, pl_gltf_array *array) {
    pl_draco_attribute stored = pl_draco_describe(draco, attribute->draco_id);
    pl_gltf_items items = {.count = pl_draco_point_count(draco),
                           .width = stored.width,
                           .component = (pl_gltf_component)stored.component,
                           .normalized = attribute->accessor->items.normalized};
    if (stored.component == 0 || stored.width != attribute->accessor->items.width) {
        return fail(load, primitive, "lacks an attribute, or has it in another type");
    }
    void *bytes = begin_array(load, array, items);
    array->accessor.index = attribute->accessor->index;
    attribute->accessor = &array->accessor;
    return bytes && (pl_draco_copy_attribute(draco, attribute->draco_id, bytes) ||
                     fail(load, primitive, "is damaged"));
}

/* Draco gives a strip back as separate triangles. */
static bool unpack_indices(pl_load *load, const pl_draco *draco, pl_gltf_primitive *primitive,
                           pl_gltf_array *array) {
    uint32_t faces = pl_draco_face_count(draco);
    if (faces == 0 && primitive->mode == PL_GLTF_POINTS) {
        primitive->indices = NULL;
        return true;
    }
    if (faces == 0 || faces > UINT32_MAX / 3) {
        return fail(load, primitive, "has no triangles, or too many");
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
    for (uint32_t i = 0; i < primitive->target_count; i++) {
        const pl_gltf_target *target = &primitive->targets[i];
        has_enough &= covers(target->positions, primitive) && covers(target->normals, primitive) &&
                      covers(target->tangents, primitive);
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
    *unpacked = (pl_gltf_unpacked){arrays, count + 1};
    pl_draco *draco = pl_draco_decode(primitive->draco->bytes, (size_t)primitive->draco->size);
    bool done = draco ? unpack_indices(load, draco, primitive, &arrays[count])
                      : fail(load, primitive, "is damaged");
    for (size_t i = 0; done && i < count; i++) {
        pl_gltf_attribute *attribute = &primitive->attributes[i];
        done = !attribute->accessor || attribute->draco_id == PL_NONE ||
               unpack_attribute(load, draco, primitive, attribute, &arrays[i]);
    }
    pl_draco_free(draco);
    return done && (has_enough_items(primitive) ||
                    fail(load, primitive, "has another number of vertices than its accessors"));
}
#else
bool pl_gltf_unpack_draco(pl_load *load, pl_gltf_primitive *primitive, pl_gltf_unpacked *unpacked) {
    (void)unpacked;
    return pl_fail(load, PLINTH_ERROR_FORMAT, pl_whole_model(load),
                   PL_GLTF_PRIMITIVE " needs KHR_draco_mesh_compression, and this plinth was built "
                                     "without Draco",
                   PL_GLTF_PRIMITIVE_ARGS(primitive));
}
#endif
