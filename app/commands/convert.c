/* plinth convert: writes a model as one GLB file. */
#include "commands/commands.h"
#include "glb/glb.h"
#include "glb/layout.h"
#include "model.h"
#include "support/output.h"
#include "support/platform.h"
#include "support/report.h"

#include <ctype.h>
#include <string.h>

static bool has_extension(const char *path, const char *lower_case) {
    const char *letter = strrchr(path, '.');
    if (!letter) {
        return false;
    }
    while (*letter && tolower((unsigned char)*letter) == *lower_case) {
        letter++;
        lower_case++;
    }
    return *letter == '\0' && *lower_case == '\0';
}

/* Such a name means swapped arguments, or a hope for that format. Any other name is fine. */
static bool names_another_format(const char *path) {
    static const char *const extensions[] = {".gltf", ".obj", ".mtl", ".fbx",
                                             ".ply",  ".stl", ".dae"};
    for (size_t i = 0; i < sizeof extensions / sizeof *extensions; i++) {
        if (has_extension(path, extensions[i])) {
            return true;
        }
    }
    return false;
}

static bool output_is_acceptable(const settings *chosen) {
    const char *name = convert_command.name;
    if (!chosen->output) {
        report_usage_error(name, "name the file to write with -o OUT.glb");
    } else if (platform_is_same_file(chosen->file, chosen->output)) {
        report_usage_error(name, "writing '%s' would overwrite the model", chosen->output);
    } else if (names_another_format(chosen->output)) {
        report_usage_error(name, "convert writes GLB, so end '%s' in .glb", chosen->output);
    } else {
        return true;
    }
    return false;
}

static exit_status write_model(const settings *chosen, const plinth_scene *scene,
                               progress_bar *bar) {
    if (is_an_image_of(scene, chosen->output)) {
        report_usage_error(convert_command.name, "writing '%s' would overwrite a texture",
                           chosen->output);
        return STATUS_USAGE;
    }
    report_first_warnings(scene);
    output_file output;
    if (!output_open(&output, chosen->output)) {
        return STATUS_FAILED;
    }
    if (!write_glb(output.stream, scene, chosen->file, bar)) {
        output_discard(&output);
        return STATUS_FAILED;
    }
    return output_commit(&output) ? STATUS_OK : STATUS_FAILED;
}

static exit_status run_convert(const settings *chosen) {
    if (!output_is_acceptable(chosen) || !glb_accepts_layout(&chosen->load, convert_command.name)) {
        return STATUS_USAGE;
    }
    progress_bar bar = progress_start();
    settings with_pixels = *chosen;
    with_pixels.load.images = PLINTH_IMAGES_DECOMPRESS;
    const plinth_scene *scene = load_model(&with_pixels, &bar);
    exit_status status = scene ? write_model(chosen, scene, &bar) : STATUS_FAILED;
    plinth_scene_free(scene);
    return status;
}

const command convert_command = {
    .name = "convert",
    .operands = "FILE -o OUT.glb",
    .summary = "write a model as one GLB file, with its images embedded",
    .description = "Writes a model as binary glTF 2.0, with its images embedded as PNG or\n"
                   "JPEG. The output appears whole or not at all.",
    .option_groups = OPTIONS_OUTPUT | OPTIONS_BUFFERS | OPTIONS_LOAD,
    .run = run_convert,
};
