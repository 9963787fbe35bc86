/* The public entry points: from the caller's arguments to a file, memory or a callback. */
#include "api/options.h"
#include "base/growable.h"
#include "files/output.h"
#include "write/gltf/container.h"
#include "write/gltf/document.h"
#include "write/gltf/layout.h"
#include "write/gltf/sizes.h"
#include "write/usd/usdz.h"

#include <stdio.h>

_Static_assert(sizeof(plinth_write_options) ==
                   offsetof(plinth_write_options, report_user) + sizeof(void *),
               "a later field would land in what is padding to older callers");

typedef struct job {
    pl_load load;
    plinth_write_options options;
    const plinth_scene *scene;
    pl_writer *writer; /* of glTF */
    pl_destination destination;
    pl_package package; /* of USDZ */
    uint64_t size;
} job;

/* ---- What all three do --------------------------------------------------------------------- */

static const char *find_fault(const plinth_scene *scene, const plinth_write_options *options) {
    if (!scene) {
        return "the scene is NULL";
    }
    if ((unsigned)options->container > PLINTH_CONTAINER_USDZ) {
        return "options.container is not a plinth_container";
    }
    if ((unsigned)options->textures > PLINTH_TEXTURES_KTX2) {
        return "options.textures is not a plinth_textures";
    }
    const float errors[] = {options->position_error, options->normal_error,
                            options->uv_error,       options->color_error,
                            options->weight_error,   options->rotation_error};
    if (!pl_are_finite(errors, PL_COUNT_OF(errors))) {
        return "an error bound among the options is not a finite number";
    }
    if (options->write_buffer && !options->buffer_name) {
        return "options.write_buffer needs options.buffer_name";
    }
    if (options->animation > 0 && options->animation >= scene->animation_count) {
        return "options.animation is not the index of one of the scene's animations";
    }
    return scene->left_handed || scene->clockwise || scene->bottom_left_uvs
               ? "a write needs plinth's default conventions; load the scene without left_handed, "
                 "clockwise and bottom_left_uvs"
               : NULL;
}

static bool begin(job *work, const plinth_scene *scene, const plinth_write_options *given,
                  size_t size) {
    plinth_write_options *options = &work->options;
    *options = (plinth_write_options){0};
    work->scene = scene;
    const char *fault =
        pl_copy_growable(options, sizeof *options, given, size) ? NULL : PL_UNKNOWN_OPTION;
    const plinth_options shared = {.threads = options->threads,
                                   .allocate = options->allocate,
                                   .release = options->release,
                                   .allocator_user = options->allocator_user,
                                   .open = options->open,
                                   .read = options->read,
                                   .close = options->close,
                                   .files_user = options->files_user,
                                   .run_jobs = options->run_jobs,
                                   .jobs_user = options->jobs_user,
                                   .progress = options->progress,
                                   .progress_user = options->progress_user,
                                   .memory_limit = options->memory_limit ? options->memory_limit
                                                                         : PLINTH_NO_LIMIT,
                                   .pixel_limit = options->pixel_limit,
                                   .depth_limit = PLINTH_NO_LIMIT,
                                   .inflate_limit = PLINTH_NO_LIMIT};
    const char *name = options->name                    ? options->name
                       : scene && scene->file_count > 0 ? scene->files[0]
                                                        : "scene";
    fault = fault ? fault : find_fault(scene, options);
    if (!pl_begin_with_options(&work->load, &shared, sizeof shared, name) || fault) {
        return fault && pl_fail(&work->load, PLINTH_ERROR_ARGUMENT, pl_whole_model(&work->load),
                                "%s", fault);
    }
    work->destination = (pl_destination){.buffer = {options->write_buffer, options->buffer_user},
                                         .buffer_name = options->buffer_name};
    return true;
}

static bool report_warnings(job *work) {
    plinth_scene holder = {0};
    bool listed = pl_publish_warnings(&work->load, &holder);
    for (size_t i = 0; listed && work->options.warn && i < holder.warning_count; i++) {
        work->options.warn(work->options.warn_user, holder.warnings[i]);
    }
    return listed;
}

static bool prepare_gltf(job *work) {
    pl_writer *writer = work->writer = pl_scratch_record(&work->load, 1, sizeof *writer);
    if (!writer) {
        return false;
    }
    writer->load = &work->load;
    writer->scene = work->scene;
    writer->options = &work->options;
    work->destination.is_json = work->options.container == PLINTH_CONTAINER_GLTF;
    return pl_check_gltf_layouts(writer) && pl_write_document(writer, work->destination.is_json) &&
           pl_finish_document(writer, &work->destination, &work->size) &&
           pl_report_sizes(writer, &work->destination, work->size);
}

static bool prepare_usdz(job *work) {
    const plinth_scene *scene = work->scene;
    const plinth_animation *clip =
        scene->animation_count > 0 ? scene->animations[work->options.animation] : NULL;
    work->package = (pl_package){0};
    if (work->options.compress || work->options.report) {
        return pl_fail(&work->load, PLINTH_ERROR_ARGUMENT, pl_whole_model(&work->load),
                       "options.compress and options.report are for glTF, not USDZ");
    }
    bool is_made = pl_make_usdz(&work->load, scene, &work->options, clip, &work->package);
    work->size = pl_size_of_package(&work->package);
    return is_made;
}

static bool is_usdz(const job *work) {
    return work->options.container == PLINTH_CONTAINER_USDZ;
}

static bool prepare(job *work) {
    pl_begin_stage(&work->load, 0, 0.6F);
    bool is_ready = pl_progress(&work->load, 0, 1) &&
                    (is_usdz(work) ? prepare_usdz(work) : prepare_gltf(work)) &&
                    report_warnings(work);
    pl_begin_stage(&work->load, 0.6F, 1);
    return is_ready;
}

static bool send_to(job *work, plinth_write_fn *write, void *user) {
    work->destination.file = (pl_sink){write, user};
    return is_usdz(work) ? pl_send_package(&work->load, &work->package, work->destination.file)
                         : pl_send_document(work->writer, &work->destination, work->size);
}

static bool end(job *work, plinth_error *error) {
    bool is_written = !pl_failed(&work->load);
    pl_end_with_error(&work->load, error);
    return is_written;
}

static bool require(job *work, bool is_given, const char *what) {
    if (!is_given) {
        pl_fail(&work->load, PLINTH_ERROR_ARGUMENT, pl_whole_model(&work->load), "%s is NULL",
                what);
    }
    return is_given;
}

bool plinth_write_callback_sized(const plinth_scene *scene, plinth_write_fn *write, void *user,
                                 const plinth_write_options *options, size_t options_size,
                                 plinth_error *error) {
    job work;
    if (begin(&work, scene, options, options_size) &&
        require(&work, write != NULL, "the function") && prepare(&work)) {
        send_to(&work, write, user);
    }
    return end(&work, error);
}

/* ---- Memory -------------------------------------------------------------------------------- */

/* The result is the first member of this, which is itself among the memory that it lists. */
typedef struct owned_bytes {
    plinth_written written;
    pl_result_memory memory;
} owned_bytes;

static bool write_to_memory(void *user, const void *bytes, size_t size) {
    plinth_written *written = user;
    memcpy((char *)written->bytes + written->size, bytes, size);
    written->size += size;
    return true;
}

static const plinth_written *send_to_memory(job *work) {
    pl_load *load = &work->load;
    size_t size = (size_t)PL_MIN(work->size, SIZE_MAX);
    owned_bytes *owned = pl_record(load, 1, sizeof *owned);
    void *block = pl_allocate(load, size, 1);
    if (!owned || !block) {
        return NULL;
    }
    owned->written.bytes = block;
    if (!send_to(work, write_to_memory, &owned->written)) {
        return NULL;
    }
    const plinth_written written = {pl_keep(load, block, size), size};
    if (!written.bytes) {
        return NULL;
    }
    *owned = (owned_bytes){written, pl_take_result(load)};
    return &owned->written;
}

const plinth_written *plinth_write_memory_sized(const plinth_scene *scene,
                                                const plinth_write_options *options,
                                                size_t options_size, plinth_error *error) {
    job work;
    const plinth_written *written =
        begin(&work, scene, options, options_size) && prepare(&work) ? send_to_memory(&work) : NULL;
    end(&work, error);
    return written;
}

void plinth_write_free(const plinth_written *written) {
    if (written) {
        pl_free_result(((const owned_bytes *)written)->memory);
    }
}

/* ---- Files --------------------------------------------------------------------------------- */

typedef struct output {
    pl_load *load;
    const char *path;
    pl_output_file file;
} output;

/* `refusal` is what a function of files/output.h returned. */
static bool succeeds(const output *to, const char *refusal) {
    return !refusal || pl_fail(to->load, PLINTH_ERROR_FILE, (pl_place){.file = to->path},
                               "can't write the file: %s", refusal);
}

static bool write_to_file(void *user, const void *bytes, size_t size) {
    output *to = user;
    return (to->file.is_open || succeeds(to, pl_output_open(&to->file, to->path))) &&
           succeeds(to, pl_output_write(&to->file, bytes, size));
}

/* Gives "ship.gltf" the buffer "ship.bin". */
static bool name_buffer_file(job *work, const char *path, output *buffer) {
    pl_span suffix = pl_path_suffix(pl_span_of(path));
    size_t kept = strlen(path) - (pl_span_is(suffix, "gltf") ? strlen(".gltf") : 0);
    char *name = pl_scratch_record(&work->load, kept + sizeof ".bin", 1);
    if (name) {
        snprintf(name, kept + sizeof ".bin", "%.*s.bin", (int)kept, path);
        buffer->path = name;
        work->destination.buffer = (pl_sink){write_to_file, buffer};
        work->destination.buffer_name = pl_path_file_name(name);
    }
    return name != NULL;
}

static plinth_container container_named_by(const char *path) {
    pl_span suffix = pl_path_suffix(pl_span_of(path));
    return pl_span_is(suffix, "gltf")   ? PLINTH_CONTAINER_GLTF
           : pl_span_is(suffix, "usdz") ? PLINTH_CONTAINER_USDZ
                                        : PLINTH_CONTAINER_GLB;
}

static void send_to_files(job *work, const char *path) {
    output *files = pl_scratch_record(&work->load, 2, sizeof *files);
    if (!files) {
        return;
    }
    output *document = &files[0], *buffer = &files[1];
    document->load = buffer->load = &work->load;
    document->path = path;
    if (work->options.container == PLINTH_CONTAINER_AUTO) {
        work->options.container = container_named_by(path);
    }
    if ((work->options.container != PLINTH_CONTAINER_GLTF || work->destination.buffer.write ||
         name_buffer_file(work, path, buffer)) &&
        prepare(work) && send_to(work, write_to_file, document) &&
        (!buffer->file.is_open || succeeds(buffer, pl_output_commit(&buffer->file)))) {
        succeeds(document, pl_output_commit(&document->file));
    }
    pl_output_discard(&document->file);
    pl_output_discard(&buffer->file);
}

bool plinth_write_file_sized(const plinth_scene *scene, const char *path,
                             const plinth_write_options *options, size_t options_size,
                             plinth_error *error) {
    job work;
    if (begin(&work, scene, options, options_size) && require(&work, path != NULL, "the path")) {
        send_to_files(&work, path);
    }
    return end(&work, error);
}
