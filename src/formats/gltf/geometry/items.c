/* Converts components to floats and indices, and applies sparse replacements. */
#include "formats/gltf/geometry/items.h"

PL_SPECIALIZED uint32_t unsigned_at(const char *bytes, size_t size) {
    uint32_t value = 0;
    memcpy(&value, bytes, size);
    return value;
}

PL_SPECIALIZED float float_at(const char *bytes, pl_gltf_component component) {
    float value;
    switch (component) {
    case PL_GLTF_FLOAT: memcpy(&value, bytes, sizeof value); return value;
    case PL_GLTF_INT8: return (int8_t)unsigned_at(bytes, 1);
    case PL_GLTF_INT16: return (int16_t)unsigned_at(bytes, 2);
    default: return (float)unsigned_at(bytes, pl_gltf_component_size(component));
    }
}

PL_SPECIALIZED void convert(const pl_gltf_items *items, const char *bytes, pl_gltf_pick pick,
                            uint32_t width, float *restrict out, pl_gltf_component component,
                            float largest) {
    size_t size = pl_gltf_component_size(component);
    size_t shared = PL_MIN(width, items->width);
    bool normalizes = component != PL_GLTF_FLOAT && items->normalized;
    for (size_t i = 0; i < pick.count; i++, out += width) {
        const char *item = bytes + (pick.list ? pick.list[i] : i) * items->stride;
        out[width - 1] = 1;
        for (size_t at = 0; at < shared; at++) {
            float value = float_at(item + at * size, component);
            out[at] = normalizes ? PL_MAX(value / largest, -1) : value;
        }
    }
}

void pl_gltf_convert_floats(const pl_gltf_items *items, const char *bytes, pl_gltf_pick pick,
                            uint32_t width, float *out) {
    size_t size = width * sizeof(float);
    if (items->component == PL_GLTF_FLOAT && items->width == width && items->stride == size &&
        !pick.list) {
        memcpy(out, bytes, pick.count * size);
        return;
    }
    switch (items->component) {
    case PL_GLTF_INT8: convert(items, bytes, pick, width, out, PL_GLTF_INT8, INT8_MAX); break;
    case PL_GLTF_UINT8: convert(items, bytes, pick, width, out, PL_GLTF_UINT8, UINT8_MAX); break;
    case PL_GLTF_INT16: convert(items, bytes, pick, width, out, PL_GLTF_INT16, INT16_MAX); break;
    case PL_GLTF_UINT16: convert(items, bytes, pick, width, out, PL_GLTF_UINT16, UINT16_MAX); break;
    case PL_GLTF_UINT32: convert(items, bytes, pick, width, out, PL_GLTF_UINT32, 0x1p32F); break;
    case PL_GLTF_FLOAT: convert(items, bytes, pick, width, out, PL_GLTF_FLOAT, 1); break;
    }
}

PL_SPECIALIZED void widen(const char *restrict bytes, size_t count, size_t stride, size_t size,
                          uint32_t *restrict out) {
    for (size_t i = 0; i < count; i++) {
        uint16_t narrow;
        memcpy(&narrow, bytes + i * stride, PL_MIN(size, sizeof narrow));
        out[i] = size == sizeof narrow ? narrow : unsigned_at(bytes + i * stride, size);
    }
}

void pl_gltf_convert_indices(const pl_gltf_items *items, const char *bytes, size_t count,
                             uint32_t *out) {
    size_t size = pl_gltf_component_size(items->component);
    if (size == 4 && items->stride == 4) {
        memcpy(out, bytes, count * size);
    } else if (size == 2 && items->stride == 2) {
        widen(bytes, count, 2, 2, out);
    } else {
        widen(bytes, count, items->stride, size, out);
    }
}

static const char *item_at(const pl_gltf_items *items, size_t place) {
    return items->view->bytes + items->offset + place * items->stride;
}

static uint32_t index_at(const pl_gltf_items *items, size_t place) {
    uint32_t index;
    pl_gltf_convert_indices(items, item_at(items, place), 1, &index);
    return index;
}

/* Where `item` is among the sparse places, or PL_NONE. */
static uint32_t find_place(const pl_gltf_items *places, uint32_t item) {
    for (uint32_t low = 0, high = places->count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        uint32_t found = index_at(places, middle);
        if (found == item) {
            return middle;
        }
        low = found < item ? middle + 1 : low;
        high = found < item ? high : middle;
    }
    return PL_NONE;
}

/* A few items of a large accessor are looked up, so that the time follows what is picked. */
static void replace_floats(const pl_gltf_accessor *accessor, pl_gltf_pick pick, uint32_t width,
                           float *out) {
    const pl_gltf_items *places = &accessor->sparse_places;
    const pl_gltf_items *values = &accessor->sparse_values;
    for (uint32_t i = 0; i < (pick.list ? pick.count : places->count); i++) {
        uint32_t from = pick.list ? find_place(places, pick.list[i]) : i;
        size_t to = pick.list ? i : index_at(places, i);
        if (from != PL_NONE && to < pick.count) {
            pl_gltf_convert_floats(values, item_at(values, from), (pl_gltf_pick){.count = 1}, width,
                                   out + to * width);
        }
    }
}

void pl_gltf_take_floats(const pl_gltf_accessor *accessor, pl_gltf_pick pick, uint32_t width,
                         float *out) {
    static const char zeros[16 * sizeof(float)];
    pl_gltf_items items = accessor->items;
    items.stride = items.view ? items.stride : 0;
    pl_gltf_convert_floats(&items, items.view ? item_at(&items, 0) : zeros, pick, width, out);
    if (accessor->sparse_places.count > 0) {
        replace_floats(accessor, pick, width, out);
    }
}

void pl_gltf_take_indices(const pl_gltf_accessor *accessor, uint32_t *out) {
    const pl_gltf_items *items = &accessor->items;
    if (items->view) {
        pl_gltf_convert_indices(items, item_at(items, 0), items->count, out);
    } else {
        memset(out, 0, items->count * sizeof *out);
    }
    for (uint32_t i = 0; i < accessor->sparse_places.count; i++) {
        out[index_at(&accessor->sparse_places, i)] = index_at(&accessor->sparse_values, i);
    }
}

void pl_gltf_take_sparse(const pl_gltf_accessor *accessor, uint32_t width, uint32_t *places,
                         float *values) {
    pl_gltf_pick all = {.count = accessor->sparse_places.count};
    pl_gltf_convert_indices(&accessor->sparse_places, item_at(&accessor->sparse_places, 0),
                            all.count, places);
    pl_gltf_convert_floats(&accessor->sparse_values, item_at(&accessor->sparse_values, 0), all,
                           width, values);
}

bool pl_gltf_has_sound_places(const pl_gltf_accessor *accessor) {
    uint64_t lowest = 0;
    for (uint32_t i = 0; i < accessor->sparse_places.count; i++) {
        uint64_t place = index_at(&accessor->sparse_places, i);
        if (place < lowest) {
            return false;
        }
        lowest = place + 1;
    }
    return lowest <= accessor->items.count;
}
