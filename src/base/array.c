#include "base/array.h"

bool pl_array_grow(pl_load *load, void *items, size_t *capacity, size_t count, size_t extra,
                   size_t item_size) {
    size_t doubled = PL_MAX(*capacity * 2, 8);
    size_t wanted = PL_MAX(count + extra, doubled);
    void *old;
    memcpy(&old, items, sizeof old);
    void *grown = pl_extend(load, old, count, wanted, item_size);
    if (!grown) {
        return false;
    }
    memcpy(items, &grown, sizeof grown);
    *capacity = wanted;
    return true;
}

void *pl_publish_items(pl_load *load, const void *items, size_t count, size_t item_size) {
    void *copy = pl_record(load, count, item_size);
    return copy && count > 0 ? memcpy(copy, items, count * item_size) : copy;
}
