#include "image/image.h"

#include "base/limits.h"
#include "base/memory.h"
#include "image/blocks/codecs.h"
#include "image/blocks/decompress.h"
#include "image/blocks/dxt5nm.h"
#include "image/blocks/files/normalize.h"
#include "image/blocks/survey.h"
#include "image/classify.h"
#include "image/codecs/codecs.h"
#include "image/mipmaps.h"

#define USUAL_HEADER_SIZE ((size_t)64 << 10)

/* TGA comes last, since it has no signature. */
static const pl_codec *const codecs[] = {
    &pl_png_codec, &pl_jpeg_codec, &pl_webp_codec, &pl_bmp_codec, &pl_dds_codec,
    &pl_ktx_codec, &pl_ktx2_codec, &pl_tiff_codec, &pl_exr_codec, &pl_radiance_codec,
    &pl_psd_codec, &pl_gif_codec,  &pl_tga_codec,
};

bool pl_name_image(pl_load *load, plinth_image *image, pl_span path, const char *file) {
    image->path = pl_scene_string(load, path);
    image->encoding = "";
    image->found = file != NULL;
    if (file) {
        /* Unlike the path, this keeps bytes that are not UTF-8: the file must still open. */
        size_t size = strlen(file) + 1;
        char *copy = pl_record(load, size, 1);
        image->file = copy ? memcpy(copy, file, size) : NULL;
    }
    return !pl_failed(load);
}

/* ---- The header ---------------------------------------------------------------------------- */

static bool refuse_unknown_type(pl_decoding *decoding) {
    const char *fault =
        decoding->bytes.size == 0 ? "the file is empty"
        : pl_has_signature(decoding->bytes, 0, "version https://git-lfs")
            ? "it is a Git LFS pointer; fetch the file with 'git lfs pull'"
            : "it is not a PNG, JPEG, WebP, BMP, TGA, GIF, TIFF, PSD, EXR, HDR, DDS or KTX image";
    return pl_refuse_image(decoding, PLINTH_ERROR_FORMAT, "%s", fault);
}

static const pl_codec *pick_codec(pl_span bytes) {
    for (size_t i = 0; i < PL_COUNT_OF(codecs); i++) {
        if (codecs[i]->recognizes(bytes)) {
            return codecs[i];
        }
    }
    return NULL;
}

static void forget_header(plinth_image *image) {
    image->encoding = "";
    image->width = image->height = image->layer_count = image->face_count = 0;
    image->level_count = 0;
    pl_set_pixel_format(image, PLINTH_PIXELS_UNKNOWN);
}

static bool read_header(pl_decoding *decoding, const pl_codec *codec) {
    plinth_image *image = decoding->image;
    image->encoding = codec->encoding;
    decoding->status = PLINTH_OK;
    if (codec->read_header(decoding) &&
        ((image->width > 0 && image->height > 0) ||
         pl_refuse_image(decoding, PLINTH_ERROR_DATA, "its width or height is zero"))) {
        return true;
    }
    forget_header(image);
    return false;
}

static bool check_pixel_limit(pl_decoding *decoding) {
    const plinth_image *image = decoding->image;
    uint64_t limit = pl_pixel_limit(decoding->load);
    uint64_t faces = PL_MAX((uint64_t)image->layer_count * image->face_count, 1);
    if ((uint64_t)image->width * image->height > limit / faces) {
        return pl_refuse_image(decoding, PLINTH_ERROR_LIMIT,
                               "at %lux%lu, it has more than the limit of %llu pixels; shrink it, "
                               "or raise pixel_limit (--pixel-limit)",
                               (unsigned long)image->width, (unsigned long)image->height,
                               (unsigned long long)limit);
    }
    uint64_t count = faces * image->width * image->height;
    if (pl_holds_floats(image->format)) {
        pl_count_floats(decoding->load, count * (image->block_size - 4));
    }
    return pl_count_pixels(decoding->load, count);
}

/* ---- The pixels ---------------------------------------------------------------------------- */

static bool classify(pl_decoding *decoding) {
    plinth_image *image = decoding->image;
    if (image->format != PLINTH_PIXELS_RGBA8) {
        return pl_survey_blocks(decoding);
    }
    image->alpha = decoding->is_opaque ? PLINTH_ALPHA_OPAQUE
                                       : pl_classify_coverage(image, PLINTH_CHANNEL_ALPHA);
    image->relief = pl_classify_relief(image);
    return true;
}

static void settle_color_space(pl_decoding *decoding, pl_image_use use) {
    plinth_image *image = decoding->image;
    if (use != PL_USED_ALONE || !decoding->states_color_space) {
        bool is_color =
            use == PL_USED_ALONE ? image->relief != PLINTH_RELIEF_NORMALS : use == PL_USED_AS_COLOR;
        image->color_space =
            is_color && !decoding->is_linear ? PLINTH_COLOR_SPACE_SRGB : PLINTH_COLOR_SPACE_DATA;
    }
}

static bool keep_levels(pl_load *load, plinth_image *image) {
    for (size_t i = 0; i < image->level_count; i++) {
        plinth_image_level *level = (plinth_image_level *)image->levels[i];
        level->pixels = pl_keep(load, (void *)level->pixels,
                                level->face_size * image->layer_count * image->face_count);
    }
    return !pl_failed(load);
}

void pl_release_levels(pl_load *load, plinth_image *image) {
    for (size_t i = 0; image->levels && i < image->level_count; i++) {
        pl_release(load, (void *)image->levels[i]->pixels);
    }
    image->levels = NULL;
}

static bool decode(pl_decoding *decoding, const pl_codec *codec) {
    const pl_container turned = {.bottom_up = true};
    bool is_decoded = check_pixel_limit(decoding) && codec->decode(decoding);
    if (is_decoded && decoding->is_transcoded) {
        return true;
    }
    if (!is_decoded || !pl_unpack_dxt5nm(decoding) ||
        (decoding->load->options.bottom_left_uvs && !pl_normalize_levels(decoding, &turned))) {
        pl_release_levels(decoding->load, decoding->image);
        return false;
    }
    return classify(decoding);
}

/* ---- The file ------------------------------------------------------------------------------ */

/* Makes decoding->bytes the first `size` bytes of the file. */
static bool fetch(pl_decoding *decoding, const pl_file *file, uint64_t size) {
    if (file->bytes) {
        decoding->bytes = (pl_span){file->bytes, (size_t)file->size};
        return true;
    }
    size_t count = (size_t)PL_MIN(PL_MIN(size, file->size), SIZE_MAX);
    if (decoding->bytes.start && decoding->bytes.size == count) {
        return true;
    }
    pl_release(decoding->load, (void *)decoding->bytes.start);
    char *bytes = pl_allocate(decoding->load, count, 1);
    decoding->bytes = (pl_span){bytes, count};
    return bytes && pl_file_read(decoding->load, file, 0, bytes, count);
}

static bool has_ending(pl_decoding *decoding, const pl_file *file, const char *ending) {
    char last[2];
    return pl_file_read(decoding->load, file, file->size - sizeof last, last, sizeof last) &&
           memcmp(last, ending, sizeof last) == 0;
}

/* A model whose headers alone are read still gets a warning for a texture that is visibly cut off.
 * Only decoding tells that from a harmless quirk, such as a camera's data after the picture. */
static bool check_if_suspect(pl_decoding *decoding, const pl_file *file, const pl_codec *codec) {
    if (!codec->ending || (!decoding->is_suspect && has_ending(decoding, file, codec->ending))) {
        return true;
    }
#ifdef PL_HOST_DECODES
    return fetch(decoding, file, file->size) && pl_check_jpeg_end(decoding);
#else
    bool is_read = !codec->decode || (fetch(decoding, file, file->size) &&
                                      check_pixel_limit(decoding) && codec->decode(decoding));
    pl_release_levels(decoding->load, decoding->image);
    return is_read;
#endif
}

static bool read_file(pl_decoding *decoding, const pl_file *file, pl_image_use use) {
    decoding->file_size = PL_MIN(file->size, SIZE_MAX);
    if (!fetch(decoding, file, USUAL_HEADER_SIZE)) {
        return false;
    }
    const pl_codec *codec = pick_codec(decoding->bytes);
    if (!codec) {
        return refuse_unknown_type(decoding);
    }
    bool wants_pixels = codec->decode && decoding->load->options.images < PLINTH_IMAGES_HEADERS;
    if (!wants_pixels && read_header(decoding, codec)) {
        return use == PL_USED_ALONE || check_if_suspect(decoding, file, codec);
    }
    return fetch(decoding, file, file->size) && read_header(decoding, codec) &&
           (!wants_pixels || decode(decoding, codec));
}

static bool finish_levels(pl_decoding *decoding) {
    pl_load *load = decoding->load;
    plinth_image *image = decoding->image;
    return (!pl_must_decompress(decoding) || pl_decompress_blocks(decoding)) &&
           (!load->options.mipmaps || pl_add_mipmaps(load, image)) && keep_levels(load, image);
}

bool pl_read_image(pl_decoding *decoding, const pl_file *file, pl_image_use use) {
    pl_load *load = decoding->load;
    plinth_image *image = decoding->image;
    bool is_read = read_file(decoding, file, use);
    if (!file->bytes) {
        pl_release(load, (void *)decoding->bytes.start);
    }
    decoding->bytes = (pl_span){0};
    settle_color_space(decoding, use);
    if (!image->levels && pl_find_block_decoder(image->format) && pl_must_decompress(decoding)) {
        pl_set_pixel_format(image, PLINTH_PIXELS_RGBA8); /* as it would be, once decoded */
    }
    decoding->has_floats = pl_holds_floats(image->format);
    is_read = is_read && (!image->levels || finish_levels(decoding));
    /* Until here, sRGB said how to narrow floats and how to weigh them by alpha. */
    if (pl_holds_floats(image->format)) {
        image->color_space = PLINTH_COLOR_SPACE_DATA;
    }
    return is_read;
}

bool pl_decode_for_reader(pl_load *load, const pl_file *file, plinth_image *image) {
    const plinth_options options = load->options;
    load->options.images = PLINTH_IMAGES_DECODE;
    load->options.bottom_left_uvs = false;
    load->options.device_formats = 0;
    pl_decoding decoding = {.load = load, .image = image};
    bool is_read = read_file(&decoding, file, PL_USED_AS_COLOR);
    load->options = options;
    return is_read && image->levels;
}
