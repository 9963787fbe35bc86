/* Takes the first format that the device has and that keeps all that the image is used for. */
#include "image/blocks/basis/target.h"

#include "image/blocks/decompress.h"
#include "image/blocks/files/normalize.h"

bool pl_must_flip(const pl_decoding *decoding, const pl_container *container) {
    return container->bottom_up != decoding->load->options.bottom_left_uvs;
}

/* UASTC's patterns and hints don't survive flipping. ETC1S has only its selectors to flip, unless a
 * part-filled row of blocks would have to move. */
static bool can_flip(const pl_container *container) {
    for (uint32_t i = 0; i < container->level_count; i++) {
        if (!pl_flips_as_blocks(container->height >> i)) {
            return false;
        }
    }
    return container->basis == PL_BASIS_ETC1S;
}

static bool needs_pixels(const pl_decoding *decoding, const pl_container *container) {
    const plinth_options *options = &decoding->load->options;
    bool has_alpha = container->basis_channels == PL_BASIS_RGBA;
    bool lacks_mipmaps = options->mipmaps && container->level_count == 1;
    return options->images == PLINTH_IMAGES_DECOMPRESS || lacks_mipmaps ||
           container->right_to_left || container->swizzle[0] ||
           (has_alpha && (container->premultiplied || container->storage.opaque)) ||
           (pl_must_flip(decoding, container) && !can_flip(container));
}

/* The formats that lose nothing that matters. Those with one or two channels have no sRGB form. */
static uint64_t suitable_formats(const pl_decoding *decoding, const pl_container *container,
                                 bool shows_normals) {
    unsigned reads = decoding->channels_read;
    unsigned red = PL_READS(PLINTH_CHANNEL_RED), green = PL_READS(PLINTH_CHANNEL_GREEN);
    bool has_alpha = container->basis_channels == PL_BASIS_RGBA;
    bool is_two = container->basis_channels >= PL_BASIS_RRRG;
    bool is_data = !has_alpha && (reads != 0 || container->linear);
    bool has_whole_normals = shows_normals && !(reads & ~PL_READS_NORMAL);
    uint64_t formats = 0;
    if (is_data && (reads ? reads == red : container->basis_channels == PL_BASIS_RRR)) {
        formats |= PLINTH_FORMAT_BIT(PLINTH_PIXELS_BC4) | PLINTH_FORMAT_BIT(PLINTH_PIXELS_EAC_R11);
    }
    if (is_data && (has_whole_normals || (reads && !(reads & ~(red | green))) ||
                    (is_two && (container->linear || !(reads & PL_READS(PLINTH_CHANNEL_ALL)))))) {
        formats |= PLINTH_FORMAT_BIT(PLINTH_PIXELS_BC5) | PLINTH_FORMAT_BIT(PLINTH_PIXELS_EAC_RG11);
    }
    if (is_two) { /* the other formats would have its channels in the wrong places */
        return formats;
    }
    if (!has_alpha) {
        formats |= PLINTH_FORMAT_BIT(PLINTH_PIXELS_BC1) | PLINTH_FORMAT_BIT(PLINTH_PIXELS_ETC2_RGB);
    }
    /* An opacity map is judged by its brightness later on, and ASTC has no decoder for that. */
    if (!(reads & PL_READS(PLINTH_CHANNEL_LUMINANCE))) {
        formats |= PLINTH_FORMAT_BIT(PLINTH_PIXELS_ASTC);
    }
    return formats | PLINTH_FORMAT_BIT(PLINTH_PIXELS_BC7) | PLINTH_FORMAT_BIT(PLINTH_PIXELS_BC3) |
           PLINTH_FORMAT_BIT(PLINTH_PIXELS_ETC2_RGBA);
}

#define TARGET_COUNT 10

/* Best first. ETC1S becomes ETC2 without loss, and UASTC becomes ASTC. */
static const uint8_t for_etc1s[TARGET_COUNT] = {
    PLINTH_PIXELS_ETC2_RGB, PLINTH_PIXELS_ETC2_RGBA, PLINTH_PIXELS_BC7, PLINTH_PIXELS_ASTC,
    PLINTH_PIXELS_BC4,      PLINTH_PIXELS_EAC_R11,   PLINTH_PIXELS_BC5, PLINTH_PIXELS_EAC_RG11,
    PLINTH_PIXELS_BC1,      PLINTH_PIXELS_BC3};
static const uint8_t for_uastc[TARGET_COUNT] = {
    PLINTH_PIXELS_ASTC, PLINTH_PIXELS_BC7,      PLINTH_PIXELS_BC4,      PLINTH_PIXELS_EAC_R11,
    PLINTH_PIXELS_BC5,  PLINTH_PIXELS_EAC_RG11, PLINTH_PIXELS_ETC2_RGB, PLINTH_PIXELS_ETC2_RGBA,
    PLINTH_PIXELS_BC1,  PLINTH_PIXELS_BC3};

plinth_pixel_format pl_choose_basis_target(const pl_decoding *decoding,
                                           const pl_container *container, bool shows_normals) {
    if (needs_pixels(decoding, container)) {
        return PLINTH_PIXELS_RGBA8;
    }
    uint64_t formats = suitable_formats(decoding, container, shows_normals) &
                       pl_formats_for_size(decoding, PL_BLOCK_SIDE, PL_BLOCK_SIDE);
    /* One channel takes half the memory of any format that would hold it as well. */
    uint64_t narrow =
        formats & (PLINTH_FORMAT_BIT(PLINTH_PIXELS_BC4) | PLINTH_FORMAT_BIT(PLINTH_PIXELS_EAC_R11));
    formats = narrow && container->basis_channels == PL_BASIS_RRR ? narrow : formats;
    const uint8_t *order = container->basis == PL_BASIS_ETC1S ? for_etc1s : for_uastc;
    for (size_t i = 0; i < TARGET_COUNT; i++) {
        if (formats & PLINTH_FORMAT_BIT(order[i])) {
            return (plinth_pixel_format)order[i];
        }
    }
    return PLINTH_PIXELS_RGBA8;
}
