/* Reads all that a USD layer has, for the tests and the fuzzer of its syntax. */
#ifndef TESTS_SUPPORT_USD_LAYERS_H
#define TESTS_SUPPORT_USD_LAYERS_H

#include "formats/usd/syntax/values.h"
#include "support/text.h"

typedef struct test_layer {
    pl_load load;
    pl_usd_names names;
    pl_usd_layer layer;
    pl_span bytes;
    size_t read_count;
} test_layer;

/* Begins a load, which the caller ends, and opens "a.usd" in it. With `as_file`, the bytes are read
 * through a callback and not where they lie. */
bool open_test_layer(test_layer *opened, pl_span bytes, plinth_options options, bool as_file);

/* Asks every function of values.h for the value, and adds what they give to the text. */
void describe_value(test_text *text, pl_usd_value value);
void describe_items(test_text *text, pl_usd_items list);

/* The same for every field of every spec. */
void describe_layer(test_text *text, const pl_usd_layer *layer);

#endif
