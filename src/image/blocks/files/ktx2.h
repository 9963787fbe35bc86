/* The layout of KTX2: a header with a Vulkan format, an index of the levels, and a descriptor that
 * says what the values mean. */
#ifndef PL_IMAGE_BLOCKS_KTX2_H
#define PL_IMAGE_BLOCKS_KTX2_H

#include "image/blocks/files/container.h"

#define PL_KTX2_SIGNATURE "\xabKTX 20\xbb\r\n\x1a\n"

typedef struct pl_ktx2_header {
    char signature[sizeof PL_KTX2_SIGNATURE - 1];
    uint32_t format, type_size, width, height, depth, layer_count, face_count, level_count, scheme;
    uint32_t descriptor_offset, descriptor_size, keys_offset, keys_size;
    uint64_t global_offset, global_size;
} pl_ktx2_header;

typedef struct pl_ktx2_level {
    uint64_t offset, size, inflated_size;
} pl_ktx2_level;

/* How a data format descriptor begins. A sample describes a channel, or a slice of ETC1S. */
typedef struct pl_ktx2_descriptor {
    uint32_t total_size, kind;
    uint16_t version, block_size;
    uint8_t model, primaries, transfer, flags;
    uint8_t block_sides[4], plane_sizes[8];
    struct {
        uint16_t first_bit;
        uint8_t last_bit, channel, position[4];
        uint32_t lower, upper;
    } samples[2];
} pl_ktx2_descriptor;

enum {
    PL_KTX2_MODEL_ETC1S = 163,
    PL_KTX2_MODEL_UASTC = 166,
    PL_KTX2_PRIMARIES_UNSPECIFIED = 0,
    PL_KTX2_PRIMARIES_BT709 = 1,
    PL_KTX2_TRANSFER_LINEAR = 1,
    PL_KTX2_TRANSFER_SRGB = 2,
    PL_KTX2_UASTC_RGB = 0, /* a sample's channel */
    PL_KTX2_UASTC_RGBA = 3
};

pl_container_parser pl_parse_ktx2;

#endif
