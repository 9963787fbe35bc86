#include "support/spellings.h"
#include "support/testing.h"
#include "text/number.h"

#include <float.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>

static void assert_reads_as(const char *word, float wanted) {
    float got = 0;
    if (!pl_parse_float(pl_span_of(word), &got)) {
        fail_msg("%s was refused", word);
    }
    if (got != wanted || signbit(got) != signbit(wanted)) {
        fail_msg("%s gave %a, not %a", word, got, wanted);
    }
}

static void floats_equal_strtof(void **state) {
    (void)state;
    uint64_t seed = 1;
    test_text text = {0};
    for (uint32_t i = 0; i < 120000; i++) {
        text.size = 0;
        float wanted = add_random_float(&text, &seed, i % SPELLING_COUNT);
        assert_reads_as(text.bytes, wanted);
    }
    free(text.bytes);
}

static void the_ends_of_the_range_are_exact(void **state) {
    (void)state;
    assert_reads_as("3.4028235e38", FLT_MAX);
    assert_reads_as("340282356779733661637539395458142568447", FLT_MAX);
    assert_reads_as("1.4e-45", 0x1p-149F);
    assert_reads_as("7.1e-46", 0x1p-149F);
    assert_reads_as("7.0e-46", 0);
    assert_reads_as("-1e-99999999999999999999", -0.0F);
    assert_reads_as("0e99999999999999999999", 0);
}

static void a_far_digit_breaks_a_tie(void **state) {
    (void)state;
    test_text text = {0};
    text_add(&text, "16777217.%0500d", 0);
    assert_reads_as(text.bytes, 16777216);
    text_add(&text, "1");
    assert_reads_as(text.bytes, 16777218.0F);
    free(text.bytes);
}

static void other_words_are_no_numbers(void **state) {
    (void)state;
    const char *words[] = {"",    "-",    ".",     "e5",   "1e",     "1e+", "1.2.3",  "--1",
                           "nan", "-inf", "0x1p3", "1e39", "1.#IND", "1 2", "1,000.5"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        float value;
        assert_false(pl_parse_float(pl_span_of(words[i]), &value));
    }
}

static void doubles_keep_what_floats_lose(void **state) {
    (void)state;
    double value;
    assert_true(pl_parse_double(pl_span_of("7502223.123456"), &value));
    assert_true(value == 7502223.123456);
    assert_false(pl_parse_double(pl_span_of("1e400"), &value));
}

static void integers_saturate(void **state) {
    (void)state;
    int32_t value;
    assert_true(pl_parse_integer(pl_span_of("+0012"), &value) && value == 12);
    assert_true(pl_parse_integer(pl_span_of("4294967297"), &value) && value == INT32_MAX);
    assert_true(pl_parse_integer(pl_span_of("-99999999999999999999999"), &value));
    assert_int_equal(value, -INT32_MAX);
    assert_false(pl_parse_integer(pl_span_of("1.5"), &value));
}

static void the_locale_has_no_say(void **state) {
    (void)state;
    if (!setlocale(LC_NUMERIC, "de_DE.ISO-8859-1")) {
        print_message("no German locale is installed\n");
        skip();
    }
    assert_string_equal(localeconv()->decimal_point, ",");
    assert_reads_as("0.1", 0.1F);
    assert_reads_as("0,1", 0.1F);
    assert_reads_as("8388609.4999999999999999999", 8388609);
    assert_reads_as("8388609.5", 8388610);
    assert_non_null(setlocale(LC_NUMERIC, "C"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(floats_equal_strtof),
        cmocka_unit_test(the_ends_of_the_range_are_exact),
        cmocka_unit_test(a_far_digit_breaks_a_tie),
        cmocka_unit_test(other_words_are_no_numbers),
        cmocka_unit_test(doubles_keep_what_floats_lose),
        cmocka_unit_test(integers_saturate),
        cmocka_unit_test(the_locale_has_no_say),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
