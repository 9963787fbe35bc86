#include "image/blocks/decompress.h"

#include "base/memory.h"
#include "image/texels.h"

pl_block_decoder *pl_find_block_decoder(plinth_pixel_format format) {
    switch (format) {
    case PLINTH_PIXELS_BC1: return pl_decode_bc1;
    case PLINTH_PIXELS_BC2: return pl_decode_bc2;
    case PLINTH_PIXELS_BC3: return pl_decode_bc3;
    case PLINTH_PIXELS_BC4: return pl_decode_bc4;
    case PLINTH_PIXELS_BC4_SIGNED: return pl_decode_bc4_signed;
    case PLINTH_PIXELS_BC5: return pl_decode_bc5;
    case PLINTH_PIXELS_BC5_SIGNED: return pl_decode_bc5_signed;
    case PLINTH_PIXELS_BC7: return pl_decode_bc7;
    case PLINTH_PIXELS_ETC2_RGB: return pl_decode_etc2_rgb;
    case PLINTH_PIXELS_ETC2_RGB_A1: return pl_decode_etc2_rgb_a1;
    case PLINTH_PIXELS_ETC2_RGBA: return pl_decode_etc2_rgba;
    case PLINTH_PIXELS_EAC_R11: return pl_decode_eac_r11;
    case PLINTH_PIXELS_EAC_RG11: return pl_decode_eac_rg11;
    default: return NULL;
    }
}

static void decode_face(const plinth_image *image, const uint8_t *block,
                        const plinth_image_level *to, uint8_t *out) {
    pl_block_decoder *decode = pl_find_block_decoder(image->format);
    for (size_t y = 0; y < to->height; y += PL_BLOCK_SIDE) {
        for (size_t x = 0; x < to->width; x += PL_BLOCK_SIDE, block += image->block_size) {
            pl_tile tile;
            decode(block, &tile);
            pl_place_tile(&tile, to, out, x, y);
        }
    }
}

const plinth_image_level *pl_decompress_level(const pl_decoding *decoding, size_t index) {
    const plinth_image *image = decoding->image;
    plinth_image plain = *image;
    pl_set_pixel_format(&plain, PLINTH_PIXELS_RGBA8);
    const plinth_image_level *from = image->levels[index];
    const plinth_image_level *to = pl_new_level(decoding->load, &plain, index);
    if (!to) {
        return NULL;
    }
    const uint8_t *in = from->pixels;
    uint8_t *out = (uint8_t *)to->pixels;
    size_t faces = (size_t)image->layer_count * image->face_count;
    if (pl_holds_floats(image->format)) {
        pl_narrow_floats(image, in, faces * to->face_size / 4, out);
    } else {
        for (size_t face = 0; face < faces; face++) {
            decode_face(image, in + face * from->face_size, to, out + face * to->face_size);
        }
    }
    for (size_t at = 3; decoding->is_opaque && at < faces * to->face_size; at += 4) {
        out[at] = 255;
    }
    bool lacks_blue = pl_has_two_channels(image->format) && !decoding->may_hold_normals;
    for (size_t at = 2; lacks_blue && at < faces * to->face_size; at += 4) {
        out[at] = 0;
    }
    return to;
}

bool pl_decompress_blocks(pl_decoding *decoding) {
    plinth_image *image = decoding->image;
    if (!pl_find_block_decoder(image->format) && !pl_holds_floats(image->format)) {
        return true;
    }
    decoding->is_clipped = pl_holds_floats(image->format) && pl_exceeds_unit_range(image);
    for (size_t i = 0; i < image->level_count; i++) {
        const plinth_image_level *level = pl_decompress_level(decoding, i);
        if (!level) {
            return false;
        }
        pl_release(decoding->load, pl_level_pixels(decoding, i));
        *(plinth_image_level *)image->levels[i] = *level;
    }
    pl_set_pixel_format(image, PLINTH_PIXELS_RGBA8);
    return true;
}

uint64_t pl_formats_for_size(const pl_decoding *decoding, uint32_t block_width,
                             uint32_t block_height) {
    const plinth_image *image = decoding->image;
    uint64_t formats = decoding->load->options.device_formats;
    bool is_whole = image->width % block_width == 0 && image->height % block_height == 0;
    return is_whole || !(formats & PLINTH_WHOLE_BLOCKS_ONLY) ? formats : 0;
}

bool pl_must_decompress(const pl_decoding *decoding) {
    const plinth_image *image = decoding->image;
    const plinth_options *options = &decoding->load->options;
    return options->images == PLINTH_IMAGES_DECOMPRESS ||
           (options->device_formats != 0 && image->block_width > 1 &&
            !(pl_formats_for_size(decoding, image->block_width, image->block_height) &
              PLINTH_FORMAT_BIT(image->format)));
}
