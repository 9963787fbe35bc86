/* Reads one image, from its file or from the bytes that a model embeds. */
#ifndef PL_IMAGE_IMAGE_H
#define PL_IMAGE_IMAGE_H

#include "files/file.h"
#include "image/codec.h"

/* Starts a zeroed image. `file` is NULL if there is none. False if the load failed. */
bool pl_name_image(pl_load *load, plinth_image *image, pl_span path, const char *file);

typedef enum pl_image_use {
    PL_USED_ALONE, /* so the file or its pixels must tell its colour space */
    PL_USED_AS_DATA,
    PL_USED_AS_COLOR
} pl_image_use;

/* Fills in decoding->image, as far as the load's options ask. Fails as a codec's steps do. */
bool pl_read_image(pl_decoding *decoding, const pl_file *file, pl_image_use use);

/* For a reader that needs the pixels of a file in memory, whatever the options ask, top row first.
 * Call it outside jobs. They are scratch memory, for pl_release_levels. False if there are none. */
bool pl_decode_for_reader(pl_load *load, const pl_file *file, plinth_image *image);
void pl_release_levels(pl_load *load, plinth_image *image);

#endif
