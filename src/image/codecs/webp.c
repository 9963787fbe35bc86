#include "image/codecs/codecs.h"

static bool recognizes(pl_span bytes) {
    return pl_has_signature(bytes, 0, "RIFF") && pl_has_signature(bytes, 8, "WEBP");
}

#ifdef PL_HAS_WEBP

#include <webp/decode.h>

static bool succeeded(pl_decoding *decoding, VP8StatusCode status) {
    switch (status) {
    case VP8_STATUS_OK: return true;
    case VP8_STATUS_NOT_ENOUGH_DATA: return pl_refuse_as_cut_short(decoding);
    case VP8_STATUS_UNSUPPORTED_FEATURE:
        return pl_refuse_image(decoding, PLINTH_ERROR_FORMAT,
                               "an animated WebP is not supported; save one frame of it");
    case VP8_STATUS_OUT_OF_MEMORY:
        return pl_refuse_image(decoding, PLINTH_ERROR_OUT_OF_MEMORY, "libwebp ran out of memory");
    default: return pl_refuse_image(decoding, PLINTH_ERROR_DATA, "the WebP data is damaged");
    }
}

static bool read_header(pl_decoding *decoding) {
    WebPBitstreamFeatures features;
    const uint8_t *bytes = (const uint8_t *)decoding->bytes.start;
    return succeeded(decoding, WebPGetFeatures(bytes, decoding->bytes.size, &features)) &&
           pl_describe_picture(decoding, (uint32_t)features.width, (uint32_t)features.height);
}

static bool decode(pl_decoding *decoding) {
    WebPDecoderConfig config;
    if (!WebPInitDecoderConfig(&config)) {
        return pl_refuse_for_lack_of(decoding, "this version of libwebp");
    }
    if (!pl_allocate_levels(decoding)) {
        return false;
    }
    const plinth_image_level *level = decoding->image->levels[0];
    config.output.colorspace = MODE_RGBA;
    config.output.is_external_memory = 1;
    config.output.u.RGBA =
        (WebPRGBABuffer){pl_level_pixels(decoding, 0), (int)level->row_size, level->face_size};
    const uint8_t *bytes = (const uint8_t *)decoding->bytes.start;
    return succeeded(decoding, WebPDecode(bytes, decoding->bytes.size, &config));
}

const pl_codec pl_webp_codec = {"webp", recognizes, read_header, decode, NULL};

#elif defined(PL_HOST_DECODES)

const pl_codec pl_webp_codec = {"webp", recognizes, pl_read_webp_size, NULL, NULL};

#else

static bool refuse(pl_decoding *decoding) {
    return pl_refuse_for_lack_of(decoding, "libwebp");
}

const pl_codec pl_webp_codec = {"webp", recognizes, refuse, refuse, NULL};

#endif
