/* An open crate, and a cursor that reads it. After a fault, which fails the load, a cursor gives
 * zeros, so its user may check once after many reads. */
#ifndef PL_FORMATS_USD_SYNTAX_CRATE_CURSOR_H
#define PL_FORMATS_USD_SYNTAX_CRATE_CURSOR_H

#include "formats/usd/syntax/forms.h"

#define PL_USDC_PAGE_SIZE ((size_t)8 << 10)
#define PL_USDC_PAGE_COUNT 128

typedef struct pl_usdc {
    pl_load *load;
    const pl_usd_layer *layer;
    unsigned version; /* the minor one */

    const pl_usd_token **tokens, **strings;
    const pl_usd_path **paths; /* NULL where one is empty, or goes on beyond a property */
    size_t token_count, string_count, path_count;

    /* Small values lie close together, so the file is read in pages. Page n has the place
     * n % PL_USDC_PAGE_COUNT, where `held` is n + 1 once it is there. */
    char *pages;
    uint64_t held[PL_USDC_PAGE_COUNT];
} pl_usdc;

typedef struct pl_usdc_cursor {
    pl_usdc *crate;
    uint64_t at;
} pl_usdc_cursor;

static inline pl_usdc_cursor pl_usdc_cursor_at(pl_usd_value value) {
    return (pl_usdc_cursor){value.layer->crate, value.bits & PL_CRATE_PAYLOAD_MASK};
}

static inline pl_place pl_usdc_place(const pl_usdc_cursor *cursor) {
    return (pl_place){.file = cursor->crate->layer->file.path, .offset = cursor->at};
}

/* Fails the load. Returns false. */
bool pl_usdc_damaged(const pl_usdc_cursor *cursor, const char *what);

/* Whether the rest of the file has room for this many items. If not, that is a fault. */
bool pl_usdc_has_room(const pl_usdc_cursor *cursor, uint64_t count, size_t item_size);

bool pl_usdc_take(pl_usdc_cursor *cursor, void *out, size_t size);

/* An unsigned number of up to 8 bytes. */
uint64_t pl_usdc_take_number(pl_usdc_cursor *cursor, size_t size);

/* A count of 64 bits, of items that follow and have at least this size. */
size_t pl_usdc_take_count(pl_usdc_cursor *cursor, size_t item_size);

/* The count that begins an array. */
uint64_t pl_usdc_take_array_count(pl_usdc_cursor *cursor);

/* Takes a distance, and moves that far on from where it stood. */
bool pl_usdc_jump(pl_usdc_cursor *cursor);

/* ---- Compressed data ----------------------------------------------------------------------- */

/* Integers that have been found and given their memory, and that a task may now unpack. */
typedef struct pl_usdc_packed {
    pl_usdc_cursor start;
    size_t packed_size, room, count, size;
    char *block; /* `room` bytes for the encoding, and then the packed bytes */
} pl_usdc_packed;

/* Moves past `count` compressed integers of `size` bytes each, and counts them against the limits.
 */
bool pl_usdc_find_integers(pl_usdc_cursor *cursor, uint64_t count, size_t size,
                           pl_usdc_packed *packed);

/* Reads from the cursor's place. A task must not use the pages. */
bool pl_usdc_read(pl_usdc_cursor from, bool may_use_pages, void *out, size_t size);

/* False, without failing the load, if they are damaged. */
bool pl_usdc_unpack_integers(const pl_usdc_packed *packed, bool may_use_pages, void *out);

/* These two return a new block, or NULL if the load failed. */
uint32_t *pl_usdc_take_integers(pl_usdc_cursor *cursor, uint64_t count);
void *pl_usdc_take_compressed(pl_usdc_cursor *cursor, uint64_t count, size_t item_size);

#endif
