/* The public entry points: from the caller's arguments to a scene, and back to nothing. */
#include "api/call.h"
#include "api/clip_files.h"
#include "base/diagnostics.h"
#include "base/limits.h"
#include "files/inputs.h"
#include "formats/formats.h"
#include "scene/owner.h"

static const plinth_scene *load_scene(pl_load *load, const pl_file *file, pl_purpose purpose) {
    load->purpose = purpose;
    load->options.source_indices |= purpose == PL_FOR_FILE_ORDER;
    pl_expect_input(load, file->size);
    pl_builder builder = {.load = load, .materials = {.load = load}};
    pl_owned_scene *owned = pl_record(load, 1, sizeof *owned);
    pl_begin_stage(load, 0, 0.6F);
    if (!owned) {
        return NULL;
    }
    bool is_read = pl_read_model(&builder, file, &owned->scene) &&
                   (load->options.clip_count == 0 || pl_add_clip_files(&builder));
    if (!pl_build_scene(&builder, &owned->scene) || !is_read ||
        !pl_list_inputs(load, &owned->scene) || !pl_progress(load, 1, 1)) {
        return NULL;
    }
    owned->memory = pl_take_result(load);
    owned->allocate = load->options.allocate;
    owned->placement = builder.placement;
    owned->part_orders = builder.part_orders;
    owned->position_list_count = builder.position_lists.count;
    owned->input_size = load->input_size;
    return &owned->scene;
}

const plinth_scene *pl_load_path(const char *path, const plinth_options *options,
                                 size_t options_size, pl_purpose purpose, plinth_error *error) {
    pl_load load;
    pl_file file;
    const plinth_scene *scene = NULL;
    if (pl_begin_with_file(&load, options, options_size, path, &file)) {
        load.options.path = path;
        scene = pl_note_input(&load, path, file.size) ? load_scene(&load, &file, purpose) : NULL;
        pl_file_close(&load, &file);
    }
    pl_end_with_error(&load, error);
    return scene;
}

const plinth_scene *plinth_load_file_sized(const char *path, const plinth_options *options,
                                           size_t options_size, plinth_error *error) {
    return pl_load_path(path, options, options_size, PL_FOR_DRAWING, error);
}

const plinth_scene *pl_load_bytes(const void *data, size_t size, const plinth_options *options,
                                  size_t options_size, pl_purpose purpose, plinth_error *error) {
    pl_load load;
    pl_file file;
    const plinth_scene *scene = NULL;
    if (pl_begin_with_memory(&load, options, options_size, data, size, &file)) {
        pl_count_input(&load, size);
        scene = load_scene(&load, &file, purpose);
    }
    pl_end_with_error(&load, error);
    return scene;
}

const plinth_scene *plinth_load_memory_sized(const void *data, size_t size,
                                             const plinth_options *options, size_t options_size,
                                             plinth_error *error) {
    return pl_load_bytes(data, size, options, options_size, PL_FOR_DRAWING, error);
}

void plinth_scene_free(const plinth_scene *scene) {
    if (scene) {
        pl_free_result(pl_owner_of(scene)->memory);
    }
}
