/* Truevision TGA: a header, an id, a palette and the pixels, which may be packed in runs. Version 2
 * adds a footer that points to an extension area, which says what the alpha means. */
#include "base/memory.h"
#include "image/blocks/files/normalize.h"
#include "image/codecs/canvas.h"
#include "image/codecs/codecs.h"

enum {
    ID_SIZE_AT = 0,
    HAS_PALETTE_AT = 1,
    TYPE_AT = 2,
    FIRST_ENTRY_AT = 3,
    ENTRY_COUNT_AT = 5,
    ENTRY_BITS_AT = 7,
    WIDTH_AT = 12,
    HEIGHT_AT = 14,
    DEPTH_AT = 16,
    FLAGS_AT = 17,
    HEADER_SIZE = 18,

    INDEXED_TYPE = 1,
    GREY_TYPE = 3,
    RUN_LENGTH_TYPE = 8,
    ALPHA_BITS_MASK = 0x0F,
    RIGHT_TO_LEFT_FLAG = 0x10,
    TOP_FIRST_FLAG = 0x20,

    FOOTER_SIZE = 26,
    SIGNATURE_IN_FOOTER_AT = 8,
    EXTENSION_SIZE = 495, /* its last byte is the kind of alpha; those below 3 mean none */
    STRAIGHT_ALPHA = 3,
    PREMULTIPLIED_ALPHA = 4,

    MOST_PIXELS_PER_BYTE = 64
};

/* How to read one pixel, or one entry of the palette. */
typedef struct tga_format {
    size_t size; /* in bytes */
    bool is_grey;
    const uint8_t *palette; /* RGBA, or NULL if the values are colours */
    size_t first_entry, entry_count;
} tga_format;

static size_t word_at(const uint8_t *bytes) {
    return bytes[0] | (size_t)bytes[1] << 8;
}

static bool is_depth(unsigned bits) {
    return bits == 8 || bits == 15 || bits == 16 || bits == 24 || bits == 32;
}

/* TGA has no signature, so its header must be plausible. */
static bool recognizes(pl_span bytes) {
    const uint8_t *header = (const uint8_t *)bytes.start;
    if (bytes.size < HEADER_SIZE) {
        return false;
    }
    int type = header[TYPE_AT] & ~RUN_LENGTH_TYPE;
    return header[HAS_PALETTE_AT] <= 1 && type >= INDEXED_TYPE && type <= GREY_TYPE &&
           word_at(header + WIDTH_AT) > 0 && word_at(header + HEIGHT_AT) > 0 &&
           is_depth(header[DEPTH_AT]);
}

static bool read_header(pl_decoding *decoding) {
    const uint8_t *header = (const uint8_t *)decoding->bytes.start;
    bool has_palette = header[HAS_PALETTE_AT] && word_at(header + ENTRY_COUNT_AT) > 0 &&
                       is_depth(header[ENTRY_BITS_AT]);
    if ((header[TYPE_AT] & ~RUN_LENGTH_TYPE) == INDEXED_TYPE &&
        (!has_palette || header[DEPTH_AT] > 16)) {
        return pl_refuse_image(decoding, PLINTH_ERROR_DATA, "the TGA has no usable palette");
    }
    return pl_describe_picture(decoding, (uint32_t)word_at(header + WIDTH_AT),
                               (uint32_t)word_at(header + HEIGHT_AT));
}

/* ---- Pixels -------------------------------------------------------------------------------- */

static void put_rgba(uint8_t *out, unsigned red, unsigned green, unsigned blue, unsigned alpha) {
    const uint8_t rgba[] = {(uint8_t)red, (uint8_t)green, (uint8_t)blue, (uint8_t)alpha};
    memcpy(out, rgba, sizeof rgba);
}

/* An index outside the palette gets its first entry. */
static void unpack_pixels(const tga_format *format, const uint8_t *in, size_t count, uint8_t *out) {
    const size_t size = format->size;
    for (const uint8_t *end = in + count * size; in < end; in += size, out += 4) {
        if (size >= 3) {
            put_rgba(out, in[2], in[1], in[0], size == 4 ? in[3] : 255);
        } else if (format->palette) {
            size_t entry = (size == 2 ? word_at(in) : in[0]) - format->first_entry;
            memcpy(out, format->palette + 4 * (entry < format->entry_count ? entry : 0), 4);
        } else if (size == 1 || format->is_grey) {
            put_rgba(out, in[0], in[0], in[0], size == 2 ? in[1] : 255);
        } else {
            unsigned bits = (unsigned)word_at(in); /* one of alpha, and five each of RGB */
            put_rgba(out, (bits >> 10 & 31) * 255 / 31, (bits >> 5 & 31) * 255 / 31,
                     (bits & 31) * 255 / 31, (bits >> 15) * 255);
        }
    }
}

/* A packet is a count, and then that many pixels or, if its top bit is set, one to repeat. */
static bool unpack_all(const tga_format *format, pl_span data, bool has_runs, uint8_t *out,
                       size_t left) {
    const uint8_t *in = (const uint8_t *)data.start;
    const uint8_t *end = in + data.size;
    while (left > 0 && in < end) {
        bool repeats = has_runs && *in >= 128;
        size_t count = has_runs ? (*in++ & 127U) + 1 : left;
        count = PL_MIN(count, left);
        size_t stored = repeats ? 1 : count;
        if (stored > (size_t)(end - in) / format->size) {
            return false;
        }
        unpack_pixels(format, in, stored, out);
        for (size_t i = stored; i < count; i++) {
            memcpy(out + 4 * i, out, 4);
        }
        in += stored * format->size;
        out += 4 * count;
        left -= count;
    }
    return left == 0;
}

/* ---- Alpha --------------------------------------------------------------------------------- */

static unsigned kind_of_alpha(pl_span file) {
    size_t footer = file.size - FOOTER_SIZE;
    if (file.size < HEADER_SIZE + EXTENSION_SIZE + FOOTER_SIZE ||
        !pl_has_signature(file, footer + SIGNATURE_IN_FOOTER_AT, "TRUEVISION-XFILE")) {
        return STRAIGHT_ALPHA;
    }
    const uint8_t *bytes = (const uint8_t *)file.start;
    size_t at = word_at(bytes + footer) | word_at(bytes + footer + 2) << 16;
    bool has_extension =
        at >= HEADER_SIZE && at <= footer - EXTENSION_SIZE && word_at(bytes + at) >= EXTENSION_SIZE;
    return has_extension ? bytes[at + EXTENSION_SIZE - 1] : STRAIGHT_ALPHA;
}

/* Many programs leave the header's count of alpha bits at 0, so it only settles a sixteenth bit. */
static bool finish_picture(pl_decoding *decoding, unsigned color_bits, bool is_grey) {
    unsigned flags = (uint8_t)decoding->bytes.start[FLAGS_AT];
    unsigned kind = kind_of_alpha(decoding->bytes);
    bool has_alpha = color_bits == 32 || (color_bits == 16 && (is_grey || flags & ALPHA_BITS_MASK));
    decoding->is_opaque = !has_alpha || kind < STRAIGHT_ALPHA || !pl_has_any_alpha(decoding->image);
    const pl_container as_stored = {.bottom_up = !(flags & TOP_FIRST_FLAG),
                                    .right_to_left = flags & RIGHT_TO_LEFT_FLAG,
                                    .premultiplied =
                                        kind == PREMULTIPLIED_ALPHA && !decoding->is_opaque};
    return pl_normalize_levels(decoding, &as_stored);
}

static bool decode(pl_decoding *decoding) {
    const uint8_t *header = (const uint8_t *)decoding->bytes.start;
    int type = header[TYPE_AT] & ~RUN_LENGTH_TYPE;
    const tga_format entries = {.size = (header[ENTRY_BITS_AT] + 7U) / 8};
    tga_format format = {.size = (header[DEPTH_AT] + 7U) / 8,
                         .is_grey = type == GREY_TYPE,
                         .first_entry = word_at(header + FIRST_ENTRY_AT),
                         .entry_count = header[HAS_PALETTE_AT] * word_at(header + ENTRY_COUNT_AT)};
    size_t palette_at = (size_t)HEADER_SIZE + header[ID_SIZE_AT];
    size_t pixels_at = palette_at + format.entry_count * entries.size;
    if (pixels_at > decoding->bytes.size) {
        return pl_refuse_as_cut_short(decoding);
    }
    if (!pl_check_ratio(decoding, MOST_PIXELS_PER_BYTE) || !pl_allocate_levels(decoding)) {
        return false;
    }
    uint8_t *palette = NULL;
    if (type == INDEXED_TYPE) {
        format.palette = palette = pl_allocate(decoding->load, format.entry_count, 4);
        if (!palette) {
            return false;
        }
        unpack_pixels(&entries, header + palette_at, format.entry_count, palette);
    }
    pl_span data = {decoding->bytes.start + pixels_at, decoding->bytes.size - pixels_at};
    bool is_whole =
        unpack_all(&format, data, header[TYPE_AT] & RUN_LENGTH_TYPE, pl_level_pixels(decoding, 0),
                   decoding->image->levels[0]->face_size / 4);
    pl_release(decoding->load, palette);
    return is_whole
               ? finish_picture(decoding, header[type == INDEXED_TYPE ? ENTRY_BITS_AT : DEPTH_AT],
                                format.is_grey)
               : pl_refuse_as_cut_short(decoding);
}

const pl_codec pl_tga_codec = {"tga", recognizes, read_header, decode, NULL};
