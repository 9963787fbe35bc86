/* Finds the primitives that read the same bytes in the same way as an earlier one. glTF ties a
 * material to a primitive, so that is how it places one shape in several colours. */
#include "base/table.h"
#include "formats/gltf/geometry/primitive.h"
#include "scene/sharing.h"

/* With no padding, so that its bytes can be compared. */
typedef struct entry {
    uint64_t words[5];
} entry;

typedef PL_ARRAY(entry) entries;

/* Writers often repeat an accessor rather than name it again, so its number won't do. */
static entry describe(uint32_t use, const pl_gltf_accessor *accessor, uint32_t detail) {
    const pl_gltf_items *items = &accessor->items;
    bool is_sparse = accessor->sparse_places.count > 0;
    return (entry){{(uint64_t)use << 32 | detail,
                    is_sparse ? (uintptr_t)accessor : (uintptr_t)items->view, items->offset,
                    (uint64_t)items->count << 32 | items->stride,
                    (uint64_t)items->component << 32 | items->width << 1 | items->normalized}};
}

static bool make_key(const pl_builder *builder, const pl_gltf_primitive *primitive, entries *key) {
    pl_load *load = builder->load;
    const plinth_material *material =
        pl_shaping_material(builder, primitive->material, primitive->details);
    entry whole = {{primitive->mode, (uintptr_t)primitive->draco, pl_sharing_class(material)}};
    key->count = 0;
    bool done = PL_APPEND(load, key, whole) &&
                (!primitive->indices ||
                 PL_APPEND(load, key, describe(PL_NONE, primitive->indices, PL_NONE)));
    for (uint32_t i = 0; done && i < pl_gltf_attribute_count(primitive); i++) {
        const pl_gltf_attribute *attribute = &primitive->attributes[i];
        done = !attribute->accessor ||
               PL_APPEND(load, key, describe(i, attribute->accessor, attribute->draco_id));
    }
    for (uint32_t i = 0; done && i < primitive->level_count; i++) {
        uint32_t error_bits;
        memcpy(&error_bits, &primitive->levels[i].error, sizeof error_bits);
        done =
            PL_APPEND(load, key, describe(PL_NONE - 1, primitive->levels[i].indices, error_bits));
    }
    for (size_t i = 0; done && i < primitive->customs.count; i++) {
        done = PL_APPEND(load, key, (entry){{(uintptr_t)primitive->customs.items[i]}});
    }
    return done;
}

static const pl_gltf_items *positions_of(const pl_gltf_primitive *primitive) {
    return &primitive->attributes[PL_POSITIONS].accessor->items;
}

/* Most files have no repeats, which this shows without a table. */
static void mark_views(const pl_gltf_primitives *primitives) {
    for (size_t i = 0; i < primitives->count; i++) {
        const pl_gltf_items *positions = positions_of(&primitives->items[i]);
        if (positions->view) {
            positions->view->may_have_repeats |=
                positions->offset < positions->view->least_new_offset;
            positions->view->least_new_offset = positions->offset + 1;
        }
    }
}

static bool may_repeat(const pl_gltf_primitive *primitive) {
    const pl_gltf_view *view = positions_of(primitive)->view;
    return (!view || view->may_have_repeats) && primitive->mesh->morph_count == 0;
}

bool pl_gltf_find_repeats(pl_builder *builder, pl_gltf_primitives *primitives) {
    pl_load *load = builder->load;
    pl_table firsts = {0};
    entries key = {0};
    mark_views(primitives);
    for (size_t i = 0; pl_may_share_parts(builder) && i < primitives->count; i++) {
        pl_gltf_primitive *primitive = &primitives->items[i];
        if (!may_repeat(primitive)) {
            continue;
        }
        uint32_t *first =
            make_key(builder, primitive, &key)
                ? pl_table_place(load, &firsts, 0,
                                 (pl_span){(const char *)key.items, key.count * sizeof *key.items})
                : NULL;
        if (!first) {
            return false;
        }
        *first = PL_MIN(*first, (uint32_t)i);
        primitive->repeats = *first < i ? &primitives->items[*first] : NULL;
    }
    return true;
}
