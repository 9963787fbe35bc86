#include "image/blocks/dxt5nm.h"

#include "image/blocks/decompress.h"
#include "image/blocks/survey.h"

#include <stdlib.h>

/* Of 128: a small map may be one slope, but not all clear or all opaque. */
#define GREATEST_MEAN_TILT 112
#define MARGIN 8 /* for a constant that compression has moved */

/* Most files don't say, and the flag that some have is also set on plain normal maps. So: alpha and
 * green are centred as x and y would be, and red is blank or else the colours are no normals. A
 * bump map may hold grey heights instead, so it needs the blank red. */
static bool is_dxt5nm(const pl_decoding *decoding) {
    pl_tile tiles[PL_SAMPLED_BLOCKS];
    bool shows_normals = pl_sample_relief(decoding->image, tiles) == PLINTH_RELIEF_NORMALS;
    enum {
        COUNT = PL_SAMPLED_BLOCKS * PL_BLOCK_PIXELS
    };
    int red = 0;
    int x = 0;
    int y = 0;
    for (size_t i = 0; i < COUNT; i++) {
        const uint8_t *pixel = tiles[i / PL_BLOCK_PIXELS].pixels[i % PL_BLOCK_PIXELS];
        red += pixel[0] - 128;
        x += pixel[3] - 128;
        y += pixel[1] - 128;
    }
    return abs(x) < GREATEST_MEAN_TILT * COUNT && abs(y) < GREATEST_MEAN_TILT * COUNT &&
           (abs(red) > (128 - MARGIN) * COUNT || (decoding->is_normal_map && !shows_normals));
}

bool pl_unpack_dxt5nm(pl_decoding *decoding) {
    const plinth_image *image = decoding->image;
    if (image->format != PLINTH_PIXELS_BC3 || !(decoding->is_normal_map || decoding->is_bump_map) ||
        !is_dxt5nm(decoding)) {
        return true;
    }
    if (!pl_decompress_blocks(decoding)) {
        return false;
    }
    for (size_t i = 0; i < image->level_count; i++) {
        uint8_t *pixel = pl_level_pixels(decoding, i);
        size_t size = image->levels[i]->face_size * image->layer_count * image->face_count;
        for (const uint8_t *end = pixel + size; pixel < end; pixel += 4) {
            pixel[0] = pixel[3];
            pixel[2] = pl_normal_blue(pixel[0], pixel[1]);
            pixel[3] = 255;
        }
    }
    return true;
}
