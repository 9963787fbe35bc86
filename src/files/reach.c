#include "files/reach.h"

#include "files/archive/archive.h"
#include "files/path_system.h"

/* "Models" and "FBX format" belong to a pack. "1234" and "model-1234" may be one upload of many,
 * whose neighbours are none of its business. */
static bool is_named_for_pack(pl_span name) {
    static const char words[] =
        "source sources src model models mesh meshes geometry geo object objects scene scenes "
        "export exports 3d fbx obj objs gltf glb dae collada 3ds blend blender ply stl off x "
        "format file files";
    size_t word_count = 0;
    for (size_t start = 0, end = 0; start < name.size; start = ++end) {
        while (end < name.size && !strchr(" _-.()", name.start[end])) {
            end++;
        }
        if (end > start && !pl_span_is_among((pl_span){name.start + start, end - start}, words)) {
            return false;
        }
        word_count += end > start;
    }
    return word_count > 0 && !pl_span_is_among(name, "format file files");
}

/* /dev/stdin and /proc/self/fd/3 stand for a stream, wherever the file behind that lies. */
static bool holds_streams(const pl_path *folder) {
    return strcmp(folder->text, "/dev") == 0 || strcmp(folder->text, "/dev/fd") == 0 ||
           strncmp(folder->text, "/proc/", strlen("/proc/")) == 0;
}

static void find_folder(pl_load *load, const char *model, pl_reach *reach) {
    const char *named_folder = pl_scratch_string(load, pl_path_folder(pl_span_of(model)));
    pl_path folder;
    pl_path file;
    if (!named_folder || !pl_resolve_path(load, named_folder, &folder) || holds_streams(&folder)) {
        return;
    }
    reach->link_folder = pl_scratch_string(load, pl_path_span(&folder));
    if (pl_resolve_path(load, model, &file)) {
        pl_path_set(&folder, pl_path_folder(pl_path_span(&file)));
    }
    reach->folder = pl_scratch_string(load, pl_path_span(&folder));
    if (is_named_for_pack(pl_path_name(pl_path_span(&folder))) &&
        pl_path_append(&folder, pl_span_of(".."))) {
        reach->pack = pl_scratch_string(load, pl_path_span(&folder));
    }
}

bool pl_reach_begin(pl_load *load, pl_reach *reach) {
    const plinth_options *options = &load->options;
    if (load->archive) {
        *reach = (pl_reach){
            .folder = load->archive->folder, .has_root = true, .root = load->archive->path};
        return true;
    }
    *reach = (pl_reach){.has_root = options->root != NULL};
    if (!options->path && !options->name) {
        return true;
    }
    pl_path root;
    if (options->root && pl_resolve_path(load, options->root, &root)) {
        reach->root = pl_scratch_string(load, pl_path_span(&root));
    }
    if (options->path) {
        find_folder(load, options->path, reach);
    }
    reach->folder = reach->folder ? reach->folder : reach->root;
    return !pl_failed(load);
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
    return (reach->folder && pl_path_is_within(path, pl_span_of(reach->folder))) ||
           (is_image && reach->pack && is_in_textures_of(path, pl_span_of(reach->pack)));
}

bool pl_reach_may_list(const pl_reach *reach, pl_span folder) {
    return (!reach->has_root && reach->pack && pl_span_equals(folder, pl_span_of(reach->pack))) ||
           pl_reach_holds(reach, folder, true);
}
