/* The fuzzer of Basis images, which loads each for a device with every format in turn. */
#include "input.h"

#include "support/records.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    fuzz_input input;
    if (!read_input(&input, "image", bytes, size) || !memmem(bytes, 8, "KTX 20", 6)) {
        return 0;
    }
    input.options.images = PLINTH_IMAGES_DECODE;
    input.options.pixel_limit = 1 << 12;
    for (unsigned format = PLINTH_PIXELS_RGBA8; format <= PLINTH_PIXELS_ASTC; format++) {
        plinth_error error;
        input.options.device_formats = PLINTH_FORMAT_BIT(format);
        const plinth_image *image = plinth_load_image("image", &input.options, &error);
        if (!image) {
            assert_sound_error(&error);
            break;
        }
        assert_sound_image(image);
        plinth_image_free(image);
    }
    return 0;
}
