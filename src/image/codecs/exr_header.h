/* The header of an OpenEXR file, and which of its channels make the picture. */
#ifndef PL_IMAGE_CODECS_EXR_HEADER_H
#define PL_IMAGE_CODECS_EXR_HEADER_H

#include "image/codecs/canvas.h"

typedef enum pl_exr_compression {
    PL_EXR_NONE,
    PL_EXR_RLE,
    PL_EXR_ZIPS,
    PL_EXR_ZIP,
    PL_EXR_PIZ
} pl_exr_compression;

typedef enum pl_exr_type {
    PL_EXR_UINT,
    PL_EXR_HALF,
    PL_EXR_FLOAT
} pl_exr_type;

typedef struct pl_exr_channel {
    pl_span name;
    pl_exr_type type;
    bool is_subsampled;
    /* Set for those that are chosen: */
    pl_role role;
    uint32_t index;
    size_t offset; /* the bytes that the channels before it take in one pixel */
} pl_exr_channel;

typedef struct pl_exr_window {
    int64_t x, y, width, height;
} pl_exr_window;

/* One of the file's pictures. Most files have only one. */
typedef struct pl_exr_part {
    pl_span channels; /* for pl_take_exr_channel */
    uint32_t channel_count;
    size_t pixel_size;
    pl_exr_channel chosen[4];
    size_t chosen_count;
    pl_exr_compression compression;
    pl_exr_window data, display; /* the pixels that are stored, and those that the picture has */
    bool is_tiled;
    uint32_t chunk_width, chunk_height;
    uint32_t number;   /* which part it is; PL_NONE if the file can have only one */
    uint64_t table_at; /* where its chunks' offsets are */
} pl_exr_part;

/* Takes the part that has colours, and refuses one that tinyexr can't decode. */
bool pl_read_exr_header(pl_decoding *decoding, pl_exr_part *part);

/* Removes the first channel from the list. False if there is none. */
bool pl_take_exr_channel(pl_span *list, pl_exr_channel *channel);

static inline size_t pl_exr_size_of(pl_exr_type type) {
    return type == PL_EXR_HALF ? 2 : 4;
}

#endif
