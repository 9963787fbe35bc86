/* plinth convert: writes each model as one GLB file. */
#include "batch/batch.h"
#include "commands/commands.h"
#include "glb/glb.h"
#include "glb/layout.h"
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

static bool accepts_name(const char *output) {
    if (names_another_format(output)) {
        report_usage_error(convert_command.name, "convert writes GLB, so end '%s' in .glb", output);
        return false;
    }
    return true;
}

static exit_status write_model(void *context, batch_job *job) {
    (void)context;
    return write_glb(job->stream, job->scene, job->chosen.file, &job->bar) ? STATUS_OK
                                                                           : STATUS_FAILED;
}

static exit_status run_convert(const settings *chosen) {
    if (!glb_accepts_layout(&chosen->load, convert_command.name)) {
        return STATUS_USAGE;
    }
    settings with_pixels = *chosen;
    with_pixels.load.images = PLINTH_IMAGES_DECOMPRESS;
    const batch_product glb = {.maker = &convert_command,
                               .extension = ".glb",
                               .activity = "converting",
                               .accepts_name = accepts_name,
                               .write = write_model};
    return run_batch(&with_pixels, &glb);
}

const command convert_command = {
    .name = "convert",
    .operands = "FILE... -o OUT.glb|DIR",
    .summary = "write a model as one GLB file, with its images embedded",
    .description = "Writes a model as binary glTF 2.0, with its images embedded as PNG or\n"
                   "JPEG. The output appears whole or not at all. Several models go into\n"
                   "a folder, as DIR/STEM.glb.",
    .option_groups = OPTIONS_OUTPUT | OPTIONS_BUFFERS | OPTIONS_LOAD,
    .takes_many_files = true,
    .run = run_convert,
};
