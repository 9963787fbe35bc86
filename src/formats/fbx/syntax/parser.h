/* What the parsers of the two forms share. */
#ifndef PL_FORMATS_FBX_SYNTAX_PARSER_H
#define PL_FORMATS_FBX_SYNTAX_PARSER_H

#include "formats/fbx/syntax/document.h"

#define PL_FBX_OLDEST_VERSION 6100
/* Version 6 writes an array as a run of single numbers. A longer one than this stays packed. */
#define PL_FBX_LONGEST_RUN 64

typedef enum pl_fbx_packing {
    PL_FBX_PLAIN,
    PL_FBX_DEFLATED,
    PL_FBX_TAGGED, /* each binary number follows the letter of its type */
    PL_FBX_SPELLED
} pl_fbx_packing;

typedef struct pl_fbx_array {
    pl_span bytes;
    size_t count;
    pl_fbx_packing packing;
    char letter; /* of one number's type, if plain or deflated */
    bool is_big_endian;
} pl_fbx_array;

/* Cuts records and values from chunks of the document, without the lock and the zeroing that
 * pl_scratch_record would cost each. */
typedef struct pl_fbx_store {
    pl_fbx_document *document;
    char *room;
    size_t room_size, total_size;
} pl_fbx_store;

bool pl_fbx_add_chunk(pl_fbx_store *store, size_t least_size);

/* `size` must be a multiple of 8. NULL if the load failed. */
static inline void *pl_fbx_cut(pl_fbx_store *store, size_t size) {
    if (PL_UNLIKELY(size > store->room_size) && !pl_fbx_add_chunk(store, size)) {
        return NULL;
    }
    store->room += size;
    store->room_size -= size;
    return store->room - size;
}

/* Fails the load if the document's version is too old. */
bool pl_fbx_check_version(const pl_fbx_document *document);

/* Fails the load if the children of `record` would be past its limit, at this depth. */
bool pl_fbx_check_depth(const pl_fbx_document *document, const pl_fbx_record *record, size_t depth);

bool pl_fbx_is_binary(pl_span start);
bool pl_fbx_parse_binary(pl_fbx_document *document, pl_span bytes);

bool pl_fbx_is_text(pl_span start);
bool pl_fbx_parse_text(pl_fbx_document *document, pl_span text);

#endif
