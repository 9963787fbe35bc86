/* Numbers as the shortest decimal text that reads back as the same value. */
#ifndef APP_SUPPORT_DECIMAL_H
#define APP_SUPPORT_DECIMAL_H

#include <stdint.h>

typedef struct decimal {
    char text[32];
} decimal;

decimal decimal_from_integer(uint64_t value);
decimal decimal_from_float(float value);
decimal decimal_from_double(double value);

#endif
