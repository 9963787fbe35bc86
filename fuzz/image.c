/* The fuzzer of the image format whose files start with FUZZ_SIGNATURE. TGA has none. */
#include "input.h"

#include "support/records.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    fuzz_input input;
    if (!read_input(&input, "image", bytes, size) ||
        !memmem(bytes, 4, FUZZ_SIGNATURE, strlen(FUZZ_SIGNATURE))) {
        return 0;
    }
    plinth_error error;
    const plinth_image *image = plinth_load_image("image", &input.options, &error);
    assert_int_equal(input.open_count, 0);
    if (image) {
        assert_sound_image(image);
    } else {
        assert_sound_error(&error);
    }
    plinth_image_free(image);
    return 0;
}
