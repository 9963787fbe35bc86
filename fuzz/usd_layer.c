/* The fuzzer of USD's syntax. It reads every value of a layer twice, in memory with vectors and as
 * a file without, and both must give the same. */
#include "support/usd_layers.h"

#include <stdlib.h>

#define OPTIONS_SIZE 8 /* which end every seed: see input.h */

static test_text describe(pl_span bytes, bool is_plain) {
    test_layer opened;
    test_text text = {0};
    plinth_options options = {.threads = 1, .memory_limit = 16 << 20};
    bool is_open = open_test_layer(&opened, bytes, options, is_plain);
    opened.load.cpu = is_plain ? PL_CPU_SCALAR : opened.load.cpu;
    if (is_open) {
        describe_layer(&text, &opened.layer);
        pl_usd_release_layer(&opened.layer);
    } else if (!pl_failed(&opened.load)) {
        abort();
    }
    text_add(&text, "%s", opened.load.error.cause);
    /* A file takes more memory, so may meet the limit sooner. */
    text.size = opened.load.error.status == PLINTH_ERROR_LIMIT ? 0 : text.size;
    pl_load_end(&opened.load);
    return text;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    size -= PL_MIN(size, OPTIONS_SIZE);
    char *copy = malloc(size + !size); /* exact, so that going past its end is caught */
    pl_span layer = {copy ? memcpy(copy, bytes, size) : "", copy ? size : 0};
    test_text fast = describe(layer, false), plain = describe(layer, true);
    if (fast.size > 0 && plain.size > 0 && strcmp(fast.bytes, plain.bytes) != 0) {
        abort();
    }
    free(fast.bytes);
    free(plain.bytes);
    free(copy);
    return 0;
}
