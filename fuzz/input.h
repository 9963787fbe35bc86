/* What a fuzzer's bytes stand for: a file; after COMPANION_MARK, the content of every other file
 * that it names; and in the last eight bytes, the options. Zeros there are the defaults. */
#ifndef FUZZ_INPUT_H
#define FUZZ_INPUT_H

#include <plinth/plinth.h>

#define COMPANION_MARK "\n=companion=\n"

typedef struct fuzz_file {
    const uint8_t *bytes;
    size_t size;
} fuzz_file;

typedef struct fuzz_input {
    fuzz_file file, companion;
    bool is_in_memory;
    int open_count;
    plinth_options options; /* whose callbacks serve the two files */
} fuzz_input;

/* False if there are too few bytes. `input` must not move afterwards. */
bool read_input(fuzz_input *input, const char *path, const uint8_t *bytes, size_t size);

/* Holds the scene to every guarantee. NULL, with a sound error, if it doesn't load. */
const plinth_scene *load_input(fuzz_input *input, plinth_error *error);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

#endif
