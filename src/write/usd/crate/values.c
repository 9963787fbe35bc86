/* Encodes values as sections 16.3.9 and 16.3.10 of the USD core specification say. Numbers go out
 * as they lie in memory, which is right on a little-endian machine. */
#include "write/usd/crate/values.h"

#include "write/usd/crate/compress.h"
#include "write/usd/package.h"

enum {
    ARRAY_ALIGNMENT = 8,
    EXPLICIT_ITEMS = 0x03, /* a list edit starts with such flags */
    PREPENDED_ITEMS = 0x20
};

static const uint8_t item_sizes[] = {
    [PL_CRATE_INT] = 4,          [PL_CRATE_FLOAT] = 4,      [PL_CRATE_DOUBLE] = 8,
    [PL_CRATE_TOKEN] = 4,        [PL_CRATE_MATRIX4D] = 128, [PL_CRATE_QUATF] = 16,
    [PL_CRATE_VEC2F] = 8,        [PL_CRATE_VEC3D] = 24,     [PL_CRATE_VEC3F] = 12,
    [PL_CRATE_VEC3H] = 6,        [PL_CRATE_VEC4F] = 16,     [PL_CRATE_TOKEN_VECTOR] = 4,
    [PL_CRATE_DOUBLE_VECTOR] = 8};

/* ---- Bytes --------------------------------------------------------------------------------- */

void pl_usdc_put(pl_usdc_file *file, const void *bytes, size_t size) {
    if (size > 0 && !pl_failed(file->load) &&
        pl_check_package_size(file->load, (uint64_t)file->bytes.count + size) &&
        PL_RESERVE(file->load, &file->bytes, size)) {
        memcpy(file->bytes.items + file->bytes.count, bytes, size);
        file->bytes.count += size;
    }
}

void pl_usdc_put_u64(pl_usdc_file *file, uint64_t number) {
    pl_usdc_put(file, &number, sizeof number);
}

static void put_u32(pl_usdc_file *file, uint32_t number) {
    pl_usdc_put(file, &number, sizeof number);
}

/* A count of chunks comes first, which is 0 for a single block. The specification gives it eight
 * bytes, but OpenUSD reads and writes one. */
void pl_usdc_put_compressed(pl_usdc_file *file, const void *bytes, size_t size) {
    if (size > PL_LARGEST_LZ4_INPUT) {
        pl_fail(file->load, PLINTH_ERROR_LIMIT, pl_whole_model(file->load),
                "one of its lists needs 2 GiB or more in USD; split the model");
    }
    uint8_t *packed =
        pl_failed(file->load) ? NULL : pl_allocate(file->load, 1 + pl_lz4_room(size), 1);
    if (packed) {
        packed[0] = 0;
        size_t packed_size = 1 + pl_usdc_encode_lz4(bytes, size, packed + 1);
        pl_usdc_put_u64(file, packed_size);
        pl_usdc_put(file, packed, packed_size);
    }
    pl_release(file->load, packed);
}

void pl_usdc_put_integers(pl_usdc_file *file, const uint32_t *values, size_t count) {
    uint8_t *coded =
        pl_failed(file->load) ? NULL : pl_allocate(file->load, pl_coded_integers_room(count), 1);
    if (coded) {
        pl_usdc_put_compressed(file, coded, pl_usdc_encode_integers(values, count, coded));
    }
    pl_release(file->load, coded);
}

/* ---- Tokens and strings -------------------------------------------------------------------- */

uint32_t pl_usdc_token_index(pl_usdc_file *file, const char *text) {
    pl_span span = pl_span_of(text);
    uint32_t *index = pl_table_place(file->load, &file->tokens_by_text, 0, span);
    if (index && *index == PL_NONE && PL_RESERVE(file->load, &file->token_text, span.size + 1)) {
        memcpy(file->token_text.items + file->token_text.count, text, span.size + 1);
        file->token_text.count += span.size + 1;
        *index = file->token_count++;
    }
    return index ? *index : 0;
}

static uint32_t string_index(pl_usdc_file *file, const char *text) {
    uint32_t *index = pl_table_place(file->load, &file->strings_by_text, 0, pl_span_of(text));
    if (index && *index == PL_NONE &&
        PL_APPEND(file->load, &file->strings, pl_usdc_token_index(file, text))) {
        *index = (uint32_t)file->strings.count - 1;
    }
    return index ? *index : 0;
}

pl_usdc_value pl_usdc_string(pl_usdc_file *file, const char *text) {
    return pl_usdc_inlined(PL_CRATE_STRING, string_index(file, text));
}

/* ---- Values that lie in the file ----------------------------------------------------------- */

/* For the value that has been put since `start`. If the file had those bytes, they are taken back.
 */
static pl_usdc_value end_value(pl_usdc_file *file, size_t start, pl_crate_type type,
                               uint64_t flags) {
    if (pl_failed(file->load)) {
        return PL_USDC_NO_VALUE;
    }
    const pl_span value = {file->bytes.items + start, file->bytes.count - start};
    const uint64_t hash = pl_hash_span(flags, value);
    uint32_t *offset =
        pl_table_place(file->load, &file->offsets_by_hash, value.size, PL_KEY_OF(hash));
    if (offset && *offset == PL_NONE) {
        *offset = (uint32_t)start;
    } else if (offset && memcmp(file->bytes.items + *offset, value.start, value.size) == 0) {
        file->bytes.count = start;
        start = *offset;
    }
    return flags | (uint64_t)type << PL_CRATE_TYPE_SHIFT | start;
}

pl_usdc_value pl_usdc_item(pl_usdc_file *file, pl_crate_type type, const void *item) {
    if (item_sizes[type] == sizeof(uint32_t)) {
        return pl_usdc_inlined(type, pl_load_u32(item));
    }
    size_t start = file->bytes.count;
    pl_usdc_put(file, item, item_sizes[type]);
    return end_value(file, start, type, 0);
}

pl_usdc_value pl_usdc_array(pl_usdc_file *file, pl_crate_type type, const void *items,
                            size_t count) {
    static const char zeros[ARRAY_ALIGNMENT] = {0};
    bool is_vector = type == PL_CRATE_TOKEN_VECTOR || type == PL_CRATE_DOUBLE_VECTOR;
    bool is_compressed = type == PL_CRATE_INT && count >= PL_CRATE_LEAST_COMPRESSED;
    pl_usdc_put(file, zeros, (0 - file->bytes.count) % ARRAY_ALIGNMENT);
    size_t start = file->bytes.count;
    pl_usdc_put_u64(file, count);
    if (is_compressed) {
        pl_usdc_put_integers(file, items, count);
    } else {
        pl_usdc_put(file, items, count * item_sizes[type]);
    }
    return end_value(file, start, type,
                     (is_vector ? 0 : PL_CRATE_IS_ARRAY) |
                         (is_compressed ? PL_CRATE_IS_COMPRESSED : 0));
}

static size_t begin_list(pl_usdc_file *file, uint8_t flags, size_t count) {
    size_t start = file->bytes.count;
    pl_usdc_put(file, &flags, sizeof flags);
    pl_usdc_put_u64(file, count);
    return start;
}

pl_usdc_value pl_usdc_token_list(pl_usdc_file *file, const char *const *tokens, size_t count) {
    size_t start = begin_list(file, PREPENDED_ITEMS, count);
    for (size_t i = 0; i < count; i++) {
        put_u32(file, pl_usdc_token_index(file, tokens[i]));
    }
    return end_value(file, start, PL_CRATE_TOKEN_LIST_OP, 0);
}

pl_usdc_value pl_usdc_reference(pl_usdc_file *file, uint32_t path) {
    static const double time_offset_and_scale[2] = {0, 1};
    size_t start = begin_list(file, PREPENDED_ITEMS, 1);
    put_u32(file, string_index(file, ""));
    put_u32(file, path);
    pl_usdc_put(file, time_offset_and_scale, sizeof time_offset_and_scale);
    pl_usdc_put_u64(file, 0); /* the entries in its custom data */
    return end_value(file, start, PL_CRATE_REFERENCE_LIST_OP, 0);
}

pl_usdc_value pl_usdc_path_list(pl_usdc_file *file, const uint32_t *paths, size_t count) {
    size_t start = begin_list(file, EXPLICIT_ITEMS, count);
    pl_usdc_put(file, paths, count * sizeof *paths);
    return end_value(file, start, PL_CRATE_PATH_LIST_OP, 0);
}

/* What a value holds is reached by a distance, counted from where that stands. Here it is next. */
static void put_link_to_next(pl_usdc_file *file) {
    pl_usdc_put_u64(file, sizeof(uint64_t));
}

pl_usdc_value pl_usdc_dictionary(pl_usdc_file *file, const char *const *pairs, size_t pair_count) {
    size_t start = file->bytes.count;
    pl_usdc_put_u64(file, pair_count);
    for (size_t i = 0; i < pair_count; i++) {
        put_u32(file, string_index(file, pairs[2 * i]));
        put_link_to_next(file);
        pl_usdc_put_u64(file, pl_usdc_string(file, pairs[2 * i + 1]));
    }
    return end_value(file, start, PL_CRATE_DICTIONARY, 0);
}

pl_usdc_value pl_usdc_time_samples(pl_usdc_file *file, const double *time_codes,
                                   const pl_usdc_value *values, size_t count) {
    pl_usdc_value times = pl_usdc_array(file, PL_CRATE_DOUBLE_VECTOR, time_codes, count);
    size_t start = file->bytes.count;
    put_link_to_next(file);
    pl_usdc_put_u64(file, times);
    put_link_to_next(file);
    pl_usdc_put_u64(file, count);
    pl_usdc_put(file, values, count * sizeof *values);
    return end_value(file, start, PL_CRATE_TIME_SAMPLES, 0);
}
