/* Finds the primitives that read the same bytes in the same way as an earlier one. glTF ties a
 * material to a primitive, so that is how it places one shape in several colours. */
#include "base/table.h"
#include "formats/gltf/geometry/primitive.h"
#include "scene/sharing.h"

typedef PL_ARRAY(uint64_t) words;

#define WORDS_PER_ACCESSOR 5
#define OTHER_WORDS 3

static void add_word(words *key, uint64_t word) {
    key->items[key->count++] = word;
}

/* Writers often repeat an accessor rather than name it again, so its number won't do. */
static void add_accessor(words *key, uint32_t use, pl_gltf_attribute attribute) {
    if (!attribute.accessor) {
        return;
    }
    const pl_gltf_items *items = &attribute.accessor->items;
    bool is_sparse = attribute.accessor->sparse_places.count > 0;
    add_word(key, (uint64_t)use << 32 | attribute.draco_id);
    add_word(key, is_sparse ? (uintptr_t)attribute.accessor : (uintptr_t)items->view);
    add_word(key, items->offset);
    add_word(key, (uint64_t)items->count << 32 | items->stride);
    add_word(key, (uint64_t)items->component << 32 | items->width << 1 | items->normalized);
}

static bool make_key(pl_load *load, const pl_gltf_primitive *primitive, words *key) {
    size_t count = pl_gltf_attribute_count(primitive);
    key->count = 0;
    if (!PL_RESERVE(load, key, OTHER_WORDS + WORDS_PER_ACCESSOR * (count + 1))) {
        return false;
    }
    add_word(key, primitive->mode);
    add_word(key, (uintptr_t)primitive->draco);
    add_word(key, pl_sharing_class(primitive->material));
    add_accessor(key, PL_NONE, (pl_gltf_attribute){primitive->indices, PL_NONE});
    for (size_t i = 0; i < count; i++) {
        add_accessor(key, (uint32_t)i, primitive->attributes[i]);
    }
    return true;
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
    words key = {0};
    mark_views(primitives);
    for (size_t i = 0; pl_may_share_parts(builder) && i < primitives->count; i++) {
        pl_gltf_primitive *primitive = &primitives->items[i];
        if (!may_repeat(primitive)) {
            continue;
        }
        uint32_t *first =
            make_key(load, primitive, &key)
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
