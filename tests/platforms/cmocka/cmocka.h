/* The part of cmocka's interface that the tests use, for where cmocka is not installed.
 * The first failure ends the run. */
#ifndef TESTS_PLATFORMS_CMOCKA_H
#define TESTS_PLATFORMS_CMOCKA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Prepares or clears up a test's state. Returns 0 for success. */
typedef int test_fixture(void **state);

struct CMUnitTest {
    const char *name;
    void (*test_func)(void **state);
    test_fixture *setup_func, *teardown_func;
    void *initial_state;
};

int run_test_group(const struct CMUnitTest *tests, size_t count, test_fixture *setup,
                   test_fixture *teardown);
_Noreturn void skip(void);
#ifdef __GNUC__
__attribute__((format(printf, 3, 4)))
#endif
_Noreturn void
fail_test(const char *file, int line, const char *format, ...);
bool floats_are_near(float a, float b, float margin);
bool is_in_range(uintmax_t value, uintmax_t least, uintmax_t most);

#define cmocka_unit_test_setup_teardown(test, setup, teardown)                                     \
    { #test, test, setup, teardown, NULL }
#define cmocka_unit_test(test) cmocka_unit_test_setup_teardown(test, NULL, NULL)
#define cmocka_run_group_tests(tests, setup, teardown)                                             \
    run_test_group(tests, sizeof(tests) / sizeof((tests)[0]), setup, teardown)

#define print_message printf
#define fail_msg(...) fail_test(__FILE__, __LINE__, __VA_ARGS__)

#define assert_true(condition) ((condition) ? (void)0 : fail_msg("not true: %s", #condition))
#define assert_false(condition) assert_true(!(condition))
#define assert_null(pointer) assert_ptr_equal(pointer, NULL)
#define assert_non_null(pointer) assert_true((const void *)(pointer) != NULL)
#define assert_ptr_equal(a, b) assert_true((const void *)(a) == (const void *)(b))
#define assert_int_equal(a, b) assert_true((uintmax_t)(a) == (uintmax_t)(b))
#define assert_int_not_equal(a, b) assert_true((uintmax_t)(a) != (uintmax_t)(b))
#define assert_in_range(value, least, most)                                                        \
    assert_true(is_in_range((uintmax_t)(value), (uintmax_t)(least), (uintmax_t)(most)))
#define assert_float_equal(a, b, margin)                                                           \
    assert_true(floats_are_near((float)(a), (float)(b), (float)(margin)))
#define assert_string_equal(a, b) assert_true(strcmp(a, b) == 0)
#define assert_string_not_equal(a, b) assert_true(strcmp(a, b) != 0)
#define assert_memory_equal(a, b, size) assert_true(memcmp(a, b, size) == 0)
#define assert_memory_not_equal(a, b, size) assert_true(memcmp(a, b, size) != 0)

#define test_malloc malloc
#define test_free free

#endif
