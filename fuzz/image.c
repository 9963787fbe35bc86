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
#ifdef FUZZ_TRANSCODES
    /* Every change picks another format, where the options' own bytes would seldom be hit. */
    size_t sum = 0;
    for (size_t i = 0; i < size; i++) {
        sum += bytes[i];
    }
    input.options.device_formats = PLINTH_FORMAT_BIT(1 + sum % PLINTH_PIXELS_ASTC);
#endif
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
