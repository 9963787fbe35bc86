/* Reads the file of one of the scene's images again. */
#ifndef PL_WRITE_IMAGES_IMAGE_FILE_H
#define PL_WRITE_IMAGES_IMAGE_FILE_H

#include "base/load.h"

/* For an image that was found. Returns a new block, or NULL if the file is gone or is no longer
 * the one that was loaded. Threads that open files take turns by `files_lock`. */
uint8_t *pl_read_image_file(pl_load *load, pl_lock *files_lock, const plinth_image *image,
                            size_t *size);

#endif
