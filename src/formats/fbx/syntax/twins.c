/* A cache with one place for each hash. A zlib stream ends in a checksum, which serves as that. */
#include "formats/fbx/syntax/twins.h"

#include "base/limits.h"
#include "base/memory.h"
#include "base/table.h"

#define FILE_BYTES_PER_SLOT 2048
#define MOST_SLOTS ((size_t)1 << 16)
#define MOST_KEPT_BYTES ((size_t)32 << 20)

/* It never changes once it has items. */
typedef struct twin_slot {
    const pl_fbx_array *array;
    pl_fbx_element element;
    void *items;
} twin_slot;

typedef struct pl_fbx_twins {
    pl_lock lock;
    size_t kept_bytes, slot_count;
    twin_slot slots[];
} pl_fbx_twins;

bool pl_fbx_begin_twins(pl_fbx_document *document, uint64_t file_size) {
    size_t count = (size_t)PL_MIN(file_size / FILE_BYTES_PER_SLOT + 1, MOST_SLOTS);
    document->twins =
        pl_allocate_zeroed(document->load, 1, sizeof(pl_fbx_twins) + count * sizeof(twin_slot));
    if (document->twins) {
        document->twins->slot_count = count;
    }
    return document->twins != NULL;
}

void pl_fbx_release_twins(pl_fbx_document *document) {
    for (size_t i = 0; document->twins && i < document->twins->slot_count; i++) {
        pl_release(document->load, document->twins->slots[i].items);
    }
    pl_release(document->load, document->twins);
    document->twins = NULL;
}

static twin_slot *twin_slot_for(pl_fbx_twins *twins, pl_span stream) {
    uint64_t checksum = stream.size >= 4 ? pl_load_u32(stream.start + stream.size - 4) : 0;
    return &twins->slots[pl_hash_mix(checksum << 32 ^ stream.size) % twins->slot_count];
}

static twin_slot read_twin_slot(pl_fbx_twins *twins, const twin_slot *slot) {
    pl_lock_take(&twins->lock);
    twin_slot held = *slot;
    pl_lock_give(&twins->lock);
    return held;
}

static bool is_twin(twin_slot held, const pl_fbx_array *array, pl_fbx_element element) {
    return held.array && held.element == element && held.array->letter == array->letter &&
           held.array->count == array->count && pl_span_equals(held.array->bytes, array->bytes);
}

const void *pl_fbx_find_twin(const pl_fbx_document *document, const pl_fbx_array *array,
                             pl_fbx_element element) {
    twin_slot held = read_twin_slot(document->twins, twin_slot_for(document->twins, array->bytes));
    return held.items && is_twin(held, array, element) ? held.items : NULL;
}

void pl_fbx_note_inflated(const pl_fbx_document *document, const pl_fbx_array *array,
                          pl_fbx_element element, const void *items, size_t size) {
    pl_fbx_twins *twins = document->twins;
    twin_slot *slot = twin_slot_for(twins, array->bytes);
    twin_slot held = read_twin_slot(twins, slot);
    bool is_second = !held.items && size <= MOST_KEPT_BYTES / 4 && is_twin(held, array, element);
    void *copy = is_second ? pl_allocate_if_plentiful(document->load, size, 1) : NULL;
    if (copy) {
        memcpy(copy, items, size);
    }
    uint64_t most_kept = PL_MIN(MOST_KEPT_BYTES, pl_memory_limit(document->load) / 32);
    pl_lock_take(&twins->lock);
    bool is_kept = !slot->items && twins->kept_bytes < most_kept;
    if (is_kept) {
        *slot = (twin_slot){array, element, copy};
        twins->kept_bytes += copy ? size : 0;
    }
    pl_lock_give(&twins->lock);
    pl_release(document->load, is_kept ? NULL : copy);
}
