#include "files/find/folders.h"

#include "files/path_system.h"

/* A model may lie in a home folder, with a disk's worth of files below it. */
#define MOST_FOLDERS 512
#define MOST_LEVELS 6
#define MOST_IMAGES 50000

/* NULL if there is no such folder, or the load failed. */
static const pl_listing *open_folder(pl_folders *folders, const pl_path *path) {
    pl_load *load = folders->load;
    pl_path resolved;
    if (!pl_resolve_path(load, path->text, &resolved)) {
        return NULL;
    }
    if (pl_reach_may_list(folders->reach, pl_path_span(&resolved))) {
        return pl_get_listing(load, folders->listings, pl_path_span(&resolved), false);
    }
    static const pl_listing unknown = {0};
    return &unknown;
}

static const pl_listing *folder_at(pl_folders *folders, const pl_path *path) {
    pl_load *load = folders->load;
    uint32_t *index = pl_table_place(load, &folders->visited_by_path, 0, pl_path_span(path));
    if (index && *index == PL_NONE) {
        const pl_listing *folder = open_folder(folders, path);
        if (PL_APPEND(load, &folders->visited, folder)) {
            *index = (uint32_t)folders->visited.count - 1;
        }
    }
    return index && *index != PL_NONE ? folders->visited.items[*index] : NULL;
}

bool pl_follow_listings(pl_folders *folders, pl_path *path, pl_span relative, pl_match match) {
    while (relative.size > 0) {
        const pl_listing *folder = folder_at(folders, path);
        if (!folder || !folder->is_known) {
            return folder && pl_path_append(path, relative);
        }
        pl_span component = pl_path_take_component(&relative);
        bool is_exact = match == PL_MATCH_STEM && relative.size > 0;
        const char *name = pl_span_is(component, "..")
                               ? ".."
                               : pl_match_name(folders->listings, folder, component,
                                               is_exact ? PL_MATCH_NAME : match);
        if (!name || !pl_path_set(path, pl_span_of(folder->path)) ||
            !pl_path_append(path, pl_span_of(name))) {
            return false;
        }
    }
    return true;
}

/* Appends the subfolders of tree[first] and those after it. False if that passes a limit. */
static bool add_level(pl_folders *folders, pl_listing_list *tree, size_t first, size_t *images) {
    size_t end = tree->count;
    size_t count = end;
    for (size_t i = first; i < end; i++) {
        const pl_subfolder *below = tree->items[i]->subfolders;
        for (; below && count <= MOST_FOLDERS; below = below->next) {
            count++;
        }
    }
    for (size_t i = first; count <= MOST_FOLDERS && i < end; i++) {
        for (const pl_subfolder *below = tree->items[i]->subfolders; below; below = below->next) {
            pl_path path;
            if (!pl_path_set(&path, pl_span_of(tree->items[i]->path)) ||
                !pl_path_append(&path, pl_span_of(below->name))) {
                continue;
            }
            const pl_listing *folder =
                pl_get_listing(folders->load, folders->listings, pl_path_span(&path), true);
            *images += folder ? PL_MIN(folder->name_count, PL_MOST_IMAGES_IN_SUBFOLDER) : 0;
            if (!folder || *images > MOST_IMAGES ||
                (folder->name_count <= PL_MOST_IMAGES_IN_SUBFOLDER &&
                 !PL_APPEND(folders->load, tree, folder))) {
                return false;
            }
        }
    }
    return count <= MOST_FOLDERS;
}

/* A level counts whole or not at all, so that the order of a listing has no say. */
bool pl_list_tree(pl_folders *folders, const pl_path *top, pl_listing_list *tree) {
    const pl_listing *folder = folder_at(folders, top);
    if (!folder || !folder->is_known || !PL_APPEND(folders->load, tree, folder)) {
        return !pl_failed(folders->load);
    }
    size_t images = 0;
    for (size_t level = 0, first = 0; level < MOST_LEVELS; level++) {
        size_t end = tree->count;
        if (!add_level(folders, tree, first, &images)) {
            tree->count = end;
            break;
        }
        first = end;
    }
    return !pl_failed(folders->load);
}
