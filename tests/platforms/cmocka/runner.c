#include "cmocka.h"

#include <float.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

static jmp_buf after_test;

void skip(void) {
    puts("  skipped");
    longjmp(after_test, 1);
}

void fail_test(const char *file, int line, const char *format, ...) {
    va_list values;
    va_start(values, format);
    printf("%s:%d: ", file, line);
    vprintf(format, values);
    va_end(values);
    puts("");
    fflush(stdout);
    _Exit(EXIT_FAILURE);
}

/* Like cmocka, it also allows for the last bit. */
bool floats_are_near(float a, float b, float margin) {
    return a == b || fabsf(a - b) <= fmaxf(margin, fmaxf(fabsf(a), fabsf(b)) * FLT_EPSILON);
}

bool is_in_range(uintmax_t value, uintmax_t least, uintmax_t most) {
    return value >= least && value <= most;
}

static void run_fixture(test_fixture *fixture, void **state) {
    assert_true(!fixture || fixture(state) == 0);
}

static void run_until_skipped(const struct CMUnitTest *test, void **state) {
    if (setjmp(after_test) == 0) {
        test->test_func(state);
    }
}

int run_test_group(const struct CMUnitTest *tests, size_t count, test_fixture *setup,
                   test_fixture *teardown) {
    void *group_state = NULL;
    run_fixture(setup, &group_state);
    for (const struct CMUnitTest *test = tests; test < tests + count; test++) {
        puts(test->name);
        fflush(stdout);
        void *state = group_state ? group_state : test->initial_state;
        run_fixture(test->setup_func, &state);
        run_until_skipped(test, &state);
        run_fixture(test->teardown_func, &state);
    }
    run_fixture(teardown, &group_state);
    return EXIT_SUCCESS;
}
