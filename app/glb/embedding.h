/* Whether an image file can go into glTF as it is. It must look the same in every reader, and some
 * are stricter than plinth, or turn a picture as its EXIF data says. */
#ifndef APP_GLB_EMBEDDING_H
#define APP_GLB_EMBEDDING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* These may cut EXIF data out, and then lower `size`. False if the pixels must be encoded anew. */
bool prepare_png(uint8_t *bytes, size_t *size);
bool prepare_jpeg(uint8_t *bytes, size_t *size);

#endif
