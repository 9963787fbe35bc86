/* Reads a crate's numbers and compressed data, and checks each size against the file's. */
#include "formats/usd/syntax/crate/cursor.h"

#include "base/limits.h"
#include "formats/usd/syntax/crate/integers.h"
#include "formats/usd/syntax/crate/lz4.h"

#define STEPS_PER_PAGE 128

bool pl_usdc_damaged(const pl_usdc_cursor *cursor, const char *what) {
    return pl_fail(cursor->crate->load, PLINTH_ERROR_DATA, pl_usdc_place(cursor),
                   "the file is damaged: %s; " PL_GET_IT_AGAIN, what);
}

bool pl_usdc_has_room(const pl_usdc_cursor *cursor, uint64_t count, size_t item_size) {
    uint64_t size = cursor->crate->layer->file.size;
    return (cursor->at <= size && count <= (size - cursor->at) / item_size) ||
           pl_fail(cursor->crate->load, PLINTH_ERROR_DATA, pl_usdc_place(cursor),
                   "the file is unfinished or damaged: its data goes on past its "
                   "end; " PL_GET_IT_AGAIN);
}

static const char *fetch_page(pl_usdc *crate, uint64_t number) {
    const pl_file *file = &crate->layer->file;
    size_t place = (size_t)(number % PL_USDC_PAGE_COUNT);
    char *page = crate->pages + place * PL_USDC_PAGE_SIZE;
    if (crate->held[place] != number + 1) {
        uint64_t start = number * PL_USDC_PAGE_SIZE;
        if (!pl_count_effort(crate->load, STEPS_PER_PAGE) ||
            !pl_file_read(crate->load, file, start, page,
                          (size_t)PL_MIN(file->size - start, PL_USDC_PAGE_SIZE))) {
            return NULL;
        }
        crate->held[place] = number + 1;
    }
    return page;
}

bool pl_usdc_read(pl_usdc_cursor from, bool may_use_pages, void *out, size_t size) {
    pl_usdc *crate = from.crate;
    if (!may_use_pages || !crate->pages || size > PL_USDC_PAGE_SIZE) {
        return pl_file_read(crate->load, &crate->layer->file, from.at, out, size);
    }
    for (size_t done = 0; done < size;) {
        const char *page = fetch_page(crate, (from.at + done) / PL_USDC_PAGE_SIZE);
        if (!page) {
            return false;
        }
        size_t start = (size_t)((from.at + done) % PL_USDC_PAGE_SIZE);
        size_t part = PL_MIN(size - done, PL_USDC_PAGE_SIZE - start);
        memcpy((char *)out + done, page + start, part);
        done += part;
    }
    return true;
}

bool pl_usdc_take(pl_usdc_cursor *cursor, void *out, size_t size) {
    if (pl_failed(cursor->crate->load) || !pl_usdc_has_room(cursor, size, 1) ||
        !pl_usdc_read(*cursor, true, out, size)) {
        memset(out, 0, size);
        return false;
    }
    cursor->at += size;
    return true;
}

uint64_t pl_usdc_take_number(pl_usdc_cursor *cursor, size_t size) {
    uint64_t number = 0;
    pl_usdc_take(cursor, &number, size);
    return number;
}

size_t pl_usdc_take_count(pl_usdc_cursor *cursor, size_t item_size) {
    uint64_t count = pl_usdc_take_number(cursor, 8);
    return pl_usdc_has_room(cursor, count, item_size) ? (size_t)PL_MIN(count, SIZE_MAX) : 0;
}

uint64_t pl_usdc_take_array_count(pl_usdc_cursor *cursor) {
    if (cursor->at == 0) {
        return 0; /* an empty array is not stored */
    }
    cursor->at += cursor->crate->version < 5 ? 4 : 0; /* its rank */
    return pl_usdc_take_number(cursor, cursor->crate->version < 7 ? 4 : 8);
}

/* It leads only forward, so there are no cycles. */
bool pl_usdc_jump(pl_usdc_cursor *cursor) {
    pl_usdc_cursor start = *cursor;
    uint64_t distance = pl_usdc_take_number(cursor, 8);
    if (distance < 8) {
        return pl_usdc_damaged(&start, "an offset leads back to itself");
    }
    cursor->at += pl_usdc_has_room(&start, distance, 1) ? distance - 8 : 0;
    return !pl_failed(cursor->crate->load);
}

/* ---- Compressed data ----------------------------------------------------------------------- */

/* Takes the size of data that gives `count` items, each of which needs at least `least_bits` once
 * LZ4 is undone. 0 if the load failed. */
static size_t take_packed_size(pl_usdc_cursor *cursor, uint64_t count, size_t item_size,
                               size_t least_bits) {
    size_t packed_size = pl_usdc_take_count(cursor, 1);
    if (packed_size == 0 || count / (8 * PL_BEST_LZ4_RATIO) > packed_size / least_bits) {
        pl_usdc_damaged(cursor, "compressed data is too short for its count");
        return 0;
    }
    return pl_count_inflated(cursor->crate->load, pl_usdc_place(cursor), count * item_size)
               ? packed_size
               : 0;
}

bool pl_usdc_find_integers(pl_usdc_cursor *cursor, uint64_t count, size_t size,
                           pl_usdc_packed *packed) {
    size_t packed_size = take_packed_size(cursor, count, size, 2);
    if (packed_size == 0 || !pl_count_effort(cursor->crate->load, packed_size / 4)) {
        return false;
    }
    uint64_t room =
        PL_MIN(pl_usdc_largest_encoding(count, size), (uint64_t)packed_size * PL_BEST_LZ4_RATIO);
    *packed = (pl_usdc_packed){
        *cursor,
        packed_size,
        (size_t)room,
        (size_t)PL_MIN(count, SIZE_MAX),
        size,
        pl_allocate(cursor->crate->load, (size_t)PL_MIN(room + packed_size, SIZE_MAX), 1)};
    cursor->at += packed_size;
    return packed->block != NULL;
}

bool pl_usdc_unpack_integers(const pl_usdc_packed *packed, bool may_use_pages, void *out) {
    char *bytes = packed->block + packed->room;
    if (!pl_usdc_read(packed->start, may_use_pages, bytes, packed->packed_size)) {
        return false;
    }
    size_t size =
        pl_usdc_decompress((pl_span){bytes, packed->packed_size}, packed->block, packed->room);
    return packed->count == 0 ||
           (size != SIZE_MAX &&
            pl_usdc_decode_integers(packed->start.crate->load->cpu, (pl_span){packed->block, size},
                                    out, packed->count, packed->size));
}

uint32_t *pl_usdc_take_integers(pl_usdc_cursor *cursor, uint64_t count) {
    pl_load *load = cursor->crate->load;
    pl_usdc_packed packed;
    if (!pl_usdc_find_integers(cursor, count, sizeof(uint32_t), &packed)) {
        return NULL;
    }
    uint32_t *integers = pl_allocate(load, packed.count, sizeof *integers);
    if (!integers || !pl_usdc_unpack_integers(&packed, true, integers)) {
        pl_usdc_damaged(&packed.start, "compressed integers can't be decoded");
        return NULL;
    }
    pl_release(load, packed.block);
    return integers;
}

void *pl_usdc_take_compressed(pl_usdc_cursor *cursor, uint64_t count, size_t item_size) {
    pl_load *load = cursor->crate->load;
    size_t packed_size = take_packed_size(cursor, count, item_size, 8 * item_size);
    pl_usdc_cursor start = *cursor;
    char *packed = packed_size > 0 ? pl_allocate(load, packed_size, 1) : NULL;
    void *items = packed ? pl_allocate(load, (size_t)PL_MIN(count, SIZE_MAX), item_size) : NULL;
    if (!items || !pl_usdc_take(cursor, packed, packed_size)) {
        return NULL;
    }
    size_t size = (size_t)count * item_size;
    if (size > 0 && pl_usdc_decompress((pl_span){packed, packed_size}, items, size) != size) {
        pl_usdc_damaged(&start, "compressed data can't be decoded");
        return NULL;
    }
    pl_release(load, packed);
    return items;
}
