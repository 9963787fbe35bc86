/* DirectDraw Surface: a header, perhaps its DX10 extension, and then each face with all its levels.
 * Tools disagree on the header's flags and pitch, so the file's size is trusted instead. */
#include "image/blocks/codecs.h"
#include "image/blocks/files/container.h"

typedef struct dds_header {
    uint32_t magic, size, flags, height, width, pitch, depth, level_count, reserved[11];
    uint32_t format_size, format_flags, four_cc, bit_count, masks[4];
    uint32_t caps, caps2, unused[3];
} dds_header;

typedef struct dx10_header {
    uint32_t format, dimension, flags, layer_count, alpha_mode;
} dx10_header;

#define FORMAT_NORMAL_MAP 0x80000000U /* NVIDIA's addition */

enum {
    FORMAT_HAS_ALPHA = 0x1,
    FORMAT_ALPHA_ALONE = 0x2,
    FORMAT_FOUR_CC = 0x4,
    FORMAT_RGB = 0x40,
    FORMAT_LUMINANCE = 0x20000,
    FORMAT_SIGNED = 0x80000,
    CAPS2_CUBE = 0x200,
    CAPS2_ALL_FACES = 0xfc00,
    CAPS2_VOLUME = 0x200000,
    DX10_CUBE = 0x4,
    DX10_VOLUME = 4,
    DX10_PREMULTIPLIED = 2,
    DX10_OPAQUE = 3
};

static bool has_code(const dds_header *header, const char code[4]) {
    return memcmp(&header->four_cc, code, 4) == 0;
}

static void read_four_cc(const dds_header *header, pl_container *container) {
    /* Four letters, or a Direct3D 9 format number, and the DXGI format that it equals. */
    static const struct {
        char code[5];
        uint8_t format;
    } codes[] = {
        {"DXT1", 71}, {"DXT2", 74}, {"DXT3", 74}, {"DXT4", 77}, {"DXT5", 77},
        {"ATI1", 80}, {"BC4U", 80}, {"BC4S", 81}, {"ATI2", 83}, {"BC5U", 83},
        {"BC5S", 84}, {{36}, 11},   {{110}, 13},  {{111}, 54},  {{112}, 34},
        {{113}, 10},  {{114}, 41},  {{115}, 16},  {{116}, 2},   {"RXGB", 77},
    };
    for (size_t i = 0; i < PL_COUNT_OF(codes); i++) {
        if (has_code(header, codes[i].code)) {
            container->storage = pl_find_storage(PL_API_DXGI, codes[i].format);
            container->premultiplied = has_code(header, "DXT2") || has_code(header, "DXT4");
            if (has_code(header, "RXGB")) {
                memcpy(container->swizzle, "agb1", sizeof container->swizzle);
            }
            return;
        }
    }
    char code[20];
    pl_printable(code, sizeof code, (pl_span){(const char *)&header->four_cc, 4});
    pl_note_unsupported(container, "the DDS format '%s' is not supported", code);
}

/* The lowest run of set bits. */
static pl_field field_of(uint64_t mask) {
    if (mask == 0) {
        return (pl_field){0};
    }
    unsigned shift = pl_lowest_bit(mask);
    return (pl_field){(uint8_t)shift, (uint8_t)pl_lowest_bit(~(mask >> shift))};
}

static void read_masks(const dds_header *header, pl_container *container) {
    uint32_t flags = header->format_flags;
    uint32_t bits = header->bit_count;
    uint32_t known = FORMAT_RGB | FORMAT_LUMINANCE | FORMAT_ALPHA_ALONE | FORMAT_SIGNED;
    if (!(flags & known) || bits == 0 || bits > 32 || bits % 8 != 0) {
        pl_note_unsupported(container, "DDS pixels of %u bits with flags 0x%x are not supported",
                            (unsigned)bits, (unsigned)flags);
        return;
    }
    pl_storage storage = {.format = PLINTH_PIXELS_RGBA8,
                          .texel_size = (uint8_t)(bits / 8),
                          .is_signed = flags & FORMAT_SIGNED};
    pl_field *fields = storage.fields;
    for (int c = 0; c < 4; c++) {
        fields[c] = field_of(header->masks[c] & UINT32_MAX >> (32 - bits));
    }
    if (!(flags & (FORMAT_HAS_ALPHA | FORMAT_ALPHA_ALONE | FORMAT_SIGNED))) {
        fields[3] = (pl_field){0};
    }
    if (flags & FORMAT_LUMINANCE && !fields[0].bits) {
        /* Some tools write masks that lie outside the pixel. */
        bool has_alpha = flags & FORMAT_HAS_ALPHA && bits == 16;
        storage = pl_texel_storage(storage.format, has_alpha ? "l8a8" : bits == 8 ? "l8" : "l16");
        storage.texel_size = (uint8_t)(bits / 8);
    } else if (flags & FORMAT_LUMINANCE || (!fields[1].bits && !fields[2].bits)) {
        fields[1] = fields[2] = fields[0];
    }
    container->storage = storage;
}

/* A typeless format is read as the plain one of its family, which mostly has the next number. */
static uint32_t give_type(uint32_t format) {
    static const uint8_t typeless[] = {1, 9, 23, 27, 48, 60, 70, 73, 76, 79, 82, 90, 92, 94, 97};
    if (format > 255 || !memchr(typeless, (int)format, sizeof typeless)) {
        return format;
    }
    return format == 90 ? 87 : format == 92 ? 88 : format + 1;
}

static void read_dx10(const dx10_header *header, pl_container *container) {
    container->storage = pl_find_storage(PL_API_DXGI, give_type(header->format));
    container->storage.opaque = (header->alpha_mode & 7) == DX10_OPAQUE;
    container->premultiplied = (header->alpha_mode & 7) == DX10_PREMULTIPLIED;
    container->layer_count = header->layer_count;
    if (header->flags & DX10_CUBE) {
        container->face_count = 6;
    }
    if (container->storage.format == PLINTH_PIXELS_UNKNOWN) {
        pl_note_unsupported(container, "DXGI format %u is not supported", (unsigned)header->format);
    }
}

/* Returns where the last face ends. */
static uint64_t place_levels(pl_container *container, uint64_t start, unsigned row_alignment) {
    uint64_t chain_size = 0;
    for (uint32_t i = 0; i < container->level_count; i++) {
        container->levels[i] = pl_measure_level(container, i, row_alignment);
        container->levels[i].offset = start + chain_size;
        chain_size += container->levels[i].face_stride;
    }
    for (uint32_t i = 0; i < container->level_count; i++) {
        container->levels[i].face_stride = chain_size;
    }
    return start + pl_times_faces(container, chain_size);
}

/* Some tools count levels that they don't write, and some write the levels that are smaller than
 * a block at less than a block each. Any other shortfall is damage. */
static bool fit_levels(pl_decoding *decoding, pl_container *container, uint64_t start) {
    uint64_t size = decoding->file_size;
    if (place_levels(container, start, 4) == size || place_levels(container, start, 1) <= size) {
        return true;
    }
    bool one_face = container->layer_count == 1 && container->face_count == 1;
    while (container->level_count > 1) {
        uint32_t dropped = --container->level_count;
        bool below_a_block = container->storage.texel_size == 0 &&
                             PL_MIN(container->width, container->height) >> dropped < 4;
        uint64_t end = place_levels(container, start, 1);
        if (end == size || (end < size && one_face && below_a_block)) {
            return true;
        }
    }
    return pl_refuse_as_cut_short(decoding);
}

static bool parse(pl_decoding *decoding, pl_container *container) {
    dds_header header;
    dx10_header dx10 = {0};
    size_t start = sizeof header;
    if (decoding->bytes.size < start) {
        return pl_refuse_as_cut_short(decoding);
    }
    memcpy(&header, decoding->bytes.start, sizeof header);
    container->width = header.width;
    container->height = header.height;
    container->level_count = header.level_count;
    container->is_normal_map = header.format_flags & FORMAT_NORMAL_MAP;
    container->face_count = header.caps2 & CAPS2_CUBE ? 6 : 1;
    if (!(header.format_flags & FORMAT_FOUR_CC) || header.four_cc == 0) {
        read_masks(&header, container);
    } else if (!has_code(&header, "DX10")) {
        read_four_cc(&header, container);
    } else if (pl_holds(decoding->bytes, start, sizeof dx10)) {
        memcpy(&dx10, decoding->bytes.start + start, sizeof dx10);
        start += sizeof dx10;
        read_dx10(&dx10, container);
    } else {
        return pl_refuse_as_cut_short(decoding);
    }
    if ((header.caps2 & CAPS2_VOLUME || dx10.dimension == DX10_VOLUME) && header.depth > 1) {
        pl_note_unsupported(container, "volume textures are not supported");
    }
    uint32_t faces = header.caps2 & CAPS2_ALL_FACES;
    if (header.caps2 & CAPS2_CUBE && faces != 0 && faces != CAPS2_ALL_FACES) {
        pl_note_unsupported(container, "cube maps that lack some faces are not supported");
    }
    return pl_settle_shape(decoding, container) &&
           (container->unsupported[0] || fit_levels(decoding, container, start));
}

static bool recognizes(pl_span bytes) {
    return pl_has_signature(bytes, 0, "DDS ");
}

static bool read_header(pl_decoding *decoding) {
    return pl_describe_container(decoding, parse);
}

static bool decode(pl_decoding *decoding) {
    return pl_decode_container(decoding, parse);
}

const pl_codec pl_dds_codec = {"dds", recognizes, read_header, decode, NULL};
