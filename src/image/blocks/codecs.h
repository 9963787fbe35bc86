/* The file types that hold textures as a GPU takes them. */
#ifndef PL_IMAGE_BLOCKS_CODECS_H
#define PL_IMAGE_BLOCKS_CODECS_H

#include "image/codec.h"

extern const pl_codec pl_dds_codec, pl_ktx_codec, pl_ktx2_codec;

#endif
