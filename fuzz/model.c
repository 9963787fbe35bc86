/* The fuzzer of the model format whose extension is FUZZ_FORMAT. */
#include "input.h"

#include "support/testing.h"

static void play(const plinth_scene *scene) {
    plinth_pose *pose = plinth_pose_create(scene);
    assert_non_null(pose);
    for (size_t i = 0; i < scene->animation_count; i++) {
        plinth_pose_sample(pose, scene->animations[i], scene->animations[i]->duration / 3);
    }
    plinth_pose_free(pose);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    fuzz_input input;
    plinth_error error;
    const plinth_scene *scene =
        read_input(&input, "model." FUZZ_FORMAT, bytes, size) ? load_input(&input, &error) : NULL;
    if (scene) {
        play(scene);
    }
    plinth_scene_free(scene);
    return 0;
}
