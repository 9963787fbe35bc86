/* Names a batch's outputs, and refuses any that would overwrite an input or one another. */
#include "batch/targets.h"

#include "batch/depfile.h"
#include "files/output.h"
#include "support/output.h"
#include "support/report.h"

#include <stdlib.h>
#include <string.h>

static bool ends_in_separator(const char *path) {
    return *pl_path_file_name(path) == '\0';
}

/* True if -o names a folder for the outputs, and not the one output. */
static bool writes_into_folder(const settings *chosen) {
    return !names_stdout(chosen->output) &&
           (chosen->file_count > 1 || ends_in_separator(chosen->output) ||
            pl_system_kind(chosen->output) == PL_FILE_FOLDER);
}

static char *path_in_folder(const char *folder, const char *model, const char *extension) {
    const char *name = pl_path_file_name(model);
    pl_span plain = pl_path_without_gz(pl_span_of(name));
    size_t suffix_size = pl_path_suffix(plain).size;
    size_t stem_size =
        plain.size - (suffix_size > 0 && suffix_size + 1 < plain.size ? suffix_size + 1 : 0);
    size_t size = strlen(folder) + 1 + stem_size + strlen(extension) + 1;
    char *path = malloc(size);
    if (path) {
        snprintf(path, size, "%s%s%.*s%s", folder, ends_in_separator(folder) ? "" : "/",
                 (int)stem_size, name, extension);
    }
    return path;
}

static char *path_beside(const char *path, const char *extension) {
    const char *dot = strrchr(pl_path_file_name(path), '.');
    size_t stem_size = dot ? (size_t)(dot - path) : strlen(path);
    size_t size = stem_size + strlen(extension) + 1;
    char *beside = malloc(size);
    if (beside) {
        snprintf(beside, size, "%.*s%s", (int)stem_size, path, extension);
    }
    return beside;
}

static bool name_outputs(targets *self, const settings *chosen, const char *extension,
                         const char *companion_extension) {
    bool into_folder = writes_into_folder(chosen);
    while (self->count < chosen->file_count) {
        size_t i = self->count++;
        char *path = into_folder ? path_in_folder(chosen->output, chosen->files[i], extension)
                                 : strdup(chosen->output);
        self->paths[i] = path;
        self->companions[i] =
            path && companion_extension ? path_beside(path, companion_extension) : NULL;
        if (!path || (companion_extension && !self->companions[i])) {
            return false;
        }
    }
    return true;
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

static exit_status check_models_are_spared(targets *self, const settings *chosen) {
    for (size_t i = 0; i < self->count; i++) {
        note_if_replaced(self, self->paths[i]);
        note_if_replaced(self, self->companions[i]);
    }
    note_if_replaced(self, chosen->depfile);
    qsort(self->replaced, self->replaced_count, sizeof *self->replaced, compare_identities);
    for (size_t i = 0; i < self->count; i++) {
        const char *file = names_stdin(chosen->files[i]) ? "/dev/stdin" : chosen->files[i];
        if (targets_overwrite(self, file, "the model")) {
            return STATUS_USAGE;
        }
    }
    bool loses_texture = chosen->load.fallback_texture &&
                         targets_overwrite(self, chosen->load.fallback_texture, "a texture");
    return loses_texture ? STATUS_USAGE : STATUS_OK;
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

static exit_status check_extensions(const targets *self, const output_kind *kind) {
    for (size_t i = 0; i < self->count; i++) {
        if (!check_extension(self, self->paths[i], kind->extension, kind) ||
            !check_extension(self, self->companions[i], kind->companion_extension, kind)) {
            return STATUS_USAGE;
        }
    }
    return STATUS_OK;
}

static exit_status make_folder(const settings *chosen) {
    const char *failure =
        writes_into_folder(chosen) ? pl_system_make_folders(chosen->output) : NULL;
    if (failure) {
        report_error(chosen->output, "can't make the folder: %s", failure);
        return STATUS_FAILED;
    }
    return STATUS_OK;
}

exit_status targets_plan(targets *self, const settings *chosen, const char *command_name,
                         const output_kind *kind) {
    *self = (targets){.command_name = command_name};
    if (!chosen->output) {
        report_usage_error(command_name, "name the file to write with -o OUT%s", kind->extension);
        return STATUS_USAGE;
    }
    const char *fault = find_fault_with_streams(chosen, kind);
    if (fault) {
        report_usage_error(command_name, "%s", fault);
        return STATUS_USAGE;
    }
    self->paths = (char **)calloc(chosen->file_count, sizeof *self->paths);
    self->companions = (char **)calloc(chosen->file_count, sizeof *self->companions);
    self->replaced = calloc(2 * chosen->file_count + 1, sizeof *self->replaced);
    if (!self->paths || !self->companions || !self->replaced ||
        !name_outputs(self, chosen, kind->extension, kind->companion_extension)) {
        report_error(NULL, "out of memory");
        return STATUS_FAILED;
    }
    exit_status status = check_folder_is_meant(self, chosen, kind->extension);
    status = status == STATUS_OK ? check_names_differ(self, chosen) : status;
    status = status == STATUS_OK ? check_models_are_spared(self, chosen) : status;
    status = status == STATUS_OK ? check_extensions(self, kind) : status;
    status = status == STATUS_OK ? make_folder(chosen) : status;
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
