/* Hands pixels to libwebp. Lossy WebP always halves the resolution of colour, which wrecks some
 * maps of data. Those are encoded again, almost without loss. */
#include "write/images/encoders.h"

#ifdef PL_HAS_WEBP_ENCODER

#include "base/diagnostics.h"
#include "base/memory.h"

#include <stdlib.h>
#include <webp/decode.h>
#include <webp/encode.h>

enum {
    COLOR_QUALITY = 90,
    DATA_QUALITY = 95,
    LOSSLESS_EFFORT = 25,
    LOSSLESS_METHOD = 2,
    NEAR_LOSSLESS = 40,   /* a value in a busy area may be off by 4 */
    MOST_MEAN_SQUARE = 6, /* of lossy data's errors: a PSNR of 40 dB */
    MOST_ERROR = 48
};

typedef struct gatherer {
    pl_load *load;
    char *bytes;
    size_t size;
} gatherer;

static int gather(const uint8_t *bytes, size_t size, const WebPPicture *picture) {
    gatherer *all = picture->custom_ptr;
    char *longer = pl_extend(all->load, all->bytes, all->size, all->size + size, 1);
    if (longer && size > 0) {
        memcpy(longer + all->size, bytes, size);
    }
    all->bytes = longer ? longer : all->bytes;
    all->size += longer ? size : 0;
    return longer != NULL;
}

static int may_go_on(int percent, const WebPPicture *picture) {
    (void)percent;
    return pl_progress(((const gatherer *)picture->custom_ptr)->load, 0, 1);
}

static bool encode(pl_load *load, const pl_image_usage *usage, const pl_picture *picture,
                   bool is_lossless, pl_span *file) {
    gatherer all = {.load = load};
    WebPConfig config;
    WebPPicture input;
    if (!WebPConfigInit(&config) || !WebPPictureInit(&input)) {
        return pl_fail(load, PLINTH_ERROR_FORMAT, pl_whole_model(load),
                       "can't encode WebP with this version of libwebp");
    }
    config.exact = usage->reads_alpha; /* a sampler blends in the colours of clear pixels too */
    config.use_sharp_yuv = 1;
    config.quality = usage->role == PL_ROLE_COLOR ? COLOR_QUALITY : DATA_QUALITY;
    if (is_lossless) {
        config.lossless = 1;
        config.quality = LOSSLESS_EFFORT;
        config.method = LOSSLESS_METHOD;
        config.near_lossless =
            pl_shows_texels(usage, picture->width, picture->height) ? 100 : NEAR_LOSSLESS;
    }
    input.use_argb = 1;
    input.width = (int)picture->width;
    input.height = (int)picture->height;
    input.writer = gather;
    input.progress_hook = may_go_on;
    input.custom_ptr = &all;
    bool is_encoded = (usage->reads_alpha ? WebPPictureImportRGBA : WebPPictureImportRGBX)(
                          &input, picture->rgba, 4 * input.width) &&
                      WebPEncode(&config, &input);
    WebPEncodingError error = input.error_code;
    WebPPictureFree(&input);
    *file = (pl_span){all.bytes, all.size};
    if (error == VP8_ENC_ERROR_PARTITION0_OVERFLOW || error == VP8_ENC_ERROR_PARTITION_OVERFLOW) {
        return pl_fail(load, PLINTH_ERROR_LIMIT, pl_whole_model(load),
                       "an image has more detail than a WebP can hold; set max_texture_size "
                       "(--max-texture-size)");
    }
    return is_encoded || pl_fail(load, PLINTH_ERROR_OUT_OF_MEMORY, pl_whole_model(load),
                                 "can't encode a WebP: out of memory");
}

/* Whether a file's red, green and blue are near enough to the picture's to serve as data. */
static bool is_faithful(pl_load *load, pl_span file, const pl_picture *picture) {
    size_t count = 3 * (size_t)picture->width * picture->height;
    uint8_t *rgb = pl_allocate(load, count, 1);
    bool is_near = rgb && WebPDecodeRGBInto((const uint8_t *)file.start, file.size, rgb, count,
                                            3 * (int)picture->width);
    uint64_t squares = 0;
    for (size_t i = 0; is_near && i < count; i++) {
        int error = abs(rgb[i] - picture->rgba[i + i / 3]);
        squares += (uint64_t)(error * error);
        is_near = error <= MOST_ERROR;
    }
    pl_release(load, rgb);
    return is_near && squares <= MOST_MEAN_SQUARE * (uint64_t)count;
}

bool pl_encode_webp(const pl_image_task *task, const pl_image_usage *usage,
                    const pl_picture *picture, pl_span *file) {
    pl_load *load = task->load;
    if (pl_shows_texels(usage, picture->width, picture->height)) {
        return encode(load, usage, picture, true, file);
    }
    if (!encode(load, usage, picture, false, file)) {
        return false;
    }
    if (usage->role == PL_ROLE_COLOR || is_faithful(load, *file, picture)) {
        return true;
    }
    pl_release(load, (void *)file->start);
    return !pl_failed(load) && encode(load, usage, picture, true, file);
}

#endif
