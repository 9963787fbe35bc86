#include "support/spellings.h"

#include "support/testing.h"

#include <math.h>
#include <stdlib.h>

/* Rounding is hardest for the numbers at and around the middle between two floats. */
static double between_floats(double value) {
    return ((double)(float)value + nextafterf((float)value, INFINITY)) / 2;
}

float add_random_float(test_text *text, uint64_t *seed, uint32_t spelling) {
    double value = random_between(seed, -1, 1) * pow(10, (double)random_below(seed, 6) - 2);
    double large = value * 1e4;
    int digits = (int)random_below(seed, 25);
    size_t start = text->size;
    switch (spelling) {
    case 0: text_add(text, "%.6f", value); break;
    case 1: text_add(text, "%.*f", digits % 8, large); break;
    case 2: text_add(text, "%.9g", value); break;
    case 3: text_add(text, "%e", value); break;
    case 4: text_add(text, "%.17g", value); break;
    case 5: text_add(text, "%d", (int)value); break;
    case 6: text_add(text, "%+.*E", digits, value * pow(10, random_between(seed, -45, 5))); break;
    case 7: text_add(text, "%.*f", digits, between_floats(value)); break;
    case 8: text_add(text, "%.7f", between_floats(large)); break;
    case 9: text_add(text, "%.*e", digits + 20, between_floats(value)); break;
    case 10: text_add(text, digits % 2 ? "-.%03d" : "%d.", abs((int)large)); break;
    default: text_add(text, "%012.3f", value); break;
    }
    return strtof(text->bytes + start, NULL);
}
