#include "base/reach.h"

#include "base/path_system.h"

static bool add_home(pl_load *load, pl_reach *reach, const char *model) {
    const char *folder = pl_scratch_string(load, pl_path_folder(pl_span_of(model)));
    pl_path path;
    if (!folder || !pl_resolve_path(load, folder, &path) ||
        (reach->home_count > 0 && strcmp(path.text, reach->homes[0].folder) == 0)) {
        return !pl_failed(load);
    }
    pl_home home = {.folder = pl_scratch_string(load, pl_path_span(&path))};
    if (home.folder && pl_path_append(&path, pl_span_of(".."))) {
        home.parent = pl_scratch_string(load, pl_path_span(&path));
    }
    if (home.parent) {
        reach->homes[reach->home_count++] = home;
    }
    return !pl_failed(load);
}

bool pl_reach_begin(pl_load *load, pl_reach *reach) {
    const plinth_options *options = &load->options;
    *reach = (pl_reach){.has_root = options->root != NULL};
    if (!options->path) {
        return true;
    }
    pl_path path;
    if (options->root && pl_resolve_path(load, options->root, &path)) {
        reach->root = pl_scratch_string(load, pl_path_span(&path));
    }
    return add_home(load, reach, options->path) &&
           (!pl_resolve_path(load, options->path, &path) || add_home(load, reach, path.text));
}

static bool is_in_textures_of(pl_span path, pl_span parent) {
    pl_path way;
    if (!pl_path_is_within(path, parent) || !pl_path_between(&way, parent, path)) {
        return false;
    }
    pl_span below = pl_path_span(&way);
    return pl_span_is(pl_path_take_component(&below), "textures");
}

bool pl_reach_holds(const pl_reach *reach, pl_span path, bool is_image) {
    if (reach->has_root) {
        return reach->root && pl_path_is_within(path, pl_span_of(reach->root));
    }
    for (size_t i = 0; i < reach->home_count; i++) {
        const pl_home *home = &reach->homes[i];
        if (pl_path_is_within(path, pl_span_of(home->folder)) ||
            (is_image && is_in_textures_of(path, pl_span_of(home->parent)))) {
            return true;
        }
    }
    return false;
}

bool pl_reach_may_list(const pl_reach *reach, pl_span folder) {
    for (size_t i = 0; !reach->has_root && i < reach->home_count; i++) {
        if (pl_span_equals(folder, pl_span_of(reach->homes[i].parent))) {
            return true;
        }
    }
    return pl_reach_holds(reach, folder, true);
}
