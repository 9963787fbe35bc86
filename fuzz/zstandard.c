/* The fuzzer of plinth's own Zstandard decoder. It must agree with libzstd wherever both succeed,
 * and undo whatever libzstd packs. */
#include "base/zstandard/zstandard.h"

#include <stdlib.h>
#include <zstd.h>

#define LARGEST_SIZE 100000

/* Both sizes are exact, so that going past an end is caught. NULL if it is refused. */
static void *decode(const void *frames, size_t frames_size, size_t size) {
    pl_load load;
    pl_load_begin(&load, &(plinth_options){.threads = 1}, "frames");
    void *out = malloc(size + !size);
    bool is_whole = pl_decode_zstandard(&load, (pl_span){frames, frames_size}, out, size);
    pl_load_end(&load);
    if (!is_whole) {
        free(out);
        return NULL;
    }
    return out;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static uint8_t theirs[LARGEST_SIZE];
    size_t their_size = ZSTD_decompress(theirs, sizeof theirs, bytes, size);
    bool is_sound = !ZSTD_isError(their_size);
    void *ours = decode(bytes, size, is_sound ? their_size : 8 * size);
    if (ours && is_sound && memcmp(ours, theirs, their_size) != 0) {
        abort();
    }
    free(ours);
    their_size = ZSTD_compress(theirs, sizeof theirs, bytes, size, 1 + (int)(size % 5));
    ours = ZSTD_isError(their_size) ? NULL : decode(theirs, their_size, size);
    if (!ZSTD_isError(their_size) && (!ours || memcmp(ours, bytes, size) != 0)) {
        abort();
    }
    free(ours);
    return 0;
}
