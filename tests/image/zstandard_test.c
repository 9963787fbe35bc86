/* plinth's own Zstandard decoder, on what libzstd packs. */
#include "base/zstandard/zstandard.h"
#include "support/testing.h"

#include <stdlib.h>

#ifdef PL_HAS_ZSTD
#include <zstd.h>
#endif

/* With copies of just the right sizes, so that going past an end is caught. */
static bool decodes_to(const void *frames, size_t frames_size, const void *wanted, size_t size) {
    pl_load load;
    pl_load_begin(&load, &(plinth_options){.threads = 1}, "test");
    char *in = malloc(frames_size + !frames_size), *out = malloc(size + !size);
    memcpy(in, frames, frames_size);
    bool is_same = pl_decode_zstandard(&load, (pl_span){in, frames_size}, out, size) &&
                   memcmp(out, wanted, size) == 0;
    free(in);
    free(out);
    pl_load_end(&load);
    return is_same;
}

#define MAGIC "\x28\xb5\x2f\xfd"
#define DECODES_TO(frames, text) decodes_to(frames, sizeof(frames) - 1, text, sizeof(text) - 1)

static void frames_are_joined_skipped_or_refused(void **state) {
    (void)state;
    assert_true(DECODES_TO(MAGIC "\x20\2\x11\0\0xy"
                                 "\x5a\x2a\x4d\x18\1\0\0\0?" MAGIC "\0\0\x1b\0\0z",
                           "xyzzz"));
    assert_false(DECODES_TO(MAGIC "\x20\2\x11\0\0xy", "x"));
    assert_false(DECODES_TO(MAGIC "\x20\2\x11\0\0xy", "xyz"));
    assert_false(DECODES_TO(MAGIC "\x20\3\x11\0\0xy", "xy"));     /* its stated size is wrong */
    assert_false(DECODES_TO(MAGIC "\x21\7\2\x11\0\0xy", "xy"));   /* it needs a dictionary */
    assert_false(DECODES_TO(MAGIC "\x24\2\x11\0\0xysum!", "xy")); /* its checksum is wrong */
}

#ifdef PL_HAS_ZSTD

/* Runs, noise, a few or many symbols of uneven odds, and repeats from near and far. */
static void fill(uint8_t *bytes, size_t size, uint64_t *seed) {
    uint32_t longest = 4U << random_below(seed, 16), kinds = 1 + random_below(seed, 31);
    uint32_t symbols = 2U << random_below(seed, 8);
    for (size_t at = 0; at < size;) {
        uint32_t kind = random_below(seed, 5);
        size_t end = at + 1 + random_below(seed, longest);
        size_t back = 1 + random_below(seed, kind == 3 ? 20 : (uint32_t)at + 1);
        for (end = PL_MIN(end, size); kinds >> kind & 1 && at < end; at++) {
            uint32_t fresh = random_below(seed, kind == 1 ? 256 : 1 + random_below(seed, symbols));
            bytes[at] = (uint8_t)(kind == 0                 ? end
                                  : kind >= 3 && back <= at ? bytes[at - back]
                                                            : fresh);
        }
    }
}

static size_t pack(const uint8_t *bytes, size_t size, uint8_t *packed, uint64_t *seed,
                   bool has_sum) {
    ZSTD_CCtx *packer = ZSTD_createCCtx();
    int level = (int)random_below(seed, size > 100000 ? 10 : 23) - 3;
    ZSTD_CCtx_setParameter(packer, ZSTD_c_compressionLevel, level);
    ZSTD_CCtx_setParameter(packer, ZSTD_c_checksumFlag, has_sum);
    ZSTD_CCtx_setParameter(packer, ZSTD_c_contentSizeFlag, (int)random_below(seed, 2));
    ZSTD_CCtx_setParameter(packer, ZSTD_c_windowLog, random_below(seed, 3) ? 0 : 11);
    size_t packed_size = ZSTD_compress2(packer, packed, ZSTD_compressBound(size), bytes, size);
    ZSTD_freeCCtx(packer);
    assert_false(ZSTD_isError(packed_size));
    return packed_size;
}

static uint8_t plain[1 << 19], packed[1 << 20];

static void whatever_libzstd_packs_comes_back(void **state) {
    (void)state;
    for (uint64_t round = 0; round < 600; round++) {
        uint64_t seed = round;
        size_t size = random_below(&seed, 1U << round % 20);
        fill(plain, size, &seed);
        assert_true(decodes_to(packed, pack(plain, size, packed, &seed, round % 3), plain, size));
    }
}

static void a_frame_that_is_cut_short_is_refused(void **state) {
    (void)state;
    for (uint64_t seed = 1, round = 0; round < 8; round++) {
        fill(plain, 900, &seed);
        for (size_t size = pack(plain, 900, packed, &seed, round % 2); size-- > 0;) {
            assert_false(decodes_to(packed, size, plain, 900));
        }
    }
}

#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_are_joined_skipped_or_refused),
#ifdef PL_HAS_ZSTD
        cmocka_unit_test(whatever_libzstd_packs_comes_back),
        cmocka_unit_test(a_frame_that_is_cut_short_is_refused),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
