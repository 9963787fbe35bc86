#include "image/classify.h"

#include "base/compiler.h"

#include <stdlib.h>

/* All layers and faces, as one tall picture. */
typedef struct picture {
    const uint8_t *pixels;
    size_t width, height;
} picture;

static picture picture_of(const plinth_image *image) {
    return (picture){image->levels[0]->pixels, image->width,
                     (size_t)image->height * image->layer_count * image->face_count};
}

/* ---- Coverage ------------------------------------------------------------------------------ */

/* The margins allow for lossy compression and careless brushes. */
enum {
    NEARLY_OPAQUE = 250,
    SOLID = 240,
    CLEAR = 15,
    EDGE_WIDTH = 2,        /* how far a cut-out's soft edge may reach to each side, in pixels */
    VISIBLE_PER_VEIL = 100 /* a cut-out has at most one veiled pixel in this many visible ones */
};

static bool is_partial(uint8_t value) {
    return value > CLEAR && value < SOLID;
}

static bool is_nearly_opaque(picture all, size_t channel) {
    for (size_t y = 0; y < all.height; y++) {
        const uint8_t *row = all.pixels + y * all.width * 4 + channel;
        uint8_t least = 255;
        for (size_t x = 0; x < all.width; x++) {
            least = PL_MIN(least, row[x * 4]);
        }
        if (least < NEARLY_OPAQUE) {
            return false;
        }
    }
    return true;
}

/* Whether a partial value lies within a translucent area, and not on the soft edge of a shape. */
static bool is_veiled(picture all, const uint8_t *value, size_t x, size_t y) {
    size_t row = all.width * 4;
    return is_partial(*(value - PL_MIN(x, EDGE_WIDTH) * 4)) &&
           is_partial(*(value + PL_MIN(all.width - 1 - x, EDGE_WIDTH) * 4)) &&
           is_partial(*(value - PL_MIN(y, EDGE_WIDTH) * row)) &&
           is_partial(*(value + PL_MIN(all.height - 1 - y, EDGE_WIDTH) * row));
}

plinth_alpha_mode pl_classify_coverage(const plinth_image *image, plinth_channel channel) {
    picture all = picture_of(image);
    size_t offset = (size_t)(channel - PLINTH_CHANNEL_RED);
    if (is_nearly_opaque(all, offset)) {
        return PLINTH_ALPHA_OPAQUE;
    }
    size_t solid = 0;
    size_t partial = 0;
    size_t veiled = 0;
    const uint8_t *pixel = all.pixels;
    for (size_t y = 0; y < all.height; y++) {
        for (size_t x = 0; x < all.width; x++, pixel += 4) {
            solid += pixel[offset] >= SOLID;
            if (is_partial(pixel[offset])) {
                partial++;
                veiled += is_veiled(all, pixel + offset, x, y);
            }
        }
    }
    size_t visible = solid + partial;
    bool is_cut_out = visible < all.width * all.height && partial <= solid / 2 &&
                      veiled <= visible / VISIBLE_PER_VEIL;
    return is_cut_out ? PLINTH_ALPHA_MASK : PLINTH_ALPHA_BLEND;
}

/* ---- Relief -------------------------------------------------------------------------------- */

/* A vector's components run from -255 to 255 here. */
enum {
    MOST_SAMPLES = 4096,
    GREY_SPREAD = 24,
    ROUNDING = 6,
    SHORTEST_NORMAL = 180, /* resizing and compression shorten normals, */
    LONGEST_NORMAL = 330,  /* and some tools leave blue at its brightest */
    GREATEST_MEAN_TILT = 50,
    LEAST_MEAN_HEIGHT = 128
};

/* Grey is a height, or the filling between the islands of a baked map. */
static bool is_grey(const uint8_t *pixel) {
    return abs(pixel[0] - pixel[1]) < GREY_SPREAD && abs(pixel[1] - pixel[2]) < GREY_SPREAD;
}

/* Tangent-space normals have about unit length, and on average point straight out. */
plinth_relief pl_classify_relief(const plinth_image *image) {
    picture all = picture_of(image);
    size_t count = all.width * all.height;
    int samples = (int)PL_MIN(count, MOST_SAMPLES);
    int colored = 0;
    int normals = 0;
    int exact = 0;
    int sum[3] = {0};
    for (int i = 0; i < samples; i++) {
        /* Steps of a large prime fall in with no pattern in the picture. */
        const uint8_t *pixel = all.pixels + (size_t)((uint64_t)i * 2654435761U % count) * 4;
        if (is_grey(pixel)) {
            continue;
        }
        int length_squared = 0;
        for (size_t axis = 0; axis < 3; axis++) {
            int component = 2 * pixel[axis] - 255;
            sum[axis] += component;
            length_squared += component * component;
        }
        colored++;
        exact += pixel[2] >= 128 && abs(length_squared - 255 * 255) <= 2 * 255 * ROUNDING;
        normals += pixel[2] >= 120 && length_squared >= SHORTEST_NORMAL * SHORTEST_NORMAL &&
                   length_squared <= LONGEST_NORMAL * LONGEST_NORMAL;
    }
    bool points_out = PL_MAX(abs(sum[0]), abs(sum[1])) <= GREATEST_MEAN_TILT * colored &&
                      sum[2] >= LEAST_MEAN_HEIGHT * colored;
    /* A map that leans to one side must make up for it with exact lengths. */
    bool is_normal_map = colored * 20 > samples &&
                         (points_out ? normals * 5 >= colored * 4 : exact * 20 >= colored * 19);
    return is_normal_map ? PLINTH_RELIEF_NORMALS : PLINTH_RELIEF_HEIGHTS;
}
