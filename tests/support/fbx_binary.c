#include "support/fbx_binary.h"

#include "support/testing.h"

#include <string.h>

static void put_at(fbx_writer *out, size_t at, uint64_t bits, size_t size, bool is_big_endian) {
    assert_true(at + size <= sizeof out->bytes);
    for (size_t i = 0; i < size; i++) {
        out->bytes[at + (is_big_endian ? size - 1 - i : i)] = (char)(bits >> 8 * i);
    }
}

static void put(fbx_writer *out, uint64_t bits, size_t size) {
    put_at(out, out->size, bits, size, out->is_big_endian);
    out->size += size;
}

static void put_bytes(fbx_writer *out, const char *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        put(out, (uint8_t)bytes[i], 1);
    }
}

static void put_header(fbx_writer *out, size_t name_size) {
    for (int field = 0; field < 3; field++) {
        put(out, 0, out->field_size);
    }
    put(out, name_size, 1);
}

void fbx_start(fbx_writer *out, uint32_t version, bool is_big_endian) {
    *out = (fbx_writer){.field_size = version >= 7500 ? 8 : 4, .is_big_endian = is_big_endian};
    put_bytes(out, "Kaydara FBX Binary  \0\x1a", 22);
    put(out, is_big_endian, 1);
    put(out, version, 4);
}

void fbx_finish(fbx_writer *out) {
    put_header(out, 0);
}

void fbx_open(fbx_writer *out, const char *name) {
    size_t start = out->size;
    put_header(out, strlen(name));
    put_bytes(out, name, strlen(name));
    out->open[out->depth++] = (struct fbx_open_record){start, out->size, out->size, 0};
}

void fbx_close(fbx_writer *out) {
    struct fbx_open_record record = out->open[--out->depth];
    if (out->size > record.values_end) {
        put_header(out, 0);
    }
    size_t fields[] = {out->size, record.value_count, record.values_end - record.values_start};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        put_at(out, record.start + i * out->field_size, fields[i], out->field_size,
               out->is_big_endian);
    }
}

static void end_value(fbx_writer *out) {
    out->open[out->depth - 1].value_count++;
    out->open[out->depth - 1].values_end = out->size;
}

void fbx_number(fbx_writer *out, char letter, uint64_t bits, size_t size) {
    put_bytes(out, &letter, 1);
    put(out, bits, size);
    end_value(out);
}

void fbx_bytes(fbx_writer *out, char letter, const char *bytes, size_t size) {
    put_bytes(out, &letter, 1);
    put(out, size, 4);
    put_bytes(out, bytes, size);
    end_value(out);
}

static uint32_t adler32(const char *bytes, size_t size) {
    uint32_t low = 1;
    uint32_t high = 0;
    for (size_t i = 0; i < size; i++) {
        low = (low + (uint8_t)bytes[i]) % 65521;
        high = (high + low) % 65521;
    }
    return high << 16 | low;
}

/* The deflated form is a zlib stream of one stored block. */
void fbx_doubles(fbx_writer *out, const double *numbers, size_t count, bool is_deflated) {
    size_t size = count * sizeof *numbers;
    put(out, 'd', 1);
    put(out, count, 4);
    put(out, is_deflated, 4);
    put(out, is_deflated ? size + 11 : size, 4);
    if (is_deflated) {
        put_bytes(out, "\x78\x01\x01", 3);
        put_at(out, out->size, size | ~size << 16, 4, false);
        out->size += 4;
    }
    for (size_t i = 0; i < count; i++) {
        uint64_t bits;
        memcpy(&bits, &numbers[i], sizeof bits);
        put(out, bits, sizeof bits);
    }
    if (is_deflated) {
        put_at(out, out->size, adler32(out->bytes + out->size - size, size), 4, true);
        out->size += 4;
    }
    end_value(out);
}
