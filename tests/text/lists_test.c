/* Lists of numbers give what their words do one by one, however they are cut and scanned. */
#include "support/testing.h"
#include "support/text.h"
#include "text/lists.h"
#include "text/number.h"
#include "text/words.h"

#include <math.h>
#include <stdlib.h>

static void add_word(test_text *text, uint64_t *seed, bool is_float, bool may_be_odd) {
    static const char *const odd[] = {"NaN", "1.#IND", ".", "4.5", "+7", "1-2", "\xC2\xA0", "3/4"};
    static const char *const blanks[] = {" ", " ", " ", "\r\n", "\t  "};
    if (may_be_odd && random_below(seed, 3000) == 0) {
        text_add(text, "%s", odd[random_below(seed, COUNT_OF(odd))]);
    } else if (is_float) {
        text_add(text, "%.*g", (int)random_below(seed, 18), random_between(seed, -999, 999));
    } else {
        text_add(text, "%d", (int)(random_bits(seed) >> (33 + random_below(seed, 31))) - 1);
    }
    text_add(text, "%s", blanks[random_below(seed, COUNT_OF(blanks))]);
}

static void check_list(const pl_list *list, bool are_floats) {
    size_t count = 0;
    pl_span left = list->text;
    for (pl_span word; (word = pl_take_word(&left)).size > 0; count++) {
        float real;
        int32_t whole;
        if (are_floats) {
            assert_true(pl_parse_float(word, &real) ? list->floats[count] == real
                                                    : isnan(list->floats[count]));
        } else {
            assert_int_equal(list->integers[count],
                             pl_parse_integer(word, &whole) ? whole : PL_NO_INTEGER);
        }
    }
    assert_int_equal(list->count, count);
}

static void lists_of_any_length(void **state) {
    (void)state;
    for (uint64_t round = 0, seed = 5; round < 8; round++) {
        bool are_floats = round % 2 == 0;
        test_text texts[60] = {{0}};
        pl_list lists[COUNT_OF(texts)], *pointers[COUNT_OF(texts)];
        for (size_t i = 0; i < COUNT_OF(texts); i++) {
            text_add(&texts[i], "%0*d ", i == 7 ? 70000 : 1, 1);
            for (uint32_t left = random_below(&seed, i % 10 == 0 ? 20000 : 9); left > 0; left--) {
                add_word(&texts[i], &seed, are_floats, round >= 4);
            }
            lists[i] = (pl_list){.text = {texts[i].bytes, i == 3 ? 0 : texts[i].size - i % 2}};
            pointers[i] = &lists[i];
        }
        pl_load load;
        pl_load_begin(&load,
                      &(plinth_options){.threads = 3,
                                        .simd = round & 2 ? PLINTH_SIMD_NONE : PLINTH_SIMD_BEST},
                      "lists");
        assert_non_null(pl_convert_lists(&load, pointers, COUNT_OF(lists), are_floats));
        for (size_t i = 0; i < COUNT_OF(lists); i++) {
            check_list(&lists[i], are_floats);
            free(texts[i].bytes);
        }
        pl_load_end(&load);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(lists_of_any_length)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
