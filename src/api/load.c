/* The public entry points: from the caller's arguments to a scene, and back to nothing. */
#include "api/options.h"
#include "base/diagnostics.h"
#include "base/limits.h"
#include "files/inputs.h"
#include "formats/formats.h"
#include "scene/owner.h"

static const plinth_scene *load_scene(pl_load *load, const pl_file *file) {
    pl_builder builder = {.load = load, .materials = {.load = load}};
    pl_owned_scene *owned = pl_record(load, 1, sizeof *owned);
    pl_begin_stage(load, 0, 0.6F);
    if (!owned || !pl_read_model(&builder, file) || !pl_build_scene(&builder, &owned->scene) ||
        !pl_list_inputs(load, &owned->scene) || !pl_progress(load, 1, 1)) {
        return NULL;
    }
    owned->memory = load->result;
    owned->allocate = load->options.allocate;
    owned->release = load->options.release;
    owned->allocator_user = load->options.allocator_user;
    load->result = (pl_pool){0};
    return &owned->scene;
}

static const plinth_scene *load_file(pl_load *load, const char *path) {
    if (!path) {
        pl_fail(load, PLINTH_ERROR_ARGUMENT, pl_whole_model(load), "the path is NULL");
        return NULL;
    }
    load->path = load->options.path = path;
    pl_file file;
    const char *refusal = pl_file_open(load, path, &file);
    if (refusal) {
        pl_fail(load, PLINTH_ERROR_FILE, pl_whole_model(load), "%s", refusal);
        return NULL;
    }
    const plinth_scene *scene =
        pl_note_input(load, path, file.size) ? load_scene(load, &file) : NULL;
    pl_file_close(load, &file);
    return scene;
}

static const plinth_scene *load_memory(pl_load *load, const void *data, size_t size) {
    if (!data && size > 0) {
        pl_fail(load, PLINTH_ERROR_ARGUMENT, pl_whole_model(load), "the data is NULL");
        return NULL;
    }
    const char *name = load->options.path ? load->options.path : load->options.name;
    load->path = name ? name : load->path;
    pl_count_input(load, size);
    pl_file file = pl_file_in_memory(load->path, data, size);
    return load_scene(load, &file);
}

static const plinth_scene *end_load(pl_load *load, const plinth_scene *scene, plinth_error *error) {
    if (error) {
        *error = load->error;
    }
    pl_load_end(load);
    return scene;
}

const plinth_scene *plinth_load_file_sized(const char *path, const plinth_options *options,
                                           size_t options_size, plinth_error *error) {
    pl_load load;
    bool valid = pl_begin_with_options(&load, options, options_size, path ? path : "plinth");
    return end_load(&load, valid ? load_file(&load, path) : NULL, error);
}

const plinth_scene *plinth_load_memory_sized(const void *data, size_t size,
                                             const plinth_options *options, size_t options_size,
                                             plinth_error *error) {
    pl_load load;
    bool valid = pl_begin_with_options(&load, options, options_size, "memory");
    return end_load(&load, valid ? load_memory(&load, data, size) : NULL, error);
}

void plinth_scene_free(const plinth_scene *scene) {
    if (scene) {
        pl_owned_scene owned = *pl_owner_of(scene);
        pl_pool_free(&owned.memory, owned.release, owned.allocator_user);
    }
}
