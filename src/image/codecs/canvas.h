/* Builds an RGBA picture one channel at a time, for the file types that store any number of
 * channels, apart or together, and from any corner: TIFF, EXR, PSD and Radiance. */
#ifndef PL_IMAGE_CODECS_CANVAS_H
#define PL_IMAGE_CODECS_CANVAS_H

#include "image/codec.h"

/* How a file's rows lie in the picture: a set of these. With none, the first row is the top one and
 * runs to the right. */
enum {
    PL_ROWS_ARE_COLUMNS = 1,
    PL_FROM_THE_RIGHT = 2,
    PL_FROM_THE_BOTTOM = 4
};

/* What one of a file's channels stands for. */
typedef enum pl_role {
    PL_ROLE_RED,
    PL_ROLE_GREEN,
    PL_ROLE_BLUE,
    PL_ROLE_ALPHA,
    PL_ROLE_GREY,
    PL_ROLE_INDEX, /* into the canvas's palette; of bytes only */
    PL_ROLE_SHADE, /* multiplies the colour so far, as the black of CMYK does; of bytes only */
    PL_ROLE_NONE
} pl_role;

/* Bytes go onto a canvas of RGBA8, halves onto either kind of floats, and the rest onto RGBA32F. */
typedef enum pl_sample_type {
    PL_SAMPLE_BYTE,
    PL_SAMPLE_HALF,
    PL_SAMPLE_FLOAT24, /* Photoshop's: a sign, 7 bits of exponent and 16 of fraction */
    PL_SAMPLE_FLOAT,
    PL_SAMPLE_DOUBLE,
    PL_SAMPLE_UINT32
} pl_sample_type;

/* One channel of some pixels in a row. Samples are little-endian, and need no alignment. */
typedef struct pl_samples {
    pl_role role;
    pl_sample_type type;
    const uint8_t *first;
    size_t stride, count;
    uint8_t flip; /* the bits to invert in each byte sample */
} pl_samples;

/* What the alpha channel is, once it is filled. */
typedef enum pl_alpha_kind {
    PL_NO_ALPHA,
    PL_STRAIGHT_ALPHA,
    PL_PREMULTIPLIED_ALPHA,
    PL_SPARE_ALPHA, /* an extra channel of no stated meaning: straight, unless it is all zero */
    PL_MATTED_ALPHA /* the colours were blended over white */
} pl_alpha_kind;

typedef struct pl_canvas {
    pl_decoding *decoding;
    uint8_t *origin; /* the pixel at the start of the file's first row */
    ptrdiff_t pixel_step, row_step;
    uint8_t palette[256][3];
} pl_canvas;

/* What `read_header` does once it knows the size, which is that of the file's rows. Floats are
 * linear. Returns true. */
bool pl_describe_canvas(pl_decoding *decoding, uint32_t row_length, uint32_t row_count,
                        unsigned orientation, plinth_pixel_format format);

/* Allocates the level. It starts black: opaque with PL_NO_ALPHA, and otherwise clear. */
bool pl_begin_canvas(pl_canvas *canvas, pl_decoding *decoding, unsigned orientation,
                     pl_alpha_kind alpha);

/* `x` and `y` count as the file does. The samples must all lie within the picture. */
void pl_put_samples(const pl_canvas *canvas, size_t x, size_t y, const pl_samples *samples);

/* Whether any pixel's alpha is above zero. Many programs write zero where they mean none at all. */
bool pl_has_any_alpha(const plinth_image *image);

/* Makes alpha straight and from 0 to 1, and floats finite. Returns true. */
bool pl_finish_canvas(const pl_canvas *canvas, pl_alpha_kind alpha);

#endif
