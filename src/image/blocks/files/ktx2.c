/* KTX2: a Vulkan format, an index of the levels, and a descriptor that says what the values mean.
 */
#include "image/blocks/codecs.h"
#include "image/blocks/files/ktx_keys.h"

static const char signature[] = "\xabKTX 20\xbb\r\n\x1a\n";

typedef struct ktx2_header {
    char signature[sizeof signature - 1];
    uint32_t format, type_size, width, height, depth, layer_count, face_count, level_count, scheme;
    uint32_t descriptor_offset, descriptor_size, keys_offset, keys_size;
    uint64_t global_offset, global_size;
} ktx2_header;

typedef struct level_entry {
    uint64_t offset, size, inflated_size;
} level_entry;

/* How a data format descriptor begins. */
typedef struct descriptor {
    uint32_t total_size, kind, version;
    uint8_t model, primaries, transfer, flags;
} descriptor;

enum {
    SCHEME_NONE = 0,
    SCHEME_BASIS = 1,
    SCHEME_ZSTANDARD = 2,
    MODEL_ETC1S = 163,
    MODEL_UASTC = 166,
    MODEL_UASTC_HDR = 167,
    TRANSFER_LINEAR = 1,
    TRANSFER_SRGB = 2,
    FLAG_PREMULTIPLIED = 1,
    /* Zstandard's densest block spends 4 bytes on 128 KB. */
    BEST_ZSTANDARD_RATIO = 32768
};

static bool place_levels(pl_decoding *decoding, pl_container *container, bool compressed) {
    for (uint32_t i = 0; i < container->level_count; i++) {
        level_entry entry;
        size_t at = sizeof(ktx2_header) + i * sizeof entry;
        if (!pl_holds(decoding->bytes, at, sizeof entry)) {
            return pl_refuse_as_cut_short(decoding);
        }
        memcpy(&entry, decoding->bytes.start + at, sizeof entry);
        if (entry.offset > decoding->file_size || entry.size > decoding->file_size - entry.offset) {
            return pl_refuse_as_cut_short(decoding);
        }
        pl_stored_level level = pl_measure_level(container, i, 1);
        uint64_t most = entry.size * (compressed ? BEST_ZSTANDARD_RATIO : 1);
        if (most < pl_times_faces(container, level.face_stride)) {
            return pl_refuse_image(decoding, PLINTH_ERROR_DATA,
                                   "level %u has too few bytes for its size", (unsigned)i);
        }
        level.offset = entry.offset;
        level.zstd_size = compressed ? entry.size : 0;
        container->levels[i] = level;
    }
    return true;
}

static void check_support(const ktx2_header *header, unsigned model, pl_container *container) {
    bool is_uastc = model == MODEL_UASTC || model == MODEL_UASTC_HDR;
    if (header->scheme == SCHEME_BASIS || model == MODEL_ETC1S || (is_uastc && !header->format)) {
        pl_note_unsupported(container,
                            "Basis Universal (%s) is not supported; `ktx transcode` converts it",
                            is_uastc ? "UASTC" : "ETC1S");
    } else if (header->scheme != SCHEME_NONE && header->scheme != SCHEME_ZSTANDARD) {
        pl_note_unsupported(container, "supercompression scheme %u is not supported; use Zstandard",
                            (unsigned)header->scheme);
    } else if (container->storage.format == PLINTH_PIXELS_UNKNOWN) {
        pl_note_unsupported(container, "Vulkan format %u is not supported",
                            (unsigned)header->format);
    } else if (header->depth > 1) {
        pl_note_unsupported(container, "volume textures are not supported");
    }
}

static bool parse(pl_decoding *decoding, pl_container *container) {
    pl_span bytes = decoding->bytes;
    ktx2_header header;
    if (bytes.size < sizeof header) {
        return pl_refuse_as_cut_short(decoding);
    }
    memcpy(&header, bytes.start, sizeof header);
    if (!pl_holds(bytes, header.descriptor_offset, header.descriptor_size) ||
        !pl_holds(bytes, header.keys_offset, header.keys_size)) {
        return pl_refuse_as_cut_short(decoding);
    }
    descriptor meaning = {0};
    memcpy(&meaning, bytes.start + header.descriptor_offset,
           PL_MIN(header.descriptor_size, sizeof meaning));
    *container = (pl_container){.width = header.width,
                                .height = header.height,
                                .layer_count = header.layer_count,
                                .face_count = header.face_count,
                                .level_count = header.level_count,
                                .storage = pl_find_storage(PL_API_VULKAN, header.format),
                                .premultiplied = meaning.flags & FLAG_PREMULTIPLIED,
                                .linear = meaning.transfer == TRANSFER_LINEAR};
    container->storage.srgb |= meaning.transfer == TRANSFER_SRGB;
    pl_read_ktx_keys((pl_span){bytes.start + header.keys_offset, header.keys_size}, false,
                     container);
    check_support(&header, meaning.model, container);
    return pl_settle_shape(decoding, container) &&
           (container->unsupported[0] ||
            place_levels(decoding, container, header.scheme == SCHEME_ZSTANDARD));
}

static bool recognizes(pl_span bytes) {
    return pl_has_signature(bytes, 0, signature);
}

static bool read_header(pl_decoding *decoding) {
    return pl_describe_container(decoding, parse);
}

static bool decode(pl_decoding *decoding) {
    return pl_decode_container(decoding, parse);
}

const pl_codec pl_ktx2_codec = {"ktx2", recognizes, read_header, decode, NULL};
