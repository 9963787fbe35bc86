/* What every reader of an image file type provides. */
#ifndef PL_IMAGE_CODEC_H
#define PL_IMAGE_CODEC_H

#include "base/span.h"

/* For pl_decoding.channels_read. A normal map's z can be worked out, so it has a bit of its own. */
#define PL_READS(channel) (1U << (channel))
#define PL_READS_NORMAL 0x100U

/* One image while it is read, by one thread. A bad image doesn't fail the load, since the model
 * can do without it: a step returns false with `fault` set, or else with the load failed. */
typedef struct pl_decoding {
    pl_load *load;
    pl_span bytes; /* the whole file, though `read_header` may first be tried on its start */
    uint64_t file_size;
    plinth_image *image;
    unsigned channels_read;  /* by the textures that use it; 0 if its use is unknown */
    bool has_threads;        /* no task is running, so it may start some */
    bool is_transcoded;      /* from Basis to blocks, which are classified and turned already */
    bool may_hold_normals;   /* it is a bump or normal map, or its use is unknown */
    bool is_bump_map;        /* its use says so */
    bool is_normal_map;      /* its use or its file says so */
    bool is_linear;          /* even as a colour: its file says so, or its format has no sRGB */
    bool states_color_space; /* the file does, and image->color_space is that */
    bool is_opaque;          /* the file has no alpha, so nothing need look for any */
    bool is_suspect;         /* its header is off, so its pixels may be too */
    bool has_floats;         /* the file does, though they may have been narrowed to RGBA8 */
    bool is_clipped;         /* narrowing lost values that lay well outside 0 to 1 */
    plinth_status status;    /* of the fault */
    char fault[200];         /* what is wrong, to follow the file's name */
} pl_decoding;

/* For a picture that has lost some pixels but is still worth showing. Returns true. */
bool pl_keep_damaged(pl_decoding *decoding, const char *fault);

/* Sets the fault, and returns false. */
PL_PRINTF(3, 4)
bool pl_refuse_image(pl_decoding *decoding, plinth_status status, const char *format, ...);

typedef struct pl_codec {
    const char *encoding;
    bool (*recognizes)(pl_span bytes);
    /* Sets the image's size, counts and format, the last with pl_set_pixel_format. It allocates
     * nothing large. A file that is sound but can't be decoded keeps PLINTH_PIXELS_UNKNOWN. */
    bool (*read_header)(pl_decoding *decoding);
    /* Called once the header has passed the pixel limit. Calls pl_allocate_levels and fills them.
     * NULL if decoding is left to the host. */
    bool (*decode)(pl_decoding *decoding);
    const char *ending; /* the two bytes that a whole file ends with, if any; otherwise NULL */
} pl_codec;

/* Also sets the block's size in bytes and pixels; for ASTC the caller then sets the latter. */
void pl_set_pixel_format(plinth_image *image, plinth_pixel_format format);

/* One level for the image's size and format, with its pixels unset. They are a scratch block until
 * the whole image has been read, so they may be released. NULL if the load failed. */
const plinth_image_level *pl_new_level(pl_load *load, const plinth_image *image, size_t index);

/* Gives the image its `level_count` levels, for its size and format, with their pixels unset. */
bool pl_allocate_levels(pl_decoding *decoding);

/* Where to write one of those levels. */
static inline uint8_t *pl_level_pixels(const pl_decoding *decoding, size_t level) {
    return (uint8_t *)decoding->image->levels[level]->pixels;
}

/* As plinth_pixel_format_name, which may not share an object file with these: see
 * cmake/internals.cmake. */
const char *pl_name_of_pixel_format(plinth_pixel_format format);

#endif
