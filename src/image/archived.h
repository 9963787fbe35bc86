/* Images that are members of the model's archive. No caller could open those, so they become
 * embedded ones. */
#ifndef PL_IMAGE_ARCHIVED_H
#define PL_IMAGE_ARCHIVED_H

#include "image/batch.h"

/* Inflates those of the batch in parallel. One that is damaged or too large gets a fault, and is no
 * longer pending. False if the load failed. */
bool pl_embed_archived_images(pl_image_batch *batch);

#endif
