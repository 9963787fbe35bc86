/* The bytes of a crate file, and the tokens and values that go into them. A value that is given
 * twice is stored once. After a failure these return something harmless. */
#ifndef PL_WRITE_USD_CRATE_VALUES_H
#define PL_WRITE_USD_CRATE_VALUES_H

#include "formats/usd/syntax/crate/format.h"
#include "write/common.h"

/* What the specification calls a value representation: see PL_CRATE_IS_ARRAY. */
typedef uint64_t pl_usdc_value;
#define PL_USDC_NO_VALUE 0

typedef PL_ARRAY(uint32_t) pl_usdc_indices;

typedef struct pl_usdc_file {
    pl_load *load;
    PL_ARRAY(char) bytes;
    PL_ARRAY(char) token_text; /* each ends with a NUL */
    uint32_t token_count;
    pl_usdc_indices strings; /* a token for each */
    pl_table tokens_by_text, strings_by_text, offsets_by_hash;
} pl_usdc_file;

/* ---- Bytes, which go at the file's end ----------------------------------------------------- */

void pl_usdc_put(pl_usdc_file *file, const void *bytes, size_t size);
void pl_usdc_put_u64(pl_usdc_file *file, uint64_t number);

/* Each of these puts the compressed size first. */
void pl_usdc_put_compressed(pl_usdc_file *file, const void *bytes, size_t size);
void pl_usdc_put_integers(pl_usdc_file *file, const uint32_t *values, size_t count);

/* ---- Values -------------------------------------------------------------------------------- */

uint32_t pl_usdc_token_index(pl_usdc_file *file, const char *text);

static inline pl_usdc_value pl_usdc_inlined(pl_crate_type type, uint32_t bits) {
    return PL_CRATE_IS_INLINED | (uint64_t)type << PL_CRATE_TYPE_SHIFT | bits;
}

static inline pl_usdc_value pl_usdc_token(pl_usdc_file *file, const char *text) {
    return pl_usdc_inlined(PL_CRATE_TOKEN, pl_usdc_token_index(file, text));
}

pl_usdc_value pl_usdc_string(pl_usdc_file *file, const char *text);

/* One number, vector, quaternion or matrix, as it lies in memory. */
pl_usdc_value pl_usdc_item(pl_usdc_file *file, pl_crate_type type, const void *item);

/* An array of those, or of token indices. A PL_CRATE_TOKEN_VECTOR or PL_CRATE_DOUBLE_VECTOR is
 * given in the same way. */
pl_usdc_value pl_usdc_array(pl_usdc_file *file, pl_crate_type type, const void *items,
                            size_t count);

/* List edits, which prepend the items. */
pl_usdc_value pl_usdc_token_list(pl_usdc_file *file, const char *const *tokens, size_t count);
pl_usdc_value pl_usdc_reference(pl_usdc_file *file, uint32_t path); /* within the layer */

/* A list of just these paths. */
pl_usdc_value pl_usdc_path_list(pl_usdc_file *file, const uint32_t *paths, size_t count);

/* From a key, its string, the next key and so on. */
pl_usdc_value pl_usdc_dictionary(pl_usdc_file *file, const char *const *pairs, size_t pair_count);

pl_usdc_value pl_usdc_time_samples(pl_usdc_file *file, const double *time_codes,
                                   const pl_usdc_value *values, size_t count);

#endif
