#include "support/pictures.h"

#include <stdlib.h>
#include <string.h>

enum {
    CAPACITY = 65535 /* of one stored deflate block */
};

typedef struct buffer {
    uint8_t bytes[CAPACITY];
    size_t size;
} buffer;

static void put(buffer *out, const void *bytes, size_t size) {
    assert_true(size <= CAPACITY - out->size);
    memcpy(out->bytes + out->size, bytes, size);
    out->size += size;
}

static void put_number(buffer *out, size_t value, size_t size) {
    while (size-- > 0) {
        put(out, &(uint8_t){(uint8_t)(value >> (8 * size))}, 1);
    }
}

static void put_chunk(buffer *file, const char *type, const void *content, size_t size) {
    put_number(file, size, 4);
    size_t start = file->size;
    put(file, type, 4);
    put(file, content, size);
    uint32_t crc = UINT32_MAX;
    for (size_t bit = 8 * start; bit < 8 * file->size; bit++) {
        crc = crc >> 1 ^ ((crc ^ (uint32_t)file->bytes[bit / 8] >> bit % 8) & 1 ? 0xEDB88320U : 0);
    }
    put_number(file, ~crc, 4);
}

size_t png_channel_count(uint8_t color_type) {
    static const size_t counts[] = {1, 0, 3, 1, 2, 0, 4};
    return counts[color_type];
}

static int paeth(int a, int b, int c) {
    int p = a + b - c;
    if (abs(p - a) <= abs(p - b) && abs(p - a) <= abs(p - c)) {
        return a;
    }
    return abs(p - b) <= abs(p - c) ? b : c;
}

static void put_filtered(buffer *out, const uint8_t *row, const uint8_t *above, size_t size,
                         size_t step, size_t filter) {
    put_number(out, filter, 1);
    for (size_t i = 0; i < size; i++) {
        int a = i >= step ? row[i - step] : 0;
        int c = i >= step ? above[i - step] : 0;
        const int guesses[] = {0, a, above[i], (a + above[i]) / 2, paeth(a, above[i], c)};
        put_number(out, (uint8_t)(row[i] - guesses[filter]), 1);
    }
}

/* `pass` is the first x and y, and the steps between them. */
static void put_pass(buffer *out, const png_picture *picture, const uint8_t pass[4]) {
    size_t channels = png_channel_count(picture->color_type);
    uint8_t above[1024] = {0};
    for (size_t y = pass[1]; y < picture->height && pass[0] < picture->width; y += pass[3]) {
        uint8_t row[sizeof above] = {0};
        size_t at = 0;
        for (size_t x = pass[0]; x < picture->width; x += pass[2]) {
            const uint16_t *pixel = picture->samples + (y * picture->width + x) * channels;
            for (size_t bit = 0; bit < channels * picture->depth; bit++, at++) {
                int set =
                    pixel[bit / picture->depth] >> (picture->depth - 1 - bit % picture->depth);
                row[at / 8] |= (uint8_t)((set & 1) << (7 - at % 8));
            }
        }
        size_t step = (channels * picture->depth + 7) / 8;
        put_filtered(out, row, above, (at + 7) / 8, step, (y + picture->width) % 5);
        memcpy(above, row, sizeof above);
    }
}

static void put_pixels(buffer *file, const png_picture *picture) {
    static const uint8_t passes[][4] = {{0, 0, 1, 1}, {0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8},
                                        {2, 0, 4, 4}, {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};
    buffer rows = {0};
    for (size_t i = picture->interlaced; i < (picture->interlaced ? 8U : 1U); i++) {
        put_pass(&rows, picture, passes[i]);
    }
    uint8_t low = (uint8_t)rows.size;
    uint8_t high = (uint8_t)(rows.size >> 8);
    buffer stream = {{0x78, 1, 1, low, high, (uint8_t)~low, (uint8_t)~high}, 7};
    put(&stream, rows.bytes, rows.size);
    uint32_t sum = 1;
    uint32_t sum_of_sums = 0;
    for (size_t i = 0; i < rows.size; i++) {
        sum = (sum + rows.bytes[i]) % 65521;
        sum_of_sums = (sum_of_sums + sum) % 65521;
    }
    put_number(&stream, sum_of_sums << 16 | sum, 4);
    put_chunk(file, "IDAT", stream.bytes, 9);
    put_chunk(file, "IDAT", stream.bytes + 9, stream.size - 9);
}

const char *write_png(test_folder *folder, const char *name, const png_picture *picture) {
    buffer file = {"\x89PNG\r\n\x1A\n", 8};
    buffer header = {0};
    put_number(&header, picture->width, 4);
    put_number(&header, picture->height, 4);
    put(&header, (uint8_t[]){picture->depth, picture->color_type, 0, 0, picture->interlaced}, 5);
    put_chunk(&file, "IHDR", header.bytes, header.size);
    if (picture->palette) {
        put_chunk(&file, "PLTE", picture->palette, picture->palette_size);
    }
    if (picture->transparency) {
        put_chunk(&file, "tRNS", picture->transparency, picture->transparency_size);
    }
    put_pixels(&file, picture);
    put_chunk(&file, "IEND", "", 0);
    return folder_write_bytes(folder, name, file.bytes, file.size);
}

const char *write_rgba_png(test_folder *folder, const char *name, uint32_t width, uint32_t height,
                           const uint32_t *pixels) {
    uint16_t samples[CAPACITY] = {0};
    for (size_t i = 0; i < (size_t)width * height * 4; i++) {
        samples[i] = pixels[i / 4] >> (24 - i % 4 * 8) & 255;
    }
    png_picture picture = {width, height, .color_type = 6, .depth = 8, .samples = samples};
    return write_png(folder, name, &picture);
}

uint32_t pixel_at(const plinth_image *image, size_t level, size_t x, size_t y) {
    const plinth_image_level *from = image->levels[level];
    const uint8_t *pixel = (const uint8_t *)from->pixels + y * from->row_size + x * 4;
    return (uint32_t)pixel[0] << 24 | (uint32_t)pixel[1] << 16 | (uint32_t)pixel[2] << 8 | pixel[3];
}

void need_feature(const char *feature) {
    if (!strstr(plinth_features(), feature)) {
        print_message("this build has no %s\n", feature);
        skip();
    }
}
