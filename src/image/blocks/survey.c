#include "image/blocks/survey.h"

#include "base/memory.h"
#include "image/blocks/decompress.h"
#include "image/classify.h"
#include "image/texels.h"

/* Some decoded blocks, in the shape of an image for the classifiers. */
typedef struct sample {
    plinth_image image;
    plinth_image_level level;
    const plinth_image_level *levels[1];
} sample;

static void point_at(sample *view, const pl_tile *tiles, uint32_t count) {
    view->level = (plinth_image_level){.pixels = tiles};
    view->levels[0] = &view->level;
    view->image = (plinth_image){.width = PL_BLOCK_SIDE,
                                 .height = PL_BLOCK_SIDE * count,
                                 .layer_count = 1,
                                 .face_count = 1,
                                 .levels = view->levels};
}

static size_t count_blocks(const plinth_image *image) {
    return image->levels[0]->face_size / image->block_size * image->layer_count * image->face_count;
}

plinth_relief pl_relief_of_tiles(const pl_tile tiles[PL_SAMPLED_BLOCKS]) {
    sample view;
    point_at(&view, tiles, PL_SAMPLED_BLOCKS);
    return pl_classify_relief(&view.image);
}

plinth_relief pl_sample_relief(const plinth_image *image, pl_tile tiles[PL_SAMPLED_BLOCKS]) {
    pl_block_decoder *decode = pl_find_block_decoder(image->format);
    const uint8_t *blocks = image->levels[0]->pixels;
    size_t count = count_blocks(image);
    for (size_t i = 0; i < PL_SAMPLED_BLOCKS; i++) {
        decode(blocks + pl_sampled_block(i, count) * image->block_size, &tiles[i]);
    }
    return pl_relief_of_tiles(tiles);
}

static plinth_relief find_relief(const pl_decoding *decoding) {
    if (pl_has_two_channels(decoding->image->format)) {
        return decoding->may_hold_normals ? PLINTH_RELIEF_NORMALS : PLINTH_RELIEF_HEIGHTS;
    }
    pl_tile tiles[PL_SAMPLED_BLOCKS];
    return pl_sample_relief(decoding->image, tiles);
}

/* Settles most opaque blocks without decoding them. `known` is one that is opaque, or NULL. */
static bool is_plainly_opaque(plinth_pixel_format format, const uint8_t *block,
                              const uint8_t *known) {
    uint64_t bits = pl_load_u64(block);
    switch (format) {
    case PLINTH_PIXELS_BC1: /* four colours, or no index of 3 */
        return (bits & 0xffff) > (bits >> 16 & 0xffff) || !(bits >> 32 & bits >> 33 & 0x55555555);
    case PLINTH_PIXELS_BC2:
    case PLINTH_PIXELS_BC3:
    case PLINTH_PIXELS_ETC2_RGBA: return known && bits == pl_load_u64(known);
    case PLINTH_PIXELS_BC7: return block[0] & 0xf; /* modes 0 to 3 */
    case PLINTH_PIXELS_ETC2_RGB_A1: return block[3] & 2;
    default: return true;
    }
}

static bool are_all_opaque(const plinth_image *image, pl_block_decoder *decode) {
    pl_tile tile = {0};
    sample view;
    point_at(&view, &tile, 1);
    const uint8_t *known = NULL;
    const uint8_t *block = image->levels[0]->pixels;
    for (size_t left = count_blocks(image); left > 0; left--, block += image->block_size) {
        if (!is_plainly_opaque(image->format, block, known)) {
            decode(block, &tile);
            if (pl_classify_coverage(&view.image, PLINTH_CHANNEL_ALPHA) != PLINTH_ALPHA_OPAQUE) {
                return false;
            }
            known = block;
        }
    }
    return true;
}

/* Telling a cut-out from a blend takes each pixel's neighbours, and so the whole level. */
static bool classify_decompressed(pl_decoding *decoding) {
    plinth_image *image = decoding->image;
    const plinth_image_level *level = pl_decompress_level(decoding, 0);
    if (!level) {
        return false;
    }
    plinth_image plain = *image;
    plain.levels = &level;
    pl_set_pixel_format(&plain, PLINTH_PIXELS_RGBA8);
    image->alpha = pl_classify_coverage(&plain, PLINTH_CHANNEL_ALPHA);
    image->relief = pl_classify_relief(&plain);
    pl_release(decoding->load, (void *)level->pixels);
    return true;
}

static plinth_relief sample_float_relief(const plinth_image *image) {
    enum {
        PER_TILE = PL_BLOCK_SIDE * PL_BLOCK_SIDE,
        TILE_COUNT = 64,
        COUNT = PER_TILE * TILE_COUNT
    };
    const uint8_t *pixels = image->levels[0]->pixels;
    pl_texel picked[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        memcpy((uint8_t *)picked + i * image->block_size,
               pixels + pl_sampled_block(i, count_blocks(image)) * image->block_size,
               image->block_size);
    }
    pl_tile tiles[TILE_COUNT];
    pl_narrow_floats(image, (const uint8_t *)picked, COUNT, (uint8_t *)tiles);
    sample view;
    point_at(&view, tiles, TILE_COUNT);
    return pl_classify_relief(&view.image);
}

bool pl_survey_blocks(pl_decoding *decoding) {
    plinth_image *image = decoding->image;
    if (pl_holds_floats(image->format) && decoding->is_opaque) {
        image->relief = sample_float_relief(image);
        return true;
    }
    pl_block_decoder *decode = pl_find_block_decoder(image->format);
    if (decode && (decoding->is_opaque || are_all_opaque(image, decode))) {
        image->relief = find_relief(decoding);
        return true;
    }
    return (!decode && !pl_holds_floats(image->format)) || classify_decompressed(decoding);
}

plinth_alpha_mode pl_survey_brightness(const pl_decoding *decoding) {
    plinth_image plain = *decoding->image;
    if (plain.format == PLINTH_PIXELS_RGBA8) {
        return pl_classify_coverage(&plain, PLINTH_CHANNEL_GREEN);
    }
    bool is_readable = pl_find_block_decoder(plain.format) || pl_holds_floats(plain.format);
    const plinth_image_level *level = is_readable ? pl_decompress_level(decoding, 0) : NULL;
    if (!level) {
        return PLINTH_ALPHA_BLEND;
    }
    plain.levels = &level;
    plinth_alpha_mode mode = pl_classify_coverage(&plain, PLINTH_CHANNEL_GREEN);
    pl_release(decoding->load, (void *)level->pixels);
    return mode;
}
