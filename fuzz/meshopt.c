/* The meshopt decoders on bare streams, where vectors must give what the scalar code does. The
 * eight bytes after the stream give its count, stride and filter. */
#include "formats/gltf/meshopt/meshopt.h"
#include "input.h"
#include "support/testing.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (size <= 8) {
        return 0;
    }
    size -= 8;
    const uint8_t *settings = bytes + size;
    pl_meshopt view = {PL_MESHOPT_ATTRIBUTES, settings[3] % PL_MESHOPT_UNKNOWN_FILTER,
                       settings[0] + UINT64_C(256) * (settings[1] % 4), 4 + settings[2] % 64 * 4U};
    if (bytes[0] >= 0xD0) {
        view.mode = bytes[0] >= 0xE0 ? PL_MESHOPT_TRIANGLES : PL_MESHOPT_INDICES;
        view.stride /= 2;
    }
    if (pl_meshopt_fault(&view, size)) {
        return 0;
    }
    /* Exact blocks, so that the sanitizer sees a byte too many. */
    size_t out_size = view.count * view.stride;
    pl_span stored = {memcpy(malloc(size), bytes, size), size};
    void *scalar = calloc(PL_MAX(out_size, 1), 1);
    void *vector = calloc(PL_MAX(out_size, 1), 1);
    bool done = pl_decode_meshopt(PL_CPU_SCALAR, &view, stored, scalar);
    assert_int_equal(pl_decode_meshopt(pl_pick_cpu(PLINTH_SIMD_BEST), &view, stored, vector), done);
    assert_memory_equal(vector, scalar, out_size);
    free(vector);
    free(scalar);
    free((void *)stored.start);
    return 0;
}
