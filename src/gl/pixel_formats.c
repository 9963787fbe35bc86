/* The table of OpenGL's internal formats, and of the versions that have them. */
#include "pixel_formats.h"

/* From EXT_texture_sRGB, which the core header leaves out. */
#define SRGB_DXT1 0x8C4C
#define SRGB_ALPHA_DXT1 0x8C4D
#define SRGB_ALPHA_DXT3 0x8C4E
#define SRGB_ALPHA_DXT5 0x8C4F

#define ALWAYS 33, NULL
#define S3TC 0, "GL_EXT_texture_compression_s3tc"
#define BPTC 42, "GL_ARB_texture_compression_bptc"
#define ETC2 43, "GL_ARB_ES3_compatibility"
#define ASTC 0, "GL_KHR_texture_compression_astc_ldr"

static const pl_gl_pixel_format formats[] = {
    [PLINTH_PIXELS_RGBA8] = {GL_RGBA8, GL_SRGB8_ALPHA8, GL_UNSIGNED_BYTE, 4, ALWAYS},
    [PLINTH_PIXELS_RGBA16F] = {GL_RGBA16F, 0, GL_HALF_FLOAT, 4, ALWAYS},
    [PLINTH_PIXELS_RGBA32F] = {GL_RGBA32F, 0, GL_FLOAT, 4, ALWAYS},
    [PLINTH_PIXELS_BC1] = {GL_COMPRESSED_RGBA_S3TC_DXT1_EXT, SRGB_ALPHA_DXT1, 0, 4, S3TC},
    [PLINTH_PIXELS_BC2] = {GL_COMPRESSED_RGBA_S3TC_DXT3_EXT, SRGB_ALPHA_DXT3, 0, 4, S3TC},
    [PLINTH_PIXELS_BC3] = {GL_COMPRESSED_RGBA_S3TC_DXT5_EXT, SRGB_ALPHA_DXT5, 0, 4, S3TC},
    [PLINTH_PIXELS_BC4] = {GL_COMPRESSED_RED_RGTC1, 0, 0, 1, ALWAYS},
    [PLINTH_PIXELS_BC4_SIGNED] = {GL_COMPRESSED_SIGNED_RED_RGTC1, 0, 0, 1, ALWAYS},
    [PLINTH_PIXELS_BC5] = {GL_COMPRESSED_RG_RGTC2, 0, 0, 2, ALWAYS},
    [PLINTH_PIXELS_BC5_SIGNED] = {GL_COMPRESSED_SIGNED_RG_RGTC2, 0, 0, 2, ALWAYS},
    [PLINTH_PIXELS_BC6H] = {GL_COMPRESSED_RGB_BPTC_UNSIGNED_FLOAT, 0, 0, 3, BPTC},
    [PLINTH_PIXELS_BC6H_SIGNED] = {GL_COMPRESSED_RGB_BPTC_SIGNED_FLOAT, 0, 0, 3, BPTC},
    [PLINTH_PIXELS_BC7] = {GL_COMPRESSED_RGBA_BPTC_UNORM, GL_COMPRESSED_SRGB_ALPHA_BPTC_UNORM, 0, 4,
                           BPTC},
    [PLINTH_PIXELS_ETC2_RGB] = {GL_COMPRESSED_RGB8_ETC2, GL_COMPRESSED_SRGB8_ETC2, 0, 3, ETC2},
    [PLINTH_PIXELS_ETC2_RGB_A1] = {GL_COMPRESSED_RGB8_PUNCHTHROUGH_ALPHA1_ETC2,
                                   GL_COMPRESSED_SRGB8_PUNCHTHROUGH_ALPHA1_ETC2, 0, 4, ETC2},
    [PLINTH_PIXELS_ETC2_RGBA] = {GL_COMPRESSED_RGBA8_ETC2_EAC, GL_COMPRESSED_SRGB8_ALPHA8_ETC2_EAC,
                                 0, 4, ETC2},
    [PLINTH_PIXELS_EAC_R11] = {GL_COMPRESSED_R11_EAC, 0, 0, 1, ETC2},
    [PLINTH_PIXELS_EAC_RG11] = {GL_COMPRESSED_RG11_EAC, 0, 0, 2, ETC2},
    [PLINTH_PIXELS_ASTC] = {GL_COMPRESSED_RGBA_ASTC_4x4_KHR,
                            GL_COMPRESSED_SRGB8_ALPHA8_ASTC_4x4_KHR, 0, 4, ASTC},
};

/* OpenGL numbers the ASTC formats in this order. */
static const uint8_t astc_blocks[][2] = {{4, 4},  {5, 4},   {5, 5},   {6, 5},  {6, 6},
                                         {8, 5},  {8, 6},   {8, 8},   {10, 5}, {10, 6},
                                         {10, 8}, {10, 10}, {12, 10}, {12, 12}};

static bool pick_astc_block(const plinth_image *image, pl_gl_pixel_format *format) {
    for (GLenum i = 0; i < PL_COUNT_OF(astc_blocks); i++) {
        if (astc_blocks[i][0] == image->block_width && astc_blocks[i][1] == image->block_height) {
            format->plain += i;
            format->srgb += i;
            return true;
        }
    }
    return false;
}

bool pl_gl_find_pixel_format(const pl_gl_upload *upload, const plinth_image *image,
                             pl_gl_pixel_format *format) {
    if ((size_t)image->format >= PL_COUNT_OF(formats) || !formats[image->format].plain) {
        return false;
    }
    *format = formats[image->format];
    /* Encoders of opaque BC1 may use the transparent index to mean black. */
    if (image->format == PLINTH_PIXELS_BC1 && image->alpha == PLINTH_ALPHA_OPAQUE) {
        format->plain = GL_COMPRESSED_RGB_S3TC_DXT1_EXT;
        format->srgb = SRGB_DXT1;
    }
    return (image->format != PLINTH_PIXELS_ASTC || pick_astc_block(image, format)) &&
           pl_gl_supports(upload, format->core_version, format->extension);
}

uint64_t plinth_gl_device_formats_sized(const plinth_gl_options *options, size_t options_size) {
    pl_gl_upload upload;
    uint64_t taken = 0;
    bool has_context = pl_gl_begin(&upload, options, options_size);
    for (size_t i = PLINTH_PIXELS_RGBA8; has_context && i < PL_COUNT_OF(formats); i++) {
        bool is_emulated = i >= PLINTH_PIXELS_ETC2_RGB && i <= PLINTH_PIXELS_EAC_RG11 &&
                           taken & PLINTH_FORMAT_BIT(PLINTH_PIXELS_BC7);
        if (!is_emulated &&
            pl_gl_supports(&upload, formats[i].core_version, formats[i].extension)) {
            taken |= PLINTH_FORMAT_BIT(i);
        }
    }
    pl_gl_end(&upload, NULL);
    return taken;
}
