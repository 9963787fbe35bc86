/* plinth info: describes a model, for people or as JSON. */
#include "commands/info.h"

#include "commands/commands.h"
#include "inspect/posed.h"
#include "lone_image.h"
#include "model.h"
#include "moment.h"
#include "support/report.h"

#include <stdlib.h>

static bool print_description(const settings *chosen, const plinth_scene *scene,
                              const plinth_pose *pose) {
    measurements measured;
    if (!scene || !measure_scene(scene, pose, !asks_for_moment(chosen), &measured)) {
        report_error(chosen->file, "out of memory");
        return false;
    }
    if (chosen->json) {
        print_info_json(scene, &measured);
    } else {
        report_first_warnings(scene);
        print_info_text(chosen->file, scene, &measured);
    }
    free_measurements(&measured);
    return true;
}

static bool describe(const settings *chosen, const plinth_scene *scene) {
    if (!pl_can_move(scene)) {
        return print_description(chosen, scene, NULL);
    }
    plinth_pose *pose = pose_for_moment(scene, chosen);
    plinth_scene *posed = pose ? snapshot_scene(pose) : NULL;
    bool described = pose && print_description(chosen, posed, pose);
    free(posed);
    plinth_pose_free(pose);
    return described;
}

static exit_status describe_model(const settings *chosen) {
    progress_bar bar = progress_start();
    const plinth_scene *scene = load_model(chosen, &bar);
    const plinth_animation *animation = NULL;
    exit_status status = STATUS_FAILED;
    if (scene && !find_animation(scene, chosen, &animation)) {
        status = STATUS_USAGE;
    } else if (scene && describe(chosen, scene)) {
        status = STATUS_OK;
    }
    plinth_scene_free(scene);
    return status;
}

static exit_status describe_image(const settings *chosen, const plinth_image *image) {
    if (chosen->json) {
        print_image_json(image);
    } else {
        print_image_text(chosen->file, image);
    }
    plinth_image_free(image);
    return STATUS_OK;
}

static exit_status run_info(const settings *given) {
    settings chosen = *given;
    chosen.load.images = PLINTH_IMAGES_HEADERS;
    const plinth_image *image = NULL;
    if (!load_if_image(&chosen, &image)) {
        return describe_model(&chosen);
    }
    return image ? describe_image(&chosen, image) : STATUS_FAILED;
}

const command info_command = {
    .name = "info",
    .operands = "FILE",
    .summary = "describe a model: counts, size, nodes, materials and textures",
    .description = "Describes a model as it is drawn: its counts, size, buffers, nodes, materials\n"
                   "and textures. Given an image file, it describes that. No pixels are decoded.",
    .option_groups = OPTIONS_JSON | OPTIONS_INFO | OPTIONS_LODS | OPTIONS_CLIP | OPTIONS_MOMENT |
                     OPTIONS_BUFFERS | OPTIONS_LOAD,
    .run = run_info,
};
