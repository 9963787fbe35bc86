/* An FBX file as a tree of records, the same for its binary and its text form. Nothing here knows
 * what the records mean. Once parsed it never changes, so threads may share it. Every function
 * takes NULL for a record, and finds nothing in it. */
#ifndef PL_FORMATS_FBX_SYNTAX_DOCUMENT_H
#define PL_FORMATS_FBX_SYNTAX_DOCUMENT_H

#include "base/diagnostics.h"
#include "base/span.h"
#include "files/file.h"

typedef enum pl_fbx_type {
    PL_FBX_INTEGER,
    PL_FBX_REAL,
    PL_FBX_STRING, /* also a bare letter, such as the Y, L or U of old files */
    PL_FBX_BYTES
} pl_fbx_type;

typedef struct pl_fbx_value {
    pl_fbx_type type;
    union {
        int64_t integer;
        double real; /* may be infinite or NaN */
        pl_span text;
    } as;
} pl_fbx_value;

/* A record's values are read either one by one, or all together as an array of numbers. A
 * long run of nothing but numbers can be read only as an array. */
typedef struct pl_fbx_record {
    pl_span name;
    const struct pl_fbx_record *first_child, *next;
    const pl_fbx_value *values;
    size_t value_count;
    const struct pl_fbx_array *array; /* numbers that are still as the file has them, or NULL */
    uint64_t where;                   /* its byte offset or its line */
} pl_fbx_record;

typedef struct pl_fbx_document {
    pl_load *load;
    pl_fbx_record root;
    uint32_t version; /* such as 7400 */
    bool is_binary;
    struct pl_fbx_chunk *chunks; /* that hold the records */
    char *bytes;                 /* the file's, unless they are the caller's */
    struct pl_fbx_twins *twins;  /* of a binary one; see twins.h */
} pl_fbx_document;

bool pl_fbx_has_signature(pl_span start);
bool pl_fbx_parse(pl_load *load, const pl_file *file, pl_fbx_document *document);

/* Frees the file's bytes. Nothing may be read from the document afterwards. */
void pl_fbx_release(pl_fbx_document *document);

/* For messages. */
pl_place pl_fbx_place(const pl_fbx_document *document, const pl_fbx_record *record);

/* The first with just this name among a record and its later siblings, among its children, and
 * among those siblings with the record's own. */
const pl_fbx_record *pl_fbx_first_named(const pl_fbx_record *record, pl_span name);

static inline const pl_fbx_record *pl_fbx_child(const pl_fbx_record *record, const char *name) {
    return record ? pl_fbx_first_named(record->first_child, pl_span_of(name)) : NULL;
}

static inline const pl_fbx_record *pl_fbx_next_alike(const pl_fbx_record *record) {
    return record ? pl_fbx_first_named(record->next, record->name) : NULL;
}

/* One value, or the fallback if it is missing, of another kind or not finite. Integers and reals
 * serve for each other. The fallback for text is empty. */
double pl_fbx_real(const pl_fbx_record *record, size_t index, double fallback);
int64_t pl_fbx_integer(const pl_fbx_record *record, size_t index, int64_t fallback);
pl_span pl_fbx_text(const pl_fbx_record *record, size_t index);

/* An embedded file: raw in a binary document, and base64 in a text one. It lasts as long as the
 * document, and is empty if there is none. False if the load failed. */
bool pl_fbx_read_content(const pl_fbx_document *document, const pl_fbx_record *record,
                         pl_span *bytes);

/* How many numbers a record has, in whichever form. The file is large enough to hold as many. */
size_t pl_fbx_count(const pl_fbx_record *record);

typedef enum pl_fbx_element {
    PL_FBX_FLOATS,
    PL_FBX_DOUBLES,
    PL_FBX_INT32S,
    PL_FBX_INT64S
} pl_fbx_element;

/* Inflates, parses and converts them, from any thread, into a new block for the caller to keep or
 * release. Reals may be infinite or NaN. NULL if the load failed. */
void *pl_fbx_read_array(const pl_fbx_document *document, const pl_fbx_record *record,
                        pl_fbx_element element);

#endif
