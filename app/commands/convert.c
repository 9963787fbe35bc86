/* plinth convert: writes each model as glTF, in one binary file or as JSON with its buffer beside
 * it, or as a USDZ package. */
#include "base/path.h"
#include "batch/batch.h"
#include "commands/commands.h"
#include "commands/savings.h"
#include "moment.h"
#include "support/report.h"

#include <plinth/write.h>
#include <stdlib.h>

static const output_kind binary_files = {.extension = ".glb",
                                         .statement = "convert writes glTF or USDZ",
                                         .endings = ".glb or .gltf, or in .usdz"};
static const output_kind json_files = {.extension = ".gltf",
                                       .companion_extension = ".bin",
                                       .statement = "--gltf writes JSON",
                                       .endings = ".gltf"};
static const output_kind packages = {
    .extension = ".usdz", .statement = "--usdz writes a USDZ package", .endings = ".usdz"};

static const output_kind *choose_kind(const settings *chosen) {
    return chosen->gltf                                 ? &json_files
           : chosen->usdz                               ? &packages
           : names_file_of(chosen->output, &json_files) ? &json_files
           : names_file_of(chosen->output, &packages)   ? &packages
                                                        : &binary_files;
}

/* A stream keeps its error, which the batch reports with its cause when it closes the file. */
static bool write_to_stream(void *stream, const void *bytes, size_t size) {
    return fwrite(bytes, 1, size, stream) == size;
}

static void show_warning(void *bar, const plinth_warning *warning) {
    progress_clear(bar);
    report_warning(warning);
}

static bool show_progress(void *bar, float fraction) {
    progress_show(bar, "writing", fraction);
    return true;
}

static void keep_sizes(void *saved, const plinth_size_report *sizes) {
    ((savings *)saved)->sizes = *sizes;
}

/* `context` has room for each model's savings, if they are to be reported. */
static exit_status write_model(void *context, batch_job *job) {
    savings *saved = context ? (savings *)context + job->index : NULL;
    const plinth_options *load = &job->chosen.load;
    const plinth_animation *clip = NULL;
    if (!find_animation(job->scene, &job->chosen, &clip)) {
        return STATUS_FAILED;
    }
    plinth_write_options options = job->chosen.write;
    options.container = job->chosen.usdz ? PLINTH_CONTAINER_USDZ
                        : job->companion ? PLINTH_CONTAINER_GLTF
                                         : PLINTH_CONTAINER_GLB;
    options.threads = load->threads;
    options.name = job->chosen.file;
    options.write_buffer = job->companion ? write_to_stream : NULL;
    options.buffer_user = job->companion;
    options.buffer_name = job->companion ? pl_path_file_name(job->companion_path) : NULL;
    options.warn = show_warning;
    options.progress = show_progress;
    options.warn_user = options.progress_user = &job->bar;
    options.memory_limit = load->memory_limit;
    options.pixel_limit = load->pixel_limit;
    options.animation = clip ? clip->index : 0;
    options.report = saved ? keep_sizes : NULL;
    options.report_user = saved;
    plinth_error error;
    bool is_written =
        plinth_write_callback(job->scene, write_to_stream, job->stream, &options, &error);
    progress_clear(&job->bar);
    if (is_written && saved) {
        measure_inputs(saved, job->scene, &job->chosen);
    }
    if (is_written || ferror(job->stream) || (job->companion && ferror(job->companion))) {
        return STATUS_OK;
    }
    report_load_error(&error);
    return STATUS_FAILED;
}

static bool check_layout(const plinth_options *options) {
    for (size_t i = 0; i < options->layout_count; i++) {
        const char *fault = plinth_write_check_attribute(options->layout, options->layout_count, i);
        if (fault) {
            report_usage_error(convert_command.name, "glTF can't hold %s; %s",
                               spell_attribute(&options->layout[i]).text, fault);
            return false;
        }
    }
    return true;
}

static const char *find_fault_for_usdz(const settings *chosen) {
    if (chosen->write.compress || chosen->load.lod_count > 0 || chosen->report) {
        return "--compress, --lods and --report are for glTF, not USDZ";
    }
    return chosen->write.textures > PLINTH_TEXTURES_JPEG
               ? "USDZ holds only PNG and JPEG; give --textures keep, png or jpeg"
               : NULL;
}

static const char *find_fault(const settings *chosen, const output_kind *kind) {
    if (chosen->gltf && chosen->usdz) {
        return "give --gltf or --usdz, not both";
    }
    if ((chosen->has_error_bounds || chosen->write.keep_attributes) && !chosen->write.compress) {
        return "--keep-attributes and the error bounds need --compress";
    }
    if (chosen->json && !chosen->report) {
        return "--json is for --report; for glTF as JSON, give --gltf";
    }
    if (kind == &packages) {
        return find_fault_for_usdz(chosen);
    }
    return chosen->animation ? "--animation is for USDZ, which holds one clip; glTF gets them all"
                             : NULL;
}

static bool check_options(const settings *chosen, const output_kind *kind) {
    const char *fault = find_fault(chosen, kind);
    if (fault) {
        report_usage_error(convert_command.name, "%s", fault);
    }
    return !fault && (kind == &packages || check_layout(&chosen->load));
}

static exit_status run_convert(const settings *chosen) {
    const output_kind *kind = choose_kind(chosen);
    if (!check_options(chosen, kind)) {
        return STATUS_USAGE;
    }
    settings whole = *chosen;
    whole.load.images = PLINTH_IMAGES_DECOMPRESS;
    whole.usdz = kind == &packages;
    whole.load.keep_all = !whole.usdz; /* a package holds only what the scene shows */
    /* What was asked for by name is wanted, whether or not a material draws it. */
    whole.write.keep_attributes |= whole.load.layout || whole.load.tangents == PLINTH_TANGENTS_ALL;
    savings *saved = chosen->report ? calloc(chosen->file_count, sizeof *saved) : NULL;
    if (chosen->report && !saved) {
        report_error(NULL, "out of memory");
        return STATUS_FAILED;
    }
    const batch_product product = {.maker = &convert_command,
                                   .kind = *kind,
                                   .activity = "converting",
                                   .write = write_model,
                                   .context = saved};
    exit_status status = run_batch(&whole, &product);
    if (saved && status != STATUS_USAGE) {
        bool is_piped = strcmp(chosen->output, "-") == 0;
        print_savings(is_piped ? stderr : stdout, saved, chosen->file_count, chosen->json);
    }
    free(saved);
    return status;
}

const command convert_command = {
    .name = "convert",
    .operands = "FILE... -o OUT.glb|OUT.gltf|OUT.usdz|DIR",
    .summary = "write a model as glTF or USDZ, with its images embedded",
    .description =
        "Writes a model as glTF 2.0, with its images embedded: as one binary file, or as\n"
        "OUT.gltf and OUT.bin. OUT.usdz is a package for phones, with one clip. Whatever\n"
        "is left out raises a warning. The output appears whole or not at all. Several\n"
        "models go into a folder, as DIR/STEM.glb. To ship a model small, give --compress\n"
        "and --textures ktx2; --report says what that saved.",
    .option_groups = OPTIONS_CONVERT | OPTIONS_JSON | OPTIONS_CLIP | OPTIONS_OUTPUT |
                     OPTIONS_BUFFERS | OPTIONS_LODS | OPTIONS_LOAD,
    .takes_many_files = true,
    .run = run_convert,
};
