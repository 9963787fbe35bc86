/* Every instruction set must make the same of any bytes as the scalar code does. */
#include "input.h"

#include "support/scenes.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static const plinth_simd sets[] = {PLINTH_SIMD_AVX2, PLINTH_SIMD_BEST};
    fuzz_input input;
    if (!read_input(&input, "model.obj", bytes, size)) {
        return 0;
    }
    plinth_error scalar_error, error;
    input.options.simd = PLINTH_SIMD_NONE;
    const plinth_scene *scalar = load_input(&input, &scalar_error);
    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        input.options.simd = sets[i];
        const plinth_scene *scene = load_input(&input, &error);
        assert_string_equal(error.message, scalar_error.message);
        if (scene) {
            assert_same_scene(scene, scalar);
        }
        plinth_scene_free(scene);
    }
    plinth_scene_free(scalar);
    return 0;
}
