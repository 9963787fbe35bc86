/* Numbers as the shortest decimal text that reads back as the same value. */
#ifndef PL_TEXT_DECIMAL_H
#define PL_TEXT_DECIMAL_H

#include <stdint.h>

typedef struct pl_decimal {
    char text[32];
} pl_decimal;

pl_decimal pl_decimal_from_integer(uint64_t value);
pl_decimal pl_decimal_from_float(float value);
pl_decimal pl_decimal_from_double(double value);

#endif
