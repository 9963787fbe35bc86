/* plinth convert: writes each model as glTF, in one binary file or as JSON with its buffer beside
 * it. */
#include "batch/batch.h"
#include "commands/commands.h"
#include "glb/glb.h"
#include "glb/layout.h"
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
    static const char *const extensions[] = {".obj", ".mtl", ".fbx", ".ply", ".stl", ".dae"};
    for (size_t i = 0; i < sizeof extensions / sizeof *extensions; i++) {
        if (has_extension(path, extensions[i])) {
            return true;
        }
    }
    return false;
}

static bool accepts_name(const char *output) {
    if (names_another_format(output)) {
        report_usage_error(convert_command.name,
                           "convert writes glTF, so end '%s' in .glb or .gltf", output);
        return false;
    }
    return true;
}

static bool accepts_json_name(const char *output) {
    if (!has_extension(output, ".gltf")) {
        report_usage_error(convert_command.name, "--gltf writes JSON, so end '%s' in .gltf",
                           output);
        return false;
    }
    return true;
}

static bool wants_json(const settings *chosen) {
    const char *output = chosen->output;
    return chosen->gltf ||
           (output && has_extension(output, ".gltf") && !platform_is_folder(output));
}

static exit_status write_model(void *context, batch_job *job) {
    (void)context;
    const char *name = job->chosen.file;
    bool written = job->companion
                       ? write_gltf(job->stream, job->companion, job->companion_path, job->scene,
                                    &job->chosen.load, name, &job->bar)
                       : write_glb(job->stream, job->scene, &job->chosen.load, name, &job->bar);
    return written ? STATUS_OK : STATUS_FAILED;
}

static exit_status run_convert(const settings *chosen) {
    if (!glb_accepts_layout(&chosen->load, convert_command.name)) {
        return STATUS_USAGE;
    }
    settings with_pixels = *chosen;
    with_pixels.load.images = PLINTH_IMAGES_DECOMPRESS;
    bool is_json = wants_json(chosen);
    const batch_product product = {.maker = &convert_command,
                                   .extension = is_json ? ".gltf" : ".glb",
                                   .companion_extension = is_json ? ".bin" : NULL,
                                   .activity = "converting",
                                   .accepts_name = is_json ? accepts_json_name : accepts_name,
                                   .write = write_model};
    return run_batch(&with_pixels, &product);
}

const command convert_command = {
    .name = "convert",
    .operands = "FILE... -o OUT.glb|OUT.gltf|DIR",
    .summary = "write a model as glTF, with its images embedded",
    .description = "Writes a scene as glTF 2.0, with its images embedded as PNG or JPEG: as one\n"
                   "binary file, or as OUT.gltf and OUT.bin. The output appears whole or not at\n"
                   "all. Several models go into a folder, as DIR/STEM.glb.",
    .option_groups = OPTIONS_CONVERT | OPTIONS_OUTPUT | OPTIONS_BUFFERS | OPTIONS_LOAD,
    .takes_many_files = true,
    .run = run_convert,
};
