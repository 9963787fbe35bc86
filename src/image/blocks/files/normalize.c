#include "image/blocks/files/normalize.h"

#include "image/blocks/codes/codes.h"
#include "image/blocks/decompress.h"

/* Where an 8-byte part of a block has its four rows of indices. */
typedef struct index_rows {
    uint8_t shift, bits;
} index_rows;

/* NULL for the formats whose blocks have more that depends on direction than their indices. */
static const index_rows *parts_of(plinth_pixel_format format) {
    static const index_rows bc1[] = {{32, 8}};
    static const index_rows bc2[] = {{0, 16}, {32, 8}};
    static const index_rows bc3[] = {{16, 12}, {32, 8}};
    static const index_rows bc4_and_5[] = {{16, 12}, {16, 12}};
    switch (format) {
    case PLINTH_PIXELS_BC1: return bc1;
    case PLINTH_PIXELS_BC2: return bc2;
    case PLINTH_PIXELS_BC3: return bc3;
    case PLINTH_PIXELS_BC4:
    case PLINTH_PIXELS_BC4_SIGNED:
    case PLINTH_PIXELS_BC5:
    case PLINTH_PIXELS_BC5_SIGNED: return bc4_and_5;
    default: return NULL;
    }
}

static bool can_flip_blocks(const plinth_image *image) {
    for (size_t i = 0; i < image->level_count; i++) {
        if (!pl_flips_as_blocks(image->levels[i]->height)) {
            return false;
        }
    }
    return parts_of(image->format) != NULL;
}

static void flip_part(uint8_t *part, index_rows rows, unsigned count) {
    uint64_t word = pl_load_u64(part);
    uint64_t mask = ((uint64_t)1 << rows.bits) - 1;
    uint64_t flipped = word;
    for (unsigned y = 0; y < count; y++) {
        unsigned from = rows.shift + y * rows.bits;
        unsigned to = rows.shift + (count - 1 - y) * rows.bits;
        flipped = (flipped & ~(mask << to)) | (word >> from & mask) << to;
    }
    memcpy(part, &flipped, sizeof flipped);
}

/* Reverses the order of the items in each run of them. */
static void reverse_runs(uint8_t *bytes, size_t size, size_t run_size, size_t item_size) {
    for (uint8_t *run = bytes; run < bytes + size; run += run_size) {
        for (uint8_t *a = run, *b = run + run_size - item_size; a < b;
             a += item_size, b -= item_size) {
            for (size_t i = 0; i < item_size; i++) {
                uint8_t byte = a[i];
                a[i] = b[i];
                b[i] = byte;
            }
        }
    }
}

static void swizzle(uint8_t *pixels, size_t size, const char order[4]) {
    static const char letters[] = "rgba01";
    size_t sources[4];
    for (int c = 0; c < 4; c++) {
        sources[c] = (size_t)(strchr(letters, order[c]) - letters);
    }
    for (uint8_t *pixel = pixels; pixel < pixels + size; pixel += 4) {
        const uint8_t values[] = {pixel[0], pixel[1], pixel[2], pixel[3], 0, 255};
        for (int c = 0; c < 4; c++) {
            pixel[c] = values[sources[c]];
        }
    }
}

static void divide_by_alpha(uint8_t *pixels, size_t size) {
    for (uint8_t *pixel = pixels; pixel < pixels + size; pixel += 4) {
        for (int c = 0; c < 3 && pixel[3] != 0; c++) {
            pixel[c] = (uint8_t)PL_MIN((pixel[c] * 255 + pixel[3] / 2) / pixel[3], 255);
        }
    }
}

static void normalize_level(pl_decoding *decoding, const pl_container *container, size_t index) {
    const plinth_image *image = decoding->image;
    const plinth_image_level *level = image->levels[index];
    uint8_t *pixels = pl_level_pixels(decoding, index);
    size_t size = level->face_size * image->layer_count * image->face_count;
    if (container->bottom_up) {
        reverse_runs(pixels, size, level->face_size, level->row_size);
        const index_rows *parts = parts_of(image->format);
        for (size_t at = 0; parts && at < size; at += 8) {
            flip_part(pixels + at, parts[at % image->block_size / 8],
                      PL_MIN(level->height, PL_BLOCK_SIDE));
        }
    }
    if (container->right_to_left) {
        reverse_runs(pixels, size, level->row_size, image->block_size);
    }
    if (image->format != PLINTH_PIXELS_RGBA8) {
        return;
    }
    if (container->swizzle[0]) {
        swizzle(pixels, size, container->swizzle);
    }
    if (container->premultiplied) {
        divide_by_alpha(pixels, size);
    }
    for (size_t at = 3; decoding->is_opaque && at < size; at += 4) {
        pixels[at] = 255;
    }
}

bool pl_normalize_levels(pl_decoding *decoding, const pl_container *container) {
    const plinth_image *image = decoding->image;
    if (image->block_width > 1) {
        bool must_move =
            container->right_to_left || (container->bottom_up && !can_flip_blocks(image));
        bool must_edit = container->premultiplied || container->swizzle[0];
        if ((must_move || must_edit) && !pl_decompress_blocks(decoding)) {
            return false;
        }
        if (must_move && image->block_width > 1) {
            return pl_refuse_image(
                decoding, PLINTH_ERROR_FORMAT,
                "BC6H and ASTC blocks can't be flipped; save it the other way up");
        }
    }
    for (size_t i = 0; i < image->level_count; i++) {
        normalize_level(decoding, container, i);
    }
    return true;
}
