/* What both versions of KTX share: a list of keys with values, and words of either byte order. */
#ifndef PL_IMAGE_BLOCKS_KTX_KEYS_H
#define PL_IMAGE_BLOCKS_KTX_KEYS_H

#include "image/blocks/files/container.h"

static inline uint32_t pl_ktx_word(const char *bytes, bool big_endian) {
    uint32_t word = 0;
    for (int i = 0; i < 4; i++) {
        word = word << 8 | (uint8_t)bytes[big_endian ? i : 3 - i];
    }
    return word;
}

/* Notes the orientation and the swizzle. Call it once the container has its storage. */
void pl_read_ktx_keys(pl_span list, bool big_endian, pl_container *container);

#endif
