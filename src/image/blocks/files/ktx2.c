/* Reads a KTX2 file's header, and checks that its levels lie in the file. */
#include "image/blocks/files/ktx2.h"

#include "base/inflate.h"
#include "image/blocks/codecs.h"
#include "image/blocks/files/ktx_keys.h"

enum {
    FIRST_BASIS_HDR_MODEL = 167,
    LAST_BASIS_HDR_MODEL = 168,
    CHANNEL_RRR = 3, /* of ETC1S */
    CHANNEL_GGG = 4,
    FLAG_PREMULTIPLIED = 1,
    /* Zstandard's densest block spends 4 bytes on 128 KB. */
    BEST_ZSTANDARD_RATIO = 32768
};

static bool lies_in_file(const pl_decoding *decoding, uint64_t offset, uint64_t size) {
    return offset <= decoding->file_size && size <= decoding->file_size - offset;
}

static bool place_levels(pl_decoding *decoding, pl_container *container) {
    /* How many bytes one can become. BasisLZ has runs of any length; the pixel limit bounds it. */
    static const uint64_t best_ratios[] = {1, UINT64_MAX, BEST_ZSTANDARD_RATIO,
                                           PL_BEST_DEFLATE_RATIO};
    for (uint32_t i = 0; i < container->level_count; i++) {
        pl_ktx2_level entry;
        size_t at = sizeof(pl_ktx2_header) + i * sizeof entry;
        if (!pl_holds(decoding->bytes, at, sizeof entry)) {
            return pl_refuse_as_cut_short(decoding);
        }
        memcpy(&entry, decoding->bytes.start + at, sizeof entry);
        if (!lies_in_file(decoding, entry.offset, entry.size)) {
            return pl_refuse_as_cut_short(decoding);
        }
        pl_stored_level level = pl_measure_level(container, i, 1);
        uint64_t most = pl_size_product(entry.size, best_ratios[container->packing]);
        if (most < pl_times_faces(container, level.face_stride)) {
            return pl_refuse_image(decoding, PLINTH_ERROR_DATA,
                                   "level %u has too few bytes for its size", (unsigned)i);
        }
        level.offset = entry.offset;
        level.size = entry.size;
        container->levels[i] = level;
    }
    return true;
}

static pl_basis_channels read_basis_channels(pl_basis_kind kind, const pl_ktx2_descriptor *meaning,
                                             size_t size) {
    static const pl_basis_channels of_uastc[16] = {[PL_KTX2_UASTC_RGBA] = PL_BASIS_RGBA,
                                                   [4] = PL_BASIS_RRR,
                                                   [5] = PL_BASIS_RRRG,
                                                   [6] = PL_BASIS_RG};
    unsigned first = meaning->samples[0].channel & 15, second = meaning->samples[1].channel & 15;
    if (kind == PL_BASIS_UASTC) {
        return of_uastc[first];
    }
    if (size >= sizeof *meaning) {
        return second == CHANNEL_GGG ? PL_BASIS_RRRG : PL_BASIS_RGBA;
    }
    return first == CHANNEL_RRR ? PL_BASIS_RRR : PL_BASIS_RGB;
}

static void read_basis(const pl_ktx2_header *header, const pl_ktx2_descriptor *meaning,
                       pl_container *container) {
    if (header->format == 0 &&
        (meaning->model == PL_KTX2_MODEL_ETC1S || meaning->model == PL_KTX2_MODEL_UASTC)) {
        container->basis = meaning->model == PL_KTX2_MODEL_ETC1S ? PL_BASIS_ETC1S : PL_BASIS_UASTC;
        container->basis_channels =
            read_basis_channels(container->basis, meaning, header->descriptor_size);
        container->storage =
            (pl_storage){.format = PLINTH_PIXELS_ASTC, .astc_width = 4, .astc_height = 4};
        container->global_offset = header->global_offset;
        container->global_size = header->global_size;
    }
}

static void check_support(const pl_ktx2_header *header, unsigned model, pl_container *container) {
    if (header->format == 0 && model >= FIRST_BASIS_HDR_MODEL && model <= LAST_BASIS_HDR_MODEL) {
        pl_note_unsupported(container, "UASTC HDR is not supported; `ktx transcode` converts it");
    } else if (header->scheme > PL_PACKING_ZLIB) {
        pl_note_unsupported(container, "supercompression scheme %u is not supported; use Zstandard",
                            (unsigned)header->scheme);
    } else if ((header->scheme == PL_PACKING_BASIS_LZ) != (container->basis == PL_BASIS_ETC1S)) {
        pl_note_unsupported(container, "ETC1S and BasisLZ are supported only together");
    } else if (container->storage.format == PLINTH_PIXELS_UNKNOWN) {
        pl_note_unsupported(container, "Vulkan format %u is not supported",
                            (unsigned)header->format);
    } else if (header->depth > 1) {
        pl_note_unsupported(container, "volume textures are not supported");
    }
}

bool pl_parse_ktx2(pl_decoding *decoding, pl_container *container) {
    pl_span bytes = decoding->bytes;
    pl_ktx2_header header;
    if (bytes.size < sizeof header) {
        return pl_refuse_as_cut_short(decoding);
    }
    memcpy(&header, bytes.start, sizeof header);
    if (!pl_holds(bytes, header.descriptor_offset, header.descriptor_size) ||
        !pl_holds(bytes, header.keys_offset, header.keys_size) ||
        (header.scheme == PL_PACKING_BASIS_LZ &&
         !lies_in_file(decoding, header.global_offset, header.global_size))) {
        return pl_refuse_as_cut_short(decoding);
    }
    pl_ktx2_descriptor meaning = {0};
    memcpy(&meaning, bytes.start + header.descriptor_offset,
           PL_MIN(header.descriptor_size, sizeof meaning));
    *container = (pl_container){.width = header.width,
                                .height = header.height,
                                .layer_count = header.layer_count,
                                .face_count = header.face_count,
                                .level_count = header.level_count,
                                .storage = pl_find_storage(PL_API_VULKAN, header.format),
                                .premultiplied = meaning.flags & FLAG_PREMULTIPLIED,
                                .linear = meaning.transfer == PL_KTX2_TRANSFER_LINEAR};
    read_basis(&header, &meaning, container);
    container->storage.srgb |= meaning.transfer == PL_KTX2_TRANSFER_SRGB;
    pl_read_ktx_keys((pl_span){bytes.start + header.keys_offset, header.keys_size}, false,
                     container);
    check_support(&header, meaning.model, container);
    container->packing = container->unsupported[0] ? PL_PACKING_NONE : (pl_packing)header.scheme;
    return pl_settle_shape(decoding, container) &&
           (container->unsupported[0] || place_levels(decoding, container));
}

static bool recognizes(pl_span bytes) {
    return pl_has_signature(bytes, 0, PL_KTX2_SIGNATURE);
}

static bool read_header(pl_decoding *decoding) {
    return pl_describe_container(decoding, pl_parse_ktx2);
}

static bool decode(pl_decoding *decoding) {
    return pl_decode_container(decoding, pl_parse_ktx2);
}

const pl_codec pl_ktx2_codec = {"ktx2", recognizes, read_header, decode, NULL};
