/* The decoders of single blocks. */
#include "image/blocks/decompress.h"
#include "support/testing.h"

/* On these blocks, Mesa 22 gives the same bytes for BC7, ETC2 and EAC. It interpolates BC1 to BC5
 * with rounded weights, and comes within 2 of 255. */
static void random_blocks_decode_as_known(void **state) {
    (void)state;
    static const struct {
        plinth_pixel_format format;
        uint32_t hash;
    } known[] = {
        {PLINTH_PIXELS_BC1, 0x4be1254a},        {PLINTH_PIXELS_BC2, 0x560eb7a9},
        {PLINTH_PIXELS_BC3, 0x706f9ef5},        {PLINTH_PIXELS_BC4, 0x02da9c72},
        {PLINTH_PIXELS_BC4_SIGNED, 0xc33a6433}, {PLINTH_PIXELS_BC5, 0x1d4ec8cf},
        {PLINTH_PIXELS_BC5_SIGNED, 0xf58c3798}, {PLINTH_PIXELS_BC7, 0xf8425ad0},
        {PLINTH_PIXELS_ETC2_RGB, 0x5fd2adf2},   {PLINTH_PIXELS_ETC2_RGB_A1, 0xc0040571},
        {PLINTH_PIXELS_ETC2_RGBA, 0x8fe8350a},  {PLINTH_PIXELS_EAC_R11, 0xe55b46bc},
        {PLINTH_PIXELS_EAC_RG11, 0x7510e2b6},
    };
    for (size_t k = 0; k < COUNT_OF(known); k++) {
        plinth_image shape;
        pl_set_pixel_format(&shape, known[k].format);
        uint32_t seed = 1;
        uint32_t hash = 2166136261U;
        for (int n = 0; n < 65536; n++) {
            uint8_t block[16] = {0};
            for (size_t i = 0; i < shape.block_size; i++) {
                seed = seed * 1664525 + 1013904223;
                block[i] = (uint8_t)(seed >> 24);
            }
            if (known[k].format == PLINTH_PIXELS_BC7) { /* each mode as often as the others */
                block[0] = (uint8_t)((block[0] | 1) << n % 9);
            }
            pl_tile tile;
            pl_find_block_decoder(known[k].format)(block, &tile);
            for (size_t i = 0; i < sizeof tile; i++) {
                hash = (hash ^ tile.pixels[i / 4][i % 4]) * 16777619;
            }
        }
        assert_int_equal(hash, known[k].hash);
    }
}

static void bc1_has_four_colors_or_three_and_a_hole(void **state) {
    (void)state;
    pl_tile tile;
    pl_decode_bc1((const uint8_t[8]){0x00, 0xf8, 0x1f, 0x00, 0xe4}, &tile);
    const uint8_t four[] = {255, 0, 0, 255, 0, 0, 255, 255, 170, 0, 85, 255, 85, 0, 170, 255};
    assert_memory_equal(&tile, four, sizeof four);
    pl_decode_bc1((const uint8_t[8]){0x1f, 0x00, 0x00, 0xf8, 0xe4}, &tile);
    const uint8_t three[] = {0, 0, 255, 255, 255, 0, 0, 255, 128, 0, 128, 255, 0, 0, 0, 0};
    assert_memory_equal(&tile, three, sizeof three);
}

/* The specification's formula, on a scale of 0 to 255. */
static double exact_bc4(int first, int second, int index, bool is_signed) {
    double a = is_signed ? (fmax(first / 127.0, -1) + 1) * 127.5 : first;
    double b = is_signed ? (fmax(second / 127.0, -1) + 1) * 127.5 : second;
    int steps = first > second ? 7 : 5;
    if (index < 2 || index > steps) {
        return (const double[8]){a, b, [6] = 0, [7] = 255}[index];
    }
    return a + (b - a) * (index - 1) / steps;
}

static void bc4_follows_the_formula_for_all_ends(void **state) {
    (void)state;
    for (int ends = 0; ends < 65536; ends++) {
        int first = ends >> 8;
        int second = ends & 255;
        const uint8_t block[8] = {(uint8_t)first, (uint8_t)second, 0x88, 0xc6, 0xfa}; /* 0 to 7 */
        pl_tile plain;
        pl_tile with_sign;
        pl_decode_bc4(block, &plain);
        pl_decode_bc4_signed(block, &with_sign);
        for (int i = 0; i < 8; i++) {
            double exact = exact_bc4((first ^ 128) - 128, (second ^ 128) - 128, i, true);
            assert_true(fabs(with_sign.pixels[i][0] - exact) < 1);
            assert_true(fabs(plain.pixels[i][0] - exact_bc4(first, second, i, false)) <= 0.5);
        }
    }
}

static void bc5_gains_its_z(void **state) {
    (void)state;
    pl_tile tile;
    /* x = 0.6 and y = 0, so z = 0.8. */
    pl_decode_bc5((const uint8_t[16]){204, [8] = 128}, &tile);
    assert_memory_equal(tile.pixels[5], ((const uint8_t[]){204, 128, 229, 255}), 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_blocks_decode_as_known),
        cmocka_unit_test(bc1_has_four_colors_or_three_and_a_hole),
        cmocka_unit_test(bc4_follows_the_formula_for_all_ends),
        cmocka_unit_test(bc5_gains_its_z),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
