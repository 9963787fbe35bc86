/* The vector code that undoes PNG's filters, against the scalar code. */
#include "image/codecs/png_rows.h"
#include "support/testing.h"

#define WIDTH 500

/* Neighbours that are close give Paeth's ties, and those at both ends its longest distances. */
static void fill(uint8_t *bytes, size_t size, uint64_t *seed, uint32_t spread) {
    for (size_t i = 0; i < size; i++) {
        bytes[i] = (uint8_t)(random_below(seed, spread) - spread / 2);
    }
}

static void every_filter_gives_the_scalar_pixels(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (uint32_t round = 0; round < 400; round++) {
        uint8_t filtered[4 * WIDTH + 1];
        uint32_t above[WIDTH], wanted[WIDTH], got[WIDTH];
        uint32_t spread = 2U << random_below(&seed, 8);
        fill(filtered, sizeof filtered, &seed, spread);
        fill((uint8_t *)above, sizeof above, &seed, spread);
        pl_png_row row = {
            (pl_png_filter)(round % 5), 1 + round % 4, WIDTH, filtered, above, wanted};
        pl_unfilter_png_row(PL_CPU_SCALAR, &row);
        row.pixels = got;
        pl_unfilter_png_row(pl_pick_cpu(PLINTH_SIMD_BEST), &row);
        assert_memory_equal(got, wanted, sizeof wanted);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_filter_gives_the_scalar_pixels)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
