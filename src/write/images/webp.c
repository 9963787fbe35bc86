/* Hands pixels to libwebp. */
#include "write/images/encoders.h"

#ifdef PL_HAS_WEBP_ENCODER

#include "base/diagnostics.h"
#include "base/memory.h"

#include <webp/encode.h>

enum {
    LOSSY_QUALITY = 90,
    LOSSLESS_EFFORT = 25,
    LOSSLESS_METHOD = 2,
    NEAR_LOSSLESS = 40 /* a value in a busy area may be off by 4 */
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

/* Lossy WebP always halves the resolution of colour, which would wreck data that isn't grey. */
static void configure(WebPConfig *config, const pl_image_usage *usage, const pl_picture *picture) {
    config->exact = 1; /* a sampler blends in the colours of clear pixels too */
    config->lossless =
        usage->role != PL_ROLE_COLOR &&
        pl_find_used_channels(picture->rgba, (size_t)picture->width * picture->height).color;
    if (config->lossless) {
        config->quality = LOSSLESS_EFFORT;
        config->method = LOSSLESS_METHOD;
        config->near_lossless = NEAR_LOSSLESS;
    } else {
        config->quality = LOSSY_QUALITY;
        config->use_sharp_yuv = usage->role == PL_ROLE_COLOR;
    }
}

bool pl_encode_webp(const pl_image_task *task, const pl_image_usage *usage,
                    const pl_picture *picture, pl_span *file) {
    pl_load *load = task->load;
    gatherer all = {.load = load};
    WebPConfig config;
    WebPPicture input;
    if (!WebPConfigInit(&config) || !WebPPictureInit(&input)) {
        return pl_fail(load, PLINTH_ERROR_FORMAT, pl_whole_model(load),
                       "can't encode WebP with this version of libwebp");
    }
    configure(&config, usage, picture);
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

#endif
