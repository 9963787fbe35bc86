/* The bytes that an image takes on a GPU, with a full mip chain. DDS and KTX files count as the
 * format that they store, and Basis as 1 byte a pixel. All others count as RGBA8. */
#ifndef PL_WRITE_IMAGES_GPU_SIZE_H
#define PL_WRITE_IMAGES_GPU_SIZE_H

#include "base/span.h"

/* For one of a scene's images, however it was loaded: a DDS or KTX file is read again, so call it
 * outside tasks. 0 if the image is missing or its size is unknown. */
uint64_t pl_gpu_size_of_image(pl_load *load, const plinth_image *image);

/* The same when the image's file is at hand. */
uint64_t pl_gpu_size_of_file(pl_load *load, pl_span file, const plinth_image *image);

/* ASTC means blocks of 4x4. */
uint64_t pl_gpu_size_of_pixels(plinth_pixel_format format, uint32_t width, uint32_t height);

#endif
