/* The encoders of lossy files. `file` lasts as long as the write's scratch memory. Alpha is kept
 * only if usage->reads_alpha is set. */
#ifndef PL_WRITE_IMAGES_ENCODERS_H
#define PL_WRITE_IMAGES_ENCODERS_H

#include "base/span.h"
#include "write/images/bands.h"
#include "write/images/usage.h"

typedef bool pl_picture_encoder(const pl_image_task *task, const pl_image_usage *usage,
                                const pl_picture *picture, pl_span *file);

pl_picture_encoder pl_encode_jpeg; /* never with alpha */
pl_picture_encoder pl_encode_webp; /* only with PL_HAS_WEBP_ENCODER */
pl_picture_encoder pl_encode_ktx2; /* only with PL_HAS_ZSTD; sides must be multiples of 4 */

#endif
