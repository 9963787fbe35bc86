#include "files/path_system.h"

#include "files/archive/archive.h"

static const char *or_current_folder(const char *path) {
    return path[0] ? path : ".";
}

bool pl_resolve_path(pl_load *load, const char *path, pl_path *resolved) {
    if (load->options.open || load->archive) {
        return pl_path_set(resolved, pl_span_of(path));
    }
    char text[PL_PATH_CAPACITY];
    return pl_system_resolve(or_current_folder(path), text) &&
           pl_path_set(resolved, pl_span_of(text));
}

bool pl_is_regular_file(pl_load *load, const char *path) {
    if (load->archive) {
        const pl_member *member = pl_find_member(load, path);
        return member && member->entry.zip;
    }
    if (load->options.open) {
        pl_file file;
        bool opened = pl_file_open(load, path, &file) == NULL;
        pl_file_close(load, &file);
        return opened;
    }
    return pl_system_kind(path) == PL_FILE_REGULAR;
}

typedef struct visitor {
    pl_entry_fn *visit;
    void *context;
} visitor;

/* Autodesk's programs keep the images of "ship.fbx" in the folder "ship.fbm". */
static void visit_by_name(void *context, const char *name) {
    const visitor *inner = context;
    pl_span extension = pl_path_extension(pl_span_of(name));
    inner->visit(inner->context, name, extension.size == 0 || pl_span_is(extension, "fbm"));
}

bool pl_list_folder(pl_load *load, const char *folder, pl_entry_fn *visit, void *context) {
    const plinth_options *options = &load->options;
    if (load->archive) {
        const pl_member *parent = pl_find_member(load, folder);
        for (const pl_member *at = parent ? parent->first_child : NULL; at; at = at->next_sibling) {
            visit(context, at->name, at->first_child != NULL);
        }
        return true;
    }
    if (!options->open) {
        return pl_system_list(or_current_folder(folder), visit, context);
    }
    if (options->list) {
        options->list(options->files_user, or_current_folder(folder), visit_by_name,
                      &(visitor){visit, context});
    }
    return options->list != NULL;
}
