/* Adds up the levels of the format that an image's file stores, which a load may have changed. */
#include "write/images/gpu_size.h"

#include "base/memory.h"
#include "image/blocks/codecs.h"
#include "image/blocks/files/ktx2.h"
#include "write/images/image_file.h"

static uint64_t size_of_levels(const plinth_image *shape) {
    uint64_t blocks = 0;
    for (uint32_t width = shape->width, height = shape->height; width | height;
         width /= 2, height /= 2) {
        blocks += pl_size_product((PL_MAX(width, 1) - 1) / shape->block_width + 1,
                                  (PL_MAX(height, 1) - 1) / shape->block_height + 1);
    }
    uint64_t faces = PL_MAX((uint64_t)shape->layer_count * shape->face_count, 1);
    return pl_size_product(pl_size_product(blocks, shape->block_size), faces);
}

uint64_t pl_gpu_size_of_pixels(plinth_pixel_format format, uint32_t width, uint32_t height) {
    plinth_image shape = {.width = width, .height = height};
    pl_set_pixel_format(&shape, format);
    return size_of_levels(&shape);
}

static const pl_codec *container_codec_of(const plinth_image *image) {
    static const pl_codec *const codecs[] = {&pl_dds_codec, &pl_ktx_codec, &pl_ktx2_codec};
    for (size_t i = 0; i < PL_COUNT_OF(codecs); i++) {
        if (strcmp(image->encoding, codecs[i]->encoding) == 0) {
            return codecs[i];
        }
    }
    return NULL;
}

uint64_t pl_gpu_size_of_file(pl_load *load, pl_span file, const plinth_image *image) {
    const pl_codec *codec = container_codec_of(image);
    plinth_image stored = {0};
    pl_decoding decoding = {.load = load, .bytes = file, .file_size = file.size, .image = &stored};
    if (!codec || !file.start || !codec->recognizes(file) || !codec->read_header(&decoding) ||
        stored.format == PLINTH_PIXELS_UNKNOWN) {
        return pl_gpu_size_of_pixels(PLINTH_PIXELS_RGBA8, image->width, image->height);
    }
    bool is_basis =
        codec == &pl_ktx2_codec && pl_load_u32(file.start + offsetof(pl_ktx2_header, format)) == 0;
    if (is_basis) {
        pl_set_pixel_format(&stored, PLINTH_PIXELS_ASTC);
    }
    return size_of_levels(&stored);
}

uint64_t pl_gpu_size_of_image(pl_load *load, const plinth_image *image) {
    pl_lock files_lock = {0};
    size_t size = 0;
    uint8_t *bytes =
        container_codec_of(image) ? pl_read_image_file(load, &files_lock, image, &size) : NULL;
    uint64_t gpu_size =
        pl_gpu_size_of_file(load, (pl_span){(const char *)bytes, bytes ? size : 0}, image);
    pl_release(load, bytes);
    return gpu_size;
}
