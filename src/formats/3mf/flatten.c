/* A material has one diffuse map, so layers that show through each other become one image. */
#include "formats/3mf/flatten.h"

#include "image/image.h"
#include "image/texels.h"

#include <stdio.h>

#define TGA_HEADER_SIZE 18

void pl_3mf_blend(const float color[4], bool multiplies, float result[3]) {
    for (size_t i = 0; i < 3; i++) {
        result[i] =
            multiplies ? result[i] * color[i] : color[i] * color[3] + result[i] * (1 - color[3]);
    }
}

static bool decode(pl_3mf_package *package, const pl_xml_element *texture, plinth_image *image) {
    const char *path = pl_xml_attribute(texture, "path");
    const pl_found *found = path ? pl_3mf_find(package, path, true) : NULL;
    pl_file file;
    if (!found || pl_file_open(package->load, found->file, &file)) {
        return false;
    }
    bool is_decoded = pl_decode_for_reader(package->load, &file, image);
    pl_file_close(package->load, &file);
    return is_decoded && image->format == PLINTH_PIXELS_RGBA8 &&
           PL_MAX(image->width, image->height) <= UINT16_MAX;
}

/* Smaller images are stretched over the largest. */
static void blend_row(const pl_3mf_layer *layer, const plinth_image *image,
                      const pl_texel_format *format, const plinth_image *whole, uint32_t y,
                      pl_texel *row, pl_texel *room) {
    if (layer->texture) {
        const plinth_image_level *level = image->levels[0];
        size_t own_y = (size_t)((uint64_t)y * image->height / whole->height);
        pl_load_texels(format, (const char *)level->pixels + own_y * level->row_size, room,
                       image->width);
    }
    for (uint32_t x = 0; x < whole->width; x++) {
        const float *color =
            layer->texture ? room[(uint64_t)x * image->width / whole->width].values : layer->color;
        pl_3mf_blend(color, layer->multiplies, row[x].values);
    }
}

/* As a TGA file, the simplest that an image may embed: a header, and then blue, green, red and
 * alpha for each pixel. */
static const plinth_image *blend_images(pl_3mf_package *package, const pl_3mf_layer *layers,
                                        const plinth_image *images, size_t count) {
    pl_load *load = package->load;
    plinth_image whole = {.format = PLINTH_PIXELS_RGBA8, .color_space = PLINTH_COLOR_SPACE_SRGB};
    for (size_t i = 0; i < count; i++) {
        bool is_larger =
            (uint64_t)images[i].width * images[i].height > (uint64_t)whole.width * whole.height;
        whole.width = is_larger ? images[i].width : whole.width;
        whole.height = is_larger ? images[i].height : whole.height;
    }
    size_t size = TGA_HEADER_SIZE + (size_t)4 * whole.width * whole.height;
    uint8_t *file = pl_allocate(load, size, 1);
    pl_texel *row = pl_allocate(load, whole.width + (size_t)UINT16_MAX, sizeof *row);
    pl_texel_format *format = pl_allocate(load, 1, sizeof *format);
    if (!file || !row || !format) {
        return NULL;
    }
    pl_prepare_texel_format(format, &whole);
    const uint8_t header[TGA_HEADER_SIZE] = {
        [2] = 2,
        [12] = (uint8_t)whole.width,
        (uint8_t)(whole.width >> 8),
        (uint8_t)whole.height,
        (uint8_t)(whole.height >> 8),
        32,
        0x28 /* alpha has 8 bits, and the top row comes first */};
    memcpy(file, header, sizeof header);
    for (uint32_t y = 0; y < whole.height; y++) {
        for (uint32_t x = 0; x < whole.width; x++) {
            row[x] = (pl_texel){{1, 1, 1, 1}};
        }
        for (size_t i = 0; i < count; i++) {
            blend_row(&layers[i], &images[i], format, &whole, y, row, row + whole.width);
        }
        for (uint32_t x = 0; x < whole.width; x++) {
            row[x] = (pl_texel){{row[x].values[2], row[x].values[1], row[x].values[0], 1}};
        }
        pl_store_texels(format, row, file + sizeof header + (size_t)4 * whole.width * y,
                        whole.width);
    }
    char name[40];
    snprintf(name, sizeof name, "layers-%zu.tga", package->builder->materials.images.count);
    const plinth_image *image = pl_add_embedded_image(
        &package->builder->materials, pl_span_of(name), (pl_span){(const char *)file, size});
    pl_release(load, format);
    pl_release(load, row);
    pl_release(load, file);
    return image;
}

bool pl_3mf_flatten(pl_3mf_package *package, const pl_3mf_layer *layers, size_t count,
                    const plinth_image **image) {
    plinth_image images[PL_3MF_MOST_LAYERS] = {{0}};
    bool are_decoded = true;
    bool is_covered = false;
    for (size_t i = count; are_decoded && !is_covered && i-- > 0;) {
        are_decoded = !layers[i].texture || decode(package, layers[i].texture, &images[i]);
        is_covered = are_decoded && i == count - 1 && layers[i].texture && !layers[i].multiplies &&
                     images[i].alpha == PLINTH_ALPHA_OPAQUE;
    }
    *image = are_decoded && !is_covered ? blend_images(package, layers, images, count) : NULL;
    for (size_t i = 0; i < count; i++) {
        pl_release_levels(package->load, &images[i]);
    }
    return !pl_failed(package->load) &&
           (are_decoded ||
            pl_warn(package->load, "unblended-layers", pl_whole_model(package->load),
                    "a layer's image can't be decoded here, so only the top one shows"));
}
