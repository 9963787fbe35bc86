/* Random numbers, spelled in the ways that programs print them. */
#ifndef TESTS_SUPPORT_SPELLINGS_H
#define TESTS_SUPPORT_SPELLINGS_H

#include "support/text.h"

/* The first is "%.6f", the usual one. */
#define SPELLING_COUNT 12

/* Adds a finite number to the text, and returns what strtof makes of it. */
float add_random_float(test_text *text, uint64_t *seed, uint32_t spelling);

#endif
