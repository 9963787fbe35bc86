#include "glb/image_file.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

typedef struct image_reader {
    FILE *stream;
    uint64_t size;
} image_reader;

static bool read_at(const image_reader *file, uint64_t offset, unsigned char *bytes, size_t count) {
    return offset + count <= file->size && fseek(file->stream, (long)offset, SEEK_SET) == 0 &&
           fread(bytes, 1, count, file->stream) == count;
}

static bool has_at(const image_reader *file, uint64_t offset, const char *text) {
    unsigned char bytes[8];
    size_t size = strlen(text);
    return read_at(file, offset, bytes, size) && memcmp(bytes, text, size) == 0;
}

static uint64_t big_endian(const unsigned char *bytes, size_t count) {
    uint64_t value = 0;
    for (size_t i = 0; i < count; i++) {
        value = value << 8 | bytes[i];
    }
    return value;
}

/* Follows the chunks from the header, past some pixel data, to the end marker. */
static bool is_whole_png(const image_reader *file) {
    const uint64_t framing = 12; /* a chunk's length, name and checksum */
    const uint64_t first_chunk = 8;
    unsigned char chunk[8];
    if (!read_at(file, first_chunk, chunk, sizeof chunk) ||
        memcmp(chunk, "\0\0\0\15IHDR", sizeof chunk) != 0) {
        return false;
    }
    bool has_pixels = false;
    for (uint64_t at = first_chunk; read_at(file, at, chunk, sizeof chunk) && chunk[4] != 0;
         at += framing + big_endian(chunk, 4)) {
        if (memcmp(chunk + 4, "IEND", 4) == 0) {
            return has_pixels;
        }
        has_pixels = has_pixels || memcmp(chunk + 4, "IDAT", 4) == 0;
    }
    return false;
}

/* Follows the segments, past a frame header of a kind that viewers decode, to the first scan. */
static bool is_usable_jpeg(const image_reader *file) {
    enum {
        BASELINE_FRAME = 0xC0,
        PROGRESSIVE_FRAME = 0xC2,
        START_OF_SCAN = 0xDA,
        FILL = 0xFF
    };
    bool has_frame = false;
    unsigned char segment[4];
    uint64_t at = 2;
    while (read_at(file, at, segment, sizeof segment) && segment[0] == FILL) {
        unsigned char marker = segment[1];
        if (marker == START_OF_SCAN) {
            return has_frame;
        }
        has_frame = has_frame || (marker >= BASELINE_FRAME && marker <= PROGRESSIVE_FRAME);
        at += marker == FILL ? 1 : 2 + big_endian(segment + 2, 2);
    }
    return false;
}

/* Holds the size that the RIFF header states against the file's. */
static bool is_whole_webp(const image_reader *file) {
    const uint64_t smallest = 30;
    unsigned char stated[4];
    if (file->size < smallest || !has_at(file, 12, "VP8") || !read_at(file, 4, stated, 4)) {
        return false;
    }
    const unsigned char reversed[] = {stated[3], stated[2], stated[1], stated[0]};
    return 8 + big_endian(reversed, 4) <= file->size;
}

static image_file identify(const image_reader *file) {
    image_file image = {.size = file->size};
    bool usable = false;
    if (has_at(file, 0, "\x89PNG\r\n\x1a\n")) {
        image.type = IMAGE_PNG;
        usable = is_whole_png(file);
    } else if (has_at(file, 0, "\xff\xd8\xff")) {
        image.type = IMAGE_JPEG;
        usable = is_usable_jpeg(file);
    } else if (has_at(file, 0, "RIFF") && has_at(file, 8, "WEBP")) {
        image.type = IMAGE_WEBP;
        usable = is_whole_webp(file);
    } else {
        return (image_file){.problem = "glTF takes only PNG, JPEG and WebP; save it as PNG"};
    }
    image.problem = usable ? NULL : "it is damaged or of a rare kind; save it again";
    return image;
}

image_file inspect_image_file(const char *path) {
    image_file image = {.problem = "it can't be read"};
    FILE *stream = fopen(path, "rb");
    if (!stream) {
        return image;
    }
    long size = fseek(stream, 0, SEEK_END) == 0 ? ftell(stream) : -1;
    if (size >= 0) {
        image = identify(&(image_reader){.stream = stream, .size = (uint64_t)size});
    }
    fclose(stream);
    return image;
}

const char *image_media_type(image_type type) {
    static const char *const media_types[] = {
        [IMAGE_PNG] = "image/png", [IMAGE_JPEG] = "image/jpeg", [IMAGE_WEBP] = "image/webp"};
    return media_types[type];
}
