/* Decompresses LZ4 blocks, in the chunks that a crate wraps them in. */
#ifndef PL_FORMATS_USD_SYNTAX_CRATE_LZ4_H
#define PL_FORMATS_USD_SYNTAX_CRATE_LZ4_H

#include "base/span.h"

/* No data expands by more than this. */
#define PL_BEST_LZ4_RATIO 255

/* Returns the size of what it wrote, or SIZE_MAX if the data is damaged or doesn't fit. It may use
 * all of the room. */
size_t pl_usdc_decompress(pl_span packed, void *out, size_t room);

#endif
