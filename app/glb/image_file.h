/* Tells from an image file's content whether glTF can embed it as it is. No pixel is decoded. */
#ifndef APP_GLB_IMAGE_FILE_H
#define APP_GLB_IMAGE_FILE_H

#include <stdint.h>

typedef enum image_type {
    IMAGE_PNG,
    IMAGE_JPEG,
    IMAGE_WEBP
} image_type;

typedef struct image_file {
    const char *problem; /* why it can't be embedded, or NULL */
    image_type type;
    uint64_t size;
} image_file;

image_file inspect_image_file(const char *path);

const char *image_media_type(image_type type);

#endif
