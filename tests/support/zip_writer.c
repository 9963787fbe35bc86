#include "support/zip_writer.h"

#include "base/inflate.h"

#include <stdlib.h>

static void append(char **to, size_t *used, const void *bytes, size_t size) {
    if (size > 0) {
        char *larger = realloc(*to, *used + size);
        if (!larger) {
            abort();
        }
        memcpy(larger + *used, bytes, size);
        *to = larger;
        *used += size;
    }
}

static void put_u32(char *at, size_t value) {
    const uint32_t narrow = (uint32_t)value;
    memcpy(at, &narrow, sizeof narrow);
}

void zip_add_bytes(test_zip *zip, const char *name, const void *bytes, size_t size) {
    char local[30] = "PK\3\4";
    put_u32(local + 14, pl_crc32(bytes, size));
    put_u32(local + 18, size);
    put_u32(local + 22, size);
    put_u32(local + 26, strlen(name));
    char central[46] = "PK\1\2";
    memcpy(central + 16, local + 14, 16);
    put_u32(central + 42, zip->size);
    append(&zip->directory, &zip->directory_size, central, sizeof central);
    append(&zip->directory, &zip->directory_size, name, strlen(name));
    append(&zip->bytes, &zip->size, local, sizeof local);
    append(&zip->bytes, &zip->size, name, strlen(name));
    append(&zip->bytes, &zip->size, bytes, size);
    zip->count++;
}

void zip_add(test_zip *zip, const char *name, const char *text) {
    zip_add_bytes(zip, name, text, strlen(text));
}

void zip_finish(test_zip *zip) {
    char end[22] = "PK\5\6";
    put_u32(end + 8, zip->count << 16 | zip->count);
    put_u32(end + 12, zip->directory_size);
    put_u32(end + 16, zip->size);
    append(&zip->bytes, &zip->size, zip->directory, zip->directory_size);
    append(&zip->bytes, &zip->size, end, sizeof end);
    free(zip->directory);
    zip->directory = NULL;
}
