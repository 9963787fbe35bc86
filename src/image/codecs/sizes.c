/* The sizes of pictures that the host decodes. */
#include "image/codecs/codecs.h"
#include "image/codecs/jpeg_segments.h"

#ifdef PL_HOST_DECODES

bool pl_read_png_size(pl_decoding *decoding) {
    enum {
        CHUNK_NAME_AT = 12,
        WIDTH_AT = 16,
        HEIGHT_AT = 20,
        HEADER_SIZE = 33
    };
    if (decoding->bytes.size < HEADER_SIZE) {
        return pl_refuse_as_cut_short(decoding);
    }
    if (!pl_has_signature(decoding->bytes, CHUNK_NAME_AT, "IHDR")) {
        return pl_refuse_image(decoding, PLINTH_ERROR_DATA, "the PNG data is damaged");
    }
    return pl_describe_picture(decoding, (uint32_t)pl_big_endian_at(decoding->bytes, WIDTH_AT, 4),
                               (uint32_t)pl_big_endian_at(decoding->bytes, HEIGHT_AT, 4));
}

bool pl_read_jpeg_size(pl_decoding *decoding) {
    enum {
        HEIGHT_AT = 1,
        WIDTH_AT = 3,
        FRAME_SIZE = 5
    };
    pl_span rest = decoding->bytes;
    for (pl_jpeg_segment segment; pl_take_jpeg_segment(&rest, &segment);) {
        if (pl_starts_jpeg_frame(segment.marker) && segment.size >= FRAME_SIZE) {
            size_t at = (size_t)((const char *)segment.body - decoding->bytes.start);
            return pl_describe_picture(
                decoding, (uint32_t)pl_big_endian_at(decoding->bytes, at + WIDTH_AT, 2),
                (uint32_t)pl_big_endian_at(decoding->bytes, at + HEIGHT_AT, 2));
        }
    }
    return pl_refuse_as_cut_short(decoding);
}

bool pl_check_jpeg_end(pl_decoding *decoding) {
    pl_span rest = decoding->bytes;
    for (pl_jpeg_segment segment; pl_take_jpeg_segment(&rest, &segment);) {
        if (segment.marker == PL_JPEG_END) {
            return true;
        }
    }
    return pl_keep_damaged(decoding, "the file is cut short");
}

bool pl_read_webp_size(pl_decoding *decoding) {
    enum {
        KIND_AT = 12,
        LOSSLESS_AT = 21,
        EXTENDED_AT = 24,
        LOSSY_AT = 26,
        SIDE_MASK = 0x3FFF
    };
    bool is_lossless = pl_has_signature(decoding->bytes, KIND_AT, "VP8L");
    if (decoding->bytes.size < (is_lossless ? LOSSLESS_AT : LOSSY_AT) + 4) {
        return pl_refuse_as_cut_short(decoding);
    }
    if (is_lossless) {
        uint32_t sides = (uint32_t)pl_little_endian_at(decoding->bytes, LOSSLESS_AT, 4);
        return pl_describe_picture(decoding, (sides & SIDE_MASK) + 1,
                                   (sides >> 14 & SIDE_MASK) + 1);
    }
    if (pl_has_signature(decoding->bytes, KIND_AT, "VP8X")) {
        return pl_describe_picture(
            decoding, (uint32_t)pl_little_endian_at(decoding->bytes, EXTENDED_AT, 3) + 1,
            (uint32_t)pl_little_endian_at(decoding->bytes, EXTENDED_AT + 3, 3) + 1);
    }
    return pl_describe_picture(
        decoding, (uint32_t)pl_little_endian_at(decoding->bytes, LOSSY_AT, 2) & SIDE_MASK,
        (uint32_t)pl_little_endian_at(decoding->bytes, LOSSY_AT + 2, 2) & SIDE_MASK);
}

#endif
