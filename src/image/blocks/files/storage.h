/* How DDS and KTX files store pixels, by the numbers that three graphics APIs give to that. */
#ifndef PL_IMAGE_BLOCKS_STORAGE_H
#define PL_IMAGE_BLOCKS_STORAGE_H

#include "image/codec.h"

typedef enum pl_api {
    PL_API_DXGI,
    PL_API_VULKAN,
    PL_API_OPENGL
} pl_api;

/* Where a channel lies in a little-endian texel. One that is absent has no bits. */
typedef struct pl_field {
    uint8_t shift, bits;
} pl_field;

typedef struct pl_storage {
    plinth_pixel_format format; /* what it becomes; PLINTH_PIXELS_UNKNOWN if it is not read */
    uint8_t astc_width, astc_height;
    uint8_t texel_size; /* in bytes; 0 for blocks */
    pl_field fields[4]; /* red, green, blue and alpha */
    bool is_signed;
    bool srgb;
    bool holds_normals; /* so red and green alone are given a blue */
    bool opaque;        /* whatever alpha it holds means nothing */
} pl_storage;

/* For OpenGL, `code` is a compressed internal format. */
pl_storage pl_find_storage(pl_api api, uint32_t code);

/* `layout` lists the channels from the lowest bit up, as in "b5g6r5". l is grey and x is unused. */
pl_storage pl_texel_storage(plinth_pixel_format format, const char *layout);

bool pl_needs_no_unpacking(const pl_storage *storage);

/* Turns a row of texels into the four channels of `storage->format`. */
void pl_unpack_texels(const pl_storage *storage, const uint8_t *texels, size_t count, uint8_t *out);

#endif
