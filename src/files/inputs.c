#include "files/inputs.h"

#include "base/array.h"
#include "base/limits.h"
#include "base/table.h"
#include "files/archive/archive.h"

struct pl_inputs {
    PL_ARRAY(const char *) paths;
    pl_table seen;
};

bool pl_note_input(pl_load *load, const char *path, uint64_t size) {
    /* The archive stands for its members. Counting them would raise the limits that hold it. */
    if (pl_is_in_archive(load, path)) {
        return true;
    }
    if (!load->inputs) {
        load->inputs = pl_scratch_record(load, 1, sizeof *load->inputs);
    }
    pl_span name = pl_span_of(path);
    uint32_t *seen = load->inputs ? pl_table_place(load, &load->inputs->seen, 0, name) : NULL;
    if (!seen || *seen != PL_NONE) {
        return seen != NULL;
    }
    *seen = 0;
    pl_count_input(load, size);
    /* Not pl_scene_string: a path that was repaired into UTF-8 would name another file. */
    char *copy = pl_record(load, name.size + 1, 1);
    return copy && PL_APPEND(load, &load->inputs->paths, memcpy(copy, path, name.size + 1));
}

bool pl_list_inputs(pl_load *load, plinth_scene *scene) {
    if (!load->inputs) {
        return true;
    }
    size_t count = load->inputs->paths.count;
    const char **files = (const char **)pl_record(load, count, sizeof *files);
    for (size_t i = 0; files && i < count; i++) {
        files[i] = load->inputs->paths.items[i];
    }
    scene->files = files;
    scene->file_count = count;
    return files != NULL;
}
