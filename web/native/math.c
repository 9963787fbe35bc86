/* The C library's versions of these and their tables would be a twentieth of the download, and the
 * host has them already. Vertices don't depend on them; see docs/architecture.md. */
#include "host.h"

#include <math.h>
#include <stdlib.h>

#define FROM_MATH(name) __attribute__((import_module("Math"), import_name(#name)))

#define BORROW(name)                                                                               \
    FROM_MATH(name) double host_##name(double x);                                                  \
    double name(double x) {                                                                        \
        return host_##name(x);                                                                     \
    }

#define BORROW_BINARY(name)                                                                        \
    FROM_MATH(name) double host_##name(double x, double y);                                        \
    double name(double x, double y) {                                                              \
        return host_##name(x, y);                                                                  \
    }

BORROW(sin)
BORROW(cos)
BORROW(tan)
BORROW(asin)
BORROW(acos)
BORROW(atan)
BORROW(exp)
BORROW_BINARY(atan2)
BORROW_BINARY(hypot)
BORROW_BINARY(pow)

/* JavaScript's % operator, which is exact too. */
FROM_HOST(remainder) double host_remainder(double x, double y);
double fmod(double x, double y) {
    return host_remainder(x, y);
}

/* Only for what text/number.c spells: digits and a power of ten, and nothing after them. */
FROM_HOST(nearest_float) float host_nearest_float(const char *text);
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the C library's */
float strtof(const char *restrict text, char **restrict end) {
    (void)end;
    return host_nearest_float(text);
}

/* Only for what text/decimal.c spells: a number, and nothing after it. */
FROM_HOST(nearest_double) double host_nearest_double(const char *text);
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the C library's */
double strtod(const char *restrict text, char **restrict end) {
    (void)end;
    return host_nearest_double(text);
}
