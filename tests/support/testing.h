/* What every test program needs: cmocka, and a seeded source of random numbers. */
#ifndef TESTS_SUPPORT_TESTING_H
#define TESTS_SUPPORT_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <plinth/plinth.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Any value of `seed` starts a sequence, the same on every machine. */
uint64_t random_bits(uint64_t *seed);
uint32_t random_below(uint64_t *seed, uint32_t limit);
double random_between(uint64_t *seed, double low, double high);

#endif
