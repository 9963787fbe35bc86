/* Runs one load on the host's files. Each load has an instance to itself, so nothing is freed. */
#include "files/find/find.h"
#include "host.h"

#include <stdlib.h>

FROM_HOST(open) void *host_open(void *user, const char *path, uint64_t *size);
FROM_HOST(read) bool host_read(void *user, void *handle, uint64_t offset, void *to, size_t size);
FROM_HOST(close) void host_close(void *user, void *handle);
FROM_HOST(list) void host_list(void *user, const char *folder, plinth_visit_fn *visit, void *state);
FROM_HOST(progress) bool host_progress(void *user, float fraction);
FROM_HOST(beginSearch)
void host_begin_search(const char *name, size_t size, const char *named_in, bool is_image);
FROM_HOST(endSearch) void host_end_search(void);

/* The linker puts this around the core's search for a file. A host that has to fetch files then
 * knows which of the paths that it is asked for are guesses at the same one. */
const pl_found *find_file(pl_load *, pl_finder *, pl_wanted) __asm__("__real_pl_find_file");
const pl_found *watch_search(pl_load *load, pl_finder *finder,
                             pl_wanted wanted) __asm__("__wrap_pl_find_file");

const pl_found *watch_search(pl_load *load, pl_finder *finder, pl_wanted wanted) {
    host_begin_search(wanted.name.start, wanted.name.size,
                      wanted.named_in ? wanted.named_in->file : "", wanted.is_image);
    const pl_found *found = find_file(load, finder, wanted);
    host_end_search();
    return found;
}

FOR_HOST(allocate) void *allocate_zeroed(size_t size) {
    return calloc(size, 1);
}

FOR_HOST(visit) void visit_name(plinth_visit_fn *visit, void *state, const char *name) {
    visit(state, name);
}

static const plinth_options *with_host_files(plinth_options *options, bool can_list) {
    options->open = host_open;
    options->read = host_read;
    options->close = host_close;
    options->list = can_list ? host_list : NULL;
    options->progress = host_progress;
    return options;
}

FOR_HOST(scene)
const plinth_scene *load_scene(const char *path, plinth_options *options, bool can_list,
                               plinth_error *error) {
    return plinth_load_file(path, with_host_files(options, can_list), error);
}

FOR_HOST(image)
const plinth_image *load_lone_image(const char *path, plinth_options *options, bool can_list,
                                    plinth_error *error) {
    return plinth_load_image(path, with_host_files(options, can_list), error);
}
