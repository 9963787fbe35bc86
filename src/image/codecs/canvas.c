/* Puts a file's channels into the pixels of a level, and brings them to plinth's conventions. */
#include "image/codecs/canvas.h"

#include "base/math/half.h"
#include "image/blocks/files/normalize.h"
#include "image/codecs/codecs.h"

#include <float.h>

#define HALF_ONE 0x3C00U
#define HALF_EXPONENT 0x7C00U

bool pl_describe_canvas(pl_decoding *decoding, uint32_t row_length, uint32_t row_count,
                        unsigned orientation, plinth_pixel_format format) {
    bool is_turned = orientation & PL_ROWS_ARE_COLUMNS;
    pl_describe_picture(decoding, is_turned ? row_count : row_length,
                        is_turned ? row_length : row_count);
    pl_set_pixel_format(decoding->image, format);
    if (format != PLINTH_PIXELS_RGBA8) {
        decoding->states_color_space = true;
    }
    return true;
}

bool pl_begin_canvas(pl_canvas *canvas, pl_decoding *decoding, unsigned orientation,
                     pl_alpha_kind alpha) {
    if (!pl_allocate_levels(decoding)) {
        return false;
    }
    const plinth_image *image = decoding->image;
    const plinth_image_level *level = image->levels[0];
    uint8_t *pixels = pl_level_pixels(decoding, 0);
    const uint8_t byte_one = 255;
    const uint16_t half_one = HALF_ONE;
    const float float_one = 1;
    size_t size = image->block_size / 4;
    const void *one = size == 1   ? (const void *)&byte_one
                      : size == 2 ? (const void *)&half_one
                                  : (const void *)&float_one;
    memset(pixels, 0, level->row_size);
    for (size_t x = 0; alpha == PL_NO_ALPHA && x < level->width; x++) {
        memcpy(pixels + (4 * x + 3) * size, one, size);
    }
    for (size_t y = 1; y < level->height; y++) {
        memcpy(pixels + y * level->row_size, pixels, level->row_size);
    }
    ptrdiff_t across = (ptrdiff_t)image->block_size, down = (ptrdiff_t)level->row_size;
    if (orientation & PL_FROM_THE_RIGHT) {
        pixels += down - across;
        across = -across;
    }
    if (orientation & PL_FROM_THE_BOTTOM) {
        pixels += level->face_size - level->row_size;
        down = -down;
    }
    bool is_turned = orientation & PL_ROWS_ARE_COLUMNS;
    *canvas = (pl_canvas){.decoding = decoding,
                          .origin = pixels,
                          .pixel_step = is_turned ? down : across,
                          .row_step = is_turned ? across : down};
    return true;
}

/* ---- Samples ------------------------------------------------------------------------------- */

static float float_from_24_bits(const uint8_t *bytes) {
    int exponent = bytes[2] & 0x7F;
    float fraction = (float)(bytes[1] << 8 | bytes[0]) / 65536;
    float size = exponent == 0 ? ldexpf(fraction, -62) : ldexpf(1 + fraction, exponent - 63);
    return bytes[2] >> 7 ? -size : size;
}

static float float_at(const uint8_t *bytes, pl_sample_type type) {
    union {
        uint16_t half;
        uint32_t whole;
        double wide;
    } value;
    switch (type) {
    case PL_SAMPLE_HALF: memcpy(&value, bytes, 2); return pl_float_from_half(value.half);
    case PL_SAMPLE_FLOAT24: return float_from_24_bits(bytes);
    case PL_SAMPLE_UINT32: memcpy(&value, bytes, 4); return (float)value.whole;
    default:
        memcpy(&value, bytes, 8);
        return fabs(value.wide) > FLT_MAX ? (value.wide < 0 ? -FLT_MAX : FLT_MAX)
                                          : (float)value.wide;
    }
}

static void put_channel(const pl_canvas *canvas, uint8_t *pixel, size_t channel, pl_samples from) {
    const ptrdiff_t step = canvas->pixel_step, count = (ptrdiff_t)from.count;
    const size_t size = canvas->decoding->image->block_size / 4;
    const uint8_t *in = from.first;
    uint8_t *out = pixel + channel * size;
    if (size == 1) {
        for (ptrdiff_t i = 0; i < count; i++) {
            out[i * step] = in[(size_t)i * from.stride] ^ from.flip;
        }
    } else if (size == 2) {
        for (ptrdiff_t i = 0; i < count; i++) {
            memcpy(out + i * step, in + (size_t)i * from.stride, 2);
        }
    } else if (from.type == PL_SAMPLE_FLOAT) {
        for (ptrdiff_t i = 0; i < count; i++) {
            memcpy(out + i * step, in + (size_t)i * from.stride, 4);
        }
    } else {
        for (ptrdiff_t i = 0; i < count; i++) {
            float value = float_at(in + (size_t)i * from.stride, from.type);
            memcpy(out + i * step, &value, sizeof value);
        }
    }
}

static void put_colors(const pl_canvas *canvas, uint8_t *first, pl_samples from) {
    for (size_t i = 0; i < from.count; i++) {
        uint8_t *pixel = first + (ptrdiff_t)i * canvas->pixel_step;
        unsigned value = from.first[i * from.stride] ^ from.flip;
        for (size_t c = 0; c < 3; c++) {
            pixel[c] = from.role == PL_ROLE_INDEX ? canvas->palette[value][c]
                                                  : (uint8_t)((pixel[c] * value + 127) / 255);
        }
    }
}

void pl_put_samples(const pl_canvas *canvas, size_t x, size_t y, const pl_samples *samples) {
    uint8_t *pixel =
        canvas->origin + (ptrdiff_t)y * canvas->row_step + (ptrdiff_t)x * canvas->pixel_step;
    if (samples->role <= PL_ROLE_ALPHA) {
        put_channel(canvas, pixel, samples->role, *samples);
    } else if (samples->role == PL_ROLE_GREY) {
        for (size_t channel = 0; channel < 3; channel++) {
            put_channel(canvas, pixel, channel, *samples);
        }
    } else if (samples->role != PL_ROLE_NONE) {
        put_colors(canvas, pixel, *samples);
    }
}

/* ---- Alpha --------------------------------------------------------------------------------- */

/* Over white, a colour c of alpha a becomes 255 - a + c * a / 255, so it is at least 255 - a. Some
 * programs leave the colours unblended, and then some pixel is darker than that. */
static void remove_matte(uint8_t *pixels, size_t size) {
    enum {
        ROUNDING = 2
    };
    for (const uint8_t *pixel = pixels; pixel < pixels + size; pixel += 4) {
        if (PL_MIN(pixel[0], PL_MIN(pixel[1], pixel[2])) + pixel[3] + ROUNDING < 255) {
            return;
        }
    }
    for (uint8_t *pixel = pixels; pixel < pixels + size; pixel += 4) {
        for (size_t c = 0; c < 3 && pixel[3] != 0 && pixel[3] != 255; c++) {
            int covered = PL_MAX(pixel[c] + pixel[3] - 255, 0);
            pixel[c] = (uint8_t)((covered * 255 + pixel[3] / 2) / pixel[3]);
        }
    }
}

bool pl_has_any_alpha(const plinth_image *image) {
    const uint8_t *pixels = image->levels[0]->pixels;
    size_t size = image->block_size / 4, end = image->levels[0]->face_size;
    size_t at = 4 * size - 1; /* the highest byte, which is 0 in no float that would show */
    while (at < end && pixels[at] == 0) {
        at += 4 * size;
    }
    return at < end;
}

static float finite_or_nearest(float value) {
    const float largest = FLT_MAX / 4; /* which leaves room to average them */
    return fabsf(value) <= largest ? value : value > 0 ? largest : value < 0 ? -largest : 0;
}

/* These two return whether the pixel is opaque. */
static bool finish_floats(float pixel[4], pl_alpha_kind kind) {
    float alpha = kind == PL_NO_ALPHA ? 1 : pixel[3] > 0 ? PL_MIN(pixel[3], 1) : 0;
    bool is_blended = kind != PL_STRAIGHT_ALPHA && kind != PL_SPARE_ALPHA && alpha > 0 && alpha < 1;
    for (size_t c = 0; c < 3; c++) {
        float matte = kind == PL_MATTED_ALPHA && pixel[c] >= 1 - alpha ? 1 - alpha : 0;
        pixel[c] = finite_or_nearest(is_blended ? (pixel[c] - matte) / alpha : pixel[c]);
    }
    pixel[3] = alpha;
    return alpha == 1;
}

static bool finish_halves(uint16_t pixel[4], pl_alpha_kind kind) {
    if (PL_LIKELY(pixel[3] == HALF_ONE && (pixel[0] & HALF_EXPONENT) != HALF_EXPONENT &&
                  (pixel[1] & HALF_EXPONENT) != HALF_EXPONENT &&
                  (pixel[2] & HALF_EXPONENT) != HALF_EXPONENT)) {
        return true;
    }
    float values[4];
    for (size_t c = 0; c < 4; c++) {
        values[c] = pl_float_from_half(pixel[c]);
    }
    bool is_opaque = finish_floats(values, kind);
    for (size_t c = 0; c < 4; c++) {
        pixel[c] = pl_half_from_float(values[c]);
    }
    return is_opaque;
}

bool pl_finish_canvas(const pl_canvas *canvas, pl_alpha_kind alpha) {
    pl_decoding *decoding = canvas->decoding;
    const plinth_image *image = decoding->image;
    void *pixels = pl_level_pixels(decoding, 0);
    size_t count = (size_t)image->width * image->height;
    bool is_unused = alpha == PL_SPARE_ALPHA && !pl_has_any_alpha(image);
    alpha = is_unused ? PL_NO_ALPHA : alpha;
    decoding->is_opaque = alpha == PL_NO_ALPHA;
    if (image->format != PLINTH_PIXELS_RGBA8) {
        bool is_opaque = true;
        for (size_t i = 0; i < count; i++) {
            is_opaque &= image->format == PLINTH_PIXELS_RGBA16F
                             ? finish_halves((uint16_t *)pixels + 4 * i, alpha)
                             : finish_floats((float *)pixels + 4 * i, alpha);
        }
        decoding->is_opaque = is_opaque;
    } else if (alpha == PL_MATTED_ALPHA) {
        remove_matte(pixels, 4 * count);
    } else if (is_unused || alpha == PL_PREMULTIPLIED_ALPHA) {
        return pl_normalize_levels(decoding, &(pl_container){.premultiplied = !is_unused});
    }
    return true;
}
