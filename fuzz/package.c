/* The fuzzer of 3MF. Its file is the root model, and its companion is every other file that a
 * package may have, so that changes to either need no matching changes to a zip's directory. */
#include "input.h"

#include "support/zip_writer.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static const char *const others[] = {"3D/Objects/a.model", "Metadata/model_settings.config"};
    static const uint8_t image[] = {0, 0, 2, 0, 0, 0,  0, 0, 0, 0, 0,
                                    0, 1, 0, 1, 0, 32, 8, 1, 2, 3, 4};
    fuzz_input input;
    if (!read_input(&input, "model.3mf", bytes, size)) {
        return 0;
    }
    test_zip zip = {0};
    zip_add_bytes(&zip, "3D/3dmodel.model", input.file.bytes, input.file.size);
    zip_add_bytes(&zip, "3D/paint.tga", image, sizeof image);
    for (size_t i = 0; input.companion.size > 0 && i < sizeof others / sizeof *others; i++) {
        zip_add_bytes(&zip, others[i], input.companion.bytes, input.companion.size);
    }
    zip_add(&zip, "Metadata/project_settings.config",
            "\"filament_colour\": [\"#FF0000\", \"#00FF00\"]");
    zip_finish(&zip);
    input.file = (fuzz_file){(const uint8_t *)zip.bytes, zip.size};
    plinth_error error;
    plinth_scene_free(load_input(&input, &error));
    free(zip.bytes);
    return 0;
}
