/* plinth check: loads a model and prints every warning. */
#include "commands/commands.h"
#include "inspect/flaws.h"
#include "lone_image.h"
#include "model.h"
#include "support/report.h"
#include "support/text.h"

static exit_status check_model(const settings *chosen) {
    progress_bar bar = progress_start();
    const plinth_scene *scene = load_model(chosen, &bar);
    if (!scene) {
        return STATUS_FAILED;
    }
    size_t count = scene->warning_count;
    for (size_t i = 0; i < count; i++) {
        report_warning(scene->warnings[i]);
    }
    bool inspected = report_flaws(scene, chosen->file, &count);
    plinth_scene_free(scene);
    if (!inspected) {
        report_error(chosen->file, "out of memory");
        return STATUS_FAILED;
    }

    print_escaped(stdout, chosen->file);
    if (count == 0) {
        puts(": ok");
    } else {
        printf(": %zu warning%s\n", count, plural(count));
    }
    return chosen->strict && count > 0 ? STATUS_FAILED : STATUS_OK;
}

static exit_status run_check(const settings *chosen) {
    const plinth_image *image = NULL;
    if (!load_if_image(chosen, &image)) {
        return check_model(chosen);
    }
    if (!image) {
        return STATUS_FAILED;
    }
    plinth_image_free(image);
    print_escaped(stdout, chosen->file);
    puts(": ok");
    return STATUS_OK;
}

const command check_command = {
    .name = "check",
    .operands = "FILE",
    .summary = "print what was skipped, repaired or guessed, or hurts drawing",
    .description = "Loads a model, decodes its textures and prints a warning for all that was\n"
                   "skipped, repaired or guessed, and for what hurts drawing: triangles with no\n"
                   "area, normals that oppose the winding, textures without uvs, unused materials.",
    .option_groups = OPTIONS_CHECK | OPTIONS_LOAD,
    .run = run_check,
};
