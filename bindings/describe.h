/* How to tell the host, which is JavaScript or Python, where a record's fields lie. Define RECORD
 * as its type, list the fields with the macros here, and pass the list to DESCRIBE_AS. Each binding
 * has its own host.h. web/src/core/schema.ts and python/plinth/_core/schema.py have the other side.
 */
#ifndef PL_BINDINGS_DESCRIBE_H
#define PL_BINDINGS_DESCRIBE_H

#include "host.h"

#include <plinth/plinth.h>

/* The scripts' names for the values of the enums that several files describe, in order. */
#define ALPHA_MODES "opaque mask blend"
#define RELIEFS "heights normals"
#define WRAPS "repeat clamp mirror"
#define FILTERS "linear nearest none"

typedef struct field {
    const char *name, *kind;
    const char *detail; /* an enum's names, or the type of a record */
    uint16_t offset, size;
    uint16_t count_offset; /* of a list */
} field;

#define MEMBER(name) (((RECORD *)0)->name)
// clang-format off
#define KIND_OF(value) _Generic((value), bool: "flag", int32_t: "signed", float: "float", \
    float *: "floats", double *: "doubles", uint32_t *: "words", uint8_t *: "bytes", \
    char *: "chars", const char *: "text", \
    const void *: "array", const float *: "array", const uint32_t *: "array", \
    const uint8_t *: "array", \
    default: "unsigned")
#define FIELD(name, kind, detail, count_offset) \
    {#name, kind, detail, offsetof(RECORD, name), sizeof(__typeof__(MEMBER(name))), count_offset}
// clang-format on

/* A pointer to an array reads as a number: the host works out its length from other fields. */
#define VALUE(name) FIELD(name, KIND_OF(MEMBER(name)), "", 0)
#define POINTER(name) FIELD(name, "pointer", "", 0) /* to what the host handles itself */
#define ENUM(name, names) FIELD(name, "enum", names, 0)
#define INLINE(name, type) FIELD(name, "inline", #type, 0)
#define INLINES(name, type) FIELD(name, "inlines", #type, 0) /* an array of records, in place */
#define LINK(name, type) FIELD(name, "link", #type, 0)
#define LIST(name, type, count) FIELD(name, "list", #type, offsetof(RECORD, count))

/* Fields that only Python has, as the npm package has no threads, disk, writer or meshoptimizer. */
#ifdef __wasm__
#define NATIVE(...)
#else
#define NATIVE(...) __VA_ARGS__,
#endif

FROM_HOST(record) void host_record(const char *type, size_t size);
FROM_HOST(field)
void host_field(const char *name, const char *kind, const char *detail, size_t offset, size_t size,
                size_t count_offset);

static inline void describe(const char *type, size_t size, const field *fields,
                            size_t fields_size) {
    host_record(type, size);
    for (const field *at = fields; at < fields + fields_size / sizeof *at; at++) {
        host_field(at->name, at->kind, at->detail, at->offset, at->size, at->count_offset);
    }
}

/* The fields are in the array NAME_fields. */
#define DESCRIBE_AS(name, type) describe(#name, sizeof(type), name##_fields, sizeof name##_fields)
#define DESCRIBE(type) DESCRIBE_AS(type, plinth_##type)

/* Those of plinth.h, of view.h, and of render.h and write.h. */
void describe_scene_records(void);
void describe_view_records(void);
void describe_output_records(void);

#endif
