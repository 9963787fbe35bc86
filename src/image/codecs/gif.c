/* GIF: the first frame, through stb_image. */
#include "image/codecs/codecs.h"

enum {
    WIDTH_AT = 6,
    HEIGHT_AT = 8,
    BACKGROUND_AT = 11,
    HEADER_SIZE = 13,
    MOST_PIXELS_PER_BYTE = 4096 /* what one code of LZW can stand for */
};

static bool recognizes(pl_span bytes) {
    return pl_has_signature(bytes, 0, "GIF87a") || pl_has_signature(bytes, 0, "GIF89a");
}

static bool read_header(pl_decoding *decoding) {
    pl_span bytes = decoding->bytes;
    return bytes.size < HEADER_SIZE
               ? pl_refuse_as_cut_short(decoding)
               : pl_describe_picture(decoding, (uint32_t)pl_little_endian_at(bytes, WIDTH_AT, 2),
                                     (uint32_t)pl_little_endian_at(bytes, HEIGHT_AT, 2));
}

/* What the frame doesn't cover is clear, as in a browser. stb_image would paint it in any
 * background colour but the first, with red and blue swapped. */
static bool decode(pl_decoding *decoding) {
    pl_span bytes = decoding->bytes;
    char header[HEADER_SIZE];
    memcpy(header, bytes.start, sizeof header);
    header[BACKGROUND_AT] = 0;
    const pl_stb_file file = {.head = {header, sizeof header},
                              .body = {bytes.start + sizeof header, bytes.size - sizeof header},
                              .width = decoding->image->width,
                              .height = decoding->image->height};
    return pl_check_ratio(decoding, MOST_PIXELS_PER_BYTE) &&
           pl_decode_file_with_stb(decoding, &file);
}

const pl_codec pl_gif_codec = {"gif", recognizes, read_header, decode, NULL};
