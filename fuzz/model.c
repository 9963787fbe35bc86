/* The fuzzer of the model format whose extension is FUZZ_FORMAT. */
#include "input.h"

#include "api/call.h"
#include "support/records.h"

#include <plinth/write.h>
#include <string.h>

static void play(const plinth_scene *scene) {
    plinth_pose *pose = plinth_pose_create(scene);
    assert_non_null(pose);
    for (size_t i = 0; i < scene->animation_count; i++) {
        plinth_pose_sample(pose, scene->animations[i], scene->animations[i]->duration / 3);
    }
    plinth_pose_free(pose);
}

/* Whatever the writer makes must be JSON that holds together, so it must load again. */
static void write_and_load(const plinth_scene *scene, const plinth_options *load) {
    const plinth_write_options options = {.threads = 1,
                                          .open = load->open,
                                          .read = load->read,
                                          .close = load->close,
                                          .files_user = load->files_user,
                                          .memory_limit = load->memory_limit,
                                          .pixel_limit = load->pixel_limit};
    const plinth_written *glb = plinth_write_memory(scene, &options, NULL);
    const plinth_options again = {
        .threads = 1, .images = PLINTH_IMAGES_SKIP, .memory_limit = load->memory_limit};
    plinth_error error = {0};
    plinth_scene_free(glb ? plinth_load_memory(glb->bytes, glb->size, &again, &error) : NULL);
    if (error.status == PLINTH_ERROR_DATA && !strstr(error.cause, "too large for floats")) {
        fail_msg("%s", error.message);
    }
    plinth_write_free(glb);
}

/* As Python's load_mesh does, which refuses the options that reorder triangles. */
static void load_in_file_order(plinth_options options) {
    options.weld = options.merge = options.optimize = false;
    options.simplify = 0;
    options.indices = PLINTH_INDICES_32;
    options.images = PLINTH_IMAGES_SKIP;
    const plinth_scene *scene =
        pl_load_path(options.path, &options, sizeof options, PL_FOR_FILE_ORDER, NULL);
    if (scene) {
        assert_file_order(scene);
    }
    plinth_scene_free(scene);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    fuzz_input input;
    plinth_error error;
    const plinth_scene *scene =
        read_input(&input, "model." FUZZ_FORMAT, bytes, size) ? load_input(&input, &error) : NULL;
    if (scene) {
        play(scene);
        write_and_load(scene, &input.options);
        load_in_file_order(input.options);
    }
    plinth_scene_free(scene);
    return 0;
}
