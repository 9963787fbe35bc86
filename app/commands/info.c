/* plinth info: describes a model, for people or as JSON. */
#include "commands/info.h"

#include "commands/commands.h"
#include "model.h"
#include "support/report.h"

static bool describe(const settings *chosen, const plinth_scene *scene) {
    measurements measured;
    if (!measure_scene(scene, &measured)) {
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

static exit_status run_info(const settings *chosen) {
    progress_bar bar = progress_start();
    const plinth_scene *scene = load_model(chosen, &bar);
    bool described = scene && describe(chosen, scene);
    plinth_scene_free(scene);
    return described ? STATUS_OK : STATUS_FAILED;
}

const command info_command = {
    .name = "info",
    .operands = "FILE",
    .summary = "describe a model: counts, size, nodes, materials and textures",
    .description = "Describes a model as it is drawn: its counts, size, buffers, nodes, materials\n"
                   "and textures.",
    .option_groups = OPTIONS_INFO | OPTIONS_LOAD,
    .run = run_info,
};
