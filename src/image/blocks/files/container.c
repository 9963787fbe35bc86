#include "image/blocks/files/container.h"

#include "base/inflate.h"
#include "base/memory.h"
#include "base/zstandard/zstandard.h"
#include "image/blocks/basis/target.h"
#include "image/blocks/basis/transcode.h"
#include "image/blocks/decompress.h"
#include "image/blocks/files/normalize.h"

#include <stdarg.h>
#include <stdio.h>

bool pl_settle_shape(pl_decoding *decoding, pl_container *container) {
    if (container->width == 0) {
        return pl_refuse_image(decoding, PLINTH_ERROR_DATA, "its width is 0");
    }
    container->height = PL_MAX(container->height, 1);
    container->layer_count = PL_MAX(container->layer_count, 1);
    container->face_count = PL_MAX(container->face_count, 1);
    if (container->face_count != 1 && container->face_count != 6) {
        return pl_refuse_image(decoding, PLINTH_ERROR_DATA, "it has %u faces, not 1 or 6",
                               (unsigned)container->face_count);
    }
    uint32_t most = 0;
    for (uint32_t side = container->width | container->height; side != 0; side /= 2) {
        most++;
    }
    container->level_count = PL_MIN(PL_MAX(container->level_count, 1), most);
    return true;
}

bool pl_note_unsupported(pl_container *container, const char *format, ...) {
    va_list values;
    va_start(values, format);
    vsnprintf(container->unsupported, sizeof container->unsupported, format, values);
    va_end(values);
    return true;
}

static void set_format(plinth_image *image, const pl_storage *storage) {
    pl_set_pixel_format(image, storage->format);
    if (storage->format == PLINTH_PIXELS_ASTC) {
        image->block_width = storage->astc_width;
        image->block_height = storage->astc_height;
    }
}

static uint64_t blocks_along(uint32_t side, uint32_t level, uint32_t block_side) {
    return (PL_MAX(side >> level, 1) - 1) / block_side + 1;
}

pl_stored_level pl_measure_level(const pl_container *container, uint32_t level,
                                 unsigned alignment) {
    plinth_image shape = {0};
    set_format(&shape, &container->storage);
    unsigned unit = container->storage.texel_size;
    uint64_t columns = blocks_along(container->width, level, shape.block_width);
    uint64_t rows = blocks_along(container->height, level, shape.block_height);
    uint64_t row_size = pl_round_up(columns * (unit ? unit : shape.block_size), alignment);
    return (pl_stored_level){.row_stride = row_size,
                             .face_stride = pl_size_product(row_size, rows)};
}

/* No GPU can decode these as sRGB, so a colour map in one of them is drawn as it is stored. */
static bool has_no_srgb_form(plinth_pixel_format format) {
    return (format >= PLINTH_PIXELS_BC4 && format <= PLINTH_PIXELS_BC6H_SIGNED) ||
           format == PLINTH_PIXELS_EAC_R11 || format == PLINTH_PIXELS_EAC_RG11;
}

bool pl_describe_container(pl_decoding *decoding, pl_container_parser *parse) {
    pl_container container = {0};
    if (!parse(decoding, &container)) {
        return false;
    }
    plinth_image *image = decoding->image;
    image->width = container.width;
    image->height = container.height;
    image->layer_count = container.layer_count;
    image->face_count = container.face_count;
    image->level_count = container.level_count;
    if (container.basis && !container.unsupported[0]) {
        pl_set_pixel_format(image,
                            pl_choose_basis_target(decoding, &container, decoding->is_normal_map));
    } else if (!container.unsupported[0]) {
        set_format(image, &container.storage);
    }
    /* Floats are encoded if they are narrowed for use as a colour, so they needn't stay linear. */
    decoding->is_linear = !container.storage.srgb && !pl_holds_floats(image->format) &&
                          (container.linear || has_no_srgb_form(container.storage.format));
    decoding->is_normal_map |= container.is_normal_map;
    if (container.storage.srgb || decoding->is_linear || pl_holds_floats(image->format)) {
        decoding->states_color_space = true;
        image->color_space =
            container.storage.srgb ? PLINTH_COLOR_SPACE_SRGB : PLINTH_COLOR_SPACE_DATA;
    }
    decoding->is_opaque = container.storage.opaque;
    return true;
}

static void swap_words(const uint8_t *from, size_t size, size_t word_size, uint8_t *to) {
    for (size_t i = 0; i < size; i++) {
        to[i] = from[i ^ (word_size - 1)];
    }
}

static bool copy_level(pl_decoding *decoding, const pl_container *container, uint32_t index,
                       const uint8_t *start) {
    const plinth_image_level *level = decoding->image->levels[index];
    const pl_stored_level *stored = &container->levels[index];
    size_t texels_size = (size_t)level->width * container->storage.texel_size;
    uint8_t *swapped = NULL;
    if (container->swap_size) {
        swapped = pl_allocate(decoding->load, texels_size, 1);
        if (!swapped) {
            return false;
        }
    }
    uint8_t *out = pl_level_pixels(decoding, index);
    for (size_t face = 0; face < (size_t)container->layer_count * container->face_count; face++) {
        for (size_t y = 0; y < level->face_size / level->row_size; y++, out += level->row_size) {
            const uint8_t *row = start + face * stored->face_stride + y * stored->row_stride;
            if (swapped) {
                swap_words(row, texels_size, container->swap_size, swapped);
                row = swapped;
            }
            if (texels_size) {
                pl_unpack_texels(&container->storage, row, level->width, out);
            } else {
                memcpy(out, row, level->row_size);
            }
        }
    }
    pl_release(decoding->load, swapped);
    return true;
}

bool pl_inflate_level(const pl_decoding *decoding, const pl_container *container, uint32_t index,
                      void *out, size_t size) {
    const pl_stored_level *stored = &container->levels[index];
    pl_span packed = {decoding->bytes.start + stored->offset, (size_t)stored->size};
    return container->packing == PL_PACKING_ZLIB
               ? pl_inflate(decoding->load, PL_DEFLATE_ZLIB, packed, out, size)
               : pl_unpack_zstandard(decoding->load, packed, out, size);
}

static bool inflate_into(pl_decoding *decoding, const pl_container *container, uint32_t index,
                         uint8_t *out, size_t size) {
    return pl_inflate_level(decoding, container, index, out, size) ||
           pl_refuse_image(decoding, PLINTH_ERROR_DATA, "its %s data is damaged",
                           container->packing == PL_PACKING_ZLIB ? "zlib" : "Zstandard");
}

static bool inflate_level(pl_decoding *decoding, const pl_container *container, uint32_t index) {
    const pl_stored_level *stored = &container->levels[index];
    /* It fits, as no texel is larger than the pixel that it becomes. */
    size_t size = (size_t)pl_times_faces(container, stored->face_stride);
    if (pl_needs_no_unpacking(&container->storage)) {
        return inflate_into(decoding, container, index, pl_level_pixels(decoding, index), size);
    }
    uint8_t *texels = pl_allocate(decoding->load, size, 1);
    bool done = texels && inflate_into(decoding, container, index, texels, size) &&
                copy_level(decoding, container, index, texels);
    pl_release(decoding->load, texels);
    return done;
}

static bool fill_level(pl_decoding *decoding, const pl_container *container, uint32_t index) {
    const pl_stored_level *stored = &container->levels[index];
    if (container->packing != PL_PACKING_NONE) {
        return inflate_level(decoding, container, index);
    }
    return copy_level(decoding, container, index,
                      (const uint8_t *)decoding->bytes.start + stored->offset);
}

bool pl_decode_container(pl_decoding *decoding, pl_container_parser *parse) {
    pl_container container = {0};
    if (!parse(decoding, &container)) {
        return false;
    }
    if (container.unsupported[0]) {
        return pl_refuse_image(decoding, PLINTH_ERROR_FORMAT, "%s", container.unsupported);
    }
    container.storage.holds_normals = decoding->may_hold_normals && !container.storage.srgb;
    if (container.basis) {
        return pl_transcode_basis(decoding, &container);
    }
    if (!pl_allocate_levels(decoding)) {
        return false;
    }
    for (uint32_t i = 0; i < container.level_count; i++) {
        if (!fill_level(decoding, &container, i)) {
            return false;
        }
    }
    return pl_normalize_levels(decoding, &container);
}
