/* The UASTC encoder's steps, against plinth's decoder. tests/basis/ holds both to the reference. */
#include "image/blocks/encoders/encoders.h"
#include "support/testing.h"
#include "write/images/uastc/encoder.h"
#include "write/images/uastc/pack.h"

static pl_uastc_encoder encoder;

/* Noise of up to `reach` about a random colour. */
static pl_tile random_tile(uint64_t *seed, uint32_t reach, unsigned channels) {
    pl_tile tile;
    for (unsigned c = 0; c < 4; c++) {
        int base = (int)random_below(seed, 300) - 22;
        for (unsigned i = 0; i < PL_BLOCK_PIXELS; i++) {
            int value = base + (int)random_below(seed, 2 * reach + 1) - (int)reach;
            tile.pixels[i][c] = c == 3 && channels == 3  ? 255
                                : c % 3 && channels == 2 ? tile.pixels[i][0]
                                                         : pl_clamp_byte(value);
        }
    }
    return tile;
}

static unsigned error_of(const uint8_t *block, const pl_tile *tile) {
    pl_tile decoded;
    assert_true(pl_decode_uastc(block, &decoded));
    return pl_tile_error(&decoded, tile, 4);
}

static void assert_packed_as_fitted(pl_uastc_choice choice, const pl_tile *tile) {
    const pl_uastc_range *range = &encoder.ranges[choice.mode];
    pl_uastc_pixels pixels = {.channel_count = pl_uastc_modes[choice.mode].channels == 3 ? 3 : 4};
    for (unsigned i = 0; i < sizeof *tile; i++) {
        pixels.values[i % 4][i / 4] = tile->pixels[i / 4][i % 4];
    }
    uint8_t block[PL_UASTC_BLOCK_SIZE];
    pl_fit_uastc(&pixels, range, &choice);
    pl_pack_uastc(&choice, range, block);
    unsigned fitted = choice.error;
    assert_int_equal(pl_uastc_mode_of(block), choice.mode);
    assert_int_equal(error_of(block, tile), fitted);
    pl_polish_uastc(&pixels, range, &choice);
    pl_pack_uastc(&choice, range, block);
    assert_int_equal(error_of(block, tile), choice.error);
    assert_true(choice.error <= fitted);
}

static void every_mode_pattern_and_plane_decodes_with_the_error_that_was_found(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (unsigned number = 0; number < PL_UASTC_RESERVED; number++) {
        const pl_uastc_mode *mode = &pl_uastc_modes[number];
        for (unsigned i = 0; number != PL_UASTC_SOLID && i < 120; i++) {
            pl_tile tile = random_tile(&seed, (1U << i % 9) - 1, mode->channels);
            assert_packed_as_fitted(
                (pl_uastc_choice){.mode = number,
                                  .pattern =
                                      mode->first_pattern + i % PL_MAX(mode->pattern_count, 1U),
                                  .second_plane = mode->channels == 2 ? 3 : i % mode->channels},
                &tile);
        }
    }
}

static void one_colour_is_exact_and_near_as_etc1(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (unsigned i = 0; i < 500; i++) {
        pl_tile tile = random_tile(&seed, 0, 2 + i % 3), decoded;
        uint8_t block[PL_UASTC_BLOCK_SIZE];
        pl_encode_uastc(&encoder, &tile, block);
        assert_int_equal(error_of(block, &tile), 0);
        uint64_t etc1 = pl_uastc_to_etc1(block, &tile, false);
        pl_decode_etc2_rgb((const uint8_t *)&etc1, &decoded);
        assert_in_range(pl_tile_error(&decoded, &tile, 3), 0, PL_BLOCK_PIXELS * 3 * 3 * 3);
    }
}

static void two_colours_are_nearly_exact(void **state) {
    (void)state;
    uint64_t seed = 3;
    for (unsigned i = 0; i < 500; i++) {
        pl_tile tile = random_tile(&seed, 255, 2 + i % 3);
        for (unsigned k = 2; k < PL_BLOCK_PIXELS; k++) {
            memcpy(tile.pixels[k], tile.pixels[random_below(&seed, 2)], 4);
        }
        uint8_t block[PL_UASTC_BLOCK_SIZE];
        pl_encode_uastc(&encoder, &tile, block);
        assert_in_range(error_of(block, &tile), 0, PL_BLOCK_PIXELS);
    }
}

/* The specification makes a block invalid whose multiplier for EAC is 0. */
static void opaque_stays_opaque_and_alpha_has_its_hint(void **state) {
    (void)state;
    uint64_t seed = 4;
    for (unsigned i = 0; i < 900; i++) {
        unsigned channels = 2 + i % 3;
        pl_tile tile = random_tile(&seed, 1U << i % 8, channels), decoded;
        uint8_t block[PL_UASTC_BLOCK_SIZE];
        pl_encode_uastc(&encoder, &tile, block);
        assert_true(pl_decode_uastc(block, &decoded));
        for (unsigned k = 0; channels == 3 && k < PL_BLOCK_PIXELS; k++) {
            assert_int_equal(decoded.pixels[k][3], 255);
        }
        unsigned number = pl_uastc_mode_of(block);
        unsigned multiplier_at = pl_uastc_modes[number].code_bits + pl_uastc_hint_bits(number) - 4;
        assert_true(number == PL_UASTC_SOLID || pl_uastc_modes[number].channels == 3 ||
                    (pl_load_u64(block) >> multiplier_at & 15) != 0);
    }
}

/* Every compiler and processor that runs the tests must arrive at this. */
static void the_bytes_are_the_same_everywhere(void **state) {
    (void)state;
    uint64_t seed = 5, hash = 0;
    for (unsigned i = 0; i < 2000; i++) {
        pl_tile tile = random_tile(&seed, 1U << i % 8, 2 + i % 3);
        uint8_t block[PL_UASTC_BLOCK_SIZE];
        pl_encode_uastc(&encoder, &tile, block);
        for (size_t k = 0; k < sizeof block; k++) {
            hash = (hash * 257 + block[k]) % 1000000007;
        }
    }
    assert_int_equal(hash, 0x20a731bf);
}

int main(void) {
    pl_prepare_uastc_encoder(&encoder);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_mode_pattern_and_plane_decodes_with_the_error_that_was_found),
        cmocka_unit_test(one_colour_is_exact_and_near_as_etc1),
        cmocka_unit_test(two_colours_are_nearly_exact),
        cmocka_unit_test(opaque_stays_opaque_and_alpha_has_its_hint),
        cmocka_unit_test(the_bytes_are_the_same_everywhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
