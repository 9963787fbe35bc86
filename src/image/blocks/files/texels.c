/* Uncompressed texels of any layout become four channels of bytes, halves or floats. */
#include "image/blocks/codes/codes.h"
#include "image/blocks/files/storage.h"

/* A field has at most 32 bits, and lies in at most four bytes. */
static uint32_t read_field(const uint8_t *texel, pl_field field) {
    uint32_t word = 0;
    for (int byte = (field.shift + field.bits - 1) / 8; byte >= field.shift / 8; byte--) {
        word = word << 8 | texel[byte];
    }
    return word >> field.shift % 8 & UINT32_MAX >> (32 - field.bits);
}

static bool is_whole_byte(pl_field field) {
    return field.bits == 8 && field.shift % 8 == 0;
}

static void unpack_integers(const pl_storage *storage, pl_field field, const uint8_t *texels,
                            size_t count, uint8_t *out) {
    size_t stride = storage->texel_size;
    if (is_whole_byte(field) && !storage->is_signed) {
        for (size_t i = 0; i < count; i++) {
            out[4 * i] = texels[i * stride + field.shift / 8];
        }
        return;
    }
    /* Flipping the sign bit puts zero in the middle, where normal maps have it. */
    uint32_t sign_bit = storage->is_signed ? 1U << (field.bits - 1) : 0;
    double scale = 255.0 / (UINT32_MAX >> (32 - field.bits));
    for (size_t i = 0; i < count; i++) {
        out[4 * i] = (uint8_t)lrint((read_field(texels + i * stride, field) ^ sign_bit) * scale);
    }
}

static void unpack_to_bytes(const pl_storage *storage, const uint8_t *texels, size_t count,
                            uint8_t *out) {
    const pl_field *fields = storage->fields;
    /* With alpha alone, white leaves a material's colour as it is. */
    bool has_color = fields[0].bits || fields[1].bits || fields[2].bits;
    for (size_t c = 0; c < 4; c++) {
        if (fields[c].bits) {
            unpack_integers(storage, fields[c], texels, count, out + c);
        } else if (c == 2 && storage->holds_normals && fields[0].bits && fields[1].bits) {
            for (size_t i = 0; i < count; i++) {
                out[4 * i + 2] = pl_normal_blue(out[4 * i], out[4 * i + 1]);
            }
        } else {
            for (size_t i = 0; i < count; i++) {
                out[4 * i + c] = c == 3 || !has_color ? 255 : 0;
            }
        }
    }
}

/* Floats of 10 and 11 bits are halves without their sign and their lowest bits. */
static void unpack_to_floats(const pl_storage *storage, size_t size, const uint8_t *texels,
                             size_t count, uint8_t *out) {
    uint32_t one = size == 2 ? 0x3c00 : 0x3f800000;
    for (size_t i = 0; i < 4 * count; i++) {
        pl_field field = storage->fields[i % 4];
        uint32_t value = i % 4 == 3 ? one : 0;
        if (field.bits) {
            value = read_field(texels + i / 4 * storage->texel_size, field);
            value <<= field.bits < 16 ? 15 - field.bits : 0;
        }
        memcpy(out + i * size, &value, size);
    }
}

static size_t channel_size(plinth_pixel_format format) {
    return format == PLINTH_PIXELS_RGBA8 ? 1 : format == PLINTH_PIXELS_RGBA16F ? 2 : 4;
}

bool pl_needs_no_unpacking(const pl_storage *storage) {
    size_t bits = 8 * channel_size(storage->format);
    for (size_t c = 0; storage->texel_size && c < 4; c++) {
        if (storage->fields[c].bits != bits || storage->fields[c].shift != bits * c) {
            return false;
        }
    }
    return !storage->is_signed;
}

void pl_unpack_texels(const pl_storage *storage, const uint8_t *texels, size_t count,
                      uint8_t *out) {
    if (pl_needs_no_unpacking(storage)) {
        memcpy(out, texels, count * storage->texel_size);
    } else if (storage->format == PLINTH_PIXELS_RGBA8) {
        unpack_to_bytes(storage, texels, count, out);
    } else {
        unpack_to_floats(storage, channel_size(storage->format), texels, count, out);
    }
}
