/* Unpacks Zstandard (RFC 8878) whose size is known: with libzstd if the build has it, and otherwise
 * with the decoder in this folder. */
#ifndef PL_BASE_ZSTANDARD_H
#define PL_BASE_ZSTANDARD_H

#include "base/span.h"

/* False if `frames` are damaged, need a dictionary or don't hold exactly `size` bytes, and also if
 * the load failed. It may be called from any thread. */
bool pl_unpack_zstandard(pl_load *load, pl_span frames, void *out, size_t size);

/* The same, but never with libzstd. */
bool pl_decode_zstandard(pl_load *load, pl_span frames, void *out, size_t size);

#endif
