#include "image/blocks/dxt5nm.h"

#include "image/blocks/decompress.h"
#include "image/blocks/survey.h"

#include <stdlib.h>

#define GREATEST_MEAN_TILT                                                                         \
    112 /* of 128: a small map may be one slope, but not all clear or all opaque */

/* Most files don't say, and the flag that some have is also set on plain normal maps. So: the
 * colours are no normals, while alpha and green are centred as x and y would be. */
static bool is_dxt5nm(const plinth_image *image) {
    pl_tile tiles[PL_SAMPLED_BLOCKS];
    if (pl_sample_relief(image, tiles) == PLINTH_RELIEF_NORMALS) {
        return false;
    }
    enum {
        COUNT = PL_SAMPLED_BLOCKS * PL_BLOCK_PIXELS
    };
    int x = 0;
    int y = 0;
    for (size_t i = 0; i < COUNT; i++) {
        const uint8_t *pixel = tiles[i / PL_BLOCK_PIXELS].pixels[i % PL_BLOCK_PIXELS];
        x += pixel[3] - 128;
        y += pixel[1] - 128;
    }
    return abs(x) < GREATEST_MEAN_TILT * COUNT && abs(y) < GREATEST_MEAN_TILT * COUNT;
}

bool pl_unpack_dxt5nm(pl_decoding *decoding) {
    const plinth_image *image = decoding->image;
    if (image->format != PLINTH_PIXELS_BC3 || !decoding->is_normal_map || !is_dxt5nm(image)) {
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
