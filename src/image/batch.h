/* Reads all the images of a model, beside each other and the rest of the load. */
#ifndef PL_IMAGE_BATCH_H
#define PL_IMAGE_BATCH_H

#include "base/jobs.h"
#include "files/find/find.h"
#include "image/image.h"

typedef struct pl_image_job {
    pl_decoding decoding;
    pl_image_use use;
    uint64_t file_size;
    bool is_opacity_map;
    bool is_pending;
    plinth_alpha_mode brightness_coverage; /* of an opacity map, if its brightness is the opacity */
} pl_image_job;

typedef struct pl_image_batch {
    pl_load *load;
    pl_image_job *jobs; /* one for each image */
    size_t count;
    pl_image_job **queue;
    pl_lock files_lock; /* the caller's `open` and `close` get one call at a time */
    pl_side_tasks tasks;
    bool largest_waits;
} pl_image_batch;

/* Each image starts as data; the caller then says how it is used. */
bool pl_begin_image_batch(pl_image_batch *batch, pl_load *load, plinth_image *const *images,
                          size_t count);

/* Has the load's other threads begin to read the images. */
bool pl_start_images(pl_image_batch *batch);

/* Reads the rest. Then it looks for stand-ins for those that can't be read, and warns of the bad
 * ones in their order. Once the batch has begun, it must be called after a failure too. */
bool pl_finish_images(pl_image_batch *batch, pl_finder *finder);

#endif
