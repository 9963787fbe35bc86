/* Whether an image file can go into glTF as it is. It must look the same in every reader, and some
 * are stricter than plinth, or turn a picture as its EXIF data says. */
#ifndef PL_WRITE_IMAGES_EMBEDDING_H
#define PL_WRITE_IMAGES_EMBEDDING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* These may cut EXIF data out, and then lower `size`. False if the pixels must be encoded anew. */
bool pl_prepare_png(uint8_t *bytes, size_t *size);
bool pl_prepare_jpeg(uint8_t *bytes, size_t *size);

#endif
