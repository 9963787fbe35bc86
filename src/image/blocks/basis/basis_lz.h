/* BasisLZ, which packs ETC1S blocks, after the appendices of the KTX 2 specification. An ETC1S
 * block is one colour at four brightnesses. All of a file's blocks share two codebooks: of
 * endpoints, which are those four colours, and of selectors, which give each pixel one of them. A
 * slice is the colour or the alpha of one face of one level, as two indices for each block. */
#ifndef PL_IMAGE_BLOCKS_BASIS_LZ_H
#define PL_IMAGE_BLOCKS_BASIS_LZ_H

#include "base/span.h"

typedef struct pl_etc1s_endpoint {
    uint8_t palette[4][4]; /* darkest first, and opaque */
    uint8_t color[3];      /* 5 bits each */
    uint8_t table;         /* of pl_etc1_steps */
} pl_etc1s_endpoint;

typedef struct pl_etc1s_indices {
    uint16_t endpoint, selectors;
} pl_etc1s_indices;

/* Indexed by the next bits of a stream. An entry is a symbol, times 32, plus its length. */
typedef struct pl_lz_huffman {
    uint32_t *entries;
    uint32_t mask;
} pl_lz_huffman;

typedef struct pl_basis_lz {
    const char *image_records;
    pl_etc1s_endpoint *endpoints;
    uint32_t *selectors; /* two bits for each pixel, row by row */
    uint32_t endpoint_count, selector_count, history_size;
    pl_lz_huffman predictions, endpoint_steps, selector_symbols, selector_runs;
} pl_basis_lz;

/* Reads a file's global data into a zeroed `lz`. `image_count` counts the faces of all layers and
 * levels. False if it is damaged or the load failed. Release it in any case. */
bool pl_read_basis_lz(pl_load *load, pl_span data, uint64_t image_count, pl_basis_lz *lz);
void pl_release_basis_lz(pl_load *load, pl_basis_lz *lz);

typedef struct pl_lz_slice {
    pl_span level; /* all of its level's bytes */
    size_t image;  /* below `image_count` */
    bool is_alpha;
    size_t columns, rows;
    const pl_etc1s_indices
        *previous; /* the layer before, which a video frame may repeat, or NULL */
} pl_lz_slice;

/* False if the slice is damaged. Every index that it gives is within its codebook. */
bool pl_decode_lz_slice(const pl_basis_lz *lz, const pl_lz_slice *slice, pl_etc1s_indices *blocks);

#endif
