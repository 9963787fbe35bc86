/* Opens a crate: its header, its table of contents, and the tokens and strings that all else names
 * by index. */
#include "formats/usd/syntax/crate/sections.h"

#define OLDEST_VERSION 4 /* before it, the sections were not compressed */
#define SECTION_ENTRY_SIZE (PL_CRATE_SECTION_NAME_SIZE + 16)

enum {
    TOKENS,
    STRINGS,
    FIELDS,
    FIELD_SETS,
    PATHS,
    SPECS,
    SECTION_COUNT
};

/* Leaves the cursor at the table of contents. */
static bool read_header(pl_usdc_cursor *cursor) {
    uint8_t header[24];
    if (!pl_usdc_take(cursor, header, sizeof header)) {
        return false;
    }
    unsigned major = header[8], minor = header[9];
    if (major > 0 || minor < OLDEST_VERSION) {
        cursor->at = 8;
        return pl_fail(cursor->crate->load, PLINTH_ERROR_FORMAT, pl_usdc_place(cursor),
                       "crate version %u.%u is too %s to read; convert the file with OpenUSD: "
                       "usdcat FILE -o FILE.usda",
                       major, minor, major > 0 ? "new" : "old");
    }
    cursor->crate->version = minor;
    uint64_t contents = pl_load_u64(header + 16);
    if (contents < sizeof header) {
        return pl_usdc_damaged(cursor, "it has no table of contents");
    }
    cursor->at = 0;
    if (!pl_usdc_has_room(cursor, contents, 1)) {
        return false;
    }
    cursor->at = contents;
    return true;
}

static bool read_contents(pl_usdc_cursor cursor, pl_usdc_cursor sections[SECTION_COUNT]) {
    static const char *const names[] = {"TOKENS",    "STRINGS", "FIELDS",
                                        "FIELDSETS", "PATHS",   "SPECS"};
    for (size_t i = 0; i < SECTION_COUNT; i++) {
        sections[i] = (pl_usdc_cursor){cursor.crate, 0};
    }
    size_t count = pl_usdc_take_count(&cursor, SECTION_ENTRY_SIZE);
    if (count == 0) {
        return pl_usdc_damaged(&cursor, "its table of contents is empty");
    }
    for (; count > 0; count--) {
        char bytes[PL_CRATE_SECTION_NAME_SIZE];
        pl_usdc_take(&cursor, bytes, sizeof bytes);
        pl_span name = pl_take_until_nul(&(pl_span){bytes, sizeof bytes});
        pl_usdc_cursor start = {cursor.crate, pl_usdc_take_number(&cursor, 8)};
        uint64_t size = pl_usdc_take_number(&cursor, 8);
        if (size == 0 && start.at == 0) {
            return pl_fail(cursor.crate->load, PLINTH_ERROR_DATA, pl_usdc_place(&cursor),
                           PL_ZEROED_TAIL);
        }
        if (!pl_usdc_has_room(&start, size, 1)) {
            return false;
        }
        for (size_t i = 0; i < SECTION_COUNT; i++) {
            if (size > 0 && pl_span_equals(name, pl_span_of(names[i]))) {
                sections[i] = start;
            }
        }
    }
    return true;
}

static bool read_tokens(pl_usdc_cursor cursor) {
    pl_usdc *crate = cursor.crate;
    pl_usdc_cursor start = cursor;
    uint64_t count = pl_usdc_take_number(&cursor, 8), size = pl_usdc_take_number(&cursor, 8);
    char *bytes = pl_usdc_take_compressed(&cursor, size, 1);
    if (!bytes || count > size) {
        return pl_usdc_damaged(&start, "it has fewer tokens than it counts");
    }
    crate->tokens = pl_allocate(crate->load, (size_t)count, sizeof *crate->tokens);
    pl_span left = {bytes, (size_t)size};
    for (size_t i = 0; crate->tokens && i < count; i++) {
        if (left.size == 0) {
            return pl_usdc_damaged(&start, "it has fewer tokens than it counts");
        }
        crate->tokens[i] = pl_usd_intern(crate->layer->names, pl_take_until_nul(&left));
        if (!crate->tokens[i] || !pl_may_go_on(crate->load, i)) {
            return false;
        }
    }
    crate->token_count = (size_t)count;
    pl_release(crate->load, bytes);
    return crate->tokens != NULL;
}

static bool read_strings(pl_usdc_cursor cursor) {
    pl_usdc *crate = cursor.crate;
    size_t count = pl_usdc_take_count(&cursor, 4);
    crate->strings = pl_allocate(crate->load, count, sizeof *crate->strings);
    for (size_t i = 0; crate->strings && i < count; i++) {
        uint64_t token = pl_usdc_take_number(&cursor, 4);
        if (token >= crate->token_count) {
            return pl_usdc_damaged(&cursor, "a string names a token that is missing");
        }
        crate->strings[i] = crate->tokens[token];
    }
    crate->string_count = count;
    return !pl_failed(crate->load);
}

bool pl_usdc_open(pl_usd_layer *layer) {
    pl_load *load = layer->names->load;
    pl_usdc *crate = layer->crate = pl_scratch_record(load, 1, sizeof *crate);
    if (!crate) {
        return false;
    }
    *crate = (pl_usdc){.load = load, .layer = layer};
    if (!layer->file.bytes) {
        size_t size = (size_t)PL_MIN(layer->file.size, PL_USDC_PAGE_COUNT * PL_USDC_PAGE_SIZE);
        crate->pages = pl_allocate(load, size, 1);
    }
    pl_usdc_cursor cursor = {crate, 0}, sections[SECTION_COUNT];
    return read_header(&cursor) && read_contents(cursor, sections) &&
           (sections[TOKENS].at == 0 || read_tokens(sections[TOKENS])) &&
           (sections[STRINGS].at == 0 || read_strings(sections[STRINGS])) &&
           (sections[PATHS].at == 0 || pl_usdc_read_paths(sections[PATHS])) &&
           pl_usdc_read_specs(layer, sections[FIELDS], sections[FIELD_SETS], sections[SPECS]);
}

void pl_usdc_release(pl_usd_layer *layer) {
    pl_usdc *crate = layer->crate;
    pl_release(crate->load, crate->tokens);
    pl_release(crate->load, crate->strings);
    pl_release(crate->load, crate->paths);
    pl_release(crate->load, crate->pages);
    *crate = (pl_usdc){.load = crate->load, .layer = layer};
}
