#include "image/codec.h"

#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>

static const struct {
    const char *name;
    uint8_t block_side, block_size;
} formats[] = {
    [PLINTH_PIXELS_UNKNOWN] = {"unknown", 0, 0},
    [PLINTH_PIXELS_RGBA8] = {"rgba8", 1, 4},
    [PLINTH_PIXELS_RGBA16F] = {"rgba16f", 1, 8},
    [PLINTH_PIXELS_RGBA32F] = {"rgba32f", 1, 16},
    [PLINTH_PIXELS_BC1] = {"bc1", 4, 8},
    [PLINTH_PIXELS_BC2] = {"bc2", 4, 16},
    [PLINTH_PIXELS_BC3] = {"bc3", 4, 16},
    [PLINTH_PIXELS_BC4] = {"bc4", 4, 8},
    [PLINTH_PIXELS_BC4_SIGNED] = {"bc4-signed", 4, 8},
    [PLINTH_PIXELS_BC5] = {"bc5", 4, 16},
    [PLINTH_PIXELS_BC5_SIGNED] = {"bc5-signed", 4, 16},
    [PLINTH_PIXELS_BC6H] = {"bc6h", 4, 16},
    [PLINTH_PIXELS_BC6H_SIGNED] = {"bc6h-signed", 4, 16},
    [PLINTH_PIXELS_BC7] = {"bc7", 4, 16},
    [PLINTH_PIXELS_ETC2_RGB] = {"etc2-rgb", 4, 8},
    [PLINTH_PIXELS_ETC2_RGB_A1] = {"etc2-rgb-a1", 4, 8},
    [PLINTH_PIXELS_ETC2_RGBA] = {"etc2-rgba", 4, 16},
    [PLINTH_PIXELS_EAC_R11] = {"eac-r11", 4, 8},
    [PLINTH_PIXELS_EAC_RG11] = {"eac-rg11", 4, 16},
    [PLINTH_PIXELS_ASTC] = {"astc", 4, 16},
};

const char *pl_name_of_pixel_format(plinth_pixel_format format) {
    return (size_t)format < PL_COUNT_OF(formats) ? formats[format].name : NULL;
}

bool pl_refuse_image(pl_decoding *decoding, plinth_status status, const char *format, ...) {
    va_list values;
    va_start(values, format);
    vsnprintf(decoding->fault, sizeof decoding->fault, format, values);
    va_end(values);
    decoding->status = status;
    return false;
}

bool pl_keep_damaged(pl_decoding *decoding, const char *fault) {
    pl_refuse_image(decoding, PLINTH_ERROR_DATA, "%s", fault);
    decoding->image->damaged = true;
    return true;
}

void pl_set_pixel_format(plinth_image *image, plinth_pixel_format format) {
    image->format = format;
    image->block_width = image->block_height = formats[format].block_side;
    image->block_size = formats[format].block_size;
}

static size_t saturating_product(size_t a, size_t b) {
    return b > 0 && a > SIZE_MAX / b ? SIZE_MAX : a * b;
}

const plinth_image_level *pl_new_level(pl_load *load, const plinth_image *image, size_t index) {
    plinth_image_level *level = pl_record(load, 1, sizeof *level);
    if (!level) {
        return NULL;
    }
    level->width = index < 32 ? PL_MAX(image->width >> index, 1) : 1;
    level->height = index < 32 ? PL_MAX(image->height >> index, 1) : 1;
    size_t columns = (level->width - 1) / image->block_width + 1;
    size_t rows = (level->height - 1) / image->block_height + 1;
    level->row_size = saturating_product(columns, image->block_size);
    level->face_size = saturating_product(level->row_size, rows);
    size_t faces = saturating_product(image->layer_count, image->face_count);
    level->pixels = pl_allocate(load, faces, level->face_size);
    return level->pixels ? level : NULL;
}

bool pl_allocate_levels(pl_decoding *decoding) {
    plinth_image *image = decoding->image;
    const plinth_image_level **levels =
        pl_record(decoding->load, image->level_count, sizeof(void *));
    for (size_t i = 0; levels && i < image->level_count; i++) {
        levels[i] = pl_new_level(decoding->load, image, i);
        levels = levels[i] ? levels : NULL;
    }
    image->levels = levels;
    return levels != NULL;
}
