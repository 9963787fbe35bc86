/* Every instruction set's scans against the C library on good text, and against the scalar scans on
 * any text. */
#include "support/spellings.h"
#include "support/testing.h"
#include "text/scan.h"

#include <stdlib.h>

#define LONGEST_TEXT 4096
#define MOST_NUMBERS ((LONGEST_TEXT + PL_SCAN_PADDING) / 2)

typedef struct scanned {
    size_t size, number_count;
    char outline[LONGEST_TEXT + PL_SCAN_PADDING];
    union {
        float floats[MOST_NUMBERS];
        int32_t integers[MOST_NUMBERS];
    };
} scanned;

/* The padding is digits, so that a scan that leans on it goes wrong. */
static void scan_text(pl_cpu cpu, bool floats, const test_text *text, scanned *out) {
    assert_true(text->size <= LONGEST_TEXT);
    char *padded = malloc(text->size + (size_t)2 * PL_SCAN_PADDING);
    memset(padded, '7', text->size + (size_t)2 * PL_SCAN_PADDING);
    padded[PL_SCAN_PADDING - 1] = '\n';
    pl_scan scan = {.text = memcpy(padded + PL_SCAN_PADDING, text->bytes, text->size),
                    .size = text->size,
                    .letter = floats ? 'n' : 'f',
                    .outline = out->outline};
    floats ? pl_scan_floats(cpu, &scan, out->floats) : pl_scan_integers(cpu, &scan, out->integers);
    out->size = scan.size;
    out->outline[scan.outline_size] = '\0';
    out->number_count = 0;
    for (size_t i = 0; i < scan.outline_size; i++) {
        out->number_count += out->outline[i] == PL_OUTLINE_NUMBER;
    }
    free(padded);
}

static void assert_scans_give(bool floats, const test_text *text, const scanned *wanted) {
    for (pl_cpu cpu = PL_CPU_SCALAR; cpu <= pl_pick_cpu(PLINTH_SIMD_BEST); cpu++) {
        scanned got;
        scan_text(cpu, floats, text, &got);
        assert_int_equal(got.size, wanted->size);
        assert_string_equal(got.outline, wanted->outline);
        assert_memory_equal(got.floats, wanted->floats, wanted->number_count * sizeof(float));
    }
}

static void add_both(test_text *text, scanned *wanted, const char *separator) {
    text_add(text, "%s", separator);
    memcpy(wanted->outline + strlen(wanted->outline), separator, strlen(separator) + 1);
}

static int32_t add_random_integer(test_text *text, uint64_t *seed, uint32_t round) {
    static const uint32_t limits[] = {10, 1000, 100000, 1000000, 10000000, 100000000, INT32_MAX};
    int32_t value = (int32_t)random_below(seed, limits[round % COUNT_OF(limits)]);
    value = round % 3 == 0 && random_below(seed, 2) ? -value : value;
    text_add(text, "%d", value);
    return value;
}

static void check_good_text(bool floats) {
    static const char *const float_gaps[] = {" ", " ", " ", "\nv ", "\r\nvt ", "  \t", " \n\nvn "};
    static const char *const integer_gaps[] = {" ", "/", "/", "\nf ", "//", " \r\nf  ", "\t"};
    uint64_t seed = 2;
    for (uint32_t round = 0; round < 1500; round++) {
        test_text text = {0};
        scanned wanted = {0};
        for (uint32_t count = random_below(&seed, 60); count > 0; count--) {
            uint32_t spelling = round % 2 ? round / 2 : random_below(&seed, SPELLING_COUNT);
            if (floats) {
                wanted.floats[wanted.number_count++] =
                    add_random_float(&text, &seed, spelling % SPELLING_COUNT);
            } else {
                wanted.integers[wanted.number_count++] = add_random_integer(&text, &seed, spelling);
            }
            wanted.outline[strlen(wanted.outline)] = PL_OUTLINE_NUMBER;
            add_both(&text, &wanted, (floats ? float_gaps : integer_gaps)[random_below(&seed, 7)]);
        }
        add_both(&text, &wanted, "\n");
        wanted.size = text.size;
        text_add(&text, "%s", round % 4 ? "12 34" : "mtllib 1\n2\n");
        assert_scans_give(floats, &text, &wanted);
        free(text.bytes);
    }
}

static void floats_equal_strtof(void **state) {
    (void)state;
    check_good_text(true);
}

static void integers_are_what_was_printed(void **state) {
    (void)state;
    check_good_text(false);
}

static void damaged_text_stops_every_scan_at_the_same_line(void **state) {
    (void)state;
    static const char noise[] = "0123456789--..+,eE/ \t\r\n\nfvn#a:\x01\x1A\x80\xFF";
    uint64_t seed = 3;
    for (uint32_t round = 0; round < 20000; round++) {
        bool floats = round % 2;
        test_text text = {0};
        for (uint32_t i = 0; i < 30; i++) {
            int whole = (int)random_below(&seed, 2000) - 500;
            text_add(&text, floats ? "%d.%u" : "%d/%u", whole, random_below(&seed, 100000));
            text_add(&text, i % 3 == 2 ? "\n" : " ");
        }
        for (uint32_t count = 1 + random_below(&seed, 3); count > 0; count--) {
            text.bytes[random_below(&seed, (uint32_t)text.size)] =
                noise[random_below(&seed, sizeof noise)];
        }
        scanned wanted;
        scan_text(PL_CPU_SCALAR, floats, &text, &wanted);
        assert_scans_give(floats, &text, &wanted);
        free(text.bytes);
    }
}

static void a_number_may_end_anywhere_in_a_window(void **state) {
    (void)state;
    static const char *const lasts[] = {"2.5", "25", "-2.12345678", "2.123456789012", "2.5e-3"};
    for (size_t last = 0; last < COUNT_OF(lasts); last++) {
        for (int gap = 1; gap < 70; gap++) {
            test_text text = {0};
            text_add(&text, "1.123456789e5%*s%s 7\n", gap, "", lasts[last]);
            scanned wanted;
            scan_text(PL_CPU_SCALAR, true, &text, &wanted);
            assert_int_equal(wanted.number_count, 3);
            assert_scans_give(true, &text, &wanted);
            free(text.bytes);
        }
    }
}

static void repeats_are_counted_in_whole_periods(void **state) {
    (void)state;
    const char outline[64] = "f 0\nf 0\nf 0\nf 0\nf 0 0\n";
    assert_int_equal(pl_count_repeats(outline, 4, 4), 1);
    assert_int_equal(pl_count_repeats(outline, 12, 4), 3);
    assert_int_equal(pl_count_repeats(outline, 22, 4), 4);
    assert_int_equal(pl_count_repeats(outline + 12, 10, 4), 1);
}

int main(void) {
    static const char *const names[] = {[PL_CPU_SCALAR] = "scalar",
                                        [PL_CPU_SIMD128] = "SIMD128",
                                        [PL_CPU_NEON] = "NEON",
                                        [PL_CPU_AVX2] = "AVX2",
                                        [PL_CPU_AVX512] = "AVX-512"};
    print_message("the widest scans on this processor: %s\n", names[pl_pick_cpu(PLINTH_SIMD_BEST)]);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(floats_equal_strtof),
        cmocka_unit_test(integers_are_what_was_printed),
        cmocka_unit_test(damaged_text_stops_every_scan_at_the_same_line),
        cmocka_unit_test(a_number_may_end_anywhere_in_a_window),
        cmocka_unit_test(repeats_are_counted_in_whole_periods),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
