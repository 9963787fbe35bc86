/* plinth convert: writes each model as glTF, in one binary file or as JSON with its buffer beside
 * it. */
#include "base/system/system.h"
#include "batch/batch.h"
#include "commands/commands.h"
#include "glb/glb.h"
#include "glb/layout.h"
#include "support/output.h"

static const output_kind binary_files = {
    .extension = ".glb", .statement = "convert writes glTF", .endings = ".glb or .gltf"};
static const output_kind json_files = {.extension = ".gltf",
                                       .companion_extension = ".bin",
                                       .statement = "--gltf writes JSON",
                                       .endings = ".gltf"};

static bool wants_json(const settings *chosen) {
    const char *output = chosen->output;
    return chosen->gltf ||
           (output && has_extension(output, ".gltf") && pl_system_kind(output) != PL_FILE_FOLDER);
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
    const batch_product product = {.maker = &convert_command,
                                   .kind = wants_json(chosen) ? json_files : binary_files,
                                   .activity = "converting",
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
