/* Lists a batch's outputs, and refuses any that would overwrite an input or one another. */
#include "batch/targets.h"

#include "batch/depfile.h"
#include "batch/names.h"
#include "files/output.h"
#include "sequence.h"
#include "support/output.h"
#include "support/report.h"

#include <stdlib.h>
#include <string.h>

bool names_file_of(const char *output, const output_kind *kind) {
    return output && has_extension(output, kind->extension) &&
           pl_system_kind(output) != PL_FILE_FOLDER;
}

/* Makes room for `count` outputs, and for all that they and the depfile may replace. */
static bool reserve(targets *self, size_t count) {
    self->paths = (char **)calloc(count, sizeof *self->paths);
    self->companions = (char **)calloc(count, sizeof *self->companions);
    self->replaced = calloc(2 * count + 1, sizeof *self->replaced);
    return self->paths && self->companions && self->replaced;
}

static bool add_output(targets *self, const settings *chosen, const char *model, size_t frame) {
    const char *companion_extension = self->kind->companion_extension;
    size_t i = self->count++;
    char *path = self->paths[i] = name_output(chosen, model, self->kind->extension, frame);
    self->companions[i] =
        path && companion_extension ? path_beside(path, companion_extension) : NULL;
    return path && (!companion_extension || self->companions[i]);
}

typedef struct assignment {
    const char *model, *output;
} assignment;

static int compare_assignments(const void *a, const void *b) {
    const assignment *first = a;
    const assignment *second = b;
    int order = pl_system_compare_paths(first->output, second->output);
    return order != 0 ? order : strcmp(first->model, second->model);
}

static exit_status check_names_differ(const targets *self, const settings *chosen) {
    assignment *sorted = calloc(chosen->file_count, sizeof *sorted);
    if (!sorted) {
        report_error(NULL, "out of memory");
        return STATUS_FAILED;
    }
    for (size_t i = 0; i < self->count; i++) {
        sorted[i] = (assignment){chosen->files[i], self->paths[i]};
    }
    qsort(sorted, self->count, sizeof *sorted, compare_assignments);
    exit_status status = STATUS_OK;
    for (size_t i = 1; i < self->count && status == STATUS_OK; i++) {
        if (pl_system_compare_paths(sorted[i - 1].output, sorted[i].output) == 0) {
            report_usage_error(self->command_name, "'%s' and '%s' would both be written to '%s'",
                               sorted[i - 1].model, sorted[i].model, sorted[i].output);
            status = STATUS_USAGE;
        }
    }
    free(sorted);
    return status;
}

static int compare_identities(const void *a, const void *b) {
    return memcmp(a, b, sizeof(pl_file_identity));
}

static void note_if_replaced(targets *self, const char *path) {
    if (path && !names_stdout(path) &&
        pl_system_identify(path, &self->replaced[self->replaced_count])) {
        self->replaced_count++;
    }
}

bool targets_overwrite(const targets *self, const char *input, const char *description) {
    pl_file_identity identity;
    if (!pl_system_identify(input, &identity) ||
        !bsearch(&identity, self->replaced, self->replaced_count, sizeof identity,
                 compare_identities)) {
        return false;
    }
    report_usage_error(self->command_name, "the output would overwrite %s, '%s'", description,
                       input);
    return true;
}

static void sort_replaced(targets *self) {
    qsort(self->replaced, self->replaced_count, sizeof *self->replaced, compare_identities);
}

static void find_replaced(targets *self, const char *depfile) {
    for (size_t i = 0; i < self->count; i++) {
        note_if_replaced(self, self->paths[i]);
        note_if_replaced(self, self->companions[i]);
    }
    note_if_replaced(self, depfile);
    sort_replaced(self);
}

bool targets_include(targets *self, const targets *others, size_t count) {
    size_t total = self->replaced_count + 1;
    for (size_t i = 0; i < count; i++) {
        total += others[i].replaced_count;
    }
    pl_file_identity *replaced = realloc(self->replaced, total * sizeof *replaced);
    if (!replaced) {
        report_error(NULL, "out of memory");
        return false;
    }
    self->replaced = replaced;
    for (const targets *other = others; other < others + count; other++) {
        for (size_t i = 0; i < other->replaced_count; i++) {
            replaced[self->replaced_count++] = other->replaced[i];
        }
    }
    sort_replaced(self);
    return true;
}

static bool overwrites_image(const targets *self, const settings *chosen) {
    return (chosen->load.fallback_texture &&
            targets_overwrite(self, chosen->load.fallback_texture, "a texture")) ||
           (chosen->environment && targets_overwrite(self, chosen->environment, "the environment"));
}

exit_status targets_spare_arguments(const targets *self, const settings *chosen) {
    for (size_t i = 0; i < chosen->file_count; i++) {
        const char *file = names_stdin(chosen->files[i]) ? "/dev/stdin" : chosen->files[i];
        if (targets_overwrite(self, file, "the model")) {
            return STATUS_USAGE;
        }
    }
    for (size_t i = 0; i < chosen->load.clip_count; i++) {
        if (targets_overwrite(self, chosen->clips[i], "a clip")) {
            return STATUS_USAGE;
        }
    }
    return overwrites_image(self, chosen) ? STATUS_USAGE : STATUS_OK;
}

/* Where writing to a path makes its file, which need not exist yet. */
typedef struct place {
    char path[PL_PATH_CAPACITY];
    pl_file_identity folder;
} place;

static bool find_place(const char *path, place *found) {
    if (pl_system_follow_links(path, found->path)) {
        return false;
    }
    char folder[PL_PATH_CAPACITY + 1];
    snprintf(folder, sizeof folder, "%.*s.", (int)pl_path_folder(pl_span_of(found->path)).size,
             found->path);
    return pl_system_identify(folder, &found->folder);
}

static bool is_same_place(const char *first, const char *second) {
    place one;
    place other;
    return find_place(first, &one) && find_place(second, &other) &&
           compare_identities(&one.folder, &other.folder) == 0 &&
           pl_system_compare_paths(pl_path_file_name(one.path), pl_path_file_name(other.path)) == 0;
}

static exit_status check_depfile(const targets *self, const char *depfile) {
    if (depfile && !may_become_depfile(depfile)) {
        report_usage_error(
            self->command_name,
            "'%s' is no depfile, and would be overwritten; give a name that ends in .d", depfile);
        return STATUS_USAGE;
    }
    for (size_t i = 0; depfile && i < self->count; i++) {
        if (is_same_place(depfile, self->paths[i]) ||
            (self->companions[i] && is_same_place(depfile, self->companions[i]))) {
            report_usage_error(self->command_name, "'%s' can't be both an output and the depfile",
                               depfile);
            return STATUS_USAGE;
        }
    }
    return STATUS_OK;
}

/* Whoever writes `a.obj b.obj -o both.glb` hopes for one file, not for a folder of that name. */
static exit_status check_folder_is_meant(const targets *self, const settings *chosen,
                                         const char *extension) {
    const char *dot = strrchr(chosen->output, '.');
    if (chosen->file_count > 1 && dot && strcmp(dot, extension) == 0 &&
        pl_system_kind(chosen->output) != PL_FILE_FOLDER) {
        report_usage_error(self->command_name,
                           "%zu models can't go into the one file '%s'; name a folder with -o DIR/",
                           chosen->file_count, chosen->output);
        return STATUS_USAGE;
    }
    return STATUS_OK;
}

static const char *find_fault_with_streams(const settings *chosen, const output_kind *kind) {
    if (names_stdout(chosen->output)) {
        return chosen->file_count > 1
                   ? "several models can't go to standard output; name a folder with -o DIR/"
               : asks_for_sequence(chosen)
                   ? "a sequence can't go to standard output; name a file or a folder with -o"
               : kind->companion_extension
                   ? "--gltf writes two files, so it can't write to standard output"
               : chosen->depfile ? "a depfile needs the output's name; give one with -o"
               : platform_is_terminal(stdout)
                   ? "the output is binary, so send it to a file or a pipe"
                   : NULL;
    }
    for (size_t i = 0; i < chosen->file_count; i++) {
        if (names_stdin(chosen->files[i]) && writes_into_folder(chosen)) {
            return "a model from standard input has no name for its output; give it alone, and "
                   "name a file with -o";
        }
    }
    return NULL;
}

/* Any other name means swapped arguments or a hope for another format, and may be somebody's source
 * file. So may the file behind a link. A device or a pipe loses nothing. */
static bool check_extension(const targets *self, const char *path, const char *extension,
                            const output_kind *kind) {
    if (!path || names_stdout(path) || pl_output_is_in_place(path)) {
        return true;
    }
    if (!has_extension(path, extension)) {
        report_usage_error(self->command_name, "%s, so end '%s' in %s", kind->statement, path,
                           kind->endings);
        return false;
    }
    char target[PL_PATH_CAPACITY];
    bool is_fit = pl_system_follow_links(path, target) || has_extension(target, extension);
    if (!is_fit) {
        report_usage_error(self->command_name, "'%s' is a link to '%s', which is no %s file", path,
                           target, extension);
    }
    return is_fit;
}

static exit_status check_extensions(const targets *self) {
    const output_kind *kind = self->kind;
    for (size_t i = 0; i < self->count; i++) {
        if (!check_extension(self, self->paths[i], kind->extension, kind) ||
            !check_extension(self, self->companions[i], kind->companion_extension, kind)) {
            return STATUS_USAGE;
        }
    }
    return STATUS_OK;
}

exit_status targets_plan(targets *self, const settings *chosen, const char *command_name,
                         const output_kind *kind) {
    *self = (targets){.command_name = command_name, .kind = kind};
    if (!chosen->output) {
        report_usage_error(command_name, "name the file to write with -o OUT%s", kind->extension);
        return STATUS_USAGE;
    }
    const char *fault = find_fault_with_streams(chosen, kind);
    if (fault) {
        report_usage_error(command_name, "%s", fault);
        return STATUS_USAGE;
    }
    bool has_memory = reserve(self, chosen->file_count);
    for (size_t i = 0; has_memory && i < chosen->file_count; i++) {
        has_memory = add_output(self, chosen, chosen->files[i], 0);
    }
    if (!has_memory) {
        report_error(NULL, "out of memory");
        return STATUS_FAILED;
    }
    find_replaced(self, chosen->depfile);
    exit_status status = check_folder_is_meant(self, chosen, kind->extension);
    status = status == STATUS_OK ? check_names_differ(self, chosen) : status;
    status = status == STATUS_OK ? targets_spare_arguments(self, chosen) : status;
    return status == STATUS_OK ? check_extensions(self) : status;
}

exit_status targets_make_folder(const targets *self, const settings *chosen) {
    const char *failure =
        writes_into_folder(chosen) ? pl_system_make_folders(chosen->output) : NULL;
    if (failure) {
        report_error(chosen->output, "can't make the folder: %s", failure);
        return STATUS_FAILED;
    }
    return check_depfile(self, chosen->depfile);
}

exit_status targets_plan_frames(targets *self, const targets *batch, const settings *chosen,
                                const char *model, size_t frame_count) {
    *self = (targets){.command_name = batch->command_name, .kind = batch->kind};
    bool has_memory = reserve(self, frame_count);
    for (size_t frame = 1; has_memory && frame < frame_count; frame++) {
        has_memory = add_output(self, chosen, model, frame);
    }
    if (!has_memory) {
        report_error(NULL, "out of memory");
        return STATUS_FAILED;
    }
    find_replaced(self, NULL);
    exit_status status = overwrites_image(self, chosen) ? STATUS_USAGE : check_extensions(self);
    return status == STATUS_OK ? check_depfile(self, chosen->depfile) : status;
}

void targets_free(targets *self) {
    for (size_t i = 0; i < self->count; i++) {
        free(self->paths[i]);
        free(self->companions[i]);
    }
    free((void *)self->paths);
    free((void *)self->companions);
    free(self->replaced);
}
