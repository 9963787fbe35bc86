/* DDS, KTX and KTX2 differ only in their headers. Each is parsed into a pl_container, which says
 * where the pixels lie, and the rest is shared. */
#ifndef PL_IMAGE_BLOCKS_CONTAINER_H
#define PL_IMAGE_BLOCKS_CONTAINER_H

#include "image/blocks/files/storage.h"
#include "image/codecs/codecs.h"

#define PL_MOST_LEVELS 32

/* A parser checks that all of this lies in the file. */
typedef struct pl_stored_level {
    uint64_t offset;
    uint64_t row_stride, face_stride;
    uint64_t size; /* in KTX2 alone; if it is packed, the strides are those once it is inflated */
} pl_stored_level;

/* KTX2 calls this supercompression, and has these numbers for it. */
typedef enum pl_packing {
    PL_PACKING_NONE,
    PL_PACKING_BASIS_LZ,
    PL_PACKING_ZSTANDARD,
    PL_PACKING_ZLIB
} pl_packing;

typedef enum pl_basis_kind {
    PL_NOT_BASIS,
    PL_BASIS_ETC1S,
    PL_BASIS_UASTC
} pl_basis_kind;

/* What a Basis image has in its red, green, blue and alpha. The last two are two channels. */
typedef enum pl_basis_channels {
    PL_BASIS_RGB,
    PL_BASIS_RGBA,
    PL_BASIS_RRR,
    PL_BASIS_RRRG,
    PL_BASIS_RG
} pl_basis_channels;

typedef struct pl_container {
    uint32_t width, height, layer_count, face_count, level_count;
    pl_storage storage;
    pl_stored_level levels[PL_MOST_LEVELS];
    pl_packing packing;
    pl_basis_kind basis; /* whose `storage` and strides are those of 4x4 ASTC */
    pl_basis_channels basis_channels;
    uint64_t global_offset, global_size; /* of BasisLZ's codebooks */
    uint32_t swap_size; /* of the big-endian words in a texel; 0 if there are none */
    bool bottom_up, right_to_left;
    bool premultiplied;
    bool linear;          /* the file says so, and doesn't merely fail to say sRGB */
    bool is_normal_map;   /* the file says so */
    char swizzle[4];      /* each one of "rgba01", or all zero */
    char unsupported[96]; /* why a sound file can't be decoded; `levels` is then unset */
} pl_container;

/* Gets a zeroed container. */
typedef bool pl_container_parser(pl_decoding *decoding, pl_container *container);

/* The two steps of a pl_codec. */
bool pl_describe_container(pl_decoding *decoding, pl_container_parser *parse);
bool pl_decode_container(pl_decoding *decoding, pl_container_parser *parse);

/* Undoes Zstandard or zlib, from any thread. False if the level is damaged or the load failed. */
bool pl_inflate_level(const pl_decoding *decoding, const pl_container *container, uint32_t index,
                      void *out, size_t size);

/* Checks the size and the counts, and brings a count of 0, or too many levels, into range. */
bool pl_settle_shape(pl_decoding *decoding, pl_container *container);

/* Notes what the file holds that can't be decoded. Returns true, as the header is sound. */
PL_PRINTF(2, 3) bool pl_note_unsupported(pl_container *container, const char *format, ...);

/* The strides of a level whose rows are padded to a multiple of `alignment`. */
pl_stored_level pl_measure_level(const pl_container *container, uint32_t level, unsigned alignment);

/* Sizes stop at a ceiling that no file reaches, and which leaves room to add them up. */
static inline uint64_t pl_size_product(uint64_t a, uint64_t b) {
    const uint64_t ceiling = (uint64_t)1 << 56;
    return b != 0 && a > ceiling / b ? ceiling : a * b;
}

static inline uint64_t pl_times_faces(const pl_container *container, uint64_t size) {
    return pl_size_product(size, (uint64_t)container->layer_count * container->face_count);
}

static inline bool pl_holds(pl_span bytes, uint64_t offset, uint64_t size) {
    return offset <= bytes.size && size <= bytes.size - offset;
}

#endif
