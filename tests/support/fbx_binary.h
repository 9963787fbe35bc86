/* Writes small binary FBX files. */
#ifndef TESTS_SUPPORT_FBX_BINARY_H
#define TESTS_SUPPORT_FBX_BINARY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct fbx_writer {
    char bytes[16384];
    size_t size, field_size;
    bool is_big_endian;
    struct fbx_open_record {
        size_t start, values_start, values_end, value_count;
    } open[260];
    size_t depth;
} fbx_writer;

void fbx_start(fbx_writer *out, uint32_t version, bool is_big_endian);
void fbx_finish(fbx_writer *out);

void fbx_open(fbx_writer *out, const char *name);
void fbx_close(fbx_writer *out);

/* Each adds a value whose type has this letter. `bits` are a number's, of `size` bytes. */
void fbx_number(fbx_writer *out, char letter, uint64_t bits, size_t size);
void fbx_bytes(fbx_writer *out, char letter, const char *bytes, size_t size);
void fbx_doubles(fbx_writer *out, const double *numbers, size_t count, bool is_deflated);

#endif
